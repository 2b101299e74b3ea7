"""Read from a run what a normaliser learns from."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.errors import NcmError
from ncm.lexicon.language import Language
from ncm.normalize.dictionary import KEPT
from ncm.normalize.mappings import barred_pairs, mapping_counts, unspelled_forms
from ncm.normalize.training_data import TrainingData
from ncm.run import Run
from ncm.text.keys import key_of
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import number_strings, tokenize
from ncm.variants.listing import REJECTED

_MAX_TARGET_CHARACTERS = 30_000_000


def read_training_data(
    run: Run, to: str | None, sources: Collection[str], types: Collection[str], language: Language
) -> TrainingData:
    """Towards the version `to` (by default the last), from `sources` (by default all others)."""
    versions = run.versions()
    to = to or versions[-1]
    for name in (to, *sources):
        if name not in versions:
            raise NcmError(f"the run has no version {name!r}; it has {', '.join(versions[:20])}")
    comparisons = run.comparisons()
    others = [version for version in sources or versions if version != to]
    forward = np.flatnonzero((comparisons["target_version"] == to) & comparisons["source_version"].isin(others))
    backward = np.flatnonzero((comparisons["source_version"] == to) & comparisons["target_version"].isin(others))
    if not len(forward) + len(backward):
        raise NcmError(f"the run compares {to} with none of the versions to normalise")
    texts = pa.concat_tables(_texts(run, forward.tolist(), backward.tolist()))
    if run.manifest["settings"]["method"] == "trusted":
        return _trusted_data(run, texts, bool(len(backward)), language)
    changes = _changes(run, forward.tolist(), backward.tolist())
    is_sideways = comparisons["source_version"].isin(others) & (comparisons["target_version"] != to)
    sideways = _changes(run, np.flatnonzero(is_sideways).tolist(), [])
    phrases = changes["source"][changes["type"].isin(types) & changes["source"].str.contains(" ")]
    old_counts, old_names = _count_forms(texts["old"], {*phrases})
    new_counts, new_names = _count_forms(texts["new"], ())
    distinct = pc.unique(texts["new"])
    fits = np.cumsum(pc.utf8_length(distinct)) <= _MAX_TARGET_CHARACTERS
    mappings = mapping_counts(changes, sideways, types, (old_counts, new_counts), language)
    return TrainingData(
        mappings,
        barred_pairs(changes, types) | barred_pairs(sideways, types),
        unspelled_forms(changes, mappings, types),
        old_counts,
        new_counts,
        old_names,
        new_names,
        distinct.filter(fits).to_pylist(),
        language,
        trusted=False,
    )


def _texts(run: Run, forward: Sequence[int], backward: Sequence[int]) -> Iterator[pa.Table]:
    for shard in run.store.shards(["comparison", "status", "source", "target"]):
        is_paired = np.array(pc.equal(shard["status"], "paired"))
        for comparisons, sides in ((forward, ["source", "target"]), (backward, ["target", "source"])):
            rows = is_paired & np.isin(shard["comparison"], comparisons)
            yield shard.select(sides).filter(rows).rename_columns(["old", "new"])


def _changes(run: Run, forward: Sequence[int], backward: Sequence[int]) -> pd.DataFrame:
    """The word and phrase pairs of those comparisons, all turned towards the target, with their counts there."""
    parts = []
    for comparisons, names in ((forward, {}), (backward, {"source": "target", "target": "source"})):
        counts = _uses(run, comparisons)
        parts.append(run.store.candidates.loc[counts.index].assign(count=counts).rename(columns=names))
    changes = pd.concat(parts).sort_values("count", ascending=False, kind="stable")
    changes = changes[changes["source"].str.lower() != changes["target"].str.lower()]
    summed = {"count": "sum", "type": "first", "confidence": "first", "verdict": "max"}
    return changes.groupby(["source", "target"], sort=False, as_index=False).agg(summed)


def _uses(run: Run, comparisons: Sequence[int]) -> "pd.Series[int]":
    """Of each candidate. They are counted in the pairs, since the rules of a shared book do not say whose they are."""
    candidates, uses = run.store.rules["candidate"].to_numpy(), np.zeros(len(run.store.candidates) + 1, np.int64)
    for shard in run.store.shards(["comparison", "edits.list.element.rule"]) if comparisons else ():
        edits = pc.list_flatten(shard["edits"].filter(np.isin(shard["comparison"], comparisons)))
        np.add.at(uses, candidates[np.array(pc.struct_field(edits, "rule"), np.int64)], 1)
    used = np.flatnonzero(uses[:-1])
    return pd.Series(uses[used], used)


def _count_forms(texts: pa.ChunkedArray, phrases: Collection[str]) -> tuple[Counter[str], set[str]]:
    """The counts of every word and of the given phrases, and the words that always begin with a capital."""
    counts: Counter[str] = Counter()
    small: set[str] = set()
    split = [phrase.split() for phrase in phrases]
    for chunk in (chunk for chunk in texts.chunks if len(chunk)):
        tokens, forms, _ = tokenize(chunk.to_pylist(), Tokenizer())
        small.update(key_of(form) for form in forms if not form[:1].isupper())
        numbers: dict[str, int] = {}
        keys = number_strings(numbers, map(key_of, forms))[tokens.forms]
        counts.update(dict(zip(numbers, np.bincount(keys).tolist(), strict=True)))
        order = np.argsort(keys, kind="stable")
        bounds = np.searchsorted(keys[order], np.arange(len(numbers) + 1))
        for words in split:
            if all(word in numbers for word in words):
                places = order[bounds[numbers[words[0]]] : bounds[numbers[words[0]] + 1]]
                for distance, word in enumerate(words[1:], 1):
                    places = places[keys[places + distance] == numbers[word]]
                counts[" ".join(words)] += len(places)
    del counts[""]
    return counts, counts.keys() - small


def _trusted_data(run: Run, texts: pa.Table, backward: bool, language: Language) -> TrainingData:
    """Every pair counts, whatever its class, unless the user has rejected it."""
    old, new = ([" ".join(key_of(text).split()) for text in texts[side].to_pylist()] for side in ("old", "new"))
    sides = ["target", "source"] if backward else ["source", "target"]
    known = run.store.candidates.rename(columns=dict(zip(("source", "target"), sides, strict=True)))
    rejected = known[known["verdict"] == REJECTED]
    barred = frozenset(zip(rejected["source"], rejected["target"], strict=True))
    types = dict(zip(zip(known["source"], known["target"], strict=True), known["type"], strict=True))
    target_counts = Counter(word for text in new for word in text.split())
    rows = [
        (
            source,
            target,
            KEPT if source == target else types.get((source, target), "rewrite"),
            count,
            1.0,
            source in target_counts,
        )
        for (source, target), count in Counter(zip(old, new, strict=True)).items()
        if (source, target) not in barred
    ]
    names = _count_forms(texts["old"], ())[1], _count_forms(texts["new"], ())[1]
    mappings = pd.DataFrame(rows, columns=["source", "target", "type", "count", "confidence", "is_word"])
    return TrainingData(
        mappings,
        barred,
        frozenset(),
        Counter(old),
        target_counts,
        names[0],
        names[1],
        [" ".join(new)],
        language,
        trusted=True,
    )
