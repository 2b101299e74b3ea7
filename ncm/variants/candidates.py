"""Gather the rules that substitute words into candidates for the variant list, each classified and weighed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.arrays.kernels import Floats, Ints
from ncm.arrays.tables import Tally, look_up_all, number_keys, pack_all, table_of, tally, unpack_all
from ncm.channel.letters import likeness_all
from ncm.channel.lexicon import ARTICLE, NAME, NUMBER
from ncm.channel.model import Channel
from ncm.classes.classifier import SHAPE_VERDICTS, classify_phrase, classify_words
from ncm.languages.language import Language
from ncm.pricing.choices import Usage
from ncm.programs.features import Shape
from ncm.shards.corpus import Comparison
from ncm.text.keys import plain_typography
from ncm.text.vocabulary import Forms
from ncm.variants.confidence import confidence
from ncm.variants.witnesses import witnesses

# A form survives in a version that uses it at least this often for each use on the other side.
_SURVIVAL = 0.1


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What was learned about the corpus as a whole."""

    forms: Forms
    language: Language
    channel: Channel
    comparisons: Sequence[Comparison]


def find_candidates(usage: Usage, places: pd.DataFrame, knowledge: Knowledge) -> tuple[pd.DataFrame, Ints]:
    """The candidates, and for each rule the row of its candidate, or -1."""
    is_candidate = np.array(usage.rules["shape"]) <= Shape.CASE
    rules = usage.rules.filter(is_candidate)
    numbers, firsts = number_keys(np.array(rules["variant"]))
    rows = np.full(len(is_candidate), -1, np.int32)
    rows[is_candidate] = numbers
    examples = rules.take(firsts)
    shapes = np.array(examples["shape"])
    table = pd.DataFrame({side: _listed_forms(examples[side], shapes) for side in ("source", "target")})
    found = places.reindex(np.array(examples["variant"])).reset_index(drop=True)
    table[["count", "edit"]] = found[["count", "edit"]].fillna({"count": 0, "edit": -1}).astype(np.int64)
    table[["evidence", "best"]] = found[["evidence", "best"]].fillna(0)

    shown = tally(pack_all(numbers, np.array(rules["comparison"])), np.array(rules["count"], float))
    variants, comparisons = unpack_all(shown.keys)
    table["lift"] = _lift(table, np.bincount(variants, shown.sums))
    table = table.join(witnesses(variants, comparisons, knowledge.comparisons, _distances(usage, knowledge)))
    facts = _word_facts(examples, variants, comparisons, usage, knowledge)
    table["kinship"] = facts.pop("kinship").where(shapes == Shape.WORD, 0)
    table = table.join(_classify(table, shapes, facts, usage, knowledge))
    table["confidence"] = np.where(table["count"] > 0, confidence(table.assign(count=table["count"].clip(1))), 0)
    return table, rows


def _listed_forms(texts: pa.ChunkedArray, shapes: Ints) -> list[str]:
    plain = (" ".join(plain_typography(text).split()) for text in texts.to_pylist())
    return [text if keep else text.lower() for text, keep in zip(plain, (shapes == Shape.CASE).tolist(), strict=True)]


def _lift(table: pd.DataFrame, shown: Floats) -> Floats:
    """How much oftener a pair is seen than if the changed words were paired at random."""
    sources, targets = (pd.factorize(table[side])[0] for side in ("source", "target"))
    expected = np.bincount(sources, shown)[sources] * np.bincount(targets, shown)[targets] / (shown.sum() + 1000)
    return np.asarray(shown / expected)


def _distances(usage: Usage, knowledge: Knowledge) -> Floats:
    size = len(knowledge.comparisons)
    copied, seen = (np.bincount(counts.keys >> 32, counts.sums, size) for counts in (usage.copies, usage.sources))
    return 1 - copied / np.maximum(seen, 1)


def _by_key(counts: Tally, forms: Forms) -> Tally:
    comparisons, numbers = unpack_all(counts.keys)
    return tally(pack_all(comparisons, forms.table.keys[numbers]), counts.sums)


def _word_facts(
    examples: pa.Table, variants: Ints, comparisons: Ints, usage: Usage, knowledge: Knowledge
) -> pd.DataFrame:
    """The facts of a WordPair, for the first word of each side."""
    forms, channel = knowledge.forms, knowledge.channel
    sources, targets = np.array(examples["form"]), np.array(pc.list_element(examples["written"], 0), np.int32)
    in_sources, in_targets = (table_of(*_by_key(counts, forms)) for counts in (usage.sources, usage.targets))

    def uses(numbers: Ints) -> tuple[Floats, Floats]:
        keys = pack_all(comparisons, forms.table.keys[numbers][variants])
        return np.bincount(variants, look_up_all(in_sources, keys)), np.bincount(
            variants, look_up_all(in_targets, keys)
        )

    (source_before, source_after), (target_before, target_after) = uses(sources), uses(targets)
    words, other_words, groups = forms.table.words[sources], forms.table.words[targets], channel.lexicon.groups
    return pd.DataFrame(
        {
            "likeness": likeness_all(channel.lexicon, channel.letter_costs, words, other_words),
            "is_name": (groups[words] == NAME) & (groups[other_words] == NAME),
            "kinship": _group_kinship(groups[words], groups[other_words]),
            "survives": source_after > _SURVIVAL * source_before,
            "preexists": target_before > _SURVIVAL * target_after,
        }
    )


def _group_kinship(first: Ints, second: Ints) -> Ints:
    """0 for words that could fill one slot, and less for a grammatical word against one of another kind."""
    is_rigid = (np.minimum(first, second) == ARTICLE) | (first == NAME) | (second == NAME)
    return np.where((np.minimum(first, second) >= NUMBER) | (first == second), 0, -1 - is_rigid)


def _classify(
    table: pd.DataFrame, shapes: Ints, facts: pd.DataFrame, usage: Usage, knowledge: Knowledge
) -> pd.DataFrame:
    forms, language = knowledge.forms, knowledge.language
    counts = dict.fromkeys(map(str.lower, map(plain_typography, forms.written)), 0.0)
    for seen in (usage.sources, usage.targets):
        for form, count in zip(forms.written, np.bincount(seen.keys & 0xFFFFFFFF, seen.sums).tolist(), strict=False):
            counts[plain_typography(form).lower()] += count
    is_word = shapes == Shape.WORD
    classified = classify_words(table[is_word].join(facts[is_word]), counts, language)
    word_verdicts = iter(classified.verdicts)
    verdicts = [
        next(word_verdicts)
        if shape == Shape.WORD
        else classify_phrase(source, target, language)
        if shape == Shape.PHRASE
        else SHAPE_VERDICTS[shape]
        for shape, source, target in zip(
            shapes.tolist(), table["source"].tolist(), table["target"].tolist(), strict=True
        )
    ]
    return pd.DataFrame({"type": [v.type for v in verdicts], "reason": [v.reason for v in verdicts]}, dtype="str")
