"""Find, for each context, the decision list that shortens the code of its choices most.

A condition takes the choices at which it holds, and which no earlier one has taken, into a table of their own. It pays
if the two tables are shorter than the one, by more than it costs to name the condition and the outcomes that both have.
Tables are priced as in bits/tables.py. The search is greedy: the condition that saves most comes first.
"""

from typing import NamedTuple

import numpy as np

from ncm.conditions.lists import Choices, Conditions
from ncm.conditions.thresholds import CONDITIONS, ConditionThresholds
from ncm.core.arrays import Flags, Floats, Ints, offsets_of
from ncm.core.hashing import mix_all, number_keys
from ncm.core.kernels import kernel, leaf

_END = -1  # of a linked list
_TIE_BITS = 1e-3  # so that of a condition and its opposite, the rarer is named


class _Logs(NamedTuple):
    """The terms of a table's bits, by a count: the first, less the second, less the third for each outcome."""

    choices: Floats
    kinds: Floats
    repeats: Floats


class _Table(NamedTuple):
    """The choices of one context, in the order of their outcomes."""

    outcomes: Ints
    values: Ints
    is_left: Flags
    left: Ints  # by outcome: the choices that no condition has
    taken: Ints  # by outcome: those of the condition that is being tried
    sums: Ints  # the numbers of choices and of outcomes that are left


class _Cells(NamedTuple):
    """The counts of one feature's values by outcome, as a linked list for each value."""

    heads: Ints
    seen: Ints  # the values that have a list
    following: Ints
    outcomes: Ints
    counts: Ints


def find_conditions(choices: Choices, costs: Floats, widths: Ints, most: int) -> Conditions:
    """Find at `most` so many conditions for each context. Contexts are numbered from 0.

    By context and feature, `costs` has the bits for naming a condition, and `widths` the most values that it may span.
    """
    contexts, outcomes, values = choices
    cells, firsts = number_keys(mix_all(contexts.astype(np.int64), outcomes.astype(np.int64)))
    outcomes = np.argsort(np.argsort(contexts[firsts], kind="stable")).astype(np.int32)[cells]
    sizes = np.bincount(contexts, None, len(costs))
    counts, strength, discount = np.arange(1, sizes.max(initial=0) + 1), CONDITIONS.strength, CONDITIONS.discount
    terms = strength + counts, strength + discount * counts, counts - discount
    logs = _Logs(*(np.append([0, 0], np.cumsum(np.log2(term))) for term in terms))
    span = int(values.max(initial=0)) + 1
    lists = _Cells(*np.full((2, span), _END, np.int32), *np.empty((3, len(counts)), np.int32))
    ordered = _by_outcome(outcomes, offsets_of(np.bincount(outcomes))), offsets_of(sizes), outcomes
    costs, widths = np.ascontiguousarray(costs + CONDITIONS.margin), np.ascontiguousarray(widths, np.int64)
    found = _search(*ordered, np.ascontiguousarray(values), costs, widths, most, lists, logs, CONDITIONS)
    return Conditions(*found.T.astype(np.int64))


@kernel
def _by_outcome(outcomes: Ints, places: Ints) -> Ints:
    """Sort by counting. `places` has where each outcome's choices start."""
    order = np.empty(len(outcomes), np.int32)
    for row, outcome in enumerate(outcomes):
        order[places[outcome]] = row
        places[outcome] += 1
    return order


@kernel
def _search(
    order: Ints,
    bounds: Ints,
    outcomes: Ints,
    values: Ints,
    costs: Floats,
    widths: Ints,
    most: int,
    cells: _Cells,
    logs: _Logs,
    tuning: ConditionThresholds,
) -> Ints:
    found, filled = np.empty((min(len(order), most * len(costs)), 4), np.int32), 0
    tried = np.empty((len(values) * len(cells.heads), 3), np.int32)
    savings = np.empty(len(tried))
    for context in range(len(costs)):
        rows = order[bounds[context] : bounds[context + 1]]
        if not len(rows) or outcomes[rows[0]] == outcomes[rows[-1]]:
            continue
        table, limit = _table_of(rows, outcomes, values), filled + most
        for _ in range(tuning.rounds):
            count, before = 0, filled
            for feature in range(len(values)):
                cost, width = costs[context, feature], widths[context, feature]
                count = _try_feature(table, feature, cost, width, cells, logs, tried, savings, count)
            # Savings mostly shrink as choices are taken, so only the best one is worked out again.
            while filled < limit:
                best = _largest(savings, count)
                if best < 0:
                    break
                feature, low, high = tried[best, 0], tried[best, 1], tried[best, 2]
                saving = _saving(table, feature, low, high, logs) - costs[context, feature]
                if saving >= tuning.still_best * savings[best]:
                    _take(table, feature, low, high)
                    found[filled, 0], found[filled, 1], found[filled, 2], found[filled, 3] = context, feature, low, high
                    filled, saving = filled + 1, 0.0
                savings[best] = saving
            if filled in (before, limit):
                break
    return found[:filled]


@kernel
def _table_of(rows: Ints, outcomes: Ints, values: Ints) -> _Table:
    first, size = outcomes[rows[0]], len(rows)
    kinds = outcomes[rows[-1]] - first + 1
    own, own_values = np.empty(size, np.int32), np.empty((len(values), size), np.int32)
    is_left, left, sums = np.empty(size, np.bool_), np.zeros(kinds, np.int64), np.empty(2, np.int64)
    for at, row in enumerate(rows):
        own[at], is_left[at] = outcomes[row] - first, True
        left[own[at]] += 1
    for feature in range(len(values)):
        for at, row in enumerate(rows):
            own_values[feature, at] = values[feature, row]
    sums[0], sums[1] = size, kinds
    return _Table(own, own_values, is_left, left, np.zeros(kinds, np.int64), sums)


@leaf
def _largest(savings: Floats, count: int) -> int:
    """Find the first of the largest savings, or -1 if none is above 0."""
    best, saving = -1, 0.0
    for at in range(count):
        if savings[at] > saving:
            best, saving = at, savings[at]
    return best


@leaf
def _outcome_saving(table: _Table, outcome: int, logs: _Logs) -> float:
    """Give what one outcome adds to the saving of the condition that is being tried."""
    left, taken = table.left[outcome], table.taken[outcome]
    naming = np.log2(2 * len(table.left)) if 0 < taken < left else 0.0
    return float(logs.repeats[left - taken] + logs.repeats[taken] - logs.repeats[left] - naming)


@leaf
def _table_saving(table: _Table, taken: int, kinds: int, gone: int, logs: _Logs) -> float:
    """Give the rest of the saving, for so many choices of so many outcomes, of which some are then `gone`."""
    total, all_kinds = table.sums[0], table.sums[1]
    saving = logs.choices[total] - logs.choices[total - taken] - logs.choices[taken] - _TIE_BITS * taken / total
    return float(saving + logs.kinds[kinds] + logs.kinds[all_kinds - gone] - logs.kinds[all_kinds])


@leaf
def _count_values(table: _Table, feature: int, cells: _Cells) -> int:
    """Fill the lists of a feature from the choices that are left, and give the number of its values."""
    filled = seen = 0
    for at, value in enumerate(table.values[feature]):
        if value < 0 or not table.is_left[at]:
            continue
        head = cells.heads[value]
        if head != _END and cells.outcomes[head] == table.outcomes[at]:
            cells.counts[head] += 1
            continue
        if head == _END:
            cells.seen[seen], seen = value, seen + 1
        cells.following[filled], cells.outcomes[filled], cells.counts[filled] = head, table.outcomes[at], 1
        cells.heads[value], filled = filled, filled + 1
    return seen


@leaf
def _try_feature(
    table: _Table,
    feature: int,
    cost: float,
    width: int,
    cells: _Cells,
    logs: _Logs,
    tried: Ints,
    savings: Floats,
    count: int,
) -> int:
    """Add to the `count` conditions in `tried` the best one that begins at each value of a feature, if it pays."""
    seen = cells.seen[: _count_values(table, feature, cells)] if width else cells.seen[:0]
    for low in seen:
        end = min(low + width, len(cells.heads))
        taken, kinds, gone, saving, best, last = 0, 0, 0, 0.0, 0.0, 0
        for high in range(low, end):
            cell = cells.heads[high]
            while cell != _END:
                outcome = cells.outcomes[cell]
                if table.taken[outcome]:
                    saving -= _outcome_saving(table, outcome, logs)
                else:
                    kinds += 1
                table.taken[outcome] += cells.counts[cell]
                saving += _outcome_saving(table, outcome, logs)
                gone += table.taken[outcome] == table.left[outcome]
                taken, cell = taken + cells.counts[cell], cells.following[cell]
            net = saving + _table_saving(table, taken, kinds, gone, logs) - cost
            if net > best:
                best, last = net, high
        if best > 0:
            savings[count], tried[count, 0], tried[count, 1], tried[count, 2] = best, feature, low, last
            count += 1
        for high in range(low, end):
            cell = cells.heads[high]
            while cell != _END:
                table.taken[cells.outcomes[cell]], cell = 0, cells.following[cell]
    for value in seen:
        cells.heads[value] = _END
    return count


@leaf
def _saving(table: _Table, feature: int, low: int, high: int, logs: _Logs) -> float:
    for at, value in enumerate(table.values[feature]):
        if low <= value <= high and table.is_left[at]:
            table.taken[table.outcomes[at]] += 1
    saving, taken, kinds, gone = 0.0, 0, 0, 0
    for outcome, own in enumerate(table.taken):
        if own:
            saving += _outcome_saving(table, outcome, logs)
            taken, kinds, gone = taken + own, kinds + 1, gone + (own == table.left[outcome])
            table.taken[outcome] = 0
    return saving + _table_saving(table, taken, kinds, gone, logs)


@leaf
def _take(table: _Table, feature: int, low: int, high: int) -> None:
    for at, value in enumerate(table.values[feature]):
        if low <= value <= high and table.is_left[at]:
            table.is_left[at] = False
            table.left[table.outcomes[at]] -= 1
            table.sums[0] -= 1
            table.sums[1] -= table.left[table.outcomes[at]] == 0
