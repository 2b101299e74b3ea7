"""Learn the phrase table: the boxes that a link regularly grows into, if they save more bits than they cost."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ncm.alignment.boxes import (
    CLOSED,
    LOOSE,
    MAX_BOXES,
    Box,
    Grid,
    box_at,
    box_key,
    box_of,
    grid_of,
    has_free_edge,
    is_head,
    list_boxes,
    sides_of,
)
from ncm.alignment.links import WordLinks
from ncm.alignment.model import Model, Phrases
from ncm.core.arrays import Floats, Ints, owners
from ncm.core.hashing import look_up, mix, mix_all, number_keys, table_of
from ncm.core.kernels import leaf
from ncm.core.spool import sum_as_they_come
from ncm.core.workers import Workers
from ncm.lexicon.analysis import NEGATION
from ncm.text.corpus import STATUS_CODES, Corpus, Shard
from ncm.text.passages import Status
from ncm.text.vocabulary import FormTable

_BATCH_SIZE = 100_000  # boxes


class _Counts(NamedTuple):
    """Of links, and of the boxes around each."""

    keys: Ints
    uses: Floats
    places: Ints  # a set: each place has one of 63 bits, by its hash
    cores: Ints  # two columns: the key of the box without a loose first word, and without a loose last word; or 0


def learn_phrases(corpus: Corpus, links: Iterable[WordLinks], model: Model, workers: Workers) -> Model:
    """Add a phrase table to a model. What any number of versions have at a single place is no phrase."""
    shards = zip(corpus.shards(), links, strict=True)
    parts = workers.map("Learning phrases", _count, shards, (corpus.forms.table, model), len(corpus.tokens))
    counts = sum_as_they_come(parts, _add_counts, lambda counts: len(counts.keys))
    kept = np.bitwise_count(counts.places) > 1
    keys, uses, cores = counts.keys[kept], counts.uses[kept], counts.cores[kept].ravel()
    numbers, firsts = number_keys(cores)
    np.maximum.at(most := np.zeros(len(firsts), np.float32), numbers, uses.repeat(2))
    places = table_of(keys, np.bitwise_count(counts.places[kept]).astype(np.float32))
    return model._replace(
        phrases=Phrases(table_of(keys, uses), places, model.phrases.bits, table_of(cores[firsts], most))
    )


def _count(linked: tuple[Shard, WordLinks], shared: tuple[FormTable, Model]) -> _Counts:
    (shard, links), (forms, model) = linked, shared
    grid, labels, texts = grid_of(shard.tokens, links, forms, model), shard.labels, owners(shard.tokens.offsets)
    is_counted = np.stack([labels.statuses == STATUS_CODES[Status.PAIRED], np.zeros(len(labels.places), bool)], 1)
    tokens = np.flatnonzero(is_counted.ravel()[texts] & (grid.roles != CLOSED))  # of the sources
    places, parts = np.int64(1) << mix_all(labels.places, labels.places) % 63, list[_Counts]()
    while len(tokens) or not parts:
        found = np.empty((_BATCH_SIZE, 4), np.int64)
        done, count = _list_uses(grid, tokens, np.empty((MAX_BOXES, 4), np.int64), found)
        keys, heads, cores, tokens = found[:count, 0], found[:count, 1], found[:count, 2:], tokens[done:]
        parts.append(_Counts(keys, np.ones(count, np.float32), places[texts[heads] // 2], cores))
    return _add_counts(parts)


def _add_counts(parts: Sequence[_Counts]) -> _Counts:
    keys, uses, places, cores = map(np.concatenate, zip(*parts, strict=True))
    numbers, firsts = number_keys(keys)
    np.bitwise_or.at(sets := np.zeros(len(firsts), np.int64), numbers, places)
    return _Counts(keys[firsts], np.bincount(numbers, uses, len(firsts)).astype(np.float32), sets, cores[firsts])


@leaf
def _list_uses(grid: Grid, tokens: Ints, boxes: Ints, found: Ints) -> tuple[int, int]:
    """Write a row for the changed link of each source token, and for each box around it: key, head and cores.

    Stop when there is no more room, and count the tokens that are done and the rows.
    """
    count = 0
    for done, head in enumerate(tokens):
        if count + MAX_BOXES >= len(found):
            return done, count
        if not is_change(grid, head):
            continue
        for row in range(-1, list_boxes(grid, head, boxes)):
            box = box_at(boxes, row) if row >= 0 else box_of(grid, head)
            if row < 0 or not has_free_edge(grid, head, box):
                found[count, 0], found[count, 1] = _key(grid, head, box), head
                found[count, 2], found[count, 3] = _cores(grid, head, box)
                count += 1
    return len(tokens), count


@leaf
def _key(grid: Grid, head: int, box: Box) -> int:
    """Hash a link together with a box around it, which may be the link alone."""
    return mix(mix(0, box_key(grid, box_of(grid, head))), box_key(grid, box))


@leaf
def _cores(grid: Grid, head: int, box: Box) -> tuple[int, int]:
    (start, end, other_start, other_end), partner = box, grid.partners[head]
    front = back = 0
    if start < head and grid.roles[start] == LOOSE:
        front = _key(grid, head, (start + 1, end, other_start, other_end))
    elif other_start < partner and grid.roles[other_start] == LOOSE:
        front = _key(grid, head, (start, end, other_start + 1, other_end))
    if end - 1 > head and grid.roles[end - 1] == LOOSE:
        back = _key(grid, head, (start, end - 1, other_start, other_end))
    elif other_end - 1 > partner and grid.roles[other_end - 1] == LOOSE:
        back = _key(grid, head, (start, end, other_start, other_end - 1))
    return front, back


@leaf
def is_change(grid: Grid, token: int) -> bool:
    """Does a word head a link to another word?"""
    return bool(
        grid.roles[token] != CLOSED and is_head(grid, token) and grid.words[token] != grid.words[grid.partners[token]]
    )


@leaf
def phrase_share(grid: Grid, phrases: Phrases, head: int, box: Box) -> float:
    """Give the share of a link's uses in which it grows into a box, or 0 if that is not worth an entry in the table.

    An entry spells out its further words once. Each place then saves those words, and pays for choosing the entry.
    Of several links in a box, the one that is most often found without it counts.
    """
    places, share, bits = look_up(phrases.places, _key(grid, head, box)), 1.0, 0.0
    if not places:
        return 0.0
    for side, (start, end, _, _) in enumerate(sides_of(box)):
        for token in range(start, end):
            is_linked = grid.roles[token] != LOOSE
            if token != head and token != grid.partners[head]:
                bits += phrases.bits[side, grid.words[token]] - is_linked * grid.pmi[token] / 2
            if token == head or (side == 0 and is_linked and grid.groups[token] != NEGATION):
                uses = look_up(phrases.uses, _key(grid, token, box_of(grid, token)))
                share = min(share, look_up(phrases.uses, _key(grid, token, box)) / (uses + 1))
    return share if share and places * (bits + np.log2(share)) > bits + grid.tuning.entry_bits else 0.0


@leaf
def is_piece(grid: Grid, phrases: Phrases, head: int, box: Box) -> bool:
    """Is a box mostly found with one further word? Then it says nothing without that, as bare/gave without "birth"."""
    key = _key(grid, head, box)
    return look_up(phrases.cores, key) > grid.tuning.piece_share * (look_up(phrases.uses, key) + 1)
