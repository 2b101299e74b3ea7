"""Find words that are spelt alike, by their letter bigrams."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ncm.core.arrays import Floats, Ints
from ncm.core.workers import Workers
from ncm.match.features import features_of, weighted
from ncm.match.index import nearest
from ncm.match.thresholds import MATCH
from ncm.match.units import PassageLinks
from ncm.text.tokens import code_points, text_bounds


def spelled_alike(names: Sequence[str], words: Ints, others: Ints, workers: Workers) -> PassageLinks:
    """For each of some words the few others that share most letter bigrams with it, with their Dice coefficient."""
    padded = [f" {name} " for name in names]
    bigrams = features_of(code_points("".join(padded)), text_bounds(padded), 2)
    vectors = weighted(bigrams)
    rows, columns = nearest(vectors[words], vectors[others], MATCH.spelling_neighbours, workers)
    return PassageLinks(words[rows], others[columns], _dice(bigrams, words[rows], others[columns]))


def _dice(bigrams: sparse.csr_array, words: Ints, others: Ints) -> Floats:
    sizes = np.diff(bigrams.indptr)
    return np.asarray(2 * bigrams[words].multiply(bigrams[others]).sum(axis=1) / (sizes[words] + sizes[others]))
