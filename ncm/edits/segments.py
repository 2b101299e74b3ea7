"""Lay the two texts of a pair side by side, for anything that shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncm.edits.replay import Edit


@dataclass(frozen=True, slots=True)
class Segment:
    """A stretch of each text. Without an edit, the two are the same but for white space.

    A move gives two segments: one where the block leaves the source, and one where it enters the target.
    """

    source: str
    target: str
    edit: Edit | None = None


def segments(source: str, target: str, edits: Sequence[Edit]) -> list[Segment]:
    """Cut a pair at its edits. The sources of the segments, end to end, are the source; and likewise the targets."""
    landings = sorted((edit for edit in edits if edit.op == "move"), key=lambda move: -move.target_start)
    found: list[Segment] = []
    at = other_at = 0

    def copy_to(end: int) -> None:
        """Copy the source up to `end`, and let in each block that lands on the way."""
        nonlocal at, other_at
        while True:
            limit = landings[-1].target_start if landings else len(target)
            stop, other_stop = _advance(source, at, end, target, other_at, limit)
            if stop > at or other_stop > other_at:
                found.append(Segment(source[at:stop], target[other_at:other_stop]))
            at, other_at = stop, other_stop
            if not landings or other_at < limit:
                return
            move = landings.pop()
            found.append(Segment("", move.target, move))
            other_at = move.target_end

    for edit in edits:
        if edit.source_start < at:  # inside a moved block
            continue
        copy_to(edit.source_start)
        written = "" if edit.op == "move" else edit.target
        found.append(Segment(edit.source, written, edit))
        at, other_at = edit.source_end, other_at + len(written)
    copy_to(len(source))
    return found


def _advance(source: str, at: int, end: int, target: str, other_at: int, other_end: int) -> tuple[int, int]:
    """Pass as much as two stretches have in common, whatever their white space."""
    if other_at + end - at <= other_end and target.startswith(source[at:end], other_at):
        at, other_at = end, other_at + end - at
    while True:
        while at < end and source[at].isspace():
            at += 1
        while other_at < other_end and target[other_at].isspace():
            other_at += 1
        if at == end or other_at == other_end:
            return at, other_at
        at, other_at = at + 1, other_at + 1
