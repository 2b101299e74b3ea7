"""Flat arrays: their types, rows of uneven length that are laid end to end, and pairs that are packed as keys."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


class Spans(NamedTuple):
    """Half-open ranges of tokens or words."""

    starts: Ints
    ends: Ints


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    """Find where each of some rows starts when they are laid end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """Tell the row that each element belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """List the numbers of some half-open ranges, end to end."""
    offsets = offsets_of(ends - starts)
    return np.repeat(starts - offsets[:-1], ends - starts) + np.arange(offsets[-1])


def batches(count: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def pack_all(high: Ints, low: Ints) -> Ints:
    """Make one key of each two numbers of 32 bits. The keys sort as the pairs do."""
    return high.astype(np.int64) << 32 | low


def unpack_all(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def distinct(keys: Ints) -> Ints:
    """Sort keys and drop the repeats. np.unique hashes, which is several times slower on packed pairs."""
    keys = np.sort(keys)
    return np.asarray(keys[np.diff(keys, prepend=-1) != 0])
