"""Level 5, linking: candidates come from an inverted index, never from all pairs."""

import numpy as np
from scipy import sparse

from ncm.core.arrays import Ints, batches
from ncm.core.kernels import kernel
from ncm.core.matrices import Rows, rows_of
from ncm.core.workers import Workers
from ncm.match.thresholds import MATCH

_BATCH_SIZE = 4000
_TIE = 1e-6


def nearest(queries: sparse.csr_array, others: sparse.csr_array, most: int, workers: Workers) -> tuple[Ints, Ints]:
    """For each query the rows of `others` that have the largest products with it."""
    shared = rows_of(queries), rows_of(others.T.tocsr()), others.shape[0], most
    parts = workers.map("Finding candidates", _nearest_part, batches(queries.shape[0], _BATCH_SIZE), shared)
    found = np.concatenate([np.empty((0, most), np.int32), *parts])
    rows, ranks = np.nonzero(found >= 0)
    return rows, found[rows, ranks].astype(np.int64)


def _nearest_part(part: slice, shared: tuple[Rows, Rows, int, int]) -> Ints:
    queries, index, size, most = shared
    first, last = queries.offsets[part.start], queries.offsets[part.stop]
    rows = np.repeat(np.arange(part.stop - part.start), np.diff(queries.offsets[part.start : part.stop + 1]))
    features = queries.columns[first:last]
    costs = index.offsets[features + 1] - index.offsets[features]
    order = first + np.lexsort((costs / queries.values[first:last], rows))
    ordered = Rows(queries.offsets[part.start : part.stop + 1] - first, queries.columns[order], queries.values[order])
    return _search(ordered, index, size, most, part.start, size / (len(queries.offsets) - 1), MATCH.index_budget)


@kernel
def _search(queries: Rows, index: Rows, size: int, most: int, first: int, slope: float, entries: int) -> Ints:
    """Of equals, those that stand at about the query's own place win, so that repeats do not all want the same."""
    found = np.full((len(queries.offsets) - 1, most), -1, np.int32)
    sums, touched, best = np.zeros(size, np.float32), np.empty(size + 1, np.int32), np.zeros(most)
    for query in range(len(found)):
        count, budget, place = 0, entries, (first + query) * slope
        for at in range(queries.offsets[query], queries.offsets[query + 1]):
            start, end = index.offsets[queries.columns[at]], index.offsets[queries.columns[at] + 1]
            if end - start > budget:
                if count:
                    continue
                start += int((end - start - budget) * place / size)
                end = start + budget
            budget -= end - start
            for entry in range(start, end):
                other = index.columns[entry]
                touched[count] = other
                count += sums[other] == 0
                sums[other] += queries.values[at] * index.values[entry]
        for rank in range(most):
            best[rank] = 0
        for at in range(count):
            other = touched[at]
            product, rank = sums[other] * (1 - _TIE * abs(other - place) / size), most - 1
            sums[other] = 0
            if product > best[rank]:
                while rank and product > best[rank - 1]:
                    best[rank], found[query, rank] = best[rank - 1], found[query, rank - 1]
                    rank -= 1
                best[rank], found[query, rank] = product, other
    return found
