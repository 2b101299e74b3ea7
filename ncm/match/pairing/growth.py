"""Grow blocks of paired units by the steps that save most bits.

A block is a row of four numbers: its first source unit and their end, and its first target unit and their end.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ncm.bits.savings import Scorer
from ncm.core.arrays import Flags, Floats, Ints, ranges
from ncm.core.workers import Workers
from ncm.match.thresholds import MATCH
from ncm.match.units import Units


class Margins(NamedTuple):
    """How much evidence a kind of text needs."""

    take_in: float  # the bits that these two steps must save in both directions
    join: float
    alone: float  # the share of bits that a seed must save if its neighbours do not match


class _Steps(NamedTuple):
    blocks: Ints  # each is to replace the blocks inside it
    before: Floats  # what those save, in each direction
    margins: Floats


def grow(units: Units, blocks: Ints, is_closed: Flags, scorer: Scorer, margins: Margins, workers: Workers) -> Ints:
    def saved(rows: Ints) -> Floats:
        return scorer.saved(units.spans(*rows.T[:2]), units.spans(*rows.T[2:]), workers).T

    blocks = blocks[np.argsort(blocks[:, 0])]
    bits, is_active = saved(blocks), np.ones(len(blocks), bool)
    for _ in range(MATCH.growth_steps):
        is_free = ~is_closed
        is_free[members(blocks)] = False
        proposed = _steps(units, blocks, bits, is_active, is_free, margins)
        steps = _Steps(*map(np.concatenate, zip(*proposed, strict=True)))
        after = saved(steps.blocks)
        spans = units.spans(*steps.blocks.T[:2]), units.spans(*steps.blocks.T[2:])
        gains = (after - steps.before).min(axis=1) - steps.margins
        is_good = (gains > 0) & (scorer.shares(*spans, after.mean(axis=1)) > MATCH.block_share)
        is_good &= np.maximum(*(ends - starts for starts, ends in spans)) <= MATCH.block_words
        taken, is_touched = _best_apart(steps.blocks, np.flatnonzero(is_good), gains, len(is_free))
        if not len(taken):
            break
        stays = ~is_touched[blocks[:, 0]]
        blocks, bits = np.concatenate([blocks[stays], steps.blocks[taken]]), np.concatenate([bits[stays], after[taken]])
        order = np.argsort(blocks[:, 0])
        blocks, bits = blocks[order], bits[order]
        # Only near a change can there be a new step.
        is_active = np.convolve(is_touched[blocks[:, 0]], np.ones(3))[1:-1] > 0
    return blocks


def members(blocks: Ints) -> Ints:
    return ranges(blocks[:, ::2].ravel(), blocks[:, 1::2].ravel())


def _steps(
    units: Units, blocks: Ints, bits: Floats, is_active: Flags, is_free: Flags, margins: Margins
) -> Iterator[_Steps]:
    def steps(rows: Ints, before: Floats, margin: float, allowed: Flags) -> _Steps:
        return _Steps(rows[allowed], before[allowed], np.full(allowed.sum(), margin))

    between = np.stack([blocks[:-1, 1], blocks[1:, 0], blocks[:-1, 3], blocks[1:, 2]], axis=1)
    taken_before = np.concatenate([[0], np.cumsum(~is_free)])
    widths = between[:, 1::2] - between[:, ::2]
    is_open = (taken_before[between[:, 1::2]] == taken_before[between[:, ::2]]) & (widths >= 0) & (widths <= 1)
    joined = np.where([True, False, True, False], blocks[:-1], blocks[1:])
    yield steps(joined, bits[:-1] + bits[1:], margins.join, is_open.all(axis=1) & is_active[1:])

    blocks, bits = blocks[is_active], bits[is_active]
    for edge, way in ((0, -1), (1, 1)):
        nearest = blocks[:, edge::2] + edge - 1
        # For each side and distance: are all units up to there free?
        clear = np.ones((2, MATCH.growth_reach, len(blocks)), bool)
        for side, bounds in enumerate((units.sources, units.targets)):
            reached = nearest[:, side] + way * np.arange(MATCH.growth_reach)[:, None]
            is_inside = (reached >= bounds.start) & (reached < bounds.stop)
            clear[side] = np.logical_and.accumulate(is_inside & is_free[reached % len(is_free)])
            for count in (1, 2):
                wider = blocks.copy()
                wider[:, 2 * side + edge] += way * count
                yield steps(
                    wider, bits, margins.take_in * count + MATCH.second_unit * (count - 1), clear[side, count - 1]
                )
        for skipped, other in product(range(MATCH.growth_reach), repeat=2):
            new = np.repeat(nearest + way * np.array([skipped, other]), 2, axis=1) + np.array([0, 1, 0, 1])
            yield steps(
                new, 0 * bits, MATCH.new_block + MATCH.skip * (skipped + other), clear[0, skipped] & clear[1, other]
            )


def _best_apart(blocks: Ints, rows: Ints, gains: Floats, size: int) -> tuple[list[int], Flags]:
    """The best steps that share no unit, and the units that they hold."""
    taken, is_touched = [], np.zeros(size, bool)
    rows = rows[np.argsort(-gains[rows], kind="stable")]
    for row, (start, end, other_start, other_end) in zip(rows.tolist(), blocks[rows].tolist(), strict=True):
        if not (is_touched[start:end].any() or is_touched[other_start:other_end].any()):
            is_touched[start:end] = is_touched[other_start:other_end] = True
            taken.append(row)
    return taken, is_touched
