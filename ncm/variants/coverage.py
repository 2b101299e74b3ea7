"""How much of each version the variant list says something about (Büchler 2013, section 5.4)."""

import pandas as pd

from ncm.lexicon.edit_types import Is
from ncm.variants.listing import pairs_that
from ncm.variants.thresholds import VARIANTS

_KINDS = {"lemma": Is.OTHER_FORM, "synonym": Is.SYNONYM, "variant": Is.ALIKE}


def coverage(variants: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Measure the share of each version's rarer tokens that have another form, a synonym or a like word listed."""
    rarer = words[words.groupby("version")["count"].rank("first", ascending=False) > VARIANTS.commonest_words]
    covered = rarer[["version", "count"]].copy()
    for name, kind in _KINDS.items():
        pairs = pairs_that(kind, variants)
        covered[name] = rarer["count"] * (rarer["word"].isin(pairs["source"]) | rarer["word"].isin(pairs["target"]))
    sums = covered.groupby("version", sort=False).sum()
    return sums[list(_KINDS)].div(sums["count"], axis=0).round(3).reset_index()
