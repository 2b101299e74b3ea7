"""Write down the edits of a shard's pairs, in the order of their sources."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ncm.alignment.links import UNLINKED, SpanLinks
from ncm.core.arrays import Flags, Ints
from ncm.core.kernels import kernel, leaf
from ncm.edits.order import DROPPED, IN_ORDER, OrderedSpans, TokenFeatures, block_end, is_word, order_spans, span_at
from ncm.text.keys import Kind


class Op(IntEnum):
    SUBSTITUTE = 0
    INSERT = 1
    DELETE = 2
    MOVE = 3


class Treatment(IntEnum):
    ALIGN = 0
    REPLACE = 1  # as a whole
    SKIP = 2
    TRUST = 3  # one edit, for what differs


class Edits(NamedTuple):
    """Spans count the tokens of the shard. A move comes before the substitutions inside its block."""

    ops: Ints
    starts: Ints
    ends: Ints
    target_starts: Ints
    target_ends: Ints


class _Writer(NamedTuple):
    rows: Ints  # one for each field of Edits
    filled: Ints  # a single number
    origins: Ints
    taken: Flags


@kernel
def find_edits(tokens: TokenFeatures, links: SpanLinks, offsets: Ints, treatments: Ints) -> tuple[Edits, Ints]:
    """Find the edits, and for each target token the source token that it is a copy of, if any."""
    size = len(tokens.forms)
    origins = np.full(size, UNLINKED, np.int32)
    out = _Writer(np.empty((5, 2 * size), np.int32), np.zeros(1, np.int64), origins, np.zeros(size, np.bool_))
    for pair, treatment in enumerate(treatments):
        start, middle, end = offsets[2 * pair], offsets[2 * pair + 1], offsets[2 * pair + 2]
        out.origins[end - 1] = middle - 1
        if treatment == Treatment.REPLACE:
            _write_change(out, start, middle - 1, middle, end - 1)
        elif treatment == Treatment.TRUST:
            _write_minimal(tokens, out, start, middle - 1, middle, end - 1)
        elif treatment == Treatment.ALIGN:
            spans = order_spans(tokens, links, start, middle, end, out.taken)
            _write_pair(tokens, spans, out, start, middle, end)
    rows = out.rows[:, : out.filled[0]].copy()
    return Edits(rows[0], rows[1], rows[2], rows[3], rows[4]), out.origins


@leaf
def _write(out: _Writer, op: int, start: int, end: int, target_start: int, target_end: int) -> None:
    at, rows = out.filled[0], out.rows
    rows[0, at], rows[1, at], rows[2, at], rows[3, at], rows[4, at] = op, start, end, target_start, target_end
    out.filled[0] += 1


@leaf
def _write_change(out: _Writer, start: int, end: int, target_start: int, target_end: int) -> None:
    if start < end or target_start < target_end:
        op = Op.INSERT if start == end else Op.DELETE if target_start == target_end else Op.SUBSTITUTE
        _write(out, op.value, start, end, target_start, target_end)


@leaf
def _write_minimal(
    tokens: TokenFeatures, out: _Writer, start: int, end: int, target_start: int, target_end: int
) -> None:
    """Copy what two spans begin and end with, and change the rest."""
    while start < end and target_start < target_end and tokens.forms[start] == tokens.forms[target_start]:
        out.origins[target_start] = start
        start, target_start = start + 1, target_start + 1
    while start < end and target_start < target_end and tokens.forms[end - 1] == tokens.forms[target_end - 1]:
        end, target_end = end - 1, target_end - 1
        out.origins[target_end] = end
    _write_change(out, start, end, target_start, target_end)


@leaf
def _write_span(tokens: TokenFeatures, spans: OrderedSpans, out: _Writer, span: int) -> None:
    start, end, target_start, target_end = span_at(spans, span)
    if end - start == 1 and target_end - target_start == 1:
        _write_minimal(tokens, out, start, end, target_start, target_end)
    else:
        _write_change(out, start, end, target_start, target_end)


@leaf
def _write_pair(tokens: TokenFeatures, spans: OrderedSpans, out: _Writer, start: int, middle: int, end: int) -> None:
    at, other_at, first = start, middle, 0
    for span in range(len(spans.states) + 1):
        if span == len(spans.states):
            _write_gap(tokens, spans, out, first, at, middle - 1, other_at, end - 1)
        elif spans.states[span] == IN_ORDER:
            _write_gap(tokens, spans, out, first, at, spans.starts[span], other_at, spans.target_starts[span])
            _write_span(tokens, spans, out, span)
            at, other_at, first = spans.ends[span], spans.target_ends[span], span + 1


@leaf
def _next_leftover(taken: Flags, at: int, end: int) -> tuple[int, int]:
    while at < end and taken[at]:
        at += 1
    stop = at
    while stop < end and not taken[stop]:
        stop += 1
    return at, stop


@leaf
def _write_gap(
    tokens: TokenFeatures,
    spans: OrderedSpans,
    out: _Writer,
    span: int,
    at: int,
    end: int,
    other_at: int,
    target_end: int,
) -> None:
    """Write what lies between two spans that are in order: moved blocks, and leftovers as they come."""
    while at < end or other_at < target_end:
        if at < end and out.taken[at]:
            while spans.states[span] == DROPPED:
                span += 1
            last = block_end(spans, span) - 1
            _write(out, Op.MOVE.value, at, spans.ends[last], spans.target_starts[span], spans.target_ends[last])
            for inner in range(span, last + 1):
                _write_span(tokens, spans, out, inner)
            at, span = spans.ends[last], last + 1
            continue
        _, stop = _next_leftover(out.taken, at, end)
        target_start, other_at = _next_leftover(out.taken, other_at, target_end)
        _write_leftovers(tokens, out, at, stop, target_start, other_at)
        at = stop


@leaf
def _word_span(tokens: TokenFeatures, start: int, end: int) -> tuple[int, int]:
    """Take the signs off the edges of a span. One of signs alone gives its end."""
    while start < end and not is_word(tokens, start):
        start += 1
    while start < end and not is_word(tokens, end - 1):
        end -= 1
    return start, end


@leaf
def _write_leftovers(
    tokens: TokenFeatures, out: _Writer, start: int, end: int, target_start: int, target_end: int
) -> None:
    if has_lacuna(tokens, start, end) or has_lacuna(tokens, target_start, target_end):
        _write_minimal(tokens, out, start, end, target_start, target_end)
        return
    first, last = _word_span(tokens, start, end)
    other_first, other_last = _word_span(tokens, target_start, target_end)
    # Lone signs answer to the other side's closing signs, if it has no opening ones.
    if first == last and other_first == target_start and other_last < target_end:
        first = last = start
    elif other_first == other_last and first == start and last < end:
        other_first = other_last = target_start
    _write_minimal(tokens, out, start, first, target_start, other_first)
    are_strangers = tokens.partners[first] != other_first and tokens.stems[first] != tokens.stems[other_first]
    if last - first == 1 and other_last - other_first == 1 and are_strangers:
        _write_change(out, first, last, other_first, other_first)
        _write_change(out, last, last, other_first, other_last)
    else:
        _write_minimal(tokens, out, first, last, other_first, other_last)
    _write_minimal(tokens, out, last, end, other_last, target_end)


@leaf
def count_within(values: Ints, start: int, end: int, low: int, high: int) -> int:
    """Count the tokens of a span whose kind or group is between two bounds, which are included."""
    count = 0
    for token in range(start, end):
        count += low <= values[token] <= high
    return count


@leaf
def has_lacuna(tokens: TokenFeatures, start: int, end: int) -> bool:
    return count_within(tokens.kinds, start, end, Kind.LACUNA.value, Kind.LACUNA.value) > 0
