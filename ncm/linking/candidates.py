"""Ask the index for each unit's likeliest counterparts, in both directions."""

import numpy as np
from scipy import sparse

from ncm.arrays.kernels import Ints
from ncm.arrays.tables import pack_all, unpack_all
from ncm.linking.features import rarities, weighted
from ncm.linking.index import nearest
from ncm.linking.rules import Rules, chances_of
from ncm.shards.workers import Workers

_MOST = 10
_LEAST_CHANCE = 0.05


def find_candidates(
    features: sparse.csr_array, sources: Ints, targets: Ints, rules: Rules | None, workers: Workers
) -> tuple[Ints, Ints]:
    """With rules the features are words, and a unit asks for the words that its own may have become."""
    found = []
    for side, (asking, asked) in enumerate(((sources, targets), (targets, sources))):
        queries, others = features[asking], features[asked]
        if rules is not None:
            chances = chances_of(rules, side)[: features.shape[1], : features.shape[1]]
            chances.data[chances.data < _LEAST_CHANCE] = 0
            chances.eliminate_zeros()
            queries = queries @ chances
        queries.data = np.minimum(queries.data, 1) * rarities(others)[queries.indices]
        rows, columns = nearest(queries, weighted(others), _MOST, workers)
        found.append(pack_all(asked[columns], asking[rows]) if side else pack_all(asking[rows], asked[columns]))
    return unpack_all(distinct(np.concatenate(found)))


def distinct(keys: Ints) -> Ints:
    """As np.unique, whose hashing is several times slower on packed pairs."""
    keys = np.sort(keys)
    return np.asarray(keys[np.diff(keys, prepend=-1) != 0])
