"""The search and the look-up of conditions, against plain references."""

from collections import Counter
from math import log2

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ncm.conditions.lists import NONE, Choices, decision_lists
from ncm.conditions.search import find_conditions
from ncm.conditions.thresholds import CONDITIONS

COST, WIDTHS = 2.0, (1, 1, 3)


def table_bits(outcomes):
    seen, bits = Counter(), 0.0
    for drawn, outcome in enumerate(outcomes):
        new = CONDITIONS.strength + CONDITIONS.discount * len(seen)
        weight = seen[outcome] - CONDITIONS.discount if outcome in seen else new
        bits += log2((drawn + CONDITIONS.strength) / weight)
        seen[outcome] += 1
    return bits


def saving(outcomes, is_taken, kinds):
    taken, rest = outcomes[is_taken].tolist(), outcomes[~is_taken].tolist()
    naming = len(set(taken) & set(rest)) * log2(2 * kinds or 1)
    return table_bits(outcomes.tolist()) - table_bits(taken) - table_bits(rest) - naming - COST - CONDITIONS.margin


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(0, 400))
def test_each_condition_pays_and_the_first_pays_most(seed, size):
    random = np.random.default_rng(seed)
    contexts, values = random.integers(0, 3, size), random.integers(NONE, 6, (3, size)).astype(np.int32)
    outcomes = np.where(random.random(size) < 0.2, random.integers(0, 5, size), values[contexts, np.arange(size)] // 2)
    found = find_conditions(Choices(contexts, outcomes, values), np.full((3, 3), COST), np.tile(WIDTHS, (3, 1)), 9)
    expected = np.full(size, NONE)
    for context in range(3):
        is_left, kinds = contexts == context, len(set(outcomes[contexts == context]))

        def saved(feature, low, high, is_left=is_left, kinds=kinds):
            return saving(outcomes[is_left], np.isin(values[feature, is_left], range(low, high + 1)), kinds)

        tried = [(own, low, low + more) for own in range(3) for low in range(6) for more in range(WIDTHS[own])]
        best, numbers = max(saved(*condition) for condition in tried), np.flatnonzero(found.contexts == context)
        assert abs(best) < 0.01 or bool(len(numbers)) == (best > 0)
        for number in numbers:
            _, feature, low, high = found.take(number)
            assert saved(feature, low, high) > (best - 0.01 if number == numbers[0] else 0)
            holds = is_left & (low <= values[feature]) & (values[feature] <= high)
            expected[holds], is_left[holds] = number, False
    assert decision_lists(found).first_holding(contexts, values).tolist() == expected.tolist()
