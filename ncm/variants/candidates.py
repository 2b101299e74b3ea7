"""Gather the rules that substitute words into candidates for the variant list, each classified and weighed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.alignment.similarity import similarity_all
from ncm.alignment.word_features import NAME
from ncm.bits.choices import Usage
from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.hashing import Tally, number_keys, pack_all, tally, unpack_all
from ncm.edits.features import Shape
from ncm.text.corpus import Comparison
from ncm.text.keys import plain_typography, without_diacritics
from ncm.variants.classes.classifier import BY_SHAPE, classify_phrase, classify_words
from ncm.variants.classes.varieties import regular_correspondences
from ncm.variants.confidence import confidence
from ncm.variants.features import pair_features
from ncm.variants.knowledge import Knowledge
from ncm.variants.witnesses import witnesses
from ncm.variants.word_use import Incidence, between_varieties, key_counts, survival, word_table

_GREEK_ACCENTS = {
    "([α-ω][\u0308\u0313\u0314]*)\N{COMBINING GRAVE ACCENT}": "\\1\N{COMBINING ACUTE ACCENT}",
    "([\u0301\u0342].*[α-ω])\N{COMBINING ACUTE ACCENT}": "\\1",
}
_OLD_SPELLING = 0.04  # of a version's words
_OLD_PLACES = 0.8
_STORED = ["source", "target", "type", "reason", "count", "confidence", "share", "versions", "edit"]


class Candidates(NamedTuple):
    table: pd.DataFrame
    rule_rows: Ints  # for each rule the row of its candidate, or -1
    words: pd.DataFrame


def find_candidates(
    usage: Usage,
    places: pd.DataFrame,
    comparisons: Sequence[Comparison],
    knowledge: Knowledge,
    varieties: Mapping[str, str],
) -> Candidates:
    is_candidate = np.array(usage.rules["shape"]) <= Shape.CASE
    rules = usage.rules.filter(is_candidate)
    numbers, firsts = number_keys(np.array(rules["variant"]))
    rule_rows = np.full(len(is_candidate), -1, np.int32)
    rule_rows[is_candidate] = numbers
    table = _describe(rules.take(firsts), places, knowledge)

    occurrences = tally(pack_all(numbers, np.array(rules["codebook"])), np.array(rules["count"], float))
    variants, owners = unpack_all(occurrences.keys)
    incidence = Incidence(
        variants, owners, *(table[side].to_numpy()[variants] for side in ("source_key", "target_key"))
    )
    counts, seen = key_counts(usage, knowledge), np.bincount(variants, occurrences.sums).astype(np.float64)
    table = table.join(
        [survival(incidence, counts), witnesses(variants, owners, comparisons, _distances(usage, len(comparisons)))]
    )
    table["lift"] = _lift(table, seen)
    table["share"] = (seen / table["chances"]).where(table["shape"] == Shape.WORD)

    table["old_spelling"] = _has_old_spelling(table, incidence, occurrences.sums, counts[0], knowledge)

    lemmas = _classify(table, knowledge)
    features = pair_features(table, seen, knowledge)
    if varieties:
        is_across, table["divides"] = between_varieties(incidence, counts, comparisons, varieties)
        regular = regular_correspondences(table[is_across])
        table.loc[regular.index, "type"], table.loc[regular.index, "reason"] = "regional", regular
    versions = len({version for comparison in comparisons for version in comparison})
    table["confidence"] = np.where(_is_positional(table), 0, confidence(table.join(features), versions))
    return Candidates(table[_STORED], rule_rows, word_table(counts, comparisons, lemmas, knowledge))


def _describe(rules: pa.Table, places: pd.DataFrame, knowledge: Knowledge) -> pd.DataFrame:
    """From one rule for each variant. The facts about words are those of each side's first."""
    forms, model, shapes = knowledge.forms.table, knowledge.model, np.array(rules["shape"])
    sources, targets = np.array(rules["form"]), np.array(pc.list_element(rules["written"], 0), np.int32)
    groups, other_groups = model.features.groups[forms.words[sources]], model.features.groups[forms.words[targets]]
    table = pd.DataFrame(
        {
            **{side: _listed_forms(rules[side], shapes, knowledge) for side in ("source", "target")},
            "shape": shapes,
            "source_key": forms.keys[sources],
            "target_key": forms.keys[targets],
            "similarity": similarity_all(
                model.features, model.letter_costs, forms.words[sources], forms.words[targets]
            ),
            "is_name": (groups == NAME) & (other_groups == NAME),
        }
    )
    found = places.reindex(np.array(rules["variant"])).reset_index(drop=True).fillna({"edit": -1}).fillna(0)
    return table.join(found.astype({"count": np.int64, "edit": np.int64}))


def _listed_forms(texts: pa.ChunkedArray, shapes: Ints, knowledge: Knowledge) -> "pd.Series[str]":
    forms = pd.Series(texts, dtype="str")
    listed = forms.where(shapes == Shape.CASE, forms.str.lower())
    # Most forms of most corpora have nothing but their case to lose.
    rows = np.flatnonzero(~forms.str.fullmatch("[A-Za-z'-]+( [A-Za-z'-]+)*"))
    plain = (" ".join(plain_typography(text).split()) for text in forms.take(rows).tolist())
    if knowledge.tokenizer.fold_diacritics:
        plain = (without_diacritics(text) or text for text in plain)
    keeps_case = (shapes[rows] == Shape.CASE).tolist()
    listed.iloc[rows] = [text if keep else text.lower() for text, keep in zip(plain, keeps_case, strict=True)]
    return listed


def _lift(table: pd.DataFrame, seen: Floats) -> Floats:
    """How much oftener a pair is seen than if the changed words were paired at random."""
    sources, targets = (pd.factorize(table[side])[0] for side in ("source", "target"))
    expected = np.bincount(sources, seen)[sources] * np.bincount(targets, seen)[targets] / (seen.sum() + 1000)
    return np.asarray(seen / expected)


def _has_old_spelling(
    table: pd.DataFrame, incidence: Incidence, seen: Floats, source_words: Tally, knowledge: Knowledge
) -> Flags:
    """For each variant: is it nearly always found where much of the source is unknown forms that become like ones?"""
    is_unknown = np.array([not entry.is_known for entry in knowledge.entries])[table["source_key"]]
    is_respelt = np.asarray(is_unknown & table["similarity"].between(0.7, 1, "left") & (table["shape"] == Shape.WORD))
    words = np.bincount(source_words.keys >> 32, source_words.sums)
    is_old = (
        np.bincount(incidence.comparisons, seen * is_respelt[incidence.variants], len(words)) > _OLD_SPELLING * words
    )
    return np.bincount(incidence.variants, seen * (is_old[incidence.comparisons] - _OLD_PLACES), len(table)) >= 0


def _is_positional(table: pd.DataFrame) -> Flags:
    """Greek has a grave accent where no sign follows, and a second one before an enclitic. They are not the word's."""
    accents = table[table["type"] == "diacritics"]
    first, second = (
        accents[side].str.normalize("NFD").replace(_GREEK_ACCENTS, regex=True) for side in ("source", "target")
    )
    return np.asarray(first.eq(second).reindex(table.index, fill_value=False))


def _distances(usage: Usage, comparisons: int) -> Floats:
    copied, seen = (
        np.bincount(counts.keys >> 32, counts.sums, comparisons) for counts in (usage.copies, usage.sources)
    )
    return 1 - copied / np.maximum(seen, 1)


def _classify(table: pd.DataFrame, knowledge: Knowledge) -> dict[str, str]:
    """Add the columns type and reason, and return the lemmas that classifying has found."""
    entries = dict(zip(knowledge.forms.keys, knowledge.entries, strict=True))
    classified = classify_words(table[table["shape"] == Shape.WORD], entries, knowledge.language)
    of_words = iter(classified.classifications)
    classifications = []
    columns = (table[name].tolist() for name in ("shape", "source", "target", "old_spelling"))
    for shape, source, target, old_spelling in zip(*columns, strict=True):
        if shape == Shape.PHRASE:
            classifications.append(classify_phrase(source, target, old_spelling, knowledge.language))
        else:
            classifications.append(next(of_words) if shape == Shape.WORD else BY_SHAPE[shape])
    table["type"] = pd.array([found.type for found in classifications], "str")
    table["reason"] = pd.array([found.reason for found in classifications], "str")
    return classified.lemmas
