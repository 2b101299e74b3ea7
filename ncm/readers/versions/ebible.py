"""The eBible corpus: a verse on each line, in the order of vref.txt."""

from pathlib import Path

from ncm.errors import file_error
from ncm.readers.files import open_text
from ncm.readers.versions.document import Document
from ncm.readers.versions.passages import numbered_passages
from ncm.text.passages import Passage
from ncm.text.references import bridge_id, standard_id

MERGED = "<range>"
CORPUS_LINES = 41_899


def reference_list(path: Path) -> Path | None:
    """Beside the file, or where the corpus keeps it."""
    folder = path.resolve().parent
    lists = [folder / "vref.txt", *sorted(folder.glob("*vref.txt")), folder.parent / "metadata" / "vref.txt"]
    return next((found for found in lists if found.is_file()), None)


def read_references(listed: Path) -> list[str]:
    with open_text(listed, None) as file:
        return [line.strip() for line in file]


def read_ebible(document: Document) -> tuple[Passage, ...]:
    path = document.path
    if not (listed := reference_list(path)):
        raise file_error(path, "an eBible file needs the corpus's vref.txt in its folder; for other text use --format")
    if listed.samefile(path):
        raise file_error(path, "this lists the references of eBible files, and has no text")
    references = read_references(listed)
    verses: list[tuple[int, list[str], str]] = []
    for line, text in enumerate(map(str.strip, document.lines()), 1):
        if not text:
            continue
        if line > len(references):
            raise file_error(path, f"{listed.name} has only {len(references):,} references", line)
        if text != MERGED:
            verses.append((line, [standard_id(references[line - 1])], text))
        elif verses and verses[-1][0] + len(verses[-1][1]) == line:
            verses[-1][1].append(standard_id(references[line - 1]))
    return numbered_passages(document, ((line, bridge_id(names), text) for line, names, text in verses))
