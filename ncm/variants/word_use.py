"""Who uses which word, and what that says about a pair of words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.bits.choices import Usage
from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.hashing import Table, Tally, add_tallies, look_up_all, pack_all, table_of, tally, unpack_all
from ncm.text.corpus import Comparison
from ncm.text.vocabulary import Forms, FormTable
from ncm.variants.thresholds import VARIANTS


class Incidence(NamedTuple):
    """Each distinct (variant, comparison), with the first key of each side of the variant."""

    variants: Ints
    comparisons: Ints
    sources: Ints
    targets: Ints


class KeyCounts(NamedTuple):
    """The words of each side, by comparison and key."""

    sources: Tally
    targets: Tally


def key_counts(usage: Usage, table: FormTable) -> KeyCounts:
    def by_key(counts: Tally) -> Tally:
        comparisons, forms = unpack_all(counts.keys)
        return tally(pack_all(comparisons, table.keys[forms])[table.is_word[forms]], counts.sums[table.is_word[forms]])

    return KeyCounts(by_key(usage.sources), by_key(usage.targets))


def survival(shown: Incidence, counts: KeyCounts) -> pd.DataFrame:
    """For each variant: how often its source could have been changed, and whether the sides share its forms."""
    tables = table_of(*counts.sources), table_of(*counts.targets)
    owners = shown.comparisons, shown.comparisons
    before, after = _uses(shown.variants, shown.sources, tables, owners)
    target_before, target_after = _uses(shown.variants, shown.targets, tables, owners)
    return pd.DataFrame(
        {
            "chances": before,
            "survives": after > VARIANTS.survival * before,
            "preexists": target_before > VARIANTS.survival * target_after,
        }
    )


def between_varieties(
    shown: Incidence, counts: KeyCounts, comparisons: Sequence[Comparison], varieties: Mapping[str, str]
) -> tuple[Flags, Flags]:
    """For each variant: is it found only between two varieties, and does each of them prefer its own form?"""
    numbers = {variety: number for number, variety in enumerate(dict.fromkeys(varieties.values()), 1)}
    tags = np.array([[numbers.get(varieties.get(name, ""), 0) for name in names] for names in comparisons])
    by_variety = table_of(
        *add_tallies(
            Tally(pack_all(tags[side.keys >> 32, number], side.keys & 0xFFFFFFFF), side.sums)
            for number, side in enumerate(counts)
        )
    )
    first, second = tags[shown.comparisons].T
    tagged = (first > 0) & (second > 0)
    across = np.bincount(shown.variants, tagged & (first != second)) > 0
    within = np.bincount(shown.variants, tagged & (first == second)) > 0
    (before, after), (target_before, target_after) = (
        _uses(
            shown.variants,
            keys,
            (by_variety, by_variety),
            (np.where(tagged, first, -1), np.where(tagged, second, -1)),
        )
        for keys in (shown.sources, shown.targets)
    )
    return across & ~within, (after <= VARIANTS.preference * before) & (
        target_before <= VARIANTS.preference * target_after
    )


def _uses(variants: Ints, keys: Ints, tables: tuple[Table, Table], owners: tuple[Ints, Ints]) -> list[Floats]:
    return [
        np.bincount(variants, look_up_all(table, pack_all(owner.clip(0), keys)) * (owner >= 0)).astype(np.float64)
        for table, owner in zip(tables, owners, strict=True)
    ]


def word_counts(counts: KeyCounts, comparisons: Sequence[Comparison], forms: Forms) -> pd.DataFrame:
    """Count each word of each version, in the comparison where the version has it most."""
    names = pd.DataFrame(comparisons)
    sides = (
        pd.DataFrame(
            {"version": names[column].array.take(side.keys >> 32), "key": side.keys & 0xFFFFFFFF, "count": side.sums}
        )
        for column, side in zip(names, counts, strict=True)
    )
    table = pd.concat(sides).groupby(["version", "key"], sort=False, as_index=False).max().astype({"count": np.int64})
    return table.assign(word=pd.array(forms.keys, "str").take(table["key"].to_numpy()))
