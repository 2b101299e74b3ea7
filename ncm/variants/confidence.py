"""Systematic or noise: how sure it is that the two sides of a pair stand for each other.

The confidence is a logistic regression. If that finds a phrase plausible, a second one says whether it is whole.
Their weights are in rules/weights, and scripts/fit_confidence.py fits them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats
from ncm.lexicon.edit_types import Is, types_that
from ncm.resources import shipped_weights
from ncm.variants.thresholds import VARIANTS


def confidence(candidates: pd.DataFrame) -> Floats:
    """Weigh each row of a table with the columns of the store's `features`."""
    sure = _probability("confidence", predictors(candidates))
    rows = has_open_edges(candidates)
    whole = _probability("wholeness", wholeness_predictors(candidates[rows]), -VARIANTS.caution)
    sure[rows] = whole * np.minimum(sure[rows] / VARIANTS.plausible, 1)
    return np.where(candidates["count"] > 0, sure.round(3), 0.0)


def _probability(weights: str, columns: Mapping[str, Any], start: float = 0.0) -> Floats:
    odds = start + sum(shipped_weights(weights)[name] * values for name, values in columns.items())
    return np.asarray(1 / (1 + np.exp(-np.asarray(odds, float))))


def has_open_edges(table: pd.DataFrame) -> Flags:
    """Tell the pairs whose bounds no space or spelling shows: phrases, and the words of a script without spaces."""
    return np.asarray(
        (table["type"] == "phrase") | (table["is_unspaced"] & ~table["type"].isin(types_that(Is.ACCIDENTAL)))
    )


def wholeness_predictors(table: pd.DataFrame) -> dict[str, Any]:
    """Turn the features of such pairs into the columns of the regression that says whether their sides are whole."""
    places, best = np.log(table["count"].clip(1, VARIANTS.many_places)), table["best"].clip(0.01, 0.99)
    rarity = 1 / np.sqrt(table["count"].clip(1))  # what repetition has shown to be whole is so, whatever its words
    return {
        "base": np.ones(len(table)),
        "best": np.log(best / (1 - best)),
        "match": table["match"] - VARIANTS.usual_match,
        "places": places,
        "mutual": np.log(table["mutual"]),
        "witnesses": np.log(table["witnesses"] - 1),
        "negated": (table["fit"] > 0) & ~table["is_unspaced"],  # that is all the fit which a phrase can have
        "has_stray_word": (table["has_stray_word"] & ~table["is_unspaced"]) * rarity,
        "several_for_several": (table["source"].str.contains(" ") & table["target"].str.contains(" ")) * rarity,
        "unspaced": table["is_unspaced"],
        "unspaced_places": table["is_unspaced"] * np.maximum(places - np.log(VARIANTS.few_places), 0),
        "unspaced_stray": table["is_unspaced"] & table["has_stray_word"],
        "unspaced_phrase": table["is_unspaced"] & (table["type"] == "phrase"),
    }


def predictors(table: pd.DataFrame) -> dict[str, Any]:
    """Turn the features of some candidates into the named columns of the regression."""
    kinds = {name: table["type"] == name for name in ("phrase", "other", "cohyponym")}
    kinds["affixed"] = table["type"].isin(types_that(Is.AFFIXED))
    # Two words that an aligner threw together are seldom related, so only the others need a look at their words.
    is_doubtful, is_synonym = np.any([*kinds.values()], axis=0), table["type"].isin(types_that(Is.SYNONYM))
    words = ("fit", "is_tied", "loose", "disparity", "has_stray_word")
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

    It does not for unrelated words that are mostly found with loose words beside them, or that cannot fill one
    slot: they are pieces of a phrase, however often.
    """
    surprise = (np.log(table["lift"]) / VARIANTS.full_log_lift).clip(-1, 1)
    wholeness = np.where(
        is_doubtful, ((table["evidence"] - VARIANTS.whole_evidence) / VARIANTS.evidence_range).clip(-1, 1), 1
    )
    repetition = np.minimum(np.log(table["count"].clip(1)), VARIANTS.max_log_count) * np.minimum(surprise, wholeness)
    return {
        "repetition": np.where(is_doubtful & (table["fit"] <= VARIANTS.misfit), np.minimum(repetition, 0), repetition),
        "by_chance": np.minimum(surprise - VARIANTS.chance_lift, 0),
    }
