"""Write down the edits of a shard's pairs, in the order of their sources."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ncm.arrays.kernels import Flags, Ints, kernel, leaf
from ncm.channel.links import UNLINKED, Links
from ncm.programs.units import DROPPED, IN_ORDER, Facts, LinkedSpans, block_end, find_units, is_word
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
    other_starts: Ints
    other_ends: Ints


class _Writer(NamedTuple):
    rows: Ints  # one for each field of Edits
    filled: Ints  # a single number
    origins: Ints
    taken: Flags


@kernel
def find_edits(facts: Facts, links: Links, offsets: Ints, treatments: Ints) -> tuple[Edits, Ints]:
    """The edits, and for each target token the source token that it is a copy of, if any."""
    size = len(facts.forms)
    out = _Writer(
        np.empty((5, 2 * size), np.int32), np.zeros(1, np.int64), np.full(size, UNLINKED), np.zeros(size, np.bool_)
    )
    for pair, treatment in enumerate(treatments):
        start, middle, end = offsets[2 * pair], offsets[2 * pair + 1], offsets[2 * pair + 2]
        out.origins[end - 1] = middle - 1
        if treatment == Treatment.REPLACE:
            _write_change(out, start, middle - 1, middle, end - 1)
        elif treatment == Treatment.TRUST:
            _write_minimal(facts, out, start, middle - 1, middle, end - 1)
        elif treatment == Treatment.ALIGN:
            units = find_units(facts, links, start, middle, end, out.taken)
            _write_pair(facts, links, units, out, start, middle, end)
    rows = out.rows[:, : out.filled[0]].copy()
    return Edits(rows[0], rows[1], rows[2], rows[3], rows[4]), out.origins


@leaf
def _write(out: _Writer, op: int, start: int, end: int, other_start: int, other_end: int) -> None:
    at, rows = out.filled[0], out.rows
    rows[0, at], rows[1, at], rows[2, at], rows[3, at], rows[4, at] = op, start, end, other_start, other_end
    out.filled[0] += 1


@leaf
def _write_change(out: _Writer, start: int, end: int, other_start: int, other_end: int) -> None:
    if start < end or other_start < other_end:
        op = Op.INSERT if start == end else Op.DELETE if other_start == other_end else Op.SUBSTITUTE
        _write(out, op.value, start, end, other_start, other_end)


@leaf
def _write_minimal(facts: Facts, out: _Writer, start: int, end: int, other_start: int, other_end: int) -> None:
    """Copy what two spans begin and end with, and change the rest."""
    while start < end and other_start < other_end and facts.forms[start] == facts.forms[other_start]:
        out.origins[other_start] = start
        start, other_start = start + 1, other_start + 1
    while start < end and other_start < other_end and facts.forms[end - 1] == facts.forms[other_end - 1]:
        end, other_end = end - 1, other_end - 1
        out.origins[other_end] = end
    _write_change(out, start, end, other_start, other_end)


@leaf
def _write_unit(facts: Facts, units: LinkedSpans, out: _Writer, unit: int) -> None:
    start, end, other_start, other_end = (
        units.starts[unit],
        units.ends[unit],
        units.other_starts[unit],
        units.other_ends[unit],
    )
    if end - start == 1 and other_end - other_start == 1:
        _write_minimal(facts, out, start, end, other_start, other_end)
    else:
        _write_change(out, start, end, other_start, other_end)


@leaf
def _write_pair(
    facts: Facts, links: Links, units: LinkedSpans, out: _Writer, start: int, middle: int, end: int
) -> None:
    at, other_at, first = start, middle, 0
    for unit in range(len(units.states) + 1):
        if unit == len(units.states):
            _write_gap(facts, links, units, out, first, at, middle - 1, other_at, end - 1)
        elif units.states[unit] == IN_ORDER:
            _write_gap(facts, links, units, out, first, at, units.starts[unit], other_at, units.other_starts[unit])
            _write_unit(facts, units, out, unit)
            at, other_at, first = units.ends[unit], units.other_ends[unit], unit + 1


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
    facts: Facts,
    links: Links,
    units: LinkedSpans,
    out: _Writer,
    unit: int,
    at: int,
    end: int,
    other_at: int,
    other_end: int,
) -> None:
    """Between two units that are in order stand moved blocks, and leftovers that are matched as they come."""
    while at < end or other_at < other_end:
        if at < end and out.taken[at]:
            while units.states[unit] == DROPPED:
                unit += 1
            last = block_end(units, unit) - 1
            _write(out, Op.MOVE.value, at, units.ends[last], units.other_starts[unit], units.other_ends[last])
            for inner in range(unit, last + 1):
                _write_unit(facts, units, out, inner)
            at, unit = units.ends[last], last + 1
            continue
        _, stop = _next_leftover(out.taken, at, end)
        other_start, other_at = _next_leftover(out.taken, other_at, other_end)
        _write_leftovers(facts, links, out, at, stop, other_start, other_at)
        at = stop


@leaf
def _word_span(facts: Facts, start: int, end: int) -> tuple[int, int]:
    """A span without the signs at its edges. One of signs alone gives its end."""
    while start < end and not is_word(facts, start):
        start += 1
    while start < end and not is_word(facts, end - 1):
        end -= 1
    return start, end


@leaf
def _write_leftovers(
    facts: Facts, links: Links, out: _Writer, start: int, end: int, other_start: int, other_end: int
) -> None:
    if has_lacuna(facts, start, end) or has_lacuna(facts, other_start, other_end):
        _write_minimal(facts, out, start, end, other_start, other_end)
        return
    first, last = _word_span(facts, start, end)
    other_first, other_last = _word_span(facts, other_start, other_end)
    # Lone signs answer to the other side's closing signs, if it has no opening ones.
    if first == last and other_first == other_start and other_last < other_end:
        first = last = start
    elif other_first == other_last and first == start and last < end:
        other_first = other_last = other_start
    _write_minimal(facts, out, start, first, other_start, other_first)
    if last - first == 1 and other_last - other_first == 1 and _are_strangers(facts, links, first, other_first):
        _write_change(out, first, last, other_first, other_first)
        _write_change(out, last, last, other_first, other_last)
    else:
        _write_minimal(facts, out, first, last, other_first, other_last)
    _write_minimal(facts, out, last, end, other_last, other_end)


@leaf
def _are_strangers(facts: Facts, links: Links, token: int, other: int) -> bool:
    return bool(links.partners[token] != other and facts.stems[token] != facts.stems[other])


@leaf
def has_lacuna(facts: Facts, start: int, end: int) -> bool:
    found = False
    for token in range(start, end):
        found |= facts.kinds[token] == Kind.LACUNA
    return found
