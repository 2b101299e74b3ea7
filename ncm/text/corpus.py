"""The corpus: all pairs of a run, tokenised once and cut into shards."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ncm.core.arrays import Floats, Ints, owners
from ncm.core.graphs import components
from ncm.core.hashing import mix_all, number_keys
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.text.passages import Continuation, Pair, Pairing, Status, side_id, side_text
from ncm.text.tokenizer import Tokenizer
from ncm.text.tokens import Tokenized, add_tokens, tokenize
from ncm.text.vocabulary import Forms, Tokens, Vocabulary, describe_forms, number_strings

# Shards depend on the input alone, never on the machine: that keeps every sum the same.
SHARD_CHARACTERS = 500_000
SHARD_PAIRS = 20_000

STATUS_CODES = {status: code for code, status in enumerate(Status)}
PAIRING_CODES = {pairing: code for code, pairing in enumerate(Pairing)}


class Comparison(NamedTuple):
    source_version: str
    target_version: str


class Labels(NamedTuple):
    """What is known of some pairs apart from their texts."""

    comparisons: Ints
    places: Ints
    statuses: Ints
    pairings: Ints


class Shard(NamedTuple):
    """Some pairs, as numbers. Text 2k of `tokens` is the source of pair k, and text 2k + 1 its target."""

    tokens: Tokens
    labels: Labels
    rows: slice  # of these pairs in the corpus


@dataclass(frozen=True, slots=True)
class Corpus:
    tokens: Spool[Tokens]  # of each shard
    texts: Spool[pa.Table]  # for each shard, the id and the text of each side, and whether it continues a paragraph
    bounds: list[int]  # the first pair of each shard, and the end
    labels: Labels
    comparisons: list[Comparison]
    forms: Forms
    form_counts: Floats  # a row for the sources, and one for the targets
    gaps: list[str]

    def all_texts(self) -> Iterator[str]:
        return (text for table in self.texts for text in table["text"].to_pylist())

    def shards(self) -> Iterator[Shard]:
        for tokens, rows in zip(self.tokens, map(slice, self.bounds, self.bounds[1:]), strict=True):
            yield Shard(tokens, Labels._make(column[rows] for column in self.labels), rows)


def in_shards(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Cut a stream of pairs into the batches that become shards."""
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


@contextmanager
def read_corpus(shards: Iterable[Sequence[Pair]], tokenizer: Tokenizer, workers: Workers) -> Iterator[Corpus]:
    """Tokenise batches of pairs. Tokens and texts stay on disk until the block ends."""
    comparisons: dict[tuple[str, str], int] = {}
    labels = [_labels_of([], comparisons)]
    with Spool[Tokens]() as tokens, Spool[pa.Table]() as texts:

        def sides_of(pairs: Sequence[Pair]) -> pa.Table:
            labels.append(_labels_of(pairs, comparisons))
            sides = [side for pair in pairs for side in (pair.source, pair.target)]
            continues = [bool(side) and isinstance(side[0], Continuation) for side in sides]
            table = pa.table({"id": [*map(side_id, sides)], "text": [*map(side_text, sides)], "continues": continues})
            texts.append(table)
            return table

        vocabulary = _fill(tokens, map(sides_of, shards), tokenizer, workers)
        bounds = np.cumsum([len(part.places) for part in labels]).tolist()
        joined, names = Labels._make(map(np.concatenate, zip(*labels, strict=True))), [*comparisons]
        joined = joined._replace(places=_own_places(joined, names))
        yield Corpus(tokens, texts, bounds, joined, [*map(Comparison._make, names)], *vocabulary)


@contextmanager
def retokenized(corpus: Corpus, tokenizer: Tokenizer, workers: Workers) -> Iterator[Corpus]:
    """Tokenise a corpus again, if its language or its text has shown that it needs another tokeniser."""
    with Spool[Tokens]() as tokens:
        if tokenizer != corpus.forms.tokenizer:
            forms, counts, gaps = _fill(tokens, corpus.texts, tokenizer, workers)
            corpus = replace(corpus, tokens=tokens, forms=forms, form_counts=counts, gaps=gaps)
        yield corpus


def _fill(
    tokens: Spool[Tokens], texts: Iterable[pa.Table], tokenizer: Tokenizer, workers: Workers
) -> tuple[Forms, Floats, list[str]]:
    """Add the tokens of each shard to a spool, and return the forms, their counts and the gaps."""
    vocabulary, counts = Vocabulary(), np.zeros((2, 0))
    for tokenized in workers.map("Reading words", _tokenize, texts, tokenizer):
        tokens.append(own := add_tokens(vocabulary, tokenized))
        cells = np.bincount(2 * own.forms + owners(own.offsets) % 2, None, 2 * len(vocabulary.forms))
        counts = np.pad(counts, ((0, 0), (0, len(vocabulary.forms) - counts.shape[1]))) + cells.reshape(-1, 2).T
    return describe_forms([*vocabulary.forms], tokenizer), counts, [*vocabulary.gaps]


def _labels_of(pairs: Sequence[Pair], comparisons: dict[tuple[str, str], int]) -> Labels:
    """Put pairs into numbers. `comparisons` takes in those that are new."""
    numbers = [comparisons.setdefault((pair.source_version, pair.target_version), len(comparisons)) for pair in pairs]
    return Labels(
        np.array(numbers, np.int32),
        np.array([pair.place for pair in pairs], np.int64),
        np.array([STATUS_CODES[pair.status] for pair in pairs], np.int8),
        np.array([PAIRING_CODES[pair.pairing] for pair in pairs], np.int8),
    )


def _tokenize(sides: pa.Table, tokenizer: Tokenizer) -> Tokenized:
    return tokenize(sides["text"].to_pylist(), tokenizer)


def _own_places(labels: Labels, comparisons: Sequence[tuple[str, str]]) -> Ints:
    """Part the pairs of each provisional place, unless shared versions join them: any work may have a passage 1."""
    places, rows = labels.places.copy(), np.flatnonzero(labels.places < 0)
    if len(rows) and len(comparisons) > 1:
        versions = number_strings({}, chain(*comparisons)).reshape(-1, 2)[labels.comparisons[rows]]
        nodes, firsts = number_keys(mix_all(places[rows].repeat(2), versions.ravel()))
        places[rows] = -1 - components(nodes[::2], nodes[1::2], len(firsts))[nodes[::2]]
    return places
