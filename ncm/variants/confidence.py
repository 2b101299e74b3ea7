"""Systematic or noise: how sure it is that the two sides of a pair stand for each other.

The confidence adds up log odds from five sources. The weights are rounded from a logistic regression on
550 model-labelled pairs, and from reading lists. It ranks pairs; it is no calibrated probability.
"""

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats
from ncm.variants.features import MISFIT

# Two words that an aligner threw together are seldom related. Types that are not named are close relations.
_RELATION_ODDS = {
    "phrase": -0.4,
    "other": 0.25,
    "prefix": 0.7,
    "suffix": 0.7,
    "cohyponym": 1.0,
    "synonym": 2.4,
    "archaic-synonym": 2.4,
}
_CLOSE_RELATION_ODDS = 3.4
_USUAL_MATCH = 0.78
_MANY = 6


def confidence(variants: pd.DataFrame, versions: int) -> Floats:
    """From the columns of `count_places` and `pair_features`, and from lift, witnesses and type."""
    relation = variants["type"].map(_RELATION_ODDS).to_numpy(float, na_value=_CLOSE_RELATION_ODDS)
    is_related = relation > 1
    # The more versions could have incidence a pair, the more it says if they do not.
    support = 0.5 * np.log(variants["witnesses"].to_numpy() - 1) - 0.25 * np.log(np.clip(versions - 1, 1, _MANY))
    odds = _places(variants) + relation + _words(variants) * ~is_related + _repetition(variants, is_related) + support
    return np.where(variants["count"] > 0, np.round(1 / (1 + np.exp(-odds)), 3), 0.0)


def _places(variants: pd.DataFrame) -> Floats:
    """The closer two passages are, the more it says that two words have the same place in them."""
    evidence = np.clip((variants["evidence"] + variants["best"]).to_numpy() / 2, 0.01, 0.99)
    return np.asarray(0.7 * np.log(evidence / (1 - evidence)) + 5.5 * (variants["match"].to_numpy() - _USUAL_MATCH))


def _words(variants: pd.DataFrame) -> Floats:
    """A common word for a rare one is often the start of a phrase: secured/made, for "made fast"."""
    odds = 1.1 * variants["fit"] + 0.6 * variants["is_tied"] - 0.3 * variants["loose"]
    return np.asarray(odds - 0.25 * variants["disparity"] - variants["inside"] - variants["has_stray_person"])


def _repetition(variants: pd.DataFrame, is_related: Flags) -> Floats:
    """Repetition speaks for a pair as far as chance does not explain it.

    It does not for unrelated words that are mostly found with loose words beside them, or inside a longer
    pair, or that cannot fill one slot: they are pieces of a phrase, however often.
    """
    surprise = np.clip(np.log(variants["lift"].to_numpy()) / 3, -1, 1)
    wholeness = np.where(is_related, 1, np.clip((variants["evidence"].to_numpy() - 0.4) / 0.25, -1, 1))
    counts = np.minimum(np.log(variants["count"].to_numpy().clip(1)), 3)
    odds = 0.7 * counts * np.minimum(surprise, wholeness) + 1.2 * np.minimum(surprise - 0.3, 0)
    is_piece = (variants["inside"] > 0.5) & (variants["type"] != "phrase")
    return np.asarray(
        np.where(~is_related & ((variants["fit"] <= MISFIT) | is_piece), np.minimum(odds, 0) - is_piece, odds)
    )
