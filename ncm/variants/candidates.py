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
from ncm.variants.classes.classifier import BY_SHAPE, classify_phrase, classify_words
from ncm.variants.classes.varieties import regular_correspondences
from ncm.variants.confidence import confidence
from ncm.variants.features import pair_features
from ncm.variants.listing import as_listed
from ncm.variants.thresholds import VARIANTS
from ncm.variants.witnesses import witnesses
from ncm.variants.word_use import Incidence, between_varieties, key_counts, survival, word_counts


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
    rules, rule_rows = usage.rules.filter(is_candidate), np.full(len(is_candidate), -1, np.int32)
    numbers, firsts = number_keys(np.array(rules["variant"]))
    rule_rows[is_candidate] = numbers
    table, counts = _describe(rules.take(firsts), places, lexicon.forms, model), key_counts(usage, lexicon.forms.table)
    keys, uses = tally(pack_all(numbers, np.array(rules["codebook"])), np.array(rules["count"], float))
    variants, owners = unpack_all(keys)
    shown = Incidence(variants, owners, *(table[side].to_numpy()[variants] for side in ("source_key", "target_key")))
    seen = np.bincount(variants, uses).astype(np.float64)
    table = table.join(
        [survival(shown, counts), witnesses(variants, owners, comparisons, _distances(usage, len(comparisons)))]
    )
    table["lift"], table["share"] = _lift(table, seen), (seen / table["chances"]).where(table["shape"] == Shape.WORD)
    table["old_spelling"] = _has_old_spelling(table, shown, uses, counts.sources, lexicon)

    learned = _classify(table, lexicon)
    table = table.join(pair_features(table, seen, lexicon, model))
    if settings.varieties:
        is_across, table["divides"] = between_varieties(shown, counts, comparisons, settings.varieties)
        regular = regular_correspondences(table[is_across])
        table.loc[regular.index, "type"], table.loc[regular.index, "reason"] = "regional", regular

    weighed = np.where(_is_positional(table, lexicon.language.pack), 0, confidence(table))
    table["confidence"] = weighed if settings.method == "full" else (table["count"] > 0).astype(float)
    return Candidates(table, rule_rows, word_counts(counts, comparisons, lexicon.forms), learned)


def _describe(rules: pa.Table, places: pd.DataFrame, forms: Forms, model: Model) -> pd.DataFrame:
    """From one rule for each variant. The facts about words are those of each side's first."""
    words, keys, shapes = forms.table.words, forms.table.keys, np.array(rules["shape"])
    texts = {side: pd.Series(rules[side], dtype="str") for side in ("source", "target")}
    sources, targets = np.array(rules["form"]), np.array(pc.list_element(rules["written"], 0), np.int32)
    groups, other_groups = model.features.groups[words[sources]], model.features.groups[words[targets]]
    table = pd.DataFrame(
        {
            **{side: as_listed(own, shapes == Shape.CASE, forms.tokenizer) for side, own in texts.items()},
            "shape": shapes,
            "source_key": keys[sources],
            "target_key": keys[targets],
            "similarity": similarity_all(model.features, model.letter_costs, words[sources], words[targets]),
            "is_capitalized": (groups == CAPITALIZED) & (other_groups == CAPITALIZED),
        }
    )
    found = places.reindex(np.array(rules["variant"])).reset_index(drop=True).fillna({"edit": -1}).fillna(0)
    return table.join(found.astype({"count": np.int64, "edit": np.int64}))


def _lift(table: pd.DataFrame, seen: Floats) -> Floats:
    """How much oftener a pair is seen than if the changed words were paired at random."""
    sources, targets = (pd.factorize(table[side])[0] for side in ("source", "target"))
    expected = (
        np.bincount(sources, seen)[sources] * np.bincount(targets, seen)[targets] / (seen.sum() + VARIANTS.lift_prior)
    )
    return np.asarray(seen / expected)


def _has_old_spelling(
    table: pd.DataFrame, shown: Incidence, seen: Floats, source_words: Tally, lexicon: Lexicon
) -> Flags:
    """For each variant: is it nearly always found where much of the source is unknown forms that become like ones?"""
    is_unknown = np.array([not entry.is_known for entry in lexicon.entries])[table["source_key"]]
    is_respelt = np.asarray(
        is_unknown
        & table["similarity"].between(VARIANTS.respelt_similarity, 1, "left")
        & (table["shape"] == Shape.WORD)
    )
    words = np.bincount(source_words.keys >> 32, source_words.sums)
    is_old = (
        np.bincount(shown.comparisons, seen * is_respelt[shown.variants], len(words)) > VARIANTS.old_spelling * words
    )
    return np.bincount(shown.variants, seen * (is_old[shown.comparisons] - VARIANTS.old_places), len(table)) >= 0


def _is_positional(table: pd.DataFrame, pack: Pack) -> Flags:
    """Tell the pairs that differ only in accents which follow from the next word, and so are not the word's own."""
    accents = table[table["type"] == "diacritics"]
    first, second = (
        accents[side].map(partial(with_marks_rewritten, rules=pack.positional)) for side in ("source", "target")
    )
    return np.asarray(first.eq(second).reindex(table.index, fill_value=False), bool)


def _distances(usage: Usage, comparisons: int) -> Floats:
    copied, seen = (
        np.bincount(counts.keys >> 32, counts.sums, comparisons) for counts in (usage.copies, usage.sources)
    )
    return 1 - copied / np.maximum(seen, 1)


def _classify(table: pd.DataFrame, lexicon: Lexicon) -> list[Entry]:
    """Add the columns type and reason, and return the entries of the lexicon with what classifying has shown."""
    classified, learned = classify_words(table[table["shape"] == Shape.WORD], lexicon)
    of_words, classifications = iter(classified), []
    columns = (table[name].tolist() for name in ("shape", "source", "target", "old_spelling"))
    for shape, source, target, old_spelling in zip(*columns, strict=True):
        if shape == Shape.PHRASE:
            classifications.append(classify_phrase(source, target, old_spelling, lexicon.language))
        else:
            classifications.append(next(of_words) if shape == Shape.WORD else BY_SHAPE[shape])
    table["type"] = pd.array([found.type for found in classifications], "str")
    table["reason"] = pd.array([found.reason for found in classifications], "str")
    return learned
