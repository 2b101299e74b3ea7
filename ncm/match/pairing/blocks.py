"""From blocks of paired units to a list of matches that holds every unit once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ncm.core.graphs import heaviest_chain
from ncm.match.pairing.by_id import Match
from ncm.match.thresholds import MATCH
from ncm.text.passages import Pairing, Side, Status


class Block(NamedTuple):
    """A run of source units and a run of target units, each counted in its own text."""

    start: int
    end: int
    target_start: int
    target_end: int

    @property
    def sources(self) -> range:
        return range(self.start, self.end)

    @property
    def targets(self) -> range:
        return range(self.target_start, self.target_end)

    @property
    def is_single(self) -> bool:
        return len(self.sources) == len(self.targets) == 1


class Found(NamedTuple):
    """A match, with what pairing by content knows about it. Without a status, it takes the one that its ids give."""

    match: Match
    pairing: Pairing = Pairing.GIVEN
    status: Status | None = None


def single(source: int, target: int) -> Block:
    return Block(source, source + 1, target, target + 1)


def with_leftovers(blocks: Sequence[Block], sources: int, targets: int) -> list[Block]:
    """In the source's order, with a block for each unit that has none. A target's follows the one before it."""
    by_source, by_target = {block.start: block for block in blocks}, {block.target_start: block for block in blocks}
    added: dict[Block | None, list[Block]] = defaultdict(list)
    at, previous = 0, None
    while at < targets:
        if at in by_target:
            previous = by_target[at]
            at = previous.target_end
        else:
            added[previous].append(Block(0, 0, at, at + 1))
            at += 1
    at, listed, waiting = 0, [], added.pop(None, [])
    while at < sources:
        if at in by_source:
            listed += [*waiting, by_source[at]]
            waiting, at = added.pop(by_source[at], []), by_source[at].end
        else:
            listed.append(Block(at, at + 1, 0, 0))
            at += 1
    return listed + waiting


def match_of(block: Block, sources: Sequence[Side], targets: Sequence[Side]) -> Match:
    return Match(
        (*chain(*sources[block.start : block.end]),), (*chain(*targets[block.target_start : block.target_end]),)
    )


def in_order(blocks: Sequence[Block]) -> list[Block]:
    """Choose the most blocks that keep their order in both texts. The others have moved."""
    by_corner = {(block.start, block.target_start): block for block in blocks}
    return [by_corner[corner] for corner in heaviest_chain(dict.fromkeys(by_corner, 1.0))]


def holes(blocks: Sequence[Block], sources: int, targets: int) -> Iterator[Block]:
    """A few units on each side that have the same neighbours stand for each other, whatever they say."""
    ordered = [Block(0, 0, 0, 0), *sorted(blocks), Block(sources, sources, targets, targets)]
    starts = {block.target_start for block in blocks}
    for before, after in pairwise(ordered):
        left, right = range(before.end, after.start), range(before.target_end, after.target_start)
        if 0 < len(left) <= MATCH.widest_hole and 0 < len(right) <= MATCH.widest_hole and starts.isdisjoint(right):
            yield Block(left.start, left.stop, right.start, right.stop)
