"""Systematic or noise: how sure it is that the two sides of a pair stand for each other.

The confidence adds up log odds from four sources. The weights are set by judgement, from reading lists.
"""

import numpy as np
import pandas as pd

from ncm.arrays.kernels import Floats

# Two words that an aligner threw together are seldom related.
_RELATION_ODDS = {"other": -0.6, "phrase": -1.0, "cohyponym": 1.0, "synonym": 2.0, "archaic-synonym": 2.0}
_CLOSE_RELATION_ODDS = 3.0


def confidence(variants: pd.DataFrame) -> Floats:
    """From the columns evidence, best, count, lift, witnesses, kinship and type."""
    evidence = np.clip((variants["evidence"] + variants["best"]).to_numpy() / 2, 0.01, 0.99)
    places = np.log(evidence / (1 - evidence))
    relation = variants["type"].map(lambda type_: _RELATION_ODDS.get(type_, _CLOSE_RELATION_ODDS)).to_numpy(float)
    # Repetition speaks for a pair as far as chance does not explain it. It does not for a pair of unrelated
    # words that is mostly found with loose words beside it: that is a piece of a phrase, however often.
    counts, surprise = (
        np.log(variants["count"].to_numpy().clip(1)),
        np.clip(np.log(variants["lift"].to_numpy()) / 3, -1, 1),
    )
    wholeness = np.where(relation > 1, 1, np.clip((variants["evidence"].to_numpy() - 0.4) / 0.25, -1, 1))
    repetition = np.minimum(counts, 3) * np.minimum(surprise, wholeness) + 1.5 * np.minimum(surprise - 0.3, 0)
    kinship = variants["kinship"].to_numpy() * (relation <= 1)
    relation, repetition = relation + 1.2 * kinship, np.where(kinship < -1, np.minimum(repetition, 0), repetition)
    support = 0.6 * np.log(variants["witnesses"].to_numpy() - 1)
    odds = places + relation + repetition + support
    return np.where(variants["count"] > 0, np.round(1 / (1 + np.exp(-odds)), 3), 0.0)
