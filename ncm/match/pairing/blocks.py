"""Blocks of paired units: their order, the holes between them, and the units that are left over."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from ncm.core.graphs import heaviest_chain
from ncm.match.thresholds import MATCH
from ncm.text.passages import Side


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

    def sides(self, sources: Sequence[Side], targets: Sequence[Side]) -> tuple[Side, Side]:
        """Gather its passages, given those of each unit."""
        return (*chain(*sources[self.start : self.end]),), (*chain(*targets[self.target_start : self.target_end]),)


def single(source: int, target: int) -> Block:
    return Block(source, source + 1, target, target + 1)


def with_leftovers(blocks: Sequence[Block], sources: int, targets: int) -> list[Block]:
    """List the blocks in the source's order, and one for each unit left. A target's follows the one before it."""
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


def in_order(blocks: Sequence[Block]) -> list[Block]:
    """Choose the most blocks that keep their order in both texts. The others have moved."""
    if all(a.start < b.start and a.target_start < b.target_start for a, b in pairwise(blocks)):
        return [*blocks]
    by_corner = {(block.start, block.target_start): block for block in blocks}
    return [by_corner[corner] for corner in heaviest_chain(dict.fromkeys(by_corner, 1.0))]


def holes(blocks: Sequence[Block], sources: int, targets: int) -> Iterator[Block]:
    """Pair a few units on each side that have the same neighbours, whatever they say."""
    ordered = [Block(0, 0, 0, 0), *sorted(blocks), Block(sources, sources, targets, targets)]
    starts = {block.target_start for block in blocks}
    for before, after in pairwise(ordered):
        left, right = range(before.end, after.start), range(before.target_end, after.target_start)
        if 0 < len(left) <= MATCH.widest_hole and 0 < len(right) <= MATCH.widest_hole and starts.isdisjoint(right):
            yield Block(left.start, left.stop, right.start, right.stop)
