"""Ask the index for each unit's likeliest counterparts, in both directions."""

import numpy as np
from scipy import sparse

from ncm.alignment.sparse import SparseModel
from ncm.core.arrays import Ints, distinct
from ncm.core.hashing import pack_all, unpack_all
from ncm.core.workers import Workers
from ncm.match.features import idf, weighted
from ncm.match.index import nearest
from ncm.match.thresholds import MATCH


def likely_pairs(
    features: sparse.csr_array, sources: Ints, targets: Ints, model: SparseModel | None, workers: Workers
) -> tuple[Ints, Ints]:
    """With a model the features are words, and a unit asks for the words that its own may have become."""
    found = []
    for side, (asking, asked) in enumerate(((sources, targets), (targets, sources))):
        queries, others = features[asking], features[asked]
        if model is not None:
            probabilities = model.probabilities[side][: features.shape[1], : features.shape[1]]
            probabilities.data[probabilities.data < MATCH.query_probability] = 0
            probabilities.eliminate_zeros()
            queries = queries @ probabilities
        queries.data = np.minimum(queries.data, 1) * idf(others)[queries.indices]
        rows, columns = nearest(queries, weighted(others), MATCH.nearest, workers)
        found.append(pack_all(asked[columns], asking[rows]) if side else pack_all(asking[rows], asked[columns]))
    return unpack_all(distinct(np.concatenate(found)))
