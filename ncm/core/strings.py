"""Cut many substrings at once, without making a Python string of each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ncm.core.arrays import Ints, offsets_of, ranges


def utf8_of(strings: pa.Array | pa.ChunkedArray) -> tuple[NDArray[np.uint8], Ints]:
    """Give the bytes of some strings end to end, and where each starts."""
    strings = strings.cast(pa.large_string())
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.combine_chunks()
    if not len(strings):
        return np.empty(0, np.uint8), np.zeros(1, np.int64)
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def substrings(texts: pa.Array | pa.ChunkedArray, rows: Ints, starts: Ints, ends: Ints) -> pa.Array:
    """Cut a span, counted in code points, from the text in each of some rows."""
    data, offsets = utf8_of(texts)
    bytes_at = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))
    firsts = np.searchsorted(bytes_at, offsets)[rows]
    starts, ends = bytes_at[firsts + starts], bytes_at[firsts + ends]
    buffers = pa.py_buffer(offsets_of(ends - starts)), pa.py_buffer(data[ranges(starts, ends)])
    return pa.LargeStringArray.from_buffers(len(rows), *buffers)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.int32)


def text_bounds(texts: Sequence[str]) -> Ints:
    return offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))


def in_one_line(texts: Any) -> Any:
    """Put a space for each line break in an Arrow array of strings."""
    return (
        pc.replace_substring_regex(texts, r"\s*\n\s*", " ")
        if pc.any(pc.match_substring(texts, "\n")).as_py()
        else texts
    )


def rows_in(strings: Any, table: Any) -> Ints:
    """Find the first row of each of some strings in a `table` of them, or -1. pandas is slow at that."""
    wanted, known = (pa.array(own, pa.large_string()) for own in (strings, table))
    return np.array(pc.index_in(wanted, known).fill_null(-1), np.int64)


def looked_up(strings: "pd.Series[str] | pd.Index[str]", table: "pd.Series[str]") -> "pd.Series[str]":
    """Give what a table that is indexed by strings has for each of some, if anything."""
    index = strings.index if isinstance(strings, pd.Series) else None
    return pd.Series(table.array.take(rows_in(strings, table.index), allow_fill=True), index)


def joined(strings: "pd.Series[str]", groups: "pd.Series[int]", separator: str) -> "pd.Series[str]":
    """Join the strings of each group, in their order."""
    order, (names, sizes) = np.argsort(groups.to_numpy(), kind="stable"), np.unique(groups, return_counts=True)
    flat = pa.array(strings.take(order).tolist(), pa.string())
    return pd.Series(pc.binary_join(pa.LargeListArray.from_arrays(offsets_of(sizes), flat), separator), names, "str")
