"""Decision lists: the conditions of each context in order, of which the first that holds counts."""

from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Ints, pack_all, ranges
from ncm.core.hashing import Table, look_up, mix, mix_all, number_keys, pack, table_of, tally
from ncm.core.kernels import kernel

NONE = -1  # the value of a feature that a place lacks, and the condition of a choice at which none holds


class Choices(NamedTuple):
    contexts: Ints
    outcomes: Ints
    values: Ints  # a row for each feature


class Conditions(NamedTuple):
    """Each holds where its feature lies between two bounds, which are included."""

    contexts: Ints
    features: Ints
    lows: Ints
    highs: Ints

    def take(self, rows: Ints | Flags) -> "Conditions":
        return Conditions(*(field[rows] for field in self))


class DecisionLists(NamedTuple):
    """Conditions, ready to be looked up."""

    features: Table  # for a context: a bit for each feature that its conditions speak of
    firsts: Table  # for a context, feature and value: one more than the number of the first condition that has it

    def first_holding(self, contexts: Ints, values: Ints) -> Ints:
        """Give for each of some choices the number of the first condition that holds, or NONE."""
        return _first_holding(self, contexts.astype(np.int64), np.ascontiguousarray(values))


def decision_lists(conditions: Conditions) -> DecisionLists:
    contexts, features, lows, highs = conditions
    _, distinct = number_keys(mix_all(contexts, features))
    numbers = np.repeat(np.arange(len(contexts)), highs + 1 - lows)
    keys = mix_all(contexts[numbers], pack_all(features[numbers], ranges(lows, highs + 1)))
    _, firsts = number_keys(keys)
    used = tally(contexts[distinct], 2.0 ** features[distinct])
    return DecisionLists(table_of(*used), table_of(keys[firsts], numbers[firsts] + 1.0))


@kernel
def _first_holding(lists: DecisionLists, contexts: Ints, values: Ints) -> Ints:
    found = np.empty(len(contexts), np.int32)
    for row, context in enumerate(contexts):
        used, state, first = int(look_up(lists.features, context)), mix(0, context), 0
        for feature in range(len(values) if used else 0):
            if used >> feature & 1 and values[feature, row] != NONE:
                number = int(look_up(lists.firsts, mix(state, pack(feature, values[feature, row]))))
                if number and (number < first or not first):
                    first = number
        found[row] = first - 1
    return found
