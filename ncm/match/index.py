"""Level 5, linking: find the nearest units or words by tf-idf in an inverted index, without trying all pairs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ncm.alignment.sparse import SparseModel
from ncm.core.arrays import Ints, batches, distinct, owners, pack_all, unpack_all
from ncm.core.hashing import number_keys
from ncm.core.kernels import kernel
from ncm.core.matrices import Rows, rows_of
from ncm.core.strings import code_points, text_bounds
from ncm.core.workers import Workers
from ncm.match.features import features_of, idf, tf_idf
from ncm.match.thresholds import MATCH
from ncm.match.units import PassageLinks

_BATCH_SIZE = 4000
_TIE = 1e-6


def likely_pairs(
    features: sparse.csr_array, sources: Ints, targets: Ints, model: SparseModel | None, workers: Workers
) -> tuple[Ints, Ints]:
    """Find each unit's likeliest counterparts. With a model, a unit asks for what its words may have become."""
    ways = (None, None) if model is None else model.probabilities
    forward = nearest_units(features, sources, targets, ways[0], workers)
    backward = nearest_units(features, targets, sources, ways[1], workers)
    return _either_way(forward, backward)


def nearest_units(
    features: sparse.csr_array, asking: Ints, asked: Ints, probabilities: sparse.csr_array | None, workers: Workers
) -> tuple[Ints, Ints]:
    """Pair some units with their nearest among others, by their words or by what those become with `probabilities`."""
    queries, others = features[asking], features[asked]
    if probabilities is not None:
        probabilities = probabilities[: features.shape[1], : features.shape[1]]
        probabilities.data[probabilities.data < MATCH.query_probability] = 0
        probabilities.eliminate_zeros()
        queries = queries @ probabilities
    queries.data = np.minimum(queries.data, 1) * idf(others)[queries.indices]
    rows, columns = _nearest(queries, tf_idf(others), MATCH.nearest, workers)
    return asking[rows], asked[columns]


def nearest_in_groups(vectors: sparse.csr_array, middle: int, groups: Ints, workers: Workers) -> tuple[Ints, Ints]:
    """Pair each row before the `middle` with its nearest of the same group after it, and the reverse."""
    columns = number_keys(pack_all(groups[owners(vectors.indptr)], vectors.indices.astype(np.int64)))[0]
    apart = sparse.csr_array((vectors.data, columns, vectors.indptr), (len(groups), columns.max(initial=0) + 1))
    sources, targets = apart[:middle], apart[middle:]
    forward = _nearest(sources, targets, MATCH.nearest_in_edition, workers)
    backward = _nearest(targets, sources, MATCH.nearest_in_edition, workers)
    found = _either_way(forward, backward)
    return found[0], found[1] + middle


def _either_way(forward: tuple[Ints, Ints], backward: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """List each pair once, the source first, whichever side has found it."""
    return unpack_all(distinct(np.append(pack_all(*forward), pack_all(*backward[::-1]))))


def spelled_alike(names: Sequence[str], words: Ints, others: Ints, workers: Workers) -> PassageLinks:
    """Link each word with the few others that share most letter bigrams with it, scored by Dice's coefficient."""
    padded = [f" {name} " for name in names]
    bigrams = features_of(code_points("".join(padded)), text_bounds(padded), 2)
    vectors, sizes = tf_idf(bigrams), np.diff(bigrams.indptr)
    rows, columns = _nearest(vectors[words], vectors[others], MATCH.spelling_neighbours, workers)
    words, others = words[rows], others[columns]
    shared = bigrams[words].multiply(bigrams[others]).sum(axis=1)
    return PassageLinks(words, others, 2 * shared / (sizes[words] + sizes[others]))


def _nearest(queries: sparse.csr_array, others: sparse.csr_array, most: int, workers: Workers) -> tuple[Ints, Ints]:
    """Pair each query with the rows of `others` that have the largest products with it."""
    shared = rows_of(queries), rows_of(others.T.tocsr()), others.shape[0], most
    parts = workers.map("Finding candidates", _nearest_part, batches(queries.shape[0], _BATCH_SIZE), shared)
    found = np.concatenate([np.empty((0, most), np.int32), *parts])
    rows, ranks = np.nonzero(found >= 0)
    return rows, found[rows, ranks].astype(np.int64)


def _nearest_part(part: slice, shared: tuple[Rows, Rows, int, int]) -> Ints:
    """Search for some queries, each with those features first that cost least for their weight."""
    queries, index, size, most = shared
    offsets = queries.offsets[part.start : part.stop + 1]
    features, weights = queries.columns[offsets[0] : offsets[-1]], queries.values[offsets[0] : offsets[-1]]
    costs = index.offsets[features + 1] - index.offsets[features]
    order = np.lexsort((costs / weights, owners(offsets)))
    ordered = Rows(offsets - offsets[0], features[order], weights[order])
    return _search(ordered, index, size, most, part.start, size / (len(queries.offsets) - 1), MATCH.index_budget)


@kernel
def _search(queries: Rows, index: Rows, size: int, most: int, first: int, slope: float, entries: int) -> Ints:
    """Find each query's best rows. Of equals the nearest in place win, so that repeats do not all want the same."""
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
