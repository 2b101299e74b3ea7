"""The second part of the code: the price of each rule, and of each other choice."""

from typing import NamedTuple

import numpy as np

from ncm.bits.choices import GAP_BITS, Usage, edit_contexts, landing_bits, list_choices
from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import Table, Tally, add_tallies, look_up_all, number_keys, pack_all, table_of
from ncm.edits.operations import Op
from ncm.edits.programs import Programs


class Prices(NamedTuple):
    """The bits of the choices that are no rules."""

    copies: Table
    insertions: Table  # for saying that something is inserted here; its rule then says what
    gaps: Table


class PricedShard(NamedTuple):
    edit_bits: Floats
    pair_bits: Floats


def set_prices(usage: Usage) -> tuple[Prices, Floats]:
    """Price each choice by its share in its context. The prices of the rules come apart, in their order."""
    codebooks, forms, counts, ops = (np.array(usage.rules[name]) for name in ("codebook", "form", "count", "op"))
    contexts, is_insertion = pack_all(codebooks, forms), ops == Op.INSERT
    applied = Tally(contexts[~is_insertion], counts[~is_insertion].astype(np.float64))
    visits = table_of(*add_tallies([usage.copies, usage.insertions, applied]))
    inserted = np.bincount(codebooks, counts * is_insertion)
    rule_bits = np.log2(np.where(is_insertion, inserted[codebooks], look_up_all(visits, contexts)) / counts)
    gap_contexts, _ = number_keys(usage.gaps.keys >> GAP_BITS)
    gap_visits = np.bincount(gap_contexts, usage.gaps.sums)[gap_contexts]
    copies, insertions = (
        table_of(keys, np.log2(look_up_all(visits, keys) / sums)) for keys, sums in (usage.copies, usage.insertions)
    )
    return Prices(copies, insertions, table_of(usage.gaps.keys, np.log2(gap_visits / usage.gaps.sums))), rule_bits


def price_shard(programs: Programs, codebooks: Ints, prices: Prices, rule_bits: Floats, kinds: Ints) -> PricedShard:
    """Price the edits and the pairs of a shard. `rule_bits` has the price of each edit's rule."""
    choices, pairs = list_choices(programs, codebooks, kinds), len(codebooks)
    edit_bits = rule_bits + landing_bits(programs)
    is_insertion = programs.edits.ops == Op.INSERT
    edit_bits[is_insertion] += look_up_all(prices.insertions, edit_contexts(programs, codebooks)[is_insertion])
    pair_bits = (
        np.bincount(programs.pairs, edit_bits, pairs)
        + np.bincount(choices.copy_pairs, look_up_all(prices.copies, choices.copies), pairs)
        + np.bincount(choices.gap_pairs, look_up_all(prices.gaps, choices.gaps), pairs)
    )
    return PricedShard(edit_bits, pair_bits.astype(np.float64))
