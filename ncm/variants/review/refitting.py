"""Take a user's verdicts as labels, and judge the other pairs of the run by weights that are fitted to them."""

import numpy as np
import pandas as pd

from ncm.resources import shipped_weights
from ncm.variants.judging import JUDGED, NOISE, TRUE, Features, fit_classes, fit_confidence, judge, label_of
from ncm.variants.listing import REFITTED, REJECTED, apply_review, is_listed
from ncm.variants.regression import Prior
from ncm.variants.thresholds import VARIANTS


def refitted(mined: pd.DataFrame, features: Features, verdicts: pd.DataFrame, weighs: bool) -> pd.DataFrame:
    """Give the columns JUDGED of the `mined` candidates as they are after learning from the `verdicts`.

    A pair that has a verdict stays as it is. Unless the run's method `weighs` pairs, so do all confidences.
    """
    reviewed = apply_review(mined, verdicts)
    labels = reviewed["type"].map(label_of).mask(reviewed["verdict"] == REJECTED, NOISE)
    shown = mined[["type"]].assign(label=labels.mask(reviewed["verdict"] == "", f"{TRUE}|{NOISE}"))
    words = features.of_words().join(shown)
    prior = Prior(shipped_weights("variants"), VARIANTS.refit_strength, VARIANTS.refit_inertia)
    weights = {**fit_classes(words, words["label"], prior), **fit_confidence(features.pairs.join(shown), words, prior)}
    new = judge(features, weights).drop(index=reviewed.index[reviewed["verdict"] != ""], errors="ignore")
    old = mined.loc[new.index]
    new["reason"] = (new["reason"] + REFITTED + new["type"]).where(new["type"] != old["type"], old["reason"])
    new["confidence"] = new["confidence"] if weighs else old["confidence"]
    return pd.concat([new, mined[JUDGED].drop(index=new.index)]).sort_index()


def changes(before: pd.DataFrame, after: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """List the candidates that enter or leave the list, or are in it with another type, the commonest first."""
    before, after = apply_review(before, verdicts), apply_review(after, verdicts)
    was, now = is_listed(before), is_listed(after)
    change = np.select(
        [now & ~was, was & ~now, now & (before["type"] != after["type"])], ["listed", "dropped", "retyped"], ""
    )
    table = after[["source", "target", "count", "type", "confidence"]].assign(change=change, old_type=before["type"])
    return table[table["change"] != ""].sort_values("count", ascending=False, kind="stable", ignore_index=True)
