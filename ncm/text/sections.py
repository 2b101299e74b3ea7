"""Divide each comparison into sections: the books or chapters that its ids name, or else equal parts."""

import numpy as np
import pandas as pd

from ncm.core.arrays import Ints, pack_all
from ncm.core.hashing import number_keys
from ncm.text.columns import IDS
from ncm.text.thresholds import SECTIONS

RANGE = " – "


def divide(pairs: pd.DataFrame) -> tuple[Ints, pd.DataFrame]:
    """Give each pair's section, and each section's comparison, name, and a `part` that all comparisons share."""
    comparisons, names = pairs["comparison"].to_numpy(), _named_by_ids(pairs)
    parts = even_parts(pairs) if names is None else pd.factorize(names)[0]
    numbers, firsts = number_keys(pack_all(comparisons, parts))
    labels = id_ranges(pairs, numbers) if names is None else names.take(firsts)
    return numbers, pd.DataFrame({"comparison": comparisons[firsts], "section": labels.array, "part": parts[firsts]})


def even_parts(pairs: pd.DataFrame) -> Ints:
    """Cut each comparison into parts of some thousand words, and give each pair's part."""
    comparisons = pairs["comparison"].to_numpy()
    counts = np.clip(np.bincount(comparisons, _words(pairs)) // SECTIONS.part_words, 1, SECTIONS.max_parts)
    return equal_parts(comparisons, _words(pairs), counts.astype(np.int64))


def equal_parts(comparisons: Ints, sizes: Ints, counts: Ints) -> Ints:
    """Find which of its comparison's `counts` parts each pair begins in. The pairs are in order of comparison."""
    totals = np.bincount(comparisons, sizes).astype(np.int64)
    before = np.cumsum(sizes) - sizes - (np.cumsum(totals) - totals)[comparisons]
    parts: Ints = before * counts[comparisons] // totals[comparisons].clip(1)
    return np.minimum(parts, counts[comparisons] - 1)


def id_ranges(pairs: pd.DataFrame, groups: Ints, side: str = "") -> "pd.Series[str]":
    """Name each group of pairs "first – last": on one side, or else in the source wherever that has any of them."""
    if not side:
        sources = id_ranges(pairs, groups, "source")
        return sources.mask(sources == "", id_ranges(pairs, groups, "target"))
    ids = pairs[f"{side}_id"]
    by_group = ids.mask(ids == "").groupby(groups)
    first = by_group.first().fillna("").str.replace(r"\+.*", "", regex=True)
    last = by_group.last().fillna("").str.replace(r".*\+", "", regex=True)
    return first.mask(first != last, first + RANGE + last)


def _words(pairs: pd.DataFrame) -> Ints:
    return np.asarray(np.maximum(pairs["source_words"], pairs["target_words"]))


def _named_by_ids(pairs: pd.DataFrame) -> "pd.Series[str] | None":
    """Name each pair's book or, if there is but one, its chapter. Give None if the ids name neither."""
    has_both = (pairs["source_id"] != "") & (pairs["target_id"] != "")
    for prefix in (r"[^.+]+", r"[^.+]+\.[^.+]+"):
        sources, targets = (pairs[side].str.replace(rf"(?s)^({prefix})\..*$|^.*$", r"\1", regex=True) for side in IDS)
        names = sources.mask(pairs["source_id"] == "", targets)
        sections = len(pd.DataFrame({"comparison": pairs["comparison"], "name": names}).drop_duplicates())
        agree = (sources == targets)[has_both].mean() >= SECTIONS.agreeing and (names != "").mean() >= SECTIONS.agreeing
        if agree and names.nunique() > 1 and _words(pairs).sum() >= SECTIONS.section_words * sections:
            return names.mask(names == "", "other")
    return None
