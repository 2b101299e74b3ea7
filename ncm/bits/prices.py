"""The price of each choice: its share in its table, as if all counts were known in advance."""

from typing import NamedTuple

import numpy as np

from ncm.bits.choices import Asks, Cells, Outcomes, ShardChoices, split_contexts
from ncm.conditions.features import LOOKS_AHEAD
from ncm.conditions.lists import Conditions
from ncm.core.arrays import Floats, Ints, unpack_all
from ncm.core.hashing import Table, look_up_all, mix_all, number_keys, table_of


class Prices(NamedTuple):
    """By the key of a cell."""

    bits: Table
    conditions: Table  # one more than the number of the condition that calls for the step, if any does


class PricedShard(NamedTuple):
    edit_bits: Floats
    edit_conditions: Ints
    pair_bits: Floats


def set_prices(cells: Cells, conditions: Conditions, outcomes: Outcomes) -> tuple[Prices, Floats]:
    """Price the cells, and give the bits of all choices of each.

    A condition calls for a step that it makes likelier, unless it speaks of words that the step itself reads.
    """

    def sums(keys: Ints) -> Floats:
        numbers, _ = number_keys(keys)
        return np.bincount(numbers, cells.counts).astype(np.float64)[numbers]

    tables, chosen = unpack_all(cells.choices)
    in_table = sums(mix_all(cells.contexts, tables))
    is_likelier = cells.counts * sums(cells.contexts) > sums(mix_all(cells.contexts, chosen)) * in_table
    rows = np.flatnonzero((split_contexts(cells.contexts)[1] == Asks.STEP) & (tables > 0) & is_likelier)
    rows = rows[(outcomes.lengths[chosen[rows]] <= 1) | ~LOOKS_AHEAD[conditions.features[tables[rows] - 1]]]
    keys, bits = cells.keys(), np.log2(in_table / cells.counts)
    return Prices(table_of(keys, bits), table_of(keys[rows], tables[rows].astype(float))), bits * cells.counts


def price_shard(choices: ShardChoices, edits: int, prices: Prices) -> PricedShard:
    """Price the pairs of a shard, and its so many `edits`: each one's step, its landing and the case of its words."""
    bits, count = look_up_all(prices.bits, choices.keys)[choices.cells], choices.sizes.shape[1]
    pairs = np.tile(np.arange(count), len(Asks)).repeat(choices.sizes.ravel())
    called = look_up_all(prices.conditions, choices.keys[choices.cells[choices.in_edits[:edits]]])
    edit_bits = np.bincount(choices.edits, bits[choices.in_edits], edits).astype(np.float64)
    return PricedShard(edit_bits, called.astype(np.int32) - 1, np.bincount(pairs, bits, count).astype(np.float64))
