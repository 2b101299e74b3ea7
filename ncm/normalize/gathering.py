"""Gather from a run what a normaliser learns from."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ncm.core.arrays import Flags, Ints
from ncm.errors import NcmError
from ncm.lexicon.language import Language
from ncm.normalize.dictionary import KEPT
from ncm.normalize.mappings import barred_pairs, mapping_counts, unspelled_forms
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import TrainingData, WordRow
from ncm.run import Run
from ncm.store.reader import Store
from ncm.text.columns import VERSIONS
from ncm.text.keys import key_of, phrase_key
from ncm.text.vocabulary import Tokenizer, number_strings
from ncm.variants.listing import REJECTED, as_listed


def read_training_data(
    run: Run, to: str | None, sources: Collection[str], types: Collection[str], language: Language
) -> TrainingData:
    """Gather the changes of some `types` from `sources` (by default all others) to `to` (by default the last)."""
    store, versions, comparisons = run.store, run.versions(), run.comparisons()
    to = to or versions[-1]
    for name in (to, *sources):
        if name not in versions:
            raise NcmError(f"the run has no version {name!r}; it has {', '.join(versions[:20])}")
    is_other = comparisons[VERSIONS].isin([version for version in sources or versions if version != to]).to_numpy().T
    is_goal = (comparisons[VERSIONS] == to).to_numpy().T
    forward, backward = is_other[0] & is_goal[1], is_other[1] & is_goal[0]
    if not (forward | backward).any():
        raise NcmError(f"the run compares {to} with none of the versions to normalise")
    pairs = store.tables.read("pairs", ["comparison", "status", "source", "target"])
    texts, is_paired = store.distinct_texts(pairs), np.array(pc.equal(pairs["status"], "paired"))
    ahead, back = (is_paired & way[np.array(pairs["comparison"])] for way in (forward, backward))
    old, new = (
        np.append(texts.sources[ahead], texts.targets[back]),
        np.append(texts.targets[ahead], texts.sources[back]),
    )

    forms, numbers = store.forms, dict[str, int]()
    keys = number_strings(numbers, map(key_of, forms.written))
    row, changes = WordRow([*numbers], keys[texts.tokens.forms]), _changes(store, forward, backward)
    is_capitalized = store.lexicon["capitalized"].to_numpy()[forms.table.keys]
    written = np.bincount(texts.tokens.take(pd.unique(old)).forms, None, len(keys)) > 0
    is_small = np.array([not form[:1].isupper() for form in forms.written])
    target = texts.tokens.take(pd.unique(new))
    signs = "".join(forms.written[form] for form in target.forms[:100_000].tolist())
    data = partial(
        TrainingData,
        capitals={row.names[key] for key in np.setdiff1d(keys[written], keys[written & is_small]).tolist()},
        names={row.names[key] for key in keys[is_capitalized].tolist()},
        apostrophe=max("'\N{RIGHT SINGLE QUOTATION MARK}", key=signs.count),
        tokenizer=forms.tokenizer,
        language=language,
    )
    if store.manifest["settings"]["method"] == "trusted":
        strings = [*map(phrase_key, texts.strings.to_pylist())]
        return _trusted_data([strings[text] for text in old], [strings[text] for text in new], changes, data)
    sideways = _changes(store, is_other[0] & ~is_goal[1], np.zeros_like(backward))
    phrases = changes["source"][changes["type"].isin(types) & changes["source"].str.contains(" ")]
    counts = _count(row, texts.tokens.offsets, old, {*phrases}), _count(row, texts.tokens.offsets, new, ())
    mappings = mapping_counts(changes, sideways, types, counts, language)
    barred = barred_pairs(changes, types) | barred_pairs(sideways, types)
    text = WordRow(row.names, keys[target.forms[: target.offsets[target.offsets <= NORMALIZE.max_target_tokens][-1]]])
    return data(mappings, barred, unspelled_forms(changes, mappings, types), *counts, text, trusted=False)


def _changes(store: Store, forward: Flags, backward: Flags) -> pd.DataFrame:
    """Count the changes of words and phrases in some comparisons, all turned towards the target.

    They are taken from the rules, because candidates lack any diacritics that the run folds.
    """
    rules = store.rules[(store.rules["candidate"] >= 0) | (store.rules["type"] == "diacritics")]
    parts = []
    for comparisons, names in ((forward, {}), (backward, {"source": "target", "target": "source"})):
        used = rules.assign(count=_uses(store, comparisons)[rules.index]).query("count > 0")
        sides = {side: as_listed(used[side], np.zeros(len(used), bool), Tokenizer()) for side in ("source", "target")}
        parts.append(used.assign(**sides).rename(columns=names))
    changes = pd.concat(parts).sort_values("count", ascending=False, kind="stable")
    changes = changes[changes["source"] != changes["target"]]
    changes = changes.join(store.candidates[["confidence", "verdict"]], on="candidate")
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


def _trusted_data(
    old: list[str], new: list[str], changes: pd.DataFrame, data: Callable[..., TrainingData]
) -> TrainingData:
    """Count every pair, whatever its class, unless the user has rejected it."""
    known = changes.set_index(["source", "target"])
    barred, types = frozenset(known.index[known["verdict"] == REJECTED]), known["type"].to_dict()
    words, numbers = " ".join(new).split(), dict[str, int]()
    text, target_counts = number_strings(numbers, [*words, ""]), Counter(words)
    rows = [
        (*pair, KEPT if len({*pair}) == 1 else types.get(pair, "rewrite"), count, 1.0, pair[0] in target_counts)
        for pair, count in Counter(zip(old, new, strict=True)).items()
        if pair not in barred
    ]
    mappings = pd.DataFrame(rows, columns=["source", "target", "type", "count", "confidence", "is_word"])
    return data(mappings, barred, frozenset(), Counter(old), target_counts, WordRow([*numbers], text), trusted=True)
