"""Project Gutenberg puts its licence around each text."""

import re
from collections.abc import Sequence

from ncm.formats.versions.document import Document, Paratext

_START = re.compile(r"\s*(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT)", re.IGNORECASE)
_END = re.compile(r"\s*(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)


def own_lines(lines: Sequence[str]) -> slice:
    """Find the lines between the start and the end mark. Any other text is all its own."""
    end = next((at for at, line in enumerate(lines) if _END.match(line)), len(lines))
    start = next((after for after, line in enumerate(lines[:end], 1) if _START.match(line)), 0)
    is_wrapped = 0 < start < end and not lines[start - 1].rstrip().endswith("*") and lines[start].rstrip().endswith("*")
    return slice(start + is_wrapped, end)


def without_licence(document: Document, lines: Sequence[str]) -> list[str]:
    """Blank the lines before the text, so that its own keep their numbers, and drop those after it."""
    own = own_lines(lines)
    document.leave_out(Paratext.LICENCE, " ".join([*lines[: own.start], *lines[own.stop :]]))
    return [*[""] * own.start, *lines[own]]
