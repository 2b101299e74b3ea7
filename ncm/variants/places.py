"""Count each variant's distinct places, however many pairs of versions show it there."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.arrays.kernels import Floats, Ints, kernel
from ncm.arrays.tables import mix_all, number_keys
from ncm.programs.features import Shape
from ncm.programs.search import Programs
from ncm.shards.spool import Spool

_MOST_IN_MEMORY = 8_000_000


class Sightings(NamedTuple):
    """The edits of a shard that may be variants."""

    variants: Ints
    spots: Ints  # hash of the variant, the place, and how often the pair showed the variant before
    evidence: Floats
    matches: Floats  # of their pairs
    edits: Ints


def sight_variants(programs: Programs) -> Sightings:
    rows = np.flatnonzero((programs.features.evidence > 0) & (programs.features.shapes <= Shape.CASE))
    variants, pairs = programs.features.variants[rows], programs.pairs[rows]
    repeats = _count_repeats(number_keys(mix_all(variants, pairs.astype(np.int64)))[0])
    spots = mix_all(mix_all(variants, programs.shard.places[pairs]), repeats)
    return Sightings(
        variants, spots, programs.features.evidence[rows], programs.matches[pairs].astype(np.float32), rows
    )


def count_places(sightings: Iterable[Sightings], total: int) -> pd.DataFrame:
    """By variant: count, the mean evidence of its places, the best, the edit that has it, and the mean match.

    The variants are dealt into as many heaps on disk as it takes for each to fit in memory.
    """
    with ExitStack() as stack:
        heaps = [stack.enter_context(Spool[Sightings]()) for _ in range(total // _MOST_IN_MEMORY + 1)]
        for part in sightings:
            owners = part.variants % len(heaps)
            for number, heap in enumerate(heaps):
                rows = np.flatnonzero(owners == number)
                heap.append(Sightings._make(column[rows] for column in part))
        return pd.concat(map(_count_heap, heaps))


def _count_heap(heap: Iterable[Sightings]) -> pd.DataFrame:
    variants, spots, evidence, matches, edits = (np.concatenate(columns) for columns in zip(*heap, strict=True))
    numbers, firsts = number_keys(spots)
    at_spots = _best_rows(numbers, firsts, evidence)
    variants, matches, edits = variants[at_spots], matches[at_spots], edits[at_spots]
    evidence = np.bincount(numbers, evidence) / np.bincount(numbers)
    numbers, firsts = number_keys(variants)
    counts, best = np.bincount(numbers), _best_rows(numbers, firsts, evidence)
    columns = {"count": counts, "evidence": np.bincount(numbers, evidence) / counts, "best": evidence[best]}
    return pd.DataFrame(
        columns | {"match": np.bincount(numbers, matches) / counts, "edit": edits[best]}, index=variants[firsts]
    )


@kernel
def _count_repeats(numbers: Ints) -> Ints:
    seen, repeats = np.zeros(len(numbers), np.int64), np.empty(len(numbers), np.int64)
    for at, number in enumerate(numbers):
        repeats[at] = seen[number]
        seen[number] += 1
    return repeats


@kernel
def _best_rows(numbers: Ints, firsts: Ints, values: Floats) -> Ints:
    best = firsts.copy()
    for at, number in enumerate(numbers):
        if values[at] > values[best[number]]:
            best[number] = at
    return best
