"""From blocks of paired units to a list of matches that holds every unit once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ncm.pairing.by_id import Match
from ncm.text.passages import Pairing, Side, Status

_WIDEST_HOLE = 3

Block = tuple[int, int, int, int]
"""A run of source units and a run of target units, each counted in its own text."""


class Found(NamedTuple):
    """A match, with what pairing by content knows about it. Without a status, it takes the one that its ids give."""

    match: Match
    pairing: Pairing = Pairing.GIVEN
    status: Status | None = None


def single(source: int, target: int) -> Block:
    return source, source + 1, target, target + 1


def with_leftovers(blocks: Sequence[Block], sources: int, targets: int) -> list[Block]:
    """In the source's order, with a block for each unit that has none. A target's follows the one before it."""
    by_source, by_target = {block[0]: block for block in blocks}, {block[2]: block for block in blocks}
    added: dict[Block | None, list[Block]] = defaultdict(list)
    at, previous = 0, None
    while at < targets:
        if at in by_target:
            previous = by_target[at]
            at = previous[3]
        else:
            added[previous].append((0, 0, at, at + 1))
            at += 1
    at, listed, waiting = 0, [], added.pop(None, [])
    while at < sources:
        if at in by_source:
            listed += [*waiting, by_source[at]]
            waiting, at = added.pop(by_source[at], []), by_source[at][1]
        else:
            listed.append((at, at + 1, 0, 0))
            at += 1
    return listed + waiting


def match_of(block: Block, sources: Sequence[Side], targets: Sequence[Side]) -> Match:
    return Match((*chain(*sources[block[0] : block[1]]),), (*chain(*targets[block[2] : block[3]]),))


def in_order(blocks: Sequence[Block]) -> list[Block]:
    """The most blocks that keep their order in both texts. The others have moved."""
    ordered = sorted(blocks)
    tails: list[int] = []
    lengths = []
    for block in ordered:
        length = bisect_left(tails, block[2])
        tails[length : length + 1] = [block[2]]
        lengths.append(length)
    kept, wanted = [], len(tails) - 1
    for block, length in zip(reversed(ordered), reversed(lengths), strict=True):
        if length == wanted:
            kept.append(block)
            wanted -= 1
    return kept[::-1]


def holes(blocks: Sequence[Block], sources: int, targets: int) -> Iterator[Block]:
    """A few units on each side that have the same neighbours stand for each other, whatever they say."""
    ordered = [(0, 0, 0, 0), *sorted(blocks), (sources, sources, targets, targets)]
    starts = {block[2] for block in blocks}
    for before, after in pairwise(ordered):
        left, right = range(before[1], after[0]), range(before[3], after[2])
        if 0 < len(left) <= _WIDEST_HOLE and 0 < len(right) <= _WIDEST_HOLE and starts.isdisjoint(right):
            yield left.start, left.stop, right.start, right.stop
