"""Plain text with a reference in front of each passage."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.files import open_text
from ncm.formats.versions.passages import unique_passages
from ncm.text.passages import Passage
from ncm.text.references import REFERENCE, reference_of, standard_id

_VERSE = re.compile(rf"[\[(]?{REFERENCE.pattern}[\])]?(?:[:.]?\s+|\s*\|+\s*|$)")
_BEFORE_TAB = re.compile(r"(?P<id>(?=[^\t]*\d)[^\t]{1,60}?) *\t\s*")
_NUMBER = re.compile(r"[\[(]?(?P<id>(?:[1-4]?\.? ?[^\W\d]+\.? (?=\d+[:,.]\d))?(?=\S*\d)\S{1,60}?)[\])]?[:.]?(?:\s+|$)")
_LONGEST_HEADING = 5  # words


def has_references(lines: Sequence[str]) -> bool:
    """Verses may be wrapped over several lines. Bare numbers must be on nearly all, and differ, to be ids."""
    lines = [line.strip(" ") for line in lines if line.strip() and not line.startswith("#")]
    pattern = _pattern(lines)
    names = [found[0] for line in lines if (found := _split(line, pattern))]
    if pattern is _NUMBER:
        return len(names) > max(1, 0.8 * len(lines)) and len(set(names)) > 0.9 * len(names)
    return bool(names)


def read_referenced_lines(path: Path) -> tuple[Passage, ...]:
    """A line without a reference is a title, a heading, a comment, or the rest of the passage above it."""
    with open_text(path) as file:
        lines = ["" if line.startswith("#") else line.rstrip("\r\n").strip(" ") for line in file]
    pattern = _pattern([line for line in lines if line.strip()])
    entries: list[tuple[int, str, list[str]]] = []
    last = 0
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        if found := _split(line, pattern):
            entries.append((number, found[0], [found[1].strip()]))
            last = number
        elif not (entries and line.strip()):
            continue
        elif last == number - 1 and not _is_heading(line, entries[-1][2][-1]):
            entries[-1][2].append(line.strip())
            last = number
        elif len(line.split()) > _LONGEST_HEADING and not (_split(following, pattern) and line[-1].isalnum()):
            raise file_error(
                path, "a line without a reference; to read the file as running text, use --format prose", number
            )
    return unique_passages(path, ((line, name, " ".join(filter(None, parts))) for line, name, parts in entries))


def _pattern(lines: Sequence[str]) -> re.Pattern[str]:
    sample = lines[:: len(lines) // 1000 + 1]
    for pattern, share in ((_BEFORE_TAB, 0.5), (_VERSE, 0.15)):
        if sum(bool(_split(line, pattern)) for line in sample) > share * len(sample):
            return pattern
    return _NUMBER


def _split(line: str, pattern: re.Pattern[str]) -> tuple[str, str] | None:
    if not (match := pattern.match(line)):
        return None
    name = reference_of(match) if pattern is _VERSE else standard_id(match["id"])
    return (name, line[match.end() :]) if name else None


def _is_heading(line: str, above: str) -> bool:
    """A few words that are no sentence, after one that has ended: Chapter 2."""
    is_label = len(line.split()) <= _LONGEST_HEADING and line[-1].isalnum() and not line[0].islower()
    return is_label and bool(re.search(r"[.!?]\W*$", above[-5:]))
