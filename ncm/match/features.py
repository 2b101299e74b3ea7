"""Levels 3 and 4, featuring and selection: a matrix with a row for each unit and a column for each feature."""

import numpy as np
from scipy import sparse

from ncm.core.arrays import Floats, Ints, owners, pack_all
from ncm.core.hashing import number_keys
from ncm.core.matrices import count_matrix


def features_of(words: Ints, offsets: Ints, ngram: int = 1) -> sparse.csr_array:
    """Mark each unit's set of words or overlapping n-grams. A word's column is its number."""
    units = owners(offsets)
    starts = np.flatnonzero(np.arange(len(words)) + ngram <= offsets[1:][units])
    features = words[starts].astype(np.int64)
    for step in range(1, ngram):
        features = number_keys(pack_all(features, words[starts + step]))[0]
    return count_matrix(units[starts], features, (len(offsets) - 1, None)).astype(np.float32).sign()


def select(features: sparse.csr_array, density: float) -> sparse.csr_array:
    """Keep a share of each unit's features, and drop those that are commonest in the corpus."""
    if density == 1:
        return features
    return rarest(features, np.maximum(np.round(density * np.diff(features.indptr)), 1).astype(np.int64))


def rarest(features: sparse.csr_array, counts: Ints) -> sparse.csr_array:
    """Keep the rarest features of each unit, as many as `counts` has for it."""
    units, kept = owners(features.indptr), features.copy()
    order = np.lexsort((features.indices, np.bincount(features.indices)[features.indices], units))
    kept.data[order] = np.arange(len(units)) - features.indptr[units] < counts[units]
    kept.eliminate_zeros()
    return kept


def idf(features: sparse.csr_array) -> Floats:
    """Work out each feature's inverse document frequency."""
    holders = np.bincount(features.indices, None, features.shape[1])
    return np.asarray(np.log(1 + features.shape[0] / np.maximum(holders, 1)))


def tf_idf(features: sparse.csr_array) -> sparse.csr_array:
    """Weigh the features by tf-idf, and scale each row to length 1, so that products are cosines."""
    weights, units = idf(features)[features.indices], owners(features.indptr)
    lengths = np.sqrt(np.bincount(units, weights**2))
    return sparse.csr_array((weights / lengths[units], features.indices, features.indptr), features.shape)
