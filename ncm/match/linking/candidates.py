"""Ask the index for each unit's likeliest counterparts, in both directions."""

import numpy as np
from scipy import sparse

from ncm.core.arrays import Ints, distinct
from ncm.core.hashing import pack_all, unpack_all
from ncm.core.workers import Workers
from ncm.match.index import nearest
from ncm.match.learning import Rules, probabilities_of
from ncm.match.linking.features import idf, weighted

_MOST = 10
_MIN_CHANCE = 0.05


def find_candidates(
    features: sparse.csr_array, sources: Ints, targets: Ints, rules: Rules | None, workers: Workers
) -> tuple[Ints, Ints]:
    """With rules the features are words, and a unit asks for the words that its own may have become."""
    found = []
    for side, (asking, asked) in enumerate(((sources, targets), (targets, sources))):
        queries, others = features[asking], features[asked]
        if rules is not None:
            chances = probabilities_of(rules, side)[: features.shape[1], : features.shape[1]]
            chances.data[chances.data < _MIN_CHANCE] = 0
            chances.eliminate_zeros()
            queries = queries @ chances
        queries.data = np.minimum(queries.data, 1) * idf(others)[queries.indices]
        rows, columns = nearest(queries, weighted(others), _MOST, workers)
        found.append(pack_all(asked[columns], asking[rows]) if side else pack_all(asking[rows], asked[columns]))
    return unpack_all(distinct(np.concatenate(found)))
