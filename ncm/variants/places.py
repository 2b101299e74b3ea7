"""Count each variant's distinct places, however many pairs of versions show it there."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.bits.pooling import Codebooks
from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import mix_all, number_keys
from ncm.core.kernels import kernel
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.features import Shape
from ncm.edits.programs import Programs
from ncm.text.corpus import Corpus
from ncm.variants.attestation import attesting_versions

_HEAP_TOKENS = 40_000_000


class Occurrences(NamedTuple):
    """The edits of a shard that may be variants."""

    variants: Ints
    places: Ints  # hash of the variant, the place, and how often the pair showed the variant before
    evidence: Floats
    matches: Floats  # of their pairs
    codebooks: Ints
    edits: Ints  # their numbers


def _occurrences(programs: Programs, codebooks: Ints) -> tuple[Occurrences, int]:
    """List the edits of a shard that may be variants, and count all its edits."""
    rows = np.flatnonzero((programs.features.evidence > 0) & (programs.features.shapes <= Shape.CASE))
    variants, pairs = programs.features.variants[rows], programs.pairs[rows]
    repeats = _count_repeats(number_keys(mix_all(variants, pairs.astype(np.int64)))[0])
    places = mix_all(mix_all(variants, programs.shard.labels.places[pairs]), repeats)
    evidence, matches = programs.features.evidence[rows], programs.matches[pairs].astype(np.float32)
    own = codebooks[programs.shard.labels.comparisons[pairs]].astype(np.int16)
    return Occurrences(variants, places, evidence, matches, own, rows), len(programs.pairs)


def count_places(corpus: Corpus, programs: Spool[Programs], codebooks: Codebooks, workers: Workers) -> pd.DataFrame:
    """Give each variant its count, the mean evidence of its places, the best, and the edit that has it.

    It also gets their mean match, and their versions. The variants are dealt into as many heaps on disk as it takes
    for each to fit in memory.
    """
    with ExitStack() as stack:
        count, first_edit = int(corpus.form_counts.sum()) // _HEAP_TOKENS + 1, 0
        heaps = [stack.enter_context(Spool[Occurrences]()) for _ in range(count)]
        for part, edits in workers.map("Counting places", _occurrences, programs, codebooks.numbers, len(programs)):
            part, first_edit = part._replace(edits=part.edits + first_edit), first_edit + edits
            for number, heap in enumerate(heaps):
                rows = np.flatnonzero(part.variants % count == number)
                heap.append(Occurrences._make(column[rows] for column in part))
        return pd.concat(_count_heap(heap, codebooks) for heap in heaps)


def _count_heap(heap: Iterable[Occurrences], codebooks: Codebooks) -> pd.DataFrame:
    """Reduce the occurrences to one for each place, and those to a row for each variant."""
    variants, places, evidence, matches, books, edits = map(np.concatenate, zip(*heap, strict=True))
    numbers, firsts = number_keys(variants)
    versions = attesting_versions(numbers, books, codebooks.names).set_axis(variants[firsts])
    numbers, firsts = number_keys(places)
    kept = _best_rows(numbers, firsts, evidence)
    variants, matches, edits = variants[kept], matches[kept], edits[kept]
    evidence = np.bincount(numbers, evidence) / np.bincount(numbers)
    numbers, firsts = number_keys(variants)
    counts, best = np.bincount(numbers), _best_rows(numbers, firsts, evidence)
    columns = {"count": counts, "evidence": np.bincount(numbers, evidence) / counts, "best": evidence[best]}
    columns |= {"match": np.bincount(numbers, matches) / counts, "edit": edits[best]}
    return pd.DataFrame(columns, index=variants[firsts]).assign(versions=versions)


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
