"""Project Gutenberg puts its licence around each text."""

import re
from collections.abc import Sequence

from ncm.readers.versions.document import Document, Paratext

_START = re.compile(r"\s*(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT)", re.IGNORECASE)
_END = re.compile(r"\s*(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)


def own_lines(lines: Sequence[str]) -> list[str]:
    """Blank the lines that do not stand between a start and an end mark. Any other text is all its own."""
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


def without_licence(document: Document, lines: Sequence[str]) -> list[str]:
    own = own_lines(lines)
    document.leave_out(Paratext.LICENCE, " ".join(line for line, kept in zip(lines, own, strict=True) if not kept))
    return own
