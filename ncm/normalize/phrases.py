"""Find the old phrases that may be written as one word, such as "to day"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Ints, offsets_of
from ncm.core.hashing import Table, look_up_all, mix_all, span_hashes, table_of, text_hashes
from ncm.normalize.thresholds import NORMALIZE


class Phrases(NamedTuple):
    keys: Sequence[str]
    numbers: Table  # by the hash of its words: one more than its number


def phrases_of(keys: Sequence[str]) -> Phrases:
    words = [key.split() for key in keys]
    bounds, marks = offsets_of([*map(len, words)]), text_hashes([word for own in words for word in own])
    return Phrases(keys, table_of(span_hashes(marks, bounds[:-1], bounds[1:]), np.arange(len(keys)) + 1.0))


def find_phrases(phrases: Phrases, words: Ints) -> tuple[Ints, Ints, Ints]:
    """Give the start, the end and the number of each phrase in a text of hashed words."""
    hashes, found = np.zeros(len(words), np.int64), []
    for length in range(1, NORMALIZE.longest_division + 1):
        hashes = mix_all(hashes[: len(words[length - 1 :])], words[length - 1 :])
        starts = np.flatnonzero(numbers := look_up_all(phrases.numbers, hashes).astype(np.int64))
        found.append(np.stack([starts, starts + length, numbers[starts] - 1]))
    starts, ends, numbers = np.concatenate(found, axis=1)
    return starts, ends, numbers
