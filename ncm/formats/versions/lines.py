"""Plain text with a reference in front of each passage."""

import re
from collections.abc import Sequence

from ncm.formats.versions.document import Document, Paratext
from ncm.formats.versions.gutenberg import without_licence
from ncm.formats.versions.passages import numbered_passages
from ncm.text.books import BookNames, book_named
from ncm.text.characters import DIRECTION_MARKS
from ncm.text.passages import Passage
from ncm.text.references import REFERENCE, reference_of, standard_id

_MARKS = f"[{DIRECTION_MARKS}]*"
_VERSE = re.compile(rf"{_MARKS}[\[(]?{REFERENCE.pattern}[\])]?{_MARKS}(?:[:.]?\s+|\s*\|+\s*|$)")
_BEFORE_TAB = re.compile(r"(?P<id>(?=[^\t]*\d)[^\t]{1,60}?) *\t\s*")
_NUMBER = re.compile(r"[\[(]?(?P<id>(?:[1-4]?\.? ?[^\W\d]+\.? (?=\d+[:,.]\d))?(?=\S*\d)\S{1,60}?)[\])]?[:.]?(?:\s+|$)")
_NUMBERED_HEADING = re.compile(r"(?:[^\W\d]+\.? ){1,3}(?:\d+|[IVXLC]{2,}|[VXLC])\.?|[^\W\d]+\.? I\.?")
_LONGEST_HEADING = 5  # words


def has_references(lines: Sequence[str], books: BookNames) -> bool:
    """Verses may be wrapped over several lines. Bare numbers are ids if nearly all lines have one of their own."""
    lines = [line.strip(" ") for line in lines if line.strip() and not line.startswith("#")]
    pattern = _pattern(lines, books)
    names = [found[0] for line in lines if (found := _split(line, pattern, books))]
    if pattern is _NUMBER:
        return len(names) > 0.8 * (len(lines) - 1) and len(set(names)) > max(1, 0.9 * (len(names) - 1))
    return bool(names)


def read_referenced_lines(document: Document) -> tuple[Passage, ...]:
    return referenced_passages(document, without_licence(document, document.lines()))


def referenced_passages(document: Document, lines: Sequence[str]) -> tuple[Passage, ...]:
    """A line without a reference is a title, a heading, a comment, the rest of a passage, or a passage itself."""
    books = document.layout.books
    pattern = _pattern([line.strip(" ") for line in lines if line.strip() and not line.startswith("#")], books)
    entries: list[tuple[int, str, list[str]]] = []
    last = 0
    for number, line in enumerate(lines, 1):
        text, follows = line.strip(), last == number - 1
        if line.startswith("#"):
            document.leave_out(Paratext.NOTES, text)
        elif found := _split(line.strip(" "), pattern, books):
            entries.append((number, found[0], [found[1].strip()]))
            last = number
        elif not (entries and text):
            document.leave_out(Paratext.FRONT, text)
        elif follows and not _stands_apart(text, entries[-1][2][-1]):
            entries[-1][2].append(text)
            last = number
        elif _NUMBERED_HEADING.fullmatch(text) or book_named(text, False, books):
            document.leave_out(Paratext.HEADINGS, text)
        else:
            entries.append((number, "", [text]))
            last = number
    return numbered_passages(document, ((line, name, " ".join(filter(None, parts))) for line, name, parts in entries))


def _pattern(lines: Sequence[str], books: BookNames) -> re.Pattern[str]:
    sample = lines[:: len(lines) // 1000 + 1]
    for pattern, share in ((_BEFORE_TAB, 0.5), (_VERSE, 0.15)):
        if sum(bool(_split(line, pattern, books)) for line in sample) > share * len(sample):
            return pattern
    return _NUMBER


def _split(line: str, pattern: re.Pattern[str], books: BookNames) -> tuple[str, str] | None:
    if not (match := pattern.match(line)):
        return None
    name = reference_of(match, books) if pattern is _VERSE else standard_id(match["id"], books)
    return (name, line[match.end() :]) if name else None


def _stands_apart(line: str, above: str) -> bool:
    """A few words that are no sentence, after one that has ended: Chapter 2."""
    is_label = len(line.split()) <= _LONGEST_HEADING and line[-1].isalnum() and not line[0].islower()
    return is_label and bool(re.search(r"[.!?]\W*$", above[-5:]))
