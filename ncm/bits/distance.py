"""Two-way bits: what edits cost if neither version is taken for the source.

A run's own code goes one way, and flatters a version that merges words: thou → you and ye → you cost nothing, while the
way back is a guess. So a distance prices the same edits in both directions. In each, a rule costs the bits for choosing
it at its word, its share of those for leaving that word alone elsewhere, and once the bits for writing down its result.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.bits.thresholds import BITS
from ncm.core.arrays import Flags, Floats, Ints, pack_all
from ncm.core.hashing import number_keys
from ncm.core.matrices import cells_of


class Reads(NamedTuple):
    """Where some rules are chosen, in one direction."""

    comparisons: Ints
    forms: Ints  # the first that each reads; -1 if it reads none, and so may be chosen at any token
    seen: sparse.csr_array  # all tokens of this side, by comparison and form


def two_way_bits(counts: Ints, written_bits: Floats, is_move: Flags, directions: Iterable[Reads]) -> Floats:
    """Price one use of each rule, given its count and the self-information of its two sides."""
    totals = np.where(is_move, 2 * BITS.move_bits * counts, written_bits)
    for comparisons, forms, seen in directions:
        contexts, _ = number_keys(pack_all(comparisons, forms + 1))
        applied = np.bincount(contexts, counts)[contexts]
        visits = np.where(forms >= 0, cells_of(seen, comparisons, forms), seen.sum(axis=1)[comparisons]).clip(applied)
        copies = visits - applied
        totals += counts * (np.log2(visits / counts) + copies / applied * np.log2(visits / copies.clip(1)))
    return np.asarray(totals / counts)
