"""Give each pair of words its type, a probability for its class, and a reason that names what weighed most."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats, Ints
from ncm.variants.classes.evidence import WORDS, relation, sameness
from ncm.variants.classes.meaning import UNRELATED
from ncm.variants.classes.thresholds import CLASSES
from ncm.variants.regression import Evidence, Weights, probabilities, weighed

# The first options, as types.
_ONE_WORD = {"spelling": "letters", "ending": "archaic-inflection", "word": "archaic-word"}
_UNPROVEN = "alike, but not shown to be one word"


def is_one_word(table: pd.DataFrame, weights: Weights) -> Flags:
    """Tell the pairs whose two forms are shown to be one word in one grammatical form."""
    return np.asarray(probabilities(sameness(table), weights)[:, : len(_ONE_WORD)].sum(axis=1) >= _needed(table))


def _needed(table: pd.DataFrame) -> Floats:
    are_two = (
        table["are_vouched_for"]
        & ~table["same_lemma"]
        & ~((table["shared_senses"] > 0) & (table["closeness"] >= CLASSES.very_alike))
        & ~table["is_name"]
        & (table["distance"] > 0)
    )
    # Another ideograph is another word, unless it is listed as a variant.
    return np.select(
        [table["are_ideographs"], are_two & (table["uses"] == 1)], [np.inf, CLASSES.two_words], CLASSES.one_word
    )


def classify_words(table: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """Decide from the columns that `measuring` gives. What is not shown to be one word is taken for two."""
    evidence = {**(first := sameness(table)), **(second := relation(table))}
    same = probabilities(first, weights)[:, : len(_ONE_WORD)]
    one_word = same.sum(axis=1)
    related, is_one = probabilities(second, weights) * (1 - one_word[:, None]), one_word >= _needed(table)
    options = [*_ONE_WORD, *second, "other"]
    # The class is chosen before the type, so the two kinds of dialect count together.
    kind = np.where(2 * same[:, 0] > one_word, 0, 1 + same[:, 1:].argmax(axis=1))
    chosen = np.where(is_one, kind, len(_ONE_WORD) + related.argmax(axis=1))
    types = np.array([_ONE_WORD.get(name, name) for name in options], object)[chosen]
    reasons = np.full(len(table), "", object)
    for number, name in enumerate(options[:-1]):
        rows = np.flatnonzero(chosen == number)
        reasons[rows] = _reasons(evidence[name], weights[name], rows, table["lemma"])
    # A relation that no named evidence speaks for is a guess. So are two lemmas, if the words may well be one.
    may_be_one = ~is_one & (one_word >= CLASSES.perhaps_one_word)
    is_guess = ((reasons == "") & ~is_one) | (may_be_one & (types != "inflection"))
    types[is_guess], chosen[is_guess] = "other", len(options) - 1
    reasons = np.select([types == "other", reasons == ""], [UNRELATED.reason, "like letters"], reasons)
    of_class = np.select([types == "letters", is_one], [same[:, 0], one_word - same[:, 0]], 1 - one_word)
    of_type = np.column_stack([same, related])[np.arange(len(table)), chosen]
    found = pd.DataFrame(
        {"type": types, "reason": reasons, "class_probability": of_class, "type_probability": of_type}, table.index
    )

    # Between two languages any other form of a word is dialect, and a name that is cut short has no other ending.
    # Neither needs to know which way it is one word.
    is_regional = is_one & table["is_across"] & ~table["is_name"]
    is_cut = is_one & table["is_cut"] & ~table["is_across"]
    found.loc[is_regional, "type"] = "regional"
    found.loc[is_cut, ["type", "reason"]] = "abbreviation", "the beginning of a name"
    for column in ("class_probability", "type_probability"):
        found[column] = np.where(is_regional | is_cut, one_word, found[column])
    found = _refined(found, table)
    found.loc[may_be_one & (found["type"] == "other"), "reason"] = _UNPROVEN
    return found.astype({"type": "str", "reason": "str"}).round(3)


def _refined(found: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Tell apart the types that follow from the words themselves, once the regressions have chosen."""
    types, reasons, relations = found["type"], found["reason"], table["relation"]
    is_shown = (
        (table["ending_stems"] > 0) | table["is_tied"] | table["is_nested"] | (table["stem"] >= CLASSES.long_stem)
    )
    is_shown &= table["is_tied"] | ~table["have_senses"]
    has_stem = (table["beginning"] == 0) & (table["stem"] >= CLASSES.shortest_base) & is_shown
    is_firm = table["has_firm_relation"] & types.isin(["derivation", "synonym", "other"])
    is_derived = (types == "derivation") & has_stem & relations.isin(["other", "cohyponym"])
    is_open = is_firm | (types.isin(["derivation", "other"]) & ~is_derived)
    reasons = reasons.mask(is_open & ((relations != "other") | (types == "derivation")), table["relation_reason"])
    types = types.mask(is_open, relations)
    types = types.mask((types == "letters") & table["same_letters"], "diacritics")
    types = types.mask((types == "synonym") & table["is_archaic"], "archaic-synonym")
    return found.assign(
        type=types, reason=reasons, type_probability=found["type_probability"].mask(is_firm, found["class_probability"])
    )


def _reasons(evidence: Evidence, weights: Mapping[str, float], rows: Ints, lemmas: "pd.Series[str]") -> list[str]:
    """Word the evidence that weighed most in some rows, and the next if that weighed much too."""
    named = weighed({name: np.asarray(column)[rows] for name, column in evidence.items() if name in WORDS}, weights)
    odds, words = np.column_stack([*named.values()]), [*(WORDS[name] for name in named), ""]
    best = np.argsort(-odds, axis=1, kind="stable")[:, :2]
    best[np.take_along_axis(odds, best, axis=1) <= (0, CLASSES.named_odds)] = -1
    return [
        "; ".join(filter(None, (words[one], words[other]))).format(lemma=lemma or "one lemma")
        for (one, other), lemma in zip(best.tolist(), lemmas.take(rows).tolist(), strict=True)
    ]
