"""Hash tables and tallies over 64-bit keys, for use inside and outside kernels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncm.core.arrays import Floats, Ints
from ncm.core.kernels import kernel, leaf
from ncm.core.strings import code_points, text_bounds

EMPTY = -1
_MULTIPLIER = 0x2545F4914F6CDD1D
_POSITIVE = (1 << 63) - 1
_PREFIX_BYTES = 1 << 22

PrefixSet = NDArray[np.uint8]  # a bit for the hash of each beginning of a word, so it has a few that no word has


class Tally(NamedTuple):
    """Distinct keys, each with a sum."""

    keys: Ints
    sums: Floats


class Table(NamedTuple):
    """A map from non-negative keys to numbers, by open addressing."""

    keys: Ints
    values: Floats
    marks: NDArray[np.uint8]  # a bit for each key's hash: small enough for the cache, and it answers most misses


@leaf
def _scattered(key: int) -> int:
    """Multiply without a sign: the compiler assumes that a signed product never overflows, and drops masks after it."""
    return int(np.int64(np.uint64(key) * np.uint64(_MULTIPLIER)))


@leaf
def mix(state: int, value: int) -> int:
    """Fold a value into a non-negative 63-bit hash."""
    state = _scattered(state ^ (value + 1))
    return (state ^ (state >> 29 & 0x7FFFFFFFF)) & _POSITIVE


@leaf
def pack(high: int, low: int) -> int:
    return int(np.int64(high) << 32 | low)


@kernel
def mix_all(states: Ints, values: Ints) -> Ints:
    mixed = np.empty(len(states), np.int64)
    for at in range(len(states)):
        mixed[at] = mix(mix(0, states[at]), values[at])
    return mixed


@kernel
def empty_slots(count: int) -> Ints:
    size = 4
    while size < 2 * count:
        size *= 2
    return np.full(size, EMPTY, np.int64)


@leaf
def slot_of(slots: Ints, key: int) -> int:
    """Find the slot that holds a key, or the empty one where it belongs."""
    mask = len(slots) - 1
    slot = (_scattered(key) >> 32) & mask
    while slots[slot] != key and slots[slot] != EMPTY:
        slot = (slot + 1) & mask
    return slot


@kernel
def number_keys(keys: Ints) -> tuple[Ints, Ints]:
    """Number keys in the order that they first appear: each one's number, and each number's first position."""
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    slots = empty_slots(1 << 12)
    slot_numbers = np.empty(len(slots), np.int32)
    count = done = 0
    while True:
        done, count = _number_until_full(keys, done, count, slots, slot_numbers, numbers, firsts)
        if done == len(keys):
            return numbers, firsts[:count].copy()
        slots = empty_slots(min(4 * count, count + len(keys) - done))
        slot_numbers = np.empty(len(slots), np.int32)
        for number in range(count):
            slot = slot_of(slots, keys[firsts[number]])
            slots[slot], slot_numbers[slot] = keys[firsts[number]], number


@leaf
def _number_until_full(
    keys: Ints, at: int, count: int, slots: Ints, slot_numbers: Ints, numbers: Ints, firsts: Ints
) -> tuple[int, int]:
    while at < len(keys) and 2 * count < len(slots):
        slot = slot_of(slots, keys[at])
        if slots[slot] == EMPTY:
            slots[slot], slot_numbers[slot], firsts[count] = keys[at], count, at
            count += 1
        numbers[at] = slot_numbers[slot]
        at += 1
    return at, count


def tally(keys: Ints, weights: Floats | None = None) -> Tally:
    numbers, firsts = number_keys(keys)
    return Tally(keys[firsts], np.bincount(numbers, weights, len(firsts)).astype(np.float64))


def add_tallies(tallies: Iterable[Tally]) -> Tally:
    parts = [Tally(np.empty(0, np.int64), np.empty(0)), *tallies]
    return tally(np.concatenate([part.keys for part in parts]), np.concatenate([part.sums for part in parts]))


@leaf
def _mark_of(marks: NDArray[np.uint8], key: int) -> tuple[int, int]:
    hashed = _scattered(key) >> 29
    return hashed >> 3 & len(marks) - 1, 1 << (hashed & 7)


@kernel
def table_of(keys: Ints, values: Floats) -> Table:
    slots = empty_slots(len(keys))
    stored, marks = np.zeros(len(slots), values.dtype), np.zeros(len(slots), np.uint8)
    for at in range(len(keys)):
        slot = slot_of(slots, keys[at])
        slots[slot], stored[slot] = keys[at], values[at]
        byte, bit = _mark_of(marks, keys[at])
        marks[byte] |= bit
    return Table(slots, stored, marks)


@leaf
def look_up(table: Table, key: int) -> float:
    """Give a key's value, or 0."""
    byte, bit = _mark_of(table.marks, key)
    if not table.marks[byte] & bit:
        return 0.0
    slot = slot_of(table.keys, key)
    return table.values[slot] if table.keys[slot] == key else 0.0


@kernel
def look_up_all(table: Table, keys: Ints) -> Floats:
    values = np.empty(len(keys))
    for at in range(len(keys)):
        values[at] = look_up(table, keys[at])
    return values


def span_hashes(numbers: Ints, starts: Ints, ends: Ints) -> Ints:
    """Hash the numbers in each span. It takes a pass for each token of the longest."""
    hashes = np.zeros(len(starts), np.int64)
    for step in range(int((ends - starts).max(initial=0))):
        rows = np.flatnonzero(starts + step < ends)
        hashes[rows] = mix_all(hashes[rows], numbers[starts[rows] + step].astype(np.int64))
    return hashes


def row_hashes(numbers: Ints, offsets: Ints) -> Ints:
    """Hash each of some rows that are laid end to end, by mixing its numbers into 0."""
    return _hash_texts(numbers, offsets, np.empty(0, np.uint8))


def text_hashes(texts: Sequence[str]) -> Ints:
    return row_hashes(code_points("".join(texts)), text_bounds(texts))


def prefix_set(words: Sequence[str]) -> PrefixSet:
    """Gather the beginnings of some words, and each whole word with a line break after it."""
    prefixes = np.zeros(_PREFIX_BYTES, np.uint8)
    bounds = text_bounds(words) + np.arange(len(words) + 1)
    _hash_texts(code_points("\n".join([*words, ""])), bounds, prefixes)
    return prefixes


@leaf
def has_prefix(prefixes: PrefixSet, key: int) -> bool:
    byte, bit = _mark_of(prefixes, key)
    return bool(prefixes[byte] & bit)


@kernel
def _hash_texts(codes: Ints, bounds: Ints, prefixes: PrefixSet) -> Ints:
    hashes = np.zeros(len(bounds) - 1, np.int64)
    for text in range(len(hashes)):
        for at in range(bounds[text], bounds[text + 1]):
            hashes[text] = mix(hashes[text], codes[at])
            if len(prefixes):
                byte, bit = _mark_of(prefixes, hashes[text])
                prefixes[byte] |= bit
    return hashes
