"""Pair the units of two texts that mostly keep their order, though some are split, joined, added, cut or moved.

Seeds come from the index, so they may stand anywhere; a candidate counts for more when its neighbours match too.
Then the pairs grow: each takes in a neighbour, or starts a new pair beside itself, wherever that saves bits.
While they grow, the blocks are the rows of an array, with the fields of `Block` as its columns.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ncm.alignment.sparse import SparseModel
from ncm.bits.information import naming_bits
from ncm.bits.savings import Scorer
from ncm.core.arrays import Flags, Floats, Ints, distinct, pack_all, ranges, unpack_all
from ncm.core.workers import Workers
from ncm.match.choosing import one_to_one
from ncm.match.features import features_of
from ncm.match.index import likely_pairs
from ncm.match.learning import link_and_learn
from ncm.match.pairing.blocks import Block, in_order
from ncm.match.thresholds import MATCH
from ncm.match.units import PassageLinks, Units, units_of
from ncm.text.keys import letters_of
from ncm.text.passages import Side, side_text
from ncm.text.tokenizer import Tokenizer


class Hints(NamedTuple):
    """What is known of two texts beforehand, and how much evidence they need. A pair is a row of two units."""

    same_id: Ints = np.empty((0, 2), np.int64)  # pairs whose units share an id
    known: Ints = np.empty((0, 2), np.int64)  # pairs that are only there to be learned from
    closed: Ints = np.empty(0, np.int64)  # units that are not to be paired, and that nothing grows across
    take_in: float = MATCH.take_in
    join: float = MATCH.join
    alone: float = MATCH.alone
    naming: float | None = None  # the bits that name a pair, if not every source may go with every target


class _Steps(NamedTuple):
    blocks: Ints  # each is to replace the blocks inside it
    before: Floats  # what those save, in each direction
    margins: Floats  # by which it must save more


def bare_units(sources: Sequence[Side], targets: Sequence[Side], tokenizer: Tokenizer) -> Units:
    """Read units without case and accents. Pairing needs no language: it learns what lemmas would tell."""
    units = units_of([*map(side_text, sources)], [*map(side_text, targets)], tokenizer)
    return units.renamed([letters_of(name.lower()) for name in units.names])


def pair_by_content(units: Units, hints: Hints, workers: Workers) -> list[Block]:
    """Find the blocks of paired units, in the order of the source."""

    def choose(model: SparseModel, scorer: Scorer) -> tuple[tuple[Ints, Scorer], Ints]:
        sources, targets = np.setdiff1d(units.sources, hints.closed), np.setdiff1d(units.targets, hints.closed)
        likely = likely_pairs(features_of(units.words, units.offsets), sources, targets, model, workers)
        seeds = choose_seeds(units, hints, likely, scorer, workers)
        return (seeds, scorer), seeds.T

    *_, (seeds, scorer) = link_and_learn(units, choose, workers, hints.known.T)
    grown = grow_blocks(units, hints, np.concatenate([seeds, _held_by_ids(seeds, hints.same_id)]), scorer, workers)
    grown[:, 2:] -= units.targets.start
    return [*map(Block._make, grown.tolist())]


def grow_blocks(units: Units, hints: Hints, seeds: Ints, scorer: Scorer, workers: Workers) -> Ints:
    """Grow seeds into blocks, in the order of the source."""
    blocks = _single_blocks(seeds[np.argsort(seeds[:, 0])])
    # A formula may match better elsewhere than at home, where it is split. So strays get only what is left.
    is_stray = _strays(blocks)
    grown = _grow(units, blocks[~is_stray], hints, scorer, workers)
    strays = blocks[is_stray & ~np.isin(blocks[:, ::2], members(grown)).any(axis=1)]
    return _grow(units, np.concatenate([grown, strays]), hints, scorer, workers) if len(strays) else grown


def choose_seeds(units: Units, hints: Hints, likely: tuple[Ints, Ints], scorer: Scorer, workers: Workers) -> Ints:
    """Choose pairs, one to one, that share an id, match well by themselves, or are held by their neighbours."""

    def scored(sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        spans = units.spans(sources), units.spans(targets)
        bits = scorer.saved(*spans, workers).mean(axis=0)
        return scorer.shares(*spans, bits), bits

    same_id = pack_all(*hints.same_id.T)
    sources, targets = unpack_all(distinct(np.concatenate([pack_all(*likely), same_id])))
    shares, bits = scored(sources, targets)
    kept = shares > MATCH.seed_share
    sources, targets, shares, bits = sources[kept], targets[kept], shares[kept], bits[kept]
    context = np.zeros((2, len(shares)))
    for row, step in enumerate((-1, 1)):
        inside = _lie_in(sources + step, units.sources) & _lie_in(targets + step, units.targets)
        context[row, inside] = scored(sources[inside] + step, targets[inside] + step)[0]
    has_id = np.isin(pack_all(sources, targets), same_id)
    context[:, has_id] = context[:, has_id].max(axis=0)  # its other neighbour may be sure, and so not here
    links = PassageLinks(sources, targets, shares + MATCH.context_weight * context.sum(axis=0) + MATCH.same_id * has_id)
    naming = hints.naming or naming_bits(len(units.sources), len(units.targets))
    stands_alone = (shares > hints.alone) & (bits > hints.alone * MATCH.bits_alone * naming)
    is_held = (context.max(axis=0) > MATCH.min_context) & (context.sum(axis=0) + shares > MATCH.held_share)
    links = links.take(has_id | stands_alone | is_held)
    return links.take(one_to_one(units, links)).units.T


def _lie_in(numbers: Ints, side: range) -> Flags:
    return (numbers >= side.start) & (numbers < side.stop)


def _held_by_ids(seeds: Ints, same_id: Ints) -> Ints:
    """Find the free pairs with one id that stand next to a seed. A loose translation saves too few bits to be one."""
    free = same_id[~np.isin(same_id, seeds).any(axis=1)]
    neighbours = np.concatenate([seeds - 1, seeds + 1])
    return free[np.isin(pack_all(*free.T), pack_all(*neighbours.T))]


def _strays(blocks: Ints) -> Flags:
    """Tell the seeds that are neither in the order of the whole, nor in a longer run of their own."""
    steps = np.diff(blocks[:, ::2], axis=0, prepend=-MATCH.widest_step - 1)
    runs = np.cumsum(((steps < 0) | (steps > MATCH.widest_step)).any(axis=1))
    straight = [block.start for block in in_order([*map(Block._make, blocks.tolist())])]
    return (np.bincount(runs)[runs] < MATCH.shortest_run) & ~np.isin(blocks[:, 0], straight)


def _grow(units: Units, blocks: Ints, hints: Hints, scorer: Scorer, workers: Workers) -> Ints:
    """Join blocks, widen them and start new ones beside them, for as long as that saves bits."""

    def saved(rows: Ints) -> Floats:
        return scorer.saved(units.spans(*rows.T[:2]), units.spans(*rows.T[2:]), workers).T

    blocks = blocks[np.argsort(blocks[:, 0])]
    bits, is_active = saved(blocks), np.ones(len(blocks), bool)
    for _ in range(MATCH.growth_steps):
        is_free = np.ones(units.targets.stop, bool)
        is_free[hints.closed] = is_free[members(blocks)] = False
        proposed = _steps(units, blocks, bits, is_active, is_free, hints)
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


def _single_blocks(pairs: Ints) -> Ints:
    return np.asarray(np.repeat(pairs, 2, axis=1) + np.array([0, 1, 0, 1]))


def members(blocks: Ints) -> Ints:
    """List the positions that some blocks cover, in both texts."""
    return ranges(blocks[:, ::2].ravel(), blocks[:, 1::2].ravel())


def _steps(
    units: Units, blocks: Ints, bits: Floats, is_active: Flags, is_free: Flags, hints: Hints
) -> Iterator[_Steps]:
    """Propose every step that an active block can take."""

    def steps(rows: Ints, before: Floats, margin: float, allowed: Flags) -> _Steps:
        return _Steps(rows[allowed], before[allowed], np.full(allowed.sum(), margin))

    # Two blocks may join if at most one unit on each side lies between them, and that is free.
    between = np.stack([blocks[:-1, 1], blocks[1:, 0], blocks[:-1, 3], blocks[1:, 2]], axis=1)
    taken_before = np.concatenate([[0], np.cumsum(~is_free)])
    widths = between[:, 1::2] - between[:, ::2]
    is_open = (taken_before[between[:, 1::2]] == taken_before[between[:, ::2]]) & (widths >= 0) & (widths <= 1)
    joined = np.where([True, False, True, False], blocks[:-1], blocks[1:])
    yield steps(joined, bits[:-1] + bits[1:], hints.join, is_open.all(axis=1) & is_active[1:])

    blocks, bits = blocks[is_active], bits[is_active]
    for edge, way in ((0, -1), (1, 1)):
        nearest = blocks[:, edge::2] + edge - 1
        # For each side and distance: are all units up to there free?
        clear = np.ones((2, MATCH.growth_reach, len(blocks)), bool)
        for side, bounds in enumerate((units.sources, units.targets)):
            reached = nearest[:, side] + way * np.arange(MATCH.growth_reach)[:, None]
            clear[side] = np.logical_and.accumulate(_lie_in(reached, bounds) & is_free[reached % len(is_free)])
            for count in (1, 2):
                wider = blocks.copy()
                wider[:, 2 * side + edge] += way * count
                margin = hints.take_in * count + MATCH.second_unit * (count - 1)
                yield steps(wider, bits, margin, clear[side, count - 1])
        for skipped, other in product(range(MATCH.growth_reach), repeat=2):
            new = _single_blocks(nearest + way * np.array([skipped, other]))
            margin = MATCH.new_block + MATCH.skip * (skipped + other)
            yield steps(new, 0 * bits, margin, clear[0, skipped] & clear[1, other])


def _best_apart(blocks: Ints, rows: Ints, gains: Floats, size: int) -> tuple[list[int], Flags]:
    """Choose the best steps that share no unit, and tell the units that they hold."""
    taken, is_touched = [], np.zeros(size, bool)
    rows = rows[np.argsort(-gains[rows], kind="stable")]
    for row, (start, end, other_start, other_end) in zip(rows.tolist(), blocks[rows].tolist(), strict=True):
        if not (is_touched[start:end].any() or is_touched[other_start:other_end].any()):
            is_touched[start:end] = is_touched[other_start:other_end] = True
            taken.append(row)
    return taken, is_touched
