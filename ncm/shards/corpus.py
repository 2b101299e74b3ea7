"""Cut a stream of pairs into shards of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ncm.arrays.kernels import Ints
from ncm.shards.spool import Spool
from ncm.shards.workers import Workers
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


@dataclass(frozen=True, slots=True)
class Corpus:
    """All pairs: the shards, and for each a table of ids and texts in the same order as its tokens."""

    shards: Spool[Shard]
    texts: Spool[pa.Table]
    comparisons: list[Comparison]
    vocabulary: Vocabulary


@contextmanager
def shard_pairs(
    pairs: Iterable[Pair], tokenizer: Tokenizer, workers: Workers, vocabulary: Vocabulary | None = None
) -> Iterator[Corpus]:
    vocabulary = vocabulary or Vocabulary()
    comparisons: dict[tuple[str, str], int] = {}
    with Spool[Shard]() as shards, Spool[pa.Table]() as texts:
        for batch, table, tokenized in workers.map("Reading words", _read_batch, _batches(pairs), tokenizer):
            numbers = [comparisons.setdefault((p.source_version, p.target_version), len(comparisons)) for p in batch]
            places = np.array([pair.place for pair in batch], np.int64)
            statuses = np.array([STATUS_CODES[pair.status] for pair in batch], np.int8)
            pairings = np.array([PAIRING_CODES[pair.pairing] for pair in batch], np.int8)
            tokens = add_tokens(vocabulary, tokenized)
            shards.append(Shard(tokens, np.array(numbers, np.int32), places, statuses, pairings))
            texts.append(table)
        yield Corpus(shards, texts, [Comparison(*names) for names in comparisons], vocabulary)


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


def _read_batch(batch: Sequence[Pair], tokenizer: Tokenizer) -> tuple[Sequence[Pair], pa.Table, Tokenized]:
    sides = [side for pair in batch for side in (pair.source, pair.target)]
    texts = [side_text(side) for side in sides]
    table = pa.table({"id": pa.array(map(side_id, sides), pa.string()), "text": pa.array(texts, pa.string())})
    return batch, table, tokenize(texts, tokenizer)
