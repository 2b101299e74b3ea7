"""Which of a run's changes a normaliser learns from."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from rapidfuzz.distance.Levenshtein import normalized_similarity

from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.entries import entry_of
from ncm.lexicon.language import Language
from ncm.normalize.thresholds import NORMALIZE
from ncm.variants.listing import REJECTED
from ncm.variants.thresholds import VARIANTS

KEPT = "kept"  # the type of a form's mapping to itself


def _is_respelling(old: str, new: str, type_: str, language: Language) -> bool:
    """A change must not contract or abbreviate, as to "can't" or "&", nor join words into what is only a misprint."""
    if new.count("'") > old.count("'") and (" " in old or language.pack.host(new) == new):
        return sum(map(str.isalpha, new)) >= sum(map(str.isalpha, old))
    if old.count(" ") > new.count(" ") and language.dictionary:
        return all(entry_of(word, language).is_current for word in new.split())
    is_short = type_ == "abbreviation" or not any(map(str.isalpha, new))
    return not is_short or len(new) >= len(old)


def _is_another_word(old: str, new: str, type_: str) -> bool:
    """A region has its own words as well as its own forms: bairn is no form of "child"."""
    return type_ == "regional" and normalized_similarity(old, new) < NORMALIZE.one_word


def barred_pairs(changes: pd.DataFrame, types: Collection[str]) -> frozenset[tuple[str, str]]:
    """Collect the pairs that the user has rejected, or that are known to go further than was asked for."""
    is_further = ~changes["type"].isin([*types, "other"]) & (changes["class_probability"] >= NORMALIZE.likely)
    barred = changes[is_further | (changes["verdict"] == REJECTED)]
    return frozenset(zip(barred["source"], barred["target"], strict=True))


def credible_changes(changes: pd.DataFrame, types: Collection[str], language: Language) -> "pd.Series[bool]":
    """Mark the sure changes of some types. Those of an old form must cover enough of its uses: giueth is no "give".

    `changes` has each source's `uses`, and whether it `is_word`.
    """
    is_sure = (changes["confidence"] >= VARIANTS.min_confidence) & ~(changes["class_probability"] < NORMALIZE.likely)
    is_chosen = changes["type"].isin(types) & is_sure
    rows = zip(*(changes.loc[is_chosen, name].tolist() for name in ("source", "target", "type")), strict=True)
    takes_synonyms = not {*types_that(Is.SYNONYM)}.isdisjoint(types)
    kept = [
        _is_respelling(old, new, type_, language) and (takes_synonyms or not _is_another_word(old, new, type_))
        for old, new, type_ in rows
    ]
    is_chosen = changes.index.to_series().isin(changes.index[is_chosen][np.array(kept, bool)])

    def of_form(rows: "pd.Series[bool]") -> "pd.Series[int]":
        return (changes["count"] * rows).groupby(changes["source"]).transform("sum")

    needed = np.maximum(NORMALIZE.min_covered * changes["uses"], of_form(is_modernised(changes, types)))
    return is_chosen & (changes["is_word"] | (of_form(is_chosen) >= needed) | (changes["verdict"] != ""))


def is_modernised(changes: pd.DataFrame, types: Collection[str]) -> "pd.Series[bool]":
    """Mark the changes to a newer word or ending, if that was not asked for."""
    return changes["type"].isin({*types_that(Is.ARCHAIC)}.difference(types))


def borrowed_changes(
    sideways: pd.DataFrame, own: pd.DataFrame, types: Collection[str], language: Language
) -> pd.DataFrame:
    """Take from other versions the spellings that the target lacks: it has "loves", and they have "loveth"."""
    sideways = sideways[~sideways["source"].isin(own["source"]) & ~sideways["is_word"]].reset_index(drop=True)
    borrowed = sideways[credible_changes(sideways, types, language)]
    respelt = {*own["source"].tolist()}.difference(own["target"].tolist())
    is_current = [word not in respelt and entry_of(word, language).is_current for word in borrowed["target"].tolist()]
    return borrowed.loc[np.array(is_current, bool), :]


def abandoned_words(mappings: pd.DataFrame, varieties: Mapping[str, str]) -> set[str]:
    """Find the words of today that the target has given up, so that their being words is no reason to keep them.

    They are those that mostly change in a way that the user has added, and the regional forms that are the sources'
    own. If those are regularly of one variety, so are all its words.
    """
    of_form, of_reading = (
        mappings["count"] / mappings.groupby(side)["count"].transform("sum") for side in ("source", "target")
    )
    is_regional = (mappings["type"] == "regional") & (of_reading > NORMALIZE.likely)
    is_added = ~mappings["type"].isin([KEPT, *types_that(Is.LOSSLESS)])
    shares = (of_form * (is_regional | is_added)).groupby(mappings["source"]).sum()
    words = {*shares.index[shares > NORMALIZE.likely].tolist()}
    seen, given_up = (Counter(map(varieties.get, own)) for own in (shares.index.tolist(), words))
    regular = {
        name for name, count in given_up.items() if count > NORMALIZE.likely * seen[name] + NORMALIZE.chance_words
    }
    return words | {word for word, variety in varieties.items() if variety in regular}
