"""Read a file of the eBible corpus: a verse on each line, in the order of vref.txt."""

from pathlib import Path

from ncm.errors import file_error
from ncm.readers.files import open_text
from ncm.readers.versions.document import Document, Entry, numbered_passages
from ncm.text.passages import Passage
from ncm.text.references import bridge_id, standard_id

MERGED = "<range>"
CORPUS_LINES = 41_899


def reference_list(document: Document) -> Path | None:
    """Find vref.txt: beside the file, or where the corpus keeps it. A folder of thousands is searched only once."""
    folder, known = document.path.resolve().parent, document.layout.reference_lists
    if folder not in known:
        lists = [folder / "vref.txt", *sorted(folder.glob("*vref.txt")), folder.parent / "metadata" / "vref.txt"]
        known[folder] = next((found for found in lists if found.is_file()), None)
    return known[folder]


def read_references(listed: Path) -> list[str]:
    with open_text(listed, None) as file:
        return [line.strip() for line in file]


def read_ebible(document: Document) -> tuple[Passage, ...]:
    path = document.path
    if not (listed := reference_list(document)):
        raise file_error(path, "an eBible file needs the corpus's vref.txt in its folder; for other text use --format")
    if listed.samefile(path):
        raise file_error(path, "this lists the references of eBible files, and has no text")
    references = read_references(listed)
    texts = [text.strip() for text in document.lines()]
    verses: dict[int, list[str]] = {}  # for each line with text, the references that it covers
    for line, text in enumerate(texts, 1):
        if text and line > len(references):
            raise file_error(path, f"{listed.name} has only {len(references):,} references", line)
        if text and text != MERGED:
            verses[line] = [standard_id(references[line - 1])]
        elif text and (last := next(reversed(verses), 0)) and last + len(verses[last]) == line:
            verses[last].append(standard_id(references[line - 1]))
    return numbered_passages(document, (Entry(line, bridge_id(ids), texts[line - 1]) for line, ids in verses.items()))
