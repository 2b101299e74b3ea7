"""From the features of the candidates to their types and confidences, by some weights; and from labels to weights."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.lexicon.edit_types import CLASS_OF_TYPE, Is, types_that
from ncm.variants.classes.classifier import classify_words
from ncm.variants.classes.evidence import relation, sameness
from ncm.variants.classes.thresholds import CLASSES
from ncm.variants.confidence import confidence, has_open_edges, phrase_evidence, word_evidence
from ncm.variants.regression import Prior, Weights, fit

JUDGED = ["type", "reason", "class_probability", "type_probability", "confidence"]
NOISE, TRUE = "noise", "true"  # labels beside those of `label_of`: the sides do not stand for each other, or do somehow


class Features(NamedTuple):
    """All that is judged by. Both tables are indexed by the candidate."""

    pairs: pd.DataFrame  # of every candidate, with the type of an `exact` test or ""
    words: pd.DataFrame  # further ones, of those that are one word for another

    def of_words(self) -> pd.DataFrame:
        return self.words.join(self.pairs)

    def take(self, candidates: "pd.Index[int]") -> "Features":
        return Features(self.pairs.loc[candidates], self.words[self.words.index.isin(candidates)])


def judge(features: Features, weights: Weights) -> pd.DataFrame:
    """Give each candidate the columns JUDGED. An exact test comes before the classifier, and is sure."""
    pairs, words = features.pairs, features.of_words()
    table = pd.DataFrame(
        {"type": pairs["exact"], "reason": pairs["exact_reason"], "class_probability": 1.0, "type_probability": 1.0}
    )
    classified = classify_words(words[words["exact"] == ""], weights)
    table = pd.concat([table.drop(index=classified.index), classified]).sort_index()
    return table.assign(confidence=confidence(pairs.join(table), words.join(table), weights))


def label_of(type_: str) -> str:
    """Name the label that a type stands for."""
    if CLASS_OF_TYPE[type_] != "paradigmatic":
        return CLASS_OF_TYPE[type_] if CLASS_OF_TYPE[type_] != "editorial" else TRUE
    if type_ in types_that(Is.SYNONYM):
        return "synonym"
    return (
        "derivation" if type_ in types_that(Is.AFFIXED) else type_ if type_ in ("inflection", "derivation") else "other"
    )


def fit_classes(words: pd.DataFrame, labels: "pd.Series[str]", prior: Prior) -> Weights:
    """Fit both regressions of the classifier. A pair may have several labels, joined by |, of which any will do."""
    words, labels = words[words["exact"] == ""], labels[words["exact"] == ""]
    names = "spelling", "dialect", "inflection", "derivation", "synonym", "other"
    spelling, dialect, inflection, *others = (labels.str.contains(name).to_numpy() for name in names)
    # A label does not say which kind of dialect it means, so each that the words allow will do.
    is_alike, is_across = (words["closeness"] >= CLASSES.alike).to_numpy(), words["is_across"].to_numpy()
    is_inner = (words["same_end"] & ~words["has_older_ending"] & ~words["is_updated"]).to_numpy()
    is_grammatical = (words["old_grammatical"] | words["new_grammatical"]).to_numpy()
    is_respelt = is_alike & (is_across | (is_inner & (words["distance"] <= 1).to_numpy()))
    kinds = (
        spelling | (dialect & is_respelt),
        dialect & is_alike & ~(is_across & is_inner),
        dialect & (is_grammatical | (~is_alike & ~others[1])),
    )
    weights = fit(sameness(words), np.column_stack([*kinds, inflection, np.any(others, axis=0)]), prior)
    is_open = ~spelling & ~dialect & (words["relation"] != "synonym").to_numpy()
    return weights | fit(relation(words), np.column_stack([inflection, *others]) & is_open[:, None], prior)


def fit_confidence(pairs: pd.DataFrame, words: pd.DataFrame, prior: Prior) -> Weights:
    """Fit both regressions of the confidence to tables with a `label`. One that ends in |noise says nothing."""
    weights: dict[str, dict[str, float]] = {}
    for table, evidence in (
        (pairs[has_open_edges(pairs)], phrase_evidence),
        (words[~has_open_edges(words)], word_evidence),
    ):
        is_right = np.column_stack([~table["label"].str.contains(NOISE), table["label"].str.startswith(NOISE)])
        weights |= fit(evidence(table), is_right, prior)
    return weights
