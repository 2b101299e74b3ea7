"""Cut a stream of pairs into shards of tokens."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ncm.core.arrays import Ints
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.text.passages import Pair, Pairing, Status, side_id, side_text
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import Tokenized, Tokens, Vocabulary, add_tokens, tokenize

# Shards depend on the input alone, never on the machine: that keeps every sum the same.
SHARD_CHARACTERS = 500_000
SHARD_PAIRS = 20_000

STATUS_CODES = {status: code for code, status in enumerate(Status)}
PAIRING_CODES = {pairing: code for code, pairing in enumerate(Pairing)}


class Comparison(NamedTuple):
    source_version: str
    target_version: str


class Shard(NamedTuple):
    """Some pairs, as numbers. Text 2k of `tokens` is the source of pair k, and text 2k + 1 its target."""

    tokens: Tokens
    comparisons: Ints
    places: Ints
    statuses: Ints
    pairings: Ints
    codebooks: Ints  # the rule book that each is coded with


_Labels = tuple[Ints, Ints, Ints, Ints]


class _Batch(NamedTuple):
    labels: _Labels  # comparisons, places, statuses and pairings
    ids: list[str]
    texts: list[str]


@dataclass(frozen=True, slots=True)
class Corpus:
    """All pairs: the shards, and for each a table of ids and texts in the same order as its tokens."""

    shards: Spool[Shard]
    texts: Spool[pa.Table]
    comparisons: list[Comparison]
    sizes: Ints  # the pairs of each comparison
    vocabulary: Vocabulary


@contextmanager
def shard_pairs(
    pairs: Iterable[Pair], tokenizer: Tokenizer, workers: Workers, vocabulary: Vocabulary | None = None
) -> Iterator[Corpus]:
    vocabulary = vocabulary or Vocabulary()
    comparisons: dict[tuple[str, str], int] = {}
    sizes: Counter[int] = Counter()
    with Spool[Shard]() as shards, Spool[pa.Table]() as texts:
        batches = (_lay_out(batch, comparisons) for batch in _batches(pairs))
        for labels, table, tokenized in workers.map("Reading words", _read_batch, batches, tokenizer):
            shards.append(Shard(add_tokens(vocabulary, tokenized), *labels, codebooks=labels[0]))
            sizes.update(labels[0].tolist())
            texts.append(table)
        yield Corpus(
            shards,
            texts,
            [Comparison(*names) for names in comparisons],
            np.array([*sizes.values()], np.int64),
            vocabulary,
        )


def _batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    batch: list[Pair] = []
    characters = 0
    for pair in pairs:
        batch.append(pair)
        for passage in pair.source + pair.target:
            characters += len(passage.text)
        if characters >= SHARD_CHARACTERS or len(batch) >= SHARD_PAIRS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _lay_out(pairs: Sequence[Pair], comparisons: dict[tuple[str, str], int]) -> _Batch:
    """`comparisons` takes in those that are new."""
    numbers = [comparisons.setdefault((pair.source_version, pair.target_version), len(comparisons)) for pair in pairs]
    labels = (
        np.array(numbers, np.int32),
        np.array([pair.place for pair in pairs], np.int64),
        np.array([STATUS_CODES[pair.status] for pair in pairs], np.int8),
        np.array([PAIRING_CODES[pair.pairing] for pair in pairs], np.int8),
    )
    sides = [side for pair in pairs for side in (pair.source, pair.target)]
    return _Batch(labels, [*map(side_id, sides)], [*map(side_text, sides)])


def _read_batch(batch: _Batch, tokenizer: Tokenizer) -> tuple[_Labels, pa.Table, Tokenized]:
    table = pa.table({"id": pa.array(batch.ids, pa.string()), "text": pa.array(batch.texts, pa.string())})
    return batch.labels, table, tokenize(batch.texts, tokenizer)
