"""Which versions use a word or attest a variant, and what that says about the variant."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.bits.usage import Usage
from ncm.core.arrays import Flags, Floats, Ints, pack_all, unpack_all
from ncm.core.hashing import Tally, add_tallies, look_up_all, table_of, tally
from ncm.text.corpus import Comparison
from ncm.text.vocabulary import Forms, FormTable
from ncm.variants.attestation import distinct_sets, version_ranks
from ncm.variants.listing import MAX_NAMED
from ncm.variants.thresholds import VARIANTS


class Incidence(NamedTuple):
    """Each distinct (variant, comparison), with its edits there and the first key of each side of the variant."""

    variants: Ints
    comparisons: Ints
    uses: Floats
    sources: Ints
    targets: Ints

    def take(self, rows: Flags) -> "Incidence":
        return Incidence._make(column[rows] for column in self)


def key_counts(counts: Tally, table: FormTable) -> Tally:
    """Count one side's words by (comparison, key). The functions below take these counts for both sides."""
    comparisons, forms = unpack_all(counts.keys)
    return tally(pack_all(comparisons, table.keys[forms])[table.is_word[forms]], counts.sums[table.is_word[forms]])


def chances(incidence: Incidence, sources: Tally) -> Floats:
    """Count how often each variant's source stands in the comparisons that have the variant."""
    found = look_up_all(table_of(*sources), pack_all(incidence.comparisons, incidence.sources))
    return np.bincount(incidence.variants, found).astype(np.float64)


def between_varieties(
    incidence: Incidence, counts: Sequence[Tally], comparisons: Sequence[Comparison], varieties: Mapping[str, str]
) -> tuple[Flags, Flags]:
    """Tell the variants that are found only between two varieties, and those of which each prefers its own form."""
    numbers = {variety: number for number, variety in enumerate(dict.fromkeys(varieties.values()), 1)}
    tags = np.array([[numbers.get(varieties.get(name, ""), 0) for name in names] for names in comparisons])
    by_variety = table_of(
        *add_tallies(
            Tally(pack_all(tags[side.keys >> 32, number], side.keys & 0xFFFFFFFF), side.sums)
            for number, side in enumerate(counts)
        )
    )
    first, second = tags[incidence.comparisons].T
    tagged = (first > 0) & (second > 0)
    across = np.bincount(incidence.variants, tagged & (first != second)) > 0
    within = np.bincount(incidence.variants, tagged & (first == second)) > 0

    def prefers(own: Ints, other: Ints, keys: Ints) -> Flags:
        found = (look_up_all(by_variety, pack_all(variety, keys)) * tagged for variety in (own, other))
        ours, theirs = (np.bincount(incidence.variants, uses) for uses in found)
        return np.asarray(theirs <= VARIANTS.preference * ours)

    return across & ~within, prefers(first, second, incidence.sources) & prefers(second, first, incidence.targets)


def word_counts(counts: Sequence[Tally], comparisons: Sequence[Comparison], forms: Forms) -> pd.DataFrame:
    """Count each word of each version, in the comparison where the version has it most."""
    names, sides = pd.DataFrame(comparisons), []
    for column, side in zip(names, counts, strict=True):
        numbers, keys = unpack_all(side.keys)
        sides.append(pd.DataFrame({"version": names[column].array.take(numbers), "key": keys, "count": side.sums}))
    table = pd.concat(sides).groupby(["version", "key"], sort=False, as_index=False).max().astype({"count": np.int64})
    return table.assign(word=pd.array(forms.keys, "str").take(table["key"].to_numpy()))


def witnesses(incidence: Incidence, names: Sequence[Comparison], usage: Usage) -> pd.DataFrame:
    """Count how many independent witnesses the versions that attest each variant amount to."""
    _, sets, members = distinct_sets(incidence.variants, incidence.comparisons, len(names))
    copied, words = (np.bincount(own.keys >> 32, own.sums, len(names)) for own in (usage.copies, usage.sources))
    distances = 1 - copied / np.maximum(words, 1)
    apart = {frozenset(name): distance for name, distance in zip(names, distances.tolist(), strict=True)}
    rank, independent = version_ranks(names), cache(partial(_independent, apart=apart))
    weights = []
    for numbers in members:
        attested = [names[number] for number in numbers]
        sides = [sorted(set(side), key=rank.__getitem__) for side in zip(*attested, strict=True)]
        weights.append(sum(independent(tuple(side[:MAX_NAMED])) for side in sides))
    return pd.DataFrame({"witnesses": np.array(weights)[sets], "all_versions": len(rank)})


def _independent(versions: Sequence[str], apart: Mapping[frozenset[str], float]) -> float:
    """Count each version as one over the number of its copies, so that a copy is no second witness."""

    def similarity(a: str, b: str) -> float:
        return 1.0 if a == b else math.exp(-apart.get(frozenset((a, b)), 1) / VARIANTS.independence)

    return sum(1 / sum(similarity(a, b) for b in versions) for a in versions)
