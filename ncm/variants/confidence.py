"""Systematic or noise: how sure it is that the two sides of a pair stand for each other.

There is one regression for words, and one for the pairs whose bounds nothing in the text shows.
"""

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats
from ncm.lexicon.edit_types import Is, types_that
from ncm.variants.classes.exact import POSITIONAL
from ncm.variants.regression import Evidence, Options, Weights, bounded_log, probabilities
from ncm.variants.thresholds import VARIANTS


def confidence(pairs: pd.DataFrame, words: pd.DataFrame, weights: Weights) -> Floats:
    """Weigh each of the classified `pairs`. `words` are those that are one word for another, with more columns."""
    sure = pd.Series(1.0, pairs.index)  # the others are the same letters in another case or division
    for table, evidence, caution in (
        (words, word_evidence, VARIANTS.word_caution),
        (pairs[has_open_edges(pairs)], phrase_evidence, VARIANTS.phrase_caution),
    ):
        true, noise = probabilities(evidence(table), weights).T
        sure[table.index] = true / (true + noise * np.exp(caution))
    is_positional = (pairs["type"] == "punctuation") | (pairs["reason"] == POSITIONAL.reason)
    return np.where((pairs["count"] > 0) & ~is_positional, sure.round(3), 0.0)


def has_open_edges(table: pd.DataFrame) -> Flags:
    """Tell the pairs whose bounds no space or spelling shows: phrases, and the words of a script without spaces."""
    return np.asarray((table["type"] == "phrase") | (table["is_unspaced"] & (table["exact"] == "")))


def word_evidence(t: pd.DataFrame) -> Options:
    is_same, is_form = t["type"].isin(types_that(Is.ACCIDENTAL)), t["type"] == "inflection"
    is_doubtful = ~is_same & ~is_form  # two words that an aligner threw together are seldom one
    evidence = {
        **_passages(t),
        "evidence": _log_odds((t["evidence"] + t["best"]) / 2),
        "repetition": _repetition(t, is_doubtful),
        # The more versions could have shown a pair, the more it says if they do not.
        "versions": -bounded_log(t["all_versions"] - 1, 1, VARIANTS.many_versions),
        "one_word": is_same,
        "inflection": is_form,
        "piece": -np.log1p(t["in_phrases"] / t["count"].clip(1)) * (is_doubtful & ~t["is_tied"]),
        "closeness": t["closeness"],
        "fit": t["fit"] * is_doubtful,
        "tied": t["is_tied"] & is_doubtful,
        "disparity": -t["disparity"] * is_doubtful,
        "lemma_places": bounded_log(t["lemma_places"], 1, 20),
        "both_ways": bounded_log(t["reverse_places"] + 1, 1, 6),
        "shared_partners": np.sqrt(t["shared_partners"]),
        "common_word": -bounded_log(t["commoner"], 1e-4, 1),
        "grammatical": t["old_grammatical"] & t["new_grammatical"],
        "names": t["is_name"],
        "freedom": bounded_log(t["freedom"], 0.001, 0.1),
    }
    return {"true_words": evidence}


def phrase_evidence(t: pd.DataFrame) -> Options:
    rarity = 1 / np.sqrt(t["count"].clip(1))  # what repetition has shown to be whole is so, whatever its words
    is_spaced = ~t["is_unspaced"]
    evidence = {
        **_passages(t),
        "witnesses": np.log(t["witnesses"] - 1),
        "best": _log_odds(t["best"]),
        "places": bounded_log(t["count"], 1, 20),
        "mutual": np.log(t["mutual"]),
        "tied": t["is_tied"],
        "loose": -t["loose"],
        "negated": (t["fit"] > 0) & is_spaced,  # that is all the fit which a phrase can have
        "stray_word": -rarity * (t["has_stray_word"] & is_spaced),
        "several_for_several": -rarity * (t["source"].str.contains(" ") & t["target"].str.contains(" ")),
        "unspaced": t["is_unspaced"],
        "unspaced_places": t["is_unspaced"] * bounded_log(t["count"], 3, 20),
        "unspaced_stray": -1 * (t["is_unspaced"] & t["has_stray_word"]),
        "unspaced_phrase": -1 * (t["is_unspaced"] & (t["type"] == "phrase")),
    }
    return {"true_phrases": evidence}


def _passages(t: pd.DataFrame) -> Evidence:
    return {
        "match": t["match"] - VARIANTS.usual_match,
        "by_chance": np.minimum(_surprise(t) - VARIANTS.chance_lift, 0),
    }


def _repetition(t: pd.DataFrame, is_doubtful: "pd.Series[bool]") -> Floats:
    """Let repetition speak for a pair as far as chance does not explain it.

    It does not for unrelated words that are mostly found with loose words beside them, or that cannot fill one
    slot: they are pieces of a phrase, however often.
    """
    wholeness = ((t["evidence"] - VARIANTS.whole_evidence) / VARIANTS.evidence_range).clip(-1, 1)
    repetition = bounded_log(t["count"], 1, 20) * np.minimum(_surprise(t), np.where(is_doubtful, wholeness, 1))
    return np.where(is_doubtful & (t["fit"] <= VARIANTS.misfit), np.minimum(repetition, 0), repetition)


def _surprise(t: pd.DataFrame) -> Floats:
    return np.asarray(np.log(t["lift"]) / VARIANTS.full_log_lift).clip(-1, 1)


def _log_odds(probability: "pd.Series[float]") -> Floats:
    return np.asarray(np.log(1 / (1 / probability.clip(0.01, 0.99) - 1)))
