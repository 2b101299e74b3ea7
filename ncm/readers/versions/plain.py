"""Read plain text, without Project Gutenberg's licence: with a reference in front of each passage, or as prose.

Prose may be hard-wrapped. A paragraph of it is a passage, known by its first line: L12.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ncm.errors import file_error
from ncm.readers.thresholds import READERS
from ncm.readers.versions.document import Document, Draft, Entry, Paratext, numbered_passages
from ncm.readers.versions.spacing import finished, with_whole_words
from ncm.text.bible_books import BookNames, book_named
from ncm.text.characters import DIRECTION_MARKS
from ncm.text.editors_marks import breaks_word, unwrapped
from ncm.text.passages import Passage, Version
from ncm.text.references import REFERENCE, reference_of, standard_id

_MARKS = f"[{DIRECTION_MARKS}]*"
_VERSE = re.compile(rf"{_MARKS}[\[(]?{REFERENCE.pattern}[\])]?{_MARKS}(?:[:.]?\s+|\s*\|+\s*|$)")
_BEFORE_TAB = re.compile(r"(?P<id>(?=[^\t]*\d)[^\t]{1,60}?) *\t\s*")
_NUMBER = re.compile(r"[\[(]?(?P<id>(?:[1-4]?\.? ?[^\W\d]+\.? (?=\d+[:,.]\d))?(?=\S*\d)\S{1,60}?)[\])]?[:.]?(?:\s+|$)")
_BEFORE_BAR = re.compile(r"(?P<id>(?:[^|]{1,30}\|)?(?:\d+\|)?\d+)\|\s*")
_UNKNOWN_BOOK = re.compile(r"(?P<id>(?:[1-5]\.? ?)?[^\W\d_a-z]\w+\.? ?\d+[:,.]\d+)\s+")
_NUMBERED_HEADING = re.compile(r"(?:[^\W\d]+\.? ){1,3}(?:\d+|[IVXLC]{2,}|[VXLC])\.?|[^\W\d]+\.? I\.?")
_START = re.compile(r"\s*(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT)", re.IGNORECASE)
_END = re.compile(r"\s*(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)


def own_lines(lines: Sequence[str]) -> list[str]:
    """Blank the lines outside Project Gutenberg's start and end marks. A text without marks is all its own."""
    own, is_inside, has_begun = [*lines], True, False
    for at, line in enumerate(lines):
        if _END.match(line):
            is_inside, has_begun = False, True
        # The small print of older files stands before the text or after it.
        elif _START.match(line) and not (has_begun and "*END" in line):
            if not has_begun:
                own[:at] = [""] * at
            is_wrapped = not line.rstrip().endswith("*") and "".join(lines[at + 1 : at + 2]).rstrip().endswith("*")
            own[at : at + 1 + is_wrapped] = [""] * (1 + is_wrapped)
            is_inside = has_begun = True
        if not is_inside:
            own[at] = ""
    return own


def _without_licence(document: Document, lines: Sequence[str]) -> list[str]:
    own = own_lines(lines)
    document.leave_out(Paratext.LICENCE, " ".join(line for line, kept in zip(lines, own, strict=True) if not kept))
    return own


def has_references(lines: Sequence[str], books: BookNames) -> bool:
    """Have the passages ids? Wrapped verses must outnumber other paragraphs, and bare numbers open most lines."""
    pattern = _pattern(lines, books)
    names: list[str] = []
    others = paragraphs = 0
    for above, line in pairwise(["", *lines]):
        if found := _split(line, pattern, books):
            names.append(found.id)
        elif _is_text(line) and not _is_heading(line.strip(), books):
            others, paragraphs = others + 1, paragraphs + (not names or not above.strip())
    if pattern is _NUMBER:
        are_distinct = len(set(names)) > max(1, READERS.distinct_ids * (len(names) - 1))
        return are_distinct and others < len(names) / 4 + (len(names) > 2)
    return len(names) >= max(paragraphs, 1)


def read_referenced_lines(document: Document) -> tuple[Passage, ...]:
    return _referenced_passages(document, _without_licence(document, document.lines()))


def _referenced_passages(document: Document, lines: Sequence[str]) -> tuple[Passage, ...]:
    """Begin a passage at each reference. Another line is a title, a heading, a comment, or a passage or its rest."""
    books = document.layout.books
    pattern = _pattern(lines, books)
    drafts: list[Draft] = []
    last = 0
    for number, line in enumerate(lines, 1):
        text, follows = line.strip(), last == number - 1
        if line.startswith("#"):
            document.leave_out(Paratext.NOTES, text)
        elif found := _split(line, pattern, books) or _split(line, _UNKNOWN_BOOK, books):
            drafts.append(Draft(number, found.id, [found.text.strip()]))
            last = number
        elif not (drafts and text):
            document.leave_out(Paratext.FRONT, text)
        elif follows and not _stands_apart(text, drafts[-1].parts[-1]):
            drafts[-1].parts.append(text)
            last = number
        elif _is_heading(text, books):
            document.leave_out(Paratext.HEADINGS, text)
        else:
            drafts.append(Draft(number, "", [text]))
            last = number
    entries = (Entry(draft.line, draft.id, unwrapped("\n".join(draft.parts))) for draft in drafts)
    return numbered_passages(document, entries)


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


def _split(line: str, pattern: re.Pattern[str], books: BookNames) -> Passage | None:
    if line.startswith("#") or not (match := pattern.match(line := line.strip(" "))):
        return None
    name = reference_of(match, books) if pattern is _VERSE else standard_id(match["id"].replace("|", "."), books)
    return Passage(name, line[match.end() :]) if name else None


def _stands_apart(line: str, above: str) -> bool:
    """Is this a few words that are no sentence, such as Chapter 2, after one that has ended?"""
    is_label = len(line.split()) <= READERS.longest_heading and line[-1].isalnum() and not line[0].islower()
    return is_label and bool(re.search(r"[.!?]\W*$", above[-5:]))


def read_prose(document: Document) -> list[Version]:
    """Read paragraphs with their line breaks, so that each sentence can be given its own line number."""
    lines = [line.rstrip() for line in _without_licence(document, document.lines())]
    passages = tuple(Passage(f"L{start + 1}", "\n".join(lines[start:end]).strip()) for start, end in _paragraphs(lines))
    if not passages:
        raise file_error(document.path, "the file is empty")
    return [Version(document.name, passages, has_ids=False)]


def paragraph_version(document: Document, paragraphs: Sequence[str]) -> Version:
    """Take the paragraphs of a formatted text, with the signs of `spacing`. Without references, P12 is the twelfth."""
    texts = [*filter(None, _without_licence(document, finished(with_whole_words(paragraphs), line_end="\n")))]
    lines = [line for text in texts for line in (*text.split("\n"), "")]
    chosen = document.layout.format
    if chosen == "lines" or (chosen != "prose" and has_references(lines, document.layout.books)):
        return Version(document.name, _referenced_passages(document, lines))
    passages = (Passage(f"P{number}", text.replace("\n", " ")) for number, text in enumerate(texts, 1))
    return Version(document.name, tuple(passages), has_ids=False)


def _paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    full, start = _full_length(lines), 0
    for end, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        is_indented = following[:1].isspace() and not line[:1].isspace()
        if (is_indented or not (following and full and len(line) >= full)) and not breaks_word(line, following):
            if line:
                yield start, end
            start = end


def _full_length(lines: Sequence[str]) -> float | None:
    """Tell how long a line must be for the next to continue it; None if the text is not wrapped."""
    lengths = sorted(len(line) for line, following in pairwise(lines) if line and following)
    if not lengths:
        return None
    column = lengths[len(lengths) * 9 // 10]
    full = READERS.full_line * column
    return full if column <= READERS.widest_column and lengths[len(lengths) // 3] >= full else None
