"""Which rule book each pair of versions is coded with.

A handful of pairs cannot pay for a codebook, and codebooks for a million pairs of works would not fit in memory.
So only the largest comparisons have their own, and all others share one.
"""

from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints
from ncm.text.corpus import Comparison, Corpus
from ncm.text.passages import SHARED_NAMES

MAX_CODEBOOKS = 500
SHARED = -1


class Codebooks(NamedTuple):
    numbers: Ints  # of each comparison's codebook
    owners: Ints  # each codebook's comparison, or SHARED for the last
    names: list[Comparison]
    shares: Floats  # what each comparison pays of its codebook: those that share one pay by their pairs


def assign_codebooks(corpus: Corpus) -> Codebooks:
    sizes = np.bincount(corpus.labels.comparisons)
    owners = np.sort(np.argsort(-sizes, kind="stable")[:MAX_CODEBOOKS])
    numbers = np.full(len(sizes), len(owners), np.int32)
    numbers[owners] = np.arange(len(owners))
    owners = np.append(owners, SHARED) if len(sizes) > len(owners) else owners
    names = [Comparison(*SHARED_NAMES) if owner == SHARED else corpus.comparisons[owner] for owner in owners.tolist()]
    return Codebooks(numbers, owners, names, sizes / np.bincount(numbers, sizes)[numbers])
