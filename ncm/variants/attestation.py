"""Name the pairs of versions in which a variant was counted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from ncm.core.arrays import Ints, distinct, offsets_of
from ncm.variants.listing import MAX_NAMED, named


def attesting_versions(variants: Ints, comparisons: Ints, names: Sequence[Sequence[str]]) -> "pd.Series[str]":
    """Write for each of some `variants` the `comparisons` that have it, as in "tyndale > kjv; kjv, asv > web".

    Each version before a > has it against each one after. `names` are the source and target of each comparison.
    """
    found, sets, attested = distinct_sets(variants, comparisons, len(names))
    ranks = version_ranks(names)
    labels = [_label(map(names.__getitem__, own), ranks) for own in attested]
    return pd.Series(pd.array(labels, "str").take(sets), found)


def distinct_sets(variants: Ints, comparisons: Ints, count: int) -> tuple[Ints, Ints, list[list[int]]]:
    """Give each variant that occurs, the number of its set of so many comparisons, and those sets."""
    owners, members = np.divmod(distinct(variants.astype(np.int64) * count + comparisons), count)
    found, sizes = np.unique(owners, return_counts=True)
    bounds = offsets_of(sizes)
    hashes = np.bitwise_xor.reduceat(pd.util.hash_array(members + 1), bounds[:-1])
    _, firsts, sets = np.unique(hashes, return_index=True, return_inverse=True)
    return found, sets, [members[bounds[first] : bounds[first + 1]].tolist() for first in firsts.tolist()]


def version_ranks(names: Sequence[Sequence[str]]) -> dict[str, int]:
    return {version: rank for rank, version in enumerate(dict.fromkeys(own for both in names for own in both))}


def _label(comparisons: Iterable[Sequence[str]], ranks: Mapping[str, int]) -> str:
    """Let those sources share a group that have the same targets."""
    targets, sources = defaultdict(list), defaultdict(list)
    for source, target in sorted(comparisons, key=lambda both: (ranks[both[0]], ranks[both[1]])):
        targets[source].append(target)
    for source, own in targets.items():
        sources[*own].append(source)
    groups = [f"{named(own)} > {named(shared)}" for shared, own in sources.items()]
    return "; ".join(groups[:MAX_NAMED]) + f"; and {len(groups) - MAX_NAMED:,} more" * (len(groups) > MAX_NAMED)
