"""Which rule book each pair of versions is coded with.

A handful of pairs cannot pay for a codebook, and codebooks for a million pairs of works would not fit in memory.
So only the largest comparisons have their own, and all others share one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints
from ncm.text.corpus import Comparison
from ncm.text.passages import SHARED_NAMES

MAX_CODEBOOKS = 500
SHARED = -1


class Codebooks(NamedTuple):
    numbers: Ints  # of each comparison's codebook
    owners: Ints  # each codebook's comparison, or SHARED for the last


def assign_codebooks(sizes: Ints) -> Codebooks:
    """`sizes` counts the pairs of each comparison."""
    owners = np.sort(np.argsort(-sizes, kind="stable")[:MAX_CODEBOOKS])
    numbers = np.full(len(sizes), len(owners), np.int32)
    numbers[owners] = np.arange(len(owners))
    return Codebooks(numbers, np.append(owners, SHARED) if len(sizes) > len(owners) else owners)


def codebook_names(codebooks: Codebooks, comparisons: Sequence[Comparison]) -> list[Comparison]:
    return [Comparison(*SHARED_NAMES) if owner == SHARED else comparisons[owner] for owner in codebooks.owners.tolist()]


def divide_bits(codebooks: Codebooks, bits: Floats, pairs: Ints) -> Floats:
    """What each comparison pays for its codebook: those that share one pay by their pairs."""
    return np.asarray(bits[codebooks.numbers] * (pairs / np.bincount(codebooks.numbers, pairs)[codebooks.numbers]))
