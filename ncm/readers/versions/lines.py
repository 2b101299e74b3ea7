"""Plain text with a reference in front of each passage."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ncm.readers.thresholds import READERS
from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.gutenberg import without_licence
from ncm.readers.versions.passages import numbered_passages
from ncm.text.bible_books import BookNames, book_named
from ncm.text.characters import DIRECTION_MARKS
from ncm.text.passages import Passage
from ncm.text.references import REFERENCE, reference_of, standard_id

_MARKS = f"[{DIRECTION_MARKS}]*"
_VERSE = re.compile(rf"{_MARKS}[\[(]?{REFERENCE.pattern}[\])]?{_MARKS}(?:[:.]?\s+|\s*\|+\s*|$)")
_BEFORE_TAB = re.compile(r"(?P<id>(?=[^\t]*\d)[^\t]{1,60}?) *\t\s*")
_NUMBER = re.compile(r"[\[(]?(?P<id>(?:[1-4]?\.? ?[^\W\d]+\.? (?=\d+[:,.]\d))?(?=\S*\d)\S{1,60}?)[\])]?[:.]?(?:\s+|$)")
_BEFORE_BAR = re.compile(r"(?P<id>(?:[^|]{1,30}\|)?(?:\d+\|)?\d+)\|\s*")
_UNKNOWN_BOOK = re.compile(r"(?P<id>(?:[1-5]\.? ?)?[^\W\d_a-z]\w+\.? ?\d+[:,.]\d+)\s+")
_NUMBERED_HEADING = re.compile(r"(?:[^\W\d]+\.? ){1,3}(?:\d+|[IVXLC]{2,}|[VXLC])\.?|[^\W\d]+\.? I\.?")


def has_references(lines: Sequence[str], books: BookNames) -> bool:
    """Verses may be wrapped, but must outnumber the other paragraphs. Bare numbers must be on nearly every line."""
    pattern = _pattern(lines, books)
    names: list[str] = []
    others = paragraphs = 0
    for above, line in pairwise(["", *lines]):
        if found := _split(line, pattern, books):
            names.append(found[0])
        elif _is_text(line) and not _is_heading(line.strip(), books):
            others, paragraphs = others + 1, paragraphs + (not names or not above.strip())
    if pattern is _NUMBER:
        return others < len(names) / 4 + (len(names) > 2) and len(set(names)) > max(
            1, READERS.distinct_ids * (len(names) - 1)
        )
    return len(names) >= max(paragraphs, 1)


def read_referenced_lines(document: Document) -> tuple[Passage, ...]:
    return referenced_passages(document, without_licence(document, document.lines()))


def referenced_passages(document: Document, lines: Sequence[str]) -> tuple[Passage, ...]:
    """A line without a reference is a title, a heading, a comment, the rest of a passage, or a passage itself."""
    books = document.layout.books
    pattern = _pattern(lines, books)
    entries: list[tuple[int, str, list[str]]] = []
    last = 0
    for number, line in enumerate(lines, 1):
        text, follows = line.strip(), last == number - 1
        if line.startswith("#"):
            document.leave_out(Paratext.NOTES, text)
        elif found := _split(line, pattern, books) or _split(line, _UNKNOWN_BOOK, books):
            entries.append((number, found[0], [found[1].strip()]))
            last = number
        elif not (entries and text):
            document.leave_out(Paratext.FRONT, text)
        elif follows and not _stands_apart(text, entries[-1][2][-1]):
            entries[-1][2].append(text)
            last = number
        elif _is_heading(text, books):
            document.leave_out(Paratext.HEADINGS, text)
        else:
            entries.append((number, "", [text]))
            last = number
    return numbered_passages(document, ((line, name, " ".join(filter(None, parts))) for line, name, parts in entries))


def _is_text(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")


def _is_heading(line: str, books: BookNames) -> bool:
    is_short = len(line.split(maxsplit=READERS.longest_heading)) <= READERS.longest_heading
    return is_short and bool(_NUMBERED_HEADING.fullmatch(line) or book_named(line, False, books))


def _pattern(lines: Sequence[str], books: BookNames) -> re.Pattern[str]:
    lines = [*filter(_is_text, lines)]
    sample = lines[:: len(lines) // 1000 + 1]
    for pattern in (_BEFORE_TAB, _BEFORE_BAR, _VERSE):
        share = READERS.verse_lines if pattern is _VERSE else READERS.separated_lines
        if sum(bool(_split(line, pattern, books)) for line in sample) > share * len(sample):
            return pattern
    return _NUMBER


def _split(line: str, pattern: re.Pattern[str], books: BookNames) -> tuple[str, str] | None:
    if line.startswith("#") or not (match := pattern.match(line := line.strip(" "))):
        return None
    name = reference_of(match, books) if pattern is _VERSE else standard_id(match["id"].replace("|", "."), books)
    return (name, line[match.end() :]) if name else None


def _stands_apart(line: str, above: str) -> bool:
    """A few words that are no sentence, after one that has ended: Chapter 2."""
    is_label = len(line.split()) <= READERS.longest_heading and line[-1].isalnum() and not line[0].islower()
    return is_label and bool(re.search(r"[.!?]\W*$", above[-5:]))
