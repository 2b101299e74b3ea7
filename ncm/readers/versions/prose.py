"""Running text, hard-wrapped or not. A paragraph is a passage, known by its first line: L12."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ncm.errors import file_error
from ncm.readers.thresholds import READERS
from ncm.readers.versions.document import Document
from ncm.readers.versions.gutenberg import without_licence
from ncm.readers.versions.lines import has_references, referenced_passages
from ncm.readers.versions.spacing import finished, with_whole_words
from ncm.text.passages import Passage, Version


def read_prose(document: Document) -> list[Version]:
    """A paragraph keeps its line breaks, so that each of its sentences can be given its own line number."""
    lines = [line.rstrip() for line in without_licence(document, document.lines())]
    passages = tuple(Passage(f"L{start + 1}", "\n".join(lines[start:end]).strip()) for start, end in _paragraphs(lines))
    if not passages:
        raise file_error(document.path, "the file is empty")
    return [Version(document.name, passages, has_ids=False)]


def paragraph_version(document: Document, paragraphs: Sequence[str]) -> Version:
    """Take the paragraphs of a formatted text, with the signs of `spacing`. Without references, P12 is the twelfth."""
    texts = [*filter(None, without_licence(document, finished(with_whole_words(paragraphs), line_end="\n")))]
    lines = [line for text in texts for line in (*text.split("\n"), "")]
    chosen = document.layout.format
    if chosen == "lines" or (chosen != "prose" and has_references(lines, document.layout.books)):
        return Version(document.name, referenced_passages(document, lines))
    passages = (Passage(f"P{number}", text.replace("\n", " ")) for number, text in enumerate(texts, 1))
    return Version(document.name, tuple(passages), has_ids=False)


def _paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    full, start = _full_length(lines), 0
    for end, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        is_indented = following[:1].isspace() and not line[:1].isspace()
        if not (following and full and len(line) >= full) or is_indented:
            if line:
                yield start, end
            start = end


def _full_length(lines: Sequence[str]) -> float | None:
    """How long a line must be for the next to continue it; None if the text is not wrapped."""
    lengths = sorted(len(line) for line, following in pairwise(lines) if line and following)
    if not lengths:
        return None
    column = lengths[len(lengths) * 9 // 10]
    return (
        READERS.full_line * column
        if column <= READERS.widest_column and lengths[len(lengths) // 3] >= READERS.full_line * column
        else None
    )
