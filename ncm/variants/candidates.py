"""Gather the rules that substitute words into candidates for the variant list, each classified and weighed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.alignment.model import Model
from ncm.alignment.similarity import similarity_all
from ncm.bits.usage import Usage
from ncm.core.arrays import Flags, Floats, Ints, pack_all
from ncm.core.hashing import number_keys
from ncm.edits.features import Shape
from ncm.lexicon.analysis import CAPITALIZED, Lexicon
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import Language
from ncm.resources import shipped_weights
from ncm.settings import Settings
from ncm.text.corpus import Comparison
from ncm.text.vocabulary import Forms
from ncm.variants.classes.homographs import least_evidence
from ncm.variants.classes.measuring import measure_pairs
from ncm.variants.classes.shapes import BY_SHAPE, classify_phrase
from ncm.variants.classes.varieties import regular_correspondences
from ncm.variants.features import pair_features
from ncm.variants.judging import Features, judge
from ncm.variants.listing import as_listed, tuples_of
from ncm.variants.thresholds import VARIANTS
from ncm.variants.word_use import Incidence, between_varieties, chances, key_counts, witnesses, word_counts

_EXACT = ["exact", "exact_reason"]
NO_PLACE = "two words, and no place shows that one spells the other"


class Candidates(NamedTuple):
    features: Features
    table: pd.DataFrame  # the features that all have, how they are judged, and the `edit` that shows each best
    rule_rows: Ints  # for each rule the row of its candidate, or -1
    least_evidence: Floats  # for each rule: where an edit has less, it is not of the candidate's type but `other`
    words: pd.DataFrame  # how often each version has each word
    entries: list[Entry]  # of the lexicon, with the spellings that the candidates have shown


def find_candidates(
    usage: Usage,
    places: pd.DataFrame,
    comparisons: Sequence[Comparison],
    lexicon: Lexicon,
    names: Flags,
    model: Model,
    settings: Settings,
) -> Candidates:
    """Describe each pair of words or phrases that some rule exchanges, then classify it, and then weigh it."""
    is_candidate = np.array(usage.rules["shape"]) <= Shape.CASE
    rules = usage.rules.filter(is_candidate)
    rows, first_rules = number_keys(np.array(rules["variant"]))
    rule_rows, bars = np.full(len(is_candidate), -1, np.int32), np.zeros(len(is_candidate))
    rule_rows[is_candidate] = rows

    table = _describe(rules.take(first_rules), places, lexicon.forms, model)
    incidence, rule_incidence = _incidence(rules, rows, table)
    counts = [key_counts(side, lexicon.forms.table) for side in (usage.sources, usage.targets)]
    seen, is_word = np.bincount(incidence.variants, incidence.uses).astype(np.float64), table["shape"] == Shape.WORD
    table = table.join([witnesses(incidence, comparisons, usage), _association(table, seen)])
    table["share"] = pd.Series(seen).div(chances(incidence, counts[0])).where(is_word)
    table["name"] = (
        np.any([names[lexicon.words_of_keys[table[side]]] for side in ("source_key", "target_key")], axis=0) & is_word
    )

    words, entries = measure_pairs(
        table, incidence.take(is_word.to_numpy()[incidence.variants]), counts, lexicon, names
    )
    table = table.join(_with_other_shapes(words[_EXACT], table, entries, lexicon.language))
    words = words.drop(columns=_EXACT)
    table.loc[words.index[words["is_name"]], "name"] = True
    table = table.join(pair_features(table, words, lexicon, model))
    features = Features(_as_stored(table), words)
    judged = judge(features, shipped_weights("variants"))

    # What the user's varieties and the places show comes before the classifier too.
    is_respelt = (
        ((judged["type"] == "letters") & (table["exact"] == "")) | (judged["type"] == "abbreviation")
    ).to_numpy() & is_word.to_numpy()
    least = least_evidence(
        incidence, counts, np.array([entry.is_vouched_for and not entry.is_elided for entry in lexicon.entries])
    )
    bars[is_candidate] = (least * is_respelt[incidence.variants])[rule_incidence]
    has_place = np.bincount(incidence.variants, least <= table["best"].to_numpy()[incidence.variants]) > 0
    found = [pd.DataFrame({"exact": "other", "exact_reason": NO_PLACE}, table.index[is_respelt & ~has_place])]
    if settings.varieties:
        is_across, divides = between_varieties(incidence, counts, comparisons, settings.varieties)
        regular = regular_correspondences(table.assign(type=judged["type"], divides=divides)[is_across])
        found.append(pd.DataFrame({"exact": "regional", "exact_reason": regular}))
    for own in filter(len, found):
        features.pairs.loc[own.index, _EXACT] = own
        judged.loc[own.index] = judge(features.take(own.index), shipped_weights("variants"))
    if settings.method != "full":
        judged["confidence"] = (table["count"] > 0).astype(float)
    counted = word_counts(counts, comparisons, lexicon.forms)
    return Candidates(features, features.pairs.join(judged), rule_rows, bars, counted, entries)


def _with_other_shapes(
    exact: pd.DataFrame, table: pd.DataFrame, entries: Sequence[Entry], language: Language
) -> pd.DataFrame:
    """Add the exact tests of the candidates that are not one word for another."""
    standards, others = {entry.key: entry.standard for entry in entries}, table.drop(index=exact.index)
    found = [
        classify_phrase(source, target, lambda word: standards.get(word, word), language)
        if shape == Shape.PHRASE
        else BY_SHAPE[shape]
        for shape, source, target in tuples_of(others, "shape", "source", "target")
    ]
    return pd.concat([exact, pd.DataFrame(found, others.index, _EXACT, "str")])


def _as_stored(table: pd.DataFrame) -> pd.DataFrame:
    """Round the features as the store does, so that a review judges by the same numbers."""
    return table.astype(dict.fromkeys(table.select_dtypes(float).columns.drop("share", errors="ignore"), np.float32))


def _describe(rules: pa.Table, places: pd.DataFrame, forms: Forms, model: Model) -> pd.DataFrame:
    """Start the table from one rule for each variant. The facts about words are those of each side's first."""
    words, keys, shapes = forms.table.words, forms.table.keys, np.array(rules["shape"])
    texts = {side: pd.Series(rules[side], dtype="str") for side in ("source", "target")}
    sources, targets = np.array(rules["form"]), np.array(pc.list_element(rules["written"], 0), np.int32)
    groups, other_groups = model.features.groups[words[sources]], model.features.groups[words[targets]]
    names = pd.array(forms.keys, "str")  # they know more than one form shows: see describe_forms
    columns = {
        **{
            side: as_listed(own, shapes == Shape.CASE, forms.tokenizer).mask(shapes == Shape.WORD, names[keys[firsts]])
            for (side, own), firsts in zip(texts.items(), (sources, targets), strict=True)
        },
        "shape": shapes,
        "source_key": keys[sources],
        "target_key": keys[targets],
        "similarity": similarity_all(model.features, model.letter_costs, words[sources], words[targets]),
        "is_capitalized": (groups == CAPITALIZED) & (other_groups == CAPITALIZED),
    }
    found = places.reindex(np.array(rules["variant"])).reset_index(drop=True)
    found = found.fillna(dict.fromkeys(found.columns, 0) | {"edit": -1, "versions": ""})
    return pd.DataFrame(columns).join(found.astype({"count": np.int64, "edit": np.int64}))


def _incidence(rules: pa.Table, rows: Ints, table: pd.DataFrame) -> tuple[Incidence, Ints]:
    """List each candidate in each comparison that has it, and give each rule its row there."""
    codebooks = np.array(rules["codebook"], np.int64)
    numbers, firsts = number_keys(pack_all(rows, codebooks))
    variants, uses = rows[firsts].astype(np.int64), np.bincount(numbers, np.array(rules["count"])).astype(np.float64)
    sources, targets = table[["source_key", "target_key"]].to_numpy()[variants].T
    return Incidence(variants, codebooks[firsts], uses, sources, targets), numbers


def _association(table: pd.DataFrame, seen: Floats) -> pd.DataFrame:
    """Measure how firmly the sides of each pair keep to each other, among all that replace them. The columns are:

    lift: how much oftener the pair is seen than if the changed words were paired at random
    mutual: its share of the changes of the side that has more
    """
    sides = (pd.factorize(table[side])[0] for side in ("source", "target"))
    sources, targets = (np.bincount(side, seen)[side] for side in sides)
    lift = seen / (sources * targets / (seen.sum() + VARIANTS.lift_prior))
    return pd.DataFrame({"lift": lift, "mutual": seen / np.maximum(sources, targets)})
