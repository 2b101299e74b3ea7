"""Gather from a run what a normaliser learns from. Its words keep their diacritics, also where the run folds them."""

from collections import Counter
from collections.abc import Collection, Mapping, Set
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ncm.core.arrays import Flags, Ints
from ncm.errors import NcmError
from ncm.lexicon.language import Language
from ncm.normalize.mappings import KEPT, MAPPING_COLUMNS, barred_pairs, mapping_counts, unspelled_forms
from ncm.normalize.thresholds import NORMALIZE
from ncm.run import Run
from ncm.store.reader import Store
from ncm.text.columns import VERSIONS
from ncm.text.tokenizer import Tokenizer
from ncm.text.vocabulary import number_strings
from ncm.variants.listing import REJECTED, as_listed


class WordRow(NamedTuple):
    """Running text, with an empty word after each passage."""

    names: list[str]
    words: Ints


class Writing(NamedTuple):
    """How the versions are written, apart from what becomes of each form."""

    language: Language
    tokenizer: Tokenizer
    capitals: Set[str]  # old forms that are only found with a capital, if only because they open a sentence
    names: Set[str]  # the words that the lexicon has as capitalised
    apostrophe: str  # the sign that the target uses


class TrainingData(NamedTuple):
    writing: Writing
    mappings: pd.DataFrame  # MAPPING_COLUMNS; a kept form is its own target
    barred: Set[tuple[str, str]]  # rejected pairs, and those of types that were not chosen
    source_counts: Mapping[str, int]
    target_counts: Mapping[str, int]
    target_text: WordRow
    unspelled: Set[str] = frozenset()  # old forms whose plain spelling the target lacks
    trusted: bool = False  # people made the pairs, word by word


def read_training_data(
    run: Run, to: str | None, sources: Collection[str], types: Collection[str], language: Language
) -> TrainingData:
    """Gather the changes of some `types` from `sources` (by default all others) to `to` (by default the last)."""
    store = run.store
    forward, backward, sideways = _directions(run, to, sources)
    changes, tokenizer = _changes(store, forward, backward), store.forms.tokenizer.unfolded()
    pairs = store.tables.read("pairs", ["comparison", "status", "source", "target"])
    texts, is_paired = store.distinct_texts(pairs), np.array(pc.equal(pairs["status"], "paired"))
    ahead, back = (is_paired & way[np.array(pairs["comparison"])] for way in (forward, backward))
    old = np.append(texts.sources[ahead], texts.targets[back])
    new = np.append(texts.targets[ahead], texts.sources[back])
    keys, target = [*map(tokenizer.key, store.forms.written)], texts.tokens.take(pd.unique(new))
    writing = _writing(store, language, keys, texts.tokens.take(pd.unique(old)).forms, target.forms)
    if store.manifest["settings"]["method"] == "trusted":
        strings = [*map(tokenizer.key, texts.strings.to_pylist())]
        return _trusted_data(writing, changes, [strings[text] for text in old], [strings[text] for text in new])

    numbers: dict[str, int] = {}
    words = number_strings(numbers, keys)
    row = WordRow([*numbers], words[texts.tokens.forms])
    phrases = changes["source"][changes["type"].isin(types) & changes["source"].str.contains(" ")]
    counts = _count(row, texts.tokens.offsets, old, {*phrases}), _count(row, texts.tokens.offsets, new, ())
    other_changes = _changes(store, sideways, np.zeros_like(sideways))
    mappings = mapping_counts(changes, other_changes, types, counts, language)
    barred = barred_pairs(changes, types) | barred_pairs(other_changes, types)
    end = target.offsets[target.offsets <= NORMALIZE.max_target_tokens][-1]
    text = WordRow(row.names, words[target.forms[:end]])
    return TrainingData(writing, mappings, barred, *counts, text, unspelled_forms(changes, mappings, types))


def _directions(run: Run, to: str | None, sources: Collection[str]) -> tuple[Flags, Flags, Flags]:
    """Mark the comparisons from a source to the target, from the target to a source, and from a source to another."""
    versions, compared = run.versions(), run.comparisons()[VERSIONS]
    to = to or versions[-1]
    for name in (to, *sources):
        if name not in versions:
            raise NcmError(f"the run has no version {name!r}; it has {', '.join(versions[:20])}")
    from_old, to_old = compared.isin([version for version in sources or versions if version != to]).to_numpy().T
    from_target, to_target = (compared == to).to_numpy().T
    forward, backward = from_old & to_target, from_target & to_old
    if not (forward | backward).any():
        raise NcmError(f"the run compares {to} with none of the versions to normalise")
    return forward, backward, from_old & ~to_target


def _writing(store: Store, language: Language, keys: list[str], old: Ints, new: Ints) -> Writing:
    """Find the capitals and the apostrophe of the `old` and `new` tokens. `keys` has the key of each of their forms."""
    forms = store.forms
    is_old = np.bincount(old, None, len(keys)) > 0
    is_small = np.array([not form[:1].isupper() for form in forms.written])
    capitals = set(compress(keys, is_old)).difference(compress(keys, is_old & is_small))
    names = set(compress(keys, store.lexicon["capitalized"].to_numpy()[forms.table.keys]))
    signs = "".join(forms.written[form] for form in new[: NORMALIZE.apostrophe_tokens].tolist())
    return Writing(
        language, forms.tokenizer.unfolded(), capitals, names, max("'\N{RIGHT SINGLE QUOTATION MARK}", key=signs.count)
    )


def _changes(store: Store, forward: Flags, backward: Flags) -> pd.DataFrame:
    """Count the changes of words and phrases in some comparisons, all turned towards the target.

    They are taken from the rules, because candidates lack any diacritics that the run folds.
    """
    rules = store.rules[(store.rules["candidate"] >= 0) | (store.rules["type"] == "diacritics")]
    parts, tokenizer = [], store.forms.tokenizer.unfolded()
    for comparisons, names in ((forward, {}), (backward, {"source": "target", "target": "source"})):
        used = rules.assign(count=_uses(store, comparisons)[rules.index]).query("count > 0")
        sides = {side: as_listed(used[side], np.zeros(len(used), bool), tokenizer) for side in ("source", "target")}
        parts.append(used.assign(**sides).rename(columns=names))
    changes = pd.concat(parts).sort_values("count", ascending=False, kind="stable")
    changes = changes[changes["source"] != changes["target"]]
    changes = changes.join(store.candidates[["confidence", "class_probability", "verdict"]], on="candidate")
    changes.loc[changes["class_probability"] < NORMALIZE.likely, "confidence"] = 0.0
    summed = {"count": "sum", "type": "first", "confidence": "first", "verdict": "max"}
    changes = changes.fillna({"confidence": 1.0, "verdict": ""})
    return changes.groupby(["source", "target"], sort=False, as_index=False).agg(summed)


def _uses(store: Store, comparisons: Flags) -> Ints:
    """Count each rule in the pairs, since the rules of a shared codebook do not say whose they are."""
    uses = np.zeros(len(store.rules), np.int64)
    for shard in store.shards(["comparison", "edits.list.element.rule"]) if comparisons.any() else ():
        edits = pc.list_flatten(shard["edits"].filter(comparisons[np.array(shard["comparison"])]))
        np.add.at(uses, np.array(pc.struct_field(edits, "rule"), np.int64), 1)
    return uses


def _count(row: WordRow, offsets: Ints, texts: Ints, phrases: Collection[str]) -> Counter[str]:
    """Count every word, and the given phrases, in some texts of a row. A text counts as often as it is named."""
    weights = np.bincount(texts, None, len(offsets) - 1).repeat(np.diff(offsets))
    counts = Counter(dict(zip(row.names, np.bincount(row.words, weights).astype(int).tolist(), strict=True)))
    numbers = {name: number for number, name in enumerate(row.names)}
    split = {phrase: [numbers.get(word, -1) for word in phrase.split()] for phrase in phrases}
    starts = pd.Series(np.flatnonzero(np.isin(row.words, [words[0] for words in split.values()]) & (weights > 0)))
    by_first: dict[object, Ints] = {word: own.to_numpy() for word, own in starts.groupby(row.words[starts])}
    for phrase, (first, *others) in split.items():
        places = by_first.get(first, texts[:0])
        for distance, word in enumerate(others, 1):
            places = places[row.words[places + distance] == word]
        counts[phrase] = int(weights[places].sum())
    del counts[""]
    return +counts


def _trusted_data(writing: Writing, changes: pd.DataFrame, old: list[str], new: list[str]) -> TrainingData:
    """Count every pair, whatever its class, unless the user has rejected it."""
    known = changes.set_index(["source", "target"])
    barred, types = frozenset(known.index[known["verdict"] == REJECTED]), known["type"].to_dict()
    words, numbers = " ".join(new).split(), dict[str, int]()
    text, target_counts = number_strings(numbers, [*words, ""]), Counter(words)
    rows = [
        (form, word, KEPT if form == word else types.get((form, word), "rewrite"), count, 1.0, form in target_counts)
        for (form, word), count in Counter(zip(old, new, strict=True)).items()
        if (form, word) not in barred
    ]
    mappings = pd.DataFrame(rows, columns=MAPPING_COLUMNS)
    return TrainingData(writing, mappings, barred, Counter(old), target_counts, WordRow([*numbers], text), trusted=True)
