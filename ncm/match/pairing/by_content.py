"""Pair the units of two texts that mostly keep their order, though some are split, joined, added, cut or moved.

Seeds come from the index, so they may stand anywhere; a candidate counts for more when its neighbours match too.
Then the pairs grow: each takes in a neighbour, or starts a new pair beside itself, wherever that saves bits.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.alignment.sparse import SparseModel
from ncm.bits.savings import Scorer
from ncm.core.arrays import Flags, Floats, Ints, distinct
from ncm.core.hashing import pack_all, unpack_all
from ncm.core.workers import Workers
from ncm.match.candidates import likely_pairs
from ncm.match.choosing import one_to_one
from ncm.match.features import features_of
from ncm.match.learning import link_and_learn
from ncm.match.pairing.blocks import Block, in_order
from ncm.match.pairing.growth import Margins, grow, members
from ncm.match.thresholds import MATCH
from ncm.match.units import PassageLinks, Units, units_of
from ncm.text.keys import letters_of
from ncm.text.passages import Side, side_text
from ncm.text.vocabulary import Tokenizer


class Hints(NamedTuple):
    """What ids say. Pairs are rows of a source unit and a target unit."""

    same_id: Ints
    known: Ints  # pairs that are only there to be learned from
    is_closed: Flags  # for each unit: it is not to be paired, and nothing grows across it


def bare_units(sources: Sequence[Side], targets: Sequence[Side], tokenizer: Tokenizer) -> Units:
    """Pairing needs no language: what lemmas would tell, it learns from the pairs."""
    units = units_of([*map(side_text, sources)], [*map(side_text, targets)], tokenizer)
    return units.renamed([letters_of(name.lower()) for name in units.names])


def no_hints(units: Units) -> Hints:
    return Hints(np.empty((0, 2), np.int64), np.empty((0, 2), np.int64), np.zeros(units.targets.stop, bool))


def pair_by_content(units: Units, hints: Hints, margins: Margins, workers: Workers) -> list[Block]:
    """In the order of the source."""

    def choose(model: SparseModel, scorer: Scorer) -> tuple[tuple[Ints, Scorer], Ints]:
        seeds = _seeds(units, hints, model, scorer, margins.alone, workers)
        return (seeds, scorer), seeds.T

    *_, (seeds, scorer) = link_and_learn(units, choose, workers, hints.known.T)
    seeds = np.concatenate([seeds, _held_by_ids(seeds, hints.same_id)])
    blocks = np.repeat(seeds[np.argsort(seeds[:, 0])], 2, axis=1) + np.array([0, 1, 0, 1])
    # A formula may match better elsewhere than at home, where it is split. So strays get only what is left.
    is_stray = _strays(blocks)
    grown = grow(units, blocks[~is_stray], hints.is_closed, scorer, margins, workers)
    strays = blocks[is_stray & ~np.isin(blocks[:, ::2], members(grown)).any(axis=1)]
    if len(strays):
        grown = grow(units, np.concatenate([grown, strays]), hints.is_closed, scorer, margins, workers)
    grown[:, 2:] -= units.targets.start
    return [*map(Block._make, grown.tolist())]


def _seeds(units: Units, hints: Hints, model: SparseModel, scorer: Scorer, alone: float, workers: Workers) -> Ints:
    def scored(sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        spans = units.spans(sources), units.spans(targets)
        bits = scorer.saved(*spans, workers).mean(axis=0)
        return scorer.shares(*spans, bits), bits

    sides = (np.array(side)[~hints.is_closed[side]] for side in (units.sources, units.targets))
    found = likely_pairs(features_of(units.words, units.offsets), next(sides), next(sides), model, workers)
    same_id = pack_all(*hints.same_id.T)
    sources, targets = unpack_all(distinct(np.concatenate([pack_all(*found), same_id])))
    shares, bits = scored(sources, targets)
    bits = bits[shares > MATCH.seed_share]
    sources, targets, shares = PassageLinks(sources, targets, shares).take(shares > MATCH.seed_share)
    context = np.zeros((2, len(shares)))
    for row, step in enumerate((-1, 1)):
        inside = np.isin(sources + step, units.sources) & np.isin(targets + step, units.targets)
        context[row, inside] = scored(sources[inside] + step, targets[inside] + step)[0]
    has_id = np.isin(pack_all(sources, targets), same_id)
    context[:, has_id] = context[:, has_id].max(axis=0)  # its other neighbour may be sure, and so not here
    links = PassageLinks(sources, targets, shares + MATCH.context_weight * context.sum(axis=0) + MATCH.same_id * has_id)
    stands_alone = (shares > alone) & (
        bits > alone * MATCH.bits_alone * np.log2(len(units.sources) * len(units.targets))
    )
    is_held = (context.max(axis=0) > MATCH.min_context) & (context.sum(axis=0) + shares > MATCH.held_share)
    links = links.take(has_id | stands_alone | is_held)
    return links.take(one_to_one(units, links)).units.T


def _held_by_ids(seeds: Ints, same_id: Ints) -> Ints:
    """A loose translation saves few bits. But if its neighbour's id is right, and no seed claims it, so is its own."""
    free = same_id[~np.isin(same_id, seeds).any(axis=1)]
    neighbours = np.concatenate([seeds - 1, seeds + 1])
    return free[np.isin(pack_all(*free.T), pack_all(*neighbours.T))]


def _strays(blocks: Ints) -> Flags:
    """The seeds that are neither in the order of the whole, nor in a longer run of their own."""
    steps = np.diff(blocks[:, ::2], axis=0, prepend=-MATCH.widest_step - 1)
    runs = np.cumsum(((steps < 0) | (steps > MATCH.widest_step)).any(axis=1))
    straight = [block.start for block in in_order([*map(Block._make, blocks.tolist())])]
    return (np.bincount(runs)[runs] < MATCH.shortest_run) & ~np.isin(blocks[:, 0], straight)
