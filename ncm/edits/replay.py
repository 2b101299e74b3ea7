"""A program as a user meets it, and what it means: applied to its source, it gives the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ncm.core.display import brief

Cell = tuple[str, str]
"""A printing character, or the end of the text, with the white space before it."""

_CELL = re.compile(r"(\s*)(\S)")


@dataclass(frozen=True, slots=True)
class Edit:
    """One application of a rule. Spans are half-open and count code points."""

    op: str
    source: str
    target: str
    source_start: int
    source_end: int
    target_start: int
    target_end: int
    class_: str
    type: str
    bits: float
    condition: str = ""  # the one that called for the rule here, in words

    __repr__ = brief


@dataclass(frozen=True, slots=True)
class Program:
    """Edits in the order of the source. A substitution may lie inside the block of the move before it.

    Places in the target count printing characters: `landings` has one for each move, and `spacing`
    gives the white space wherever the edits leave it wrong.
    """

    edits: tuple[Edit, ...]
    landings: tuple[int, ...] = ()
    spacing: tuple[tuple[int, str], ...] = ()

    __repr__ = brief


def replay(source: str, program: Program) -> str:
    """Apply a `program` to its `source`, which gives the target exactly."""
    spacing = dict(program.spacing)
    draft = _draft(source, program.edits, program.landings)
    return "".join(spacing.get(at, space) + character for at, (space, character) in enumerate(draft))


def program_of(source: str, target: str, edits: Sequence[Edit]) -> Program:
    """Complete the edits of a pair to a program."""
    printing = list(accumulate((not character.isspace() for character in target), initial=0))
    landings = tuple(printing[edit.target_start] for edit in edits if edit.op == "move")
    cells = enumerate(zip(_draft(source, edits, landings), _cells(target), strict=True))
    spacing = tuple((at, wanted) for at, ((space, _), (wanted, _)) in cells if space != wanted)
    return Program(tuple(edits), landings, spacing)


def _draft(source: str, edits: Sequence[Edit], landings: Sequence[int]) -> list[Cell]:
    staying: list[str] = []
    blocks: list[list[str]] = []
    at = block_end = 0

    def copy_to(end: int) -> None:
        if at < block_end:
            blocks[-1].append(source[at : min(end, block_end)])
        staying.append(source[max(at, block_end) : end])

    for edit in edits:
        copy_to(edit.source_start)
        if edit.op == "move":
            blocks.append([])
            at, block_end = edit.source_start, edit.source_end
        else:
            (blocks[-1] if edit.source_start < block_end else staying).append(edit.target)
            at = edit.source_end
    copy_to(len(source))
    cells = _cells("".join(staying))
    for landing, block in sorted(zip(landings, blocks, strict=True)):
        cells[landing:landing] = _cells("".join(block))[:-1]
    return cells


def _cells(text: str) -> list[Cell]:
    printed = text.rstrip()
    return [*_CELL.findall(printed), (text[len(printed) :], "")]
