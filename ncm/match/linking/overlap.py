"""Level 6, scoring, by the features that two units share; and the exact search for all pairs that pass a threshold."""

import numpy as np
from scipy import sparse

from ncm.core.arrays import Floats, Ints, batches
from ncm.core.kernels import kernel
from ncm.core.matrices import Rows, rows_of
from ncm.core.workers import Workers
from ncm.errors import NcmError
from ncm.match.features import rarest
from ncm.match.units import PassageLinks, Units

_MAX_CANDIDATES, _MAX_LINKS = 2 * 10**9, 2 * 10**7
_BATCH_SIZE = 2 * 10**6
_ROUNDING = 1e-9


def set_scores(features: Rows, sources: Ints, targets: Ints, score: str) -> Floats:
    """Score pairs of units by overlap, resemblance or containment."""
    shared = _count_shared(features, sources.astype(np.int64), targets.astype(np.int64))
    if score == "overlap":
        return shared
    sizes = np.diff(features.offsets)
    wholes = sizes[sources] + sizes[targets] - shared if score == "resemblance" else sizes[sources]
    return np.asarray(shared / np.maximum(wholes, 1))


def passing_pairs(
    units: Units, features: sparse.csr_array, score: str, threshold: float, workers: Workers
) -> PassageLinks:
    """Find all pairs that pass, by prefix filtering: they share one of their rarest features, so those are indexed."""
    sizes = np.diff(features.indptr)
    needed = np.ceil((threshold if score == "overlap" else threshold * sizes) - _ROUNDING).astype(np.int64)
    prefixes = rarest(features, sizes - needed + 1)
    queries = prefixes[np.array(units.sources)]
    index = (features if score == "containment" else prefixes)[np.array(units.targets)].T.tocsr()
    work = float(np.diff(index.indptr)[queries.indices].sum())
    if work > _MAX_CANDIDATES:
        raise _too_many(f"{work:,.0f} candidates")
    parts = batches(len(units.sources), max(int(len(units.sources) * _BATCH_SIZE / (work + 1)), 1))
    shared, found, count = (queries, index, units.targets.start, rows_of(features), score, threshold), [], 0
    for links in workers.map("Scoring", _passing, parts, shared):
        found.append(links)
        if (count := count + len(links.scores)) > _MAX_LINKS:
            raise _too_many(f"over {_MAX_LINKS:,} links")
    return PassageLinks(*map(np.concatenate, zip(*found, strict=True)))


def _too_many(what: str) -> NcmError:
    return NcmError(f"these settings give {what}; raise the threshold, lower the density or use longer n-grams")


def _passing(part: slice, shared: tuple[sparse.csr_array, sparse.csr_array, int, Rows, str, float]) -> PassageLinks:
    queries, index, first_target, features, score, threshold = shared
    rows, columns = (queries[part] @ index).tocoo().coords
    sources, targets = rows.astype(np.int64) + part.start, columns.astype(np.int64) + first_target
    links = PassageLinks(sources, targets, set_scores(features, sources, targets, score))
    return links.take(links.scores >= threshold - _ROUNDING)


@kernel
def _count_shared(features: Rows, sources: Ints, targets: Ints) -> Floats:
    offsets, columns = features.offsets, features.columns
    shared, holders = np.zeros(len(sources)), np.full(columns.max() + 1 if len(columns) else 0, -1, np.int32)
    for pair, source in enumerate(sources):
        if pair == 0 or source != sources[pair - 1]:
            for at in range(offsets[source], offsets[source + 1]):
                holders[columns[at]] = source
        for at in range(offsets[targets[pair]], offsets[targets[pair] + 1]):
            shared[pair] += holders[columns[at]] == source
    return shared
