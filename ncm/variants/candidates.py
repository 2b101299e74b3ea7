"""Gather the rules that substitute words into candidates for the variant list, each classified and weighed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.alignment.model import Model
from ncm.alignment.similarity import similarity_all
from ncm.bits.choices import Usage
from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.hashing import Tally, number_keys, pack_all, tally, unpack_all
from ncm.edits.features import Shape
from ncm.lexicon.analysis import CAPITALIZED, Lexicon
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import with_marks_rewritten
from ncm.lexicon.pack import Pack
from ncm.settings import Settings
from ncm.text.corpus import Comparison
from ncm.text.vocabulary import Forms
from ncm.variants.classes.classifier import classify
from ncm.variants.classes.varieties import regular_correspondences
from ncm.variants.confidence import confidence
from ncm.variants.features import pair_features
from ncm.variants.listing import as_listed
from ncm.variants.thresholds import VARIANTS
from ncm.variants.word_use import Incidence, between_varieties, key_counts, survival, witnesses, word_counts


class Candidates(NamedTuple):
    table: pd.DataFrame  # with their features, and the `edit` that shows each best
    rule_rows: Ints  # for each rule the row of its candidate, or -1
    words: pd.DataFrame  # how often each version has each word
    entries: list[Entry]  # of the lexicon, with the spellings that the candidates have shown


def find_candidates(
    usage: Usage,
    places: pd.DataFrame,
    comparisons: Sequence[Comparison],
    lexicon: Lexicon,
    model: Model,
    settings: Settings,
) -> Candidates:
    """Describe each pair of words or phrases that some rule exchanges, then classify it, and then weigh it."""
    is_candidate = np.array(usage.rules["shape"]) <= Shape.CASE
    rules = usage.rules.filter(is_candidate)
    rows, first_rules = number_keys(np.array(rules["variant"]))
    rule_rows = np.full(len(is_candidate), -1, np.int32)
    rule_rows[is_candidate] = rows

    table = _describe(rules.take(first_rules), places, lexicon.forms, model)
    incidence = _incidence(rules, rows, table)
    counts = [key_counts(side, lexicon.forms.table) for side in (usage.sources, usage.targets)]
    seen = np.bincount(incidence.variants, incidence.uses).astype(np.float64)
    table = table.join([survival(incidence, counts), witnesses(incidence, comparisons, usage)])
    table = table.join(_association(table, seen))
    table["share"] = (seen / table["chances"]).where(table["shape"] == Shape.WORD)
    table["old_spelling"] = _has_old_spelling(table, incidence, source_words=counts[0], lexicon=lexicon)

    classifications, entries = classify(table, lexicon)
    table = table.join(pd.DataFrame(classifications, columns=["type", "reason"], dtype="str"))
    table = table.join(pair_features(table, lexicon, model))
    if settings.varieties:
        is_across, table["divides"] = between_varieties(incidence, counts, comparisons, settings.varieties)
        regular = regular_correspondences(table[is_across])
        table.loc[regular.index, "type"], table.loc[regular.index, "reason"] = "regional", regular

    weighed = np.where(_is_positional(table, lexicon.language.pack), 0, confidence(table))
    table["confidence"] = weighed if settings.method == "full" else (table["count"] > 0).astype(float)
    return Candidates(table, rule_rows, word_counts(counts, comparisons, lexicon.forms), entries)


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
    found = places.reindex(np.array(rules["variant"])).reset_index(drop=True).fillna({"edit": -1}).fillna(0)
    return pd.DataFrame(columns).join(found.astype({"count": np.int64, "edit": np.int64}))


def _incidence(rules: pa.Table, rows: Ints, table: pd.DataFrame) -> Incidence:
    uses = tally(pack_all(rows, np.array(rules["codebook"])), np.array(rules["count"], float))
    variants, comparisons = unpack_all(uses.keys)
    sources, targets = table[["source_key", "target_key"]].to_numpy()[variants].T
    return Incidence(variants, comparisons, uses.sums, sources, targets)


def _association(table: pd.DataFrame, seen: Floats) -> pd.DataFrame:
    """Measure how firmly the sides of each pair keep to each other, among all that replace them. The columns are:

    lift: how much oftener the pair is seen than if the changed words were paired at random
    mutual: its share of the changes of the side that has more
    """
    sides = (pd.factorize(table[side])[0] for side in ("source", "target"))
    sources, targets = (np.bincount(side, seen)[side] for side in sides)
    lift = seen / (sources * targets / (seen.sum() + VARIANTS.lift_prior))
    return pd.DataFrame({"lift": lift, "mutual": seen / np.maximum(sources, targets)})


def _has_old_spelling(table: pd.DataFrame, incidence: Incidence, source_words: Tally, lexicon: Lexicon) -> Flags:
    """Tell the variants that are mostly found where much of the source is unknown forms that become like ones."""
    is_unknown = np.array([not entry.is_known for entry in lexicon.entries])[table["source_key"]]
    is_alike = table["similarity"].between(VARIANTS.respelt_similarity, 1, "left")
    is_respelt = np.asarray(is_unknown & is_alike & (table["shape"] == Shape.WORD))
    words = np.bincount(source_words.keys >> 32, source_words.sums)
    respelt = np.bincount(incidence.comparisons, incidence.uses * is_respelt[incidence.variants], len(words))
    is_old = (respelt > VARIANTS.old_spelling * words)[incidence.comparisons]
    return np.bincount(incidence.variants, incidence.uses * (is_old - VARIANTS.old_places), len(table)) >= 0


def _is_positional(table: pd.DataFrame, pack: Pack) -> Flags:
    """Tell the pairs that differ only in what follows from the next word: an elision, or certain accents."""
    accents, rewritten = table[table["type"] == "diacritics"], partial(with_marks_rewritten, rules=pack.positional)
    is_same = accents["source"].map(rewritten).eq(accents["target"].map(rewritten))
    return np.asarray(is_same.reindex(table.index, fill_value=False) | (table["type"] == "punctuation"), bool)
