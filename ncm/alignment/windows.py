"""Give the aligner the words of a shard, in windows that are small enough to search in full.

A verse is one window. A long passage is cut where both sides have a run of the same words, so that
time and memory grow with its length and not with the square.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from ncm.alignment.thresholds import ALIGNMENT
from ncm.core.arrays import Ints, offsets_of
from ncm.text.vocabulary import FormTable, Tokens

WIDEST = 128
# Indel keeps a bit for each pair of words. Levenshtein needs no such table, but overlooks some matches.
_LARGEST_TABLE = 10**8

Window = tuple[int, int, int, int]


class Windows(NamedTuple):
    """The words of a shard, laid out as its tokens are. A window is a span of the source and one of the target."""

    words: Ints
    offsets: Ints
    windows: Ints


def windows_of(tokens: Tokens, forms: FormTable) -> Windows:
    """Leave out the signs of a shard, and cut its words into windows."""
    is_word = forms.is_word[tokens.forms]
    return cut_windows(forms.words[tokens.forms[is_word]], offsets_of(is_word.astype(np.int8))[tokens.offsets])


def cut_windows(words: Ints, offsets: Ints) -> Windows:
    """Cut pairs of texts into windows. Text 2k is the source of pair k, and text 2k + 1 its target."""
    pairs = np.stack([offsets[:-1:2], offsets[1::2], offsets[1::2], offsets[2::2]], axis=1)
    sizes = pairs[:, 1::2] - pairs[:, ::2]
    searched, wide = sizes.min(axis=1) > 0, sizes.max(axis=1) > WIDEST
    cut = [part for window in pairs[searched & wide].tolist() for part in _cut(words, tuple(window), 0)]
    return Windows(words, offsets, np.concatenate([pairs[searched & ~wide], np.array(cut, np.int64).reshape(-1, 4)]))


def _cut(words: Ints, window: Window, attempt: int) -> Iterator[Window]:
    start, end, other_start, other_end = window
    length, other_length = end - start, other_end - other_start
    if not (length and other_length):
        return
    if max(length, other_length) <= WIDEST:
        yield window
        return
    if attempt < len(ALIGNMENT.cut_runs):
        cuts = [
            *_cut_points(words[start:end].tolist(), words[other_start:other_end].tolist(), ALIGNMENT.cut_runs[attempt])
        ]
    else:
        parts = -(-max(length, other_length) // (WIDEST // 2))
        cuts = [(length * part // parts, other_length * part // parts) for part in range(1, parts)]
    for (i, j), (next_i, next_j) in pairwise([(0, 0), *cuts, (length, other_length)]):
        yield from _cut(words, (start + i, start + next_i, other_start + j, other_start + next_j), attempt + 1)


def _cut_points(source: list[int], target: list[int], shortest_run: int) -> Iterator[tuple[int, int]]:
    if len(source) * len(target) <= _LARGEST_TABLE:
        edits = Indel.editops(source, target)
    else:
        edits = Levenshtein.editops(source, target, score_hint=WIDEST)
    last_i = last_j = 0
    for block in edits.as_matching_blocks():
        if block.size < shortest_run:
            continue
        for step in range(shortest_run // 2, block.size - (shortest_run - 1) // 2):
            i, j = block.a + step, block.b + step
            if max(i - last_i, j - last_j) >= ALIGNMENT.cut_spacing:
                last_i, last_j = i, j
                yield i, j
