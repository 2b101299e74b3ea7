"""Which versions attest a variant, and how many independent witnesses they amount to."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd

from ncm.core.arrays import Floats, Ints, offsets_of
from ncm.core.hashing import mix_all, number_keys
from ncm.text.corpus import Comparison
from ncm.variants.listing import MAX_NAMED
from ncm.variants.thresholds import VARIANTS


def witnesses(variants: Ints, comparisons: Ints, names: Sequence[Comparison], distances: Floats) -> pd.DataFrame:
    """The columns versions and witnesses, given each distinct (variant, comparison). Variants are numbered from 0.

    `distances` has the share of words that change in each comparison.
    """
    order = np.lexsort((comparisons, variants))
    members, bounds = comparisons[order].astype(np.int64), offsets_of(np.bincount(variants))
    sets, firsts = number_keys(np.bitwise_xor.reduceat(mix_all(members, members), bounds[:-1]))
    apart = {frozenset(name): distance for name, distance in zip(names, distances.tolist(), strict=True)}
    rank = {version: n for n, version in enumerate(dict.fromkeys(version for name in names for version in name))}
    independent = cache(partial(_independent, apart=apart))
    labels, weights = [], []
    for first in firsts.tolist():
        attested = [names[number] for number in members[bounds[first] : bounds[first + 1]].tolist()]
        sides = [sorted(set(side), key=rank.__getitem__) for side in zip(*attested, strict=True)]
        labels.append(" > ".join(map(_label, sides)))
        weights.append(sum(independent(tuple(side[:MAX_NAMED])) for side in sides))
    table = pd.DataFrame({"versions": pd.array(labels, "str").take(sets), "witnesses": np.array(weights)[sets]})
    return table.assign(all_versions=len(rank))


def _label(versions: Sequence[str]) -> str:
    more = f" and {len(versions) - MAX_NAMED} more" if len(versions) > MAX_NAMED else ""
    return ", ".join(versions[:MAX_NAMED]) + more


def _independent(versions: Sequence[str], apart: Mapping[frozenset[str], float]) -> float:
    """Each version counts as one over the number of its copies, so that a copy is no second witness."""

    def similarity(a: str, b: str) -> float:
        return 1.0 if a == b else math.exp(-apart.get(frozenset((a, b)), 1) / VARIANTS.independence)

    return sum(1 / sum(similarity(a, b) for b in versions) for a in versions)
