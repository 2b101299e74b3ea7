"""Systematic or noise: how sure it is that the two sides of a pair stand for each other.

The confidence is a logistic regression. Its weights are in rules/weights, and scripts/fit_confidence.py fits them.
"""

from typing import Any

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats
from ncm.lexicon.edit_types import Is, types_that
from ncm.resources import shipped_weights
from ncm.variants.thresholds import VARIANTS


def confidence(candidates: pd.DataFrame) -> Floats:
    """Weigh each row of a table with the columns of the store's `features`."""
    odds = sum(shipped_weights("confidence")[name] * values for name, values in predictors(candidates).items())
    return np.where(candidates["count"] > 0, np.round(1 / (1 + np.exp(-np.asarray(odds, float))), 3), 0.0)


def predictors(table: pd.DataFrame) -> dict[str, Any]:
    """Turn the features of some candidates into the named columns of the regression."""
    kinds = {name: table["type"] == name for name in ("phrase", "other", "cohyponym")}
    kinds["affixed"] = table["type"].isin(types_that(Is.AFFIXED))
    # Two words that an aligner threw together are seldom related, so only the others need a look at their words.
    is_doubtful, is_synonym = np.any([*kinds.values()], axis=0), table["type"].isin(types_that(Is.SYNONYM))
    words = ("fit", "is_tied", "loose", "disparity", "inside", "has_stray_person")
    evidence = ((table["evidence"] + table["best"]) / 2).clip(0.01, 0.99)
    return {
        "evidence": np.log(evidence / (1 - evidence)),
        "match": table["match"] - VARIANTS.usual_match,
        **kinds,
        "synonym": is_synonym,
        "related": ~is_doubtful & ~is_synonym,
        **{name: table[name] * is_doubtful for name in words},
        **_repetition(table, is_doubtful),
        "witnesses": np.log(table["witnesses"] - 1),
        # The more versions could have shown a pair, the more it says if they do not.
        "versions": np.log((table["all_versions"] - 1).clip(1, VARIANTS.many_versions)),
    }


def _repetition(table: pd.DataFrame, is_doubtful: Flags) -> dict[str, Any]:
    """Let repetition speak for a pair as far as chance does not explain it.

    It does not for unrelated words that are mostly found with loose words beside them, or inside a longer
    pair, or that cannot fill one slot: they are pieces of a phrase, however often.
    """
    surprise = (np.log(table["lift"]) / VARIANTS.full_log_lift).clip(-1, 1)
    wholeness = np.where(
        is_doubtful, ((table["evidence"] - VARIANTS.whole_evidence) / VARIANTS.evidence_range).clip(-1, 1), 1
    )
    repetition = np.minimum(np.log(table["count"].clip(1)), VARIANTS.max_log_count) * np.minimum(surprise, wholeness)
    is_piece = is_doubtful & (table["inside"] > VARIANTS.piece_share) & (table["type"] != "phrase")
    return {
        "repetition": np.where(
            is_piece | (is_doubtful & (table["fit"] <= VARIANTS.misfit)), np.minimum(repetition, 0), repetition
        ),
        "by_chance": np.minimum(surprise - VARIANTS.chance_lift, 0),
        "piece": is_piece,
    }
