"""Say where a rule applies: under any of some conditions or everywhere, except under some others.

The search is that of the run's code, with two outcomes: the rule is applied, or not. A domain is exactly what its words
say, whatever the order in which its conditions were found.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.conditions.lists import Choices, Conditions, decision_lists
from ncm.conditions.search import find_conditions
from ncm.core.arrays import Flags, Floats, Ints


class Domains(NamedTuple):
    holds: Flags  # for each chance
    required: Conditions
    excepted: Conditions
    bits: Floats  # that each rule's conditions cost

    def table(self, word: Callable[[int, int, int, int], str]) -> pd.DataFrame:
        """Give each rule's `condition` in words, and its `condition_bits`. `word` takes the fields of a condition."""
        required, excepted = ([list[str]() for _ in self.bits] for _ in range(2))
        for listed, conditions in ((required, self.required), (excepted, self.excepted)):
            for rule, *condition in np.column_stack(conditions).tolist():
                listed[rule].append(word(rule, *condition))
        stated = [
            ", except ".join(map(_either, (own, others))).removesuffix(", except ").removeprefix(", ")
            for own, others in zip(required, excepted, strict=True)
        ]
        return pd.DataFrame({"condition": pd.array(stated, "str"), "condition_bits": self.bits})


def find_domains(chances: Choices, costs: Floats, widths: Ints, bars: Floats, most: int) -> Domains:
    """Find for each rule where its rate reaches its bar, or else is highest. Chances are in the order of rules.

    If it does so only under some conditions, those are required. Inside what is left, a condition under which the rate
    falls to less than half is excepted. There are at `most` so many of each.
    """
    rules, applied, values = chances
    found, rates, usual = _search(chances, costs, widths, most)
    best = usual.copy()
    np.maximum.at(best, found.contexts, rates)
    bars = np.minimum(bars, best)
    is_required = (rates >= bars[found.contexts]) & (usual < bars)[found.contexts]
    required = found.take(is_required)
    is_everywhere, firsts = (usual >= bars)[rules], decision_lists(required).first_holding(rules, values)
    holds = is_everywhere | (firsts >= 0)

    inside = Choices(rules[holds], applied[holds], values[:, holds])
    found, rates, _ = _search(inside, costs, widths, most)
    halves = _rates(inside.contexts, inside.outcomes, len(costs)) / 2
    excepted = found.take(np.maximum(rates, _literal_rates(found, inside)) < halves[found.contexts])
    is_left = decision_lists(excepted).first_holding(rules, values) < 0
    # An exception may take away all uses that a required condition had.
    is_needed = np.isin(np.arange(len(required.contexts)), firsts[is_left & (applied > 0)])
    if not is_needed.all():
        required = required.take(is_needed)
        holds = is_everywhere | (decision_lists(required).first_holding(rules, values) >= 0)
    holds &= is_left
    both = Conditions(*map(np.append, required, excepted))
    bits = np.bincount(both.contexts, costs[both.contexts, both.features], len(costs)).astype(np.float64)
    return Domains(holds, required, excepted, bits)


def _search(chances: Choices, costs: Floats, widths: Ints, most: int) -> tuple[Conditions, Floats, Floats]:
    """Find the rules' decision lists, the rate under each condition, and each rule's rate under none."""
    found = find_conditions(chances, costs, widths, most)
    firsts = decision_lists(found).first_holding(chances.contexts, chances.values)
    count = len(found.contexts)
    rates = _rates(np.where(firsts < 0, count + chances.contexts, firsts), chances.outcomes, count + len(costs))
    return found, rates[:count], rates[count:]


def _literal_rates(conditions: Conditions, chances: Choices) -> Floats:
    """Give the rate wherever each condition holds, also where an earlier one does."""
    rates, bounds = [], np.searchsorted(chances.contexts, [conditions.contexts, conditions.contexts + 1])
    for feature, low, high, start, end in np.column_stack([*conditions[1:], *bounds]).tolist():
        values = chances.values[feature, start:end]
        rates.append(chances.outcomes[start:end][(low <= values) & (values <= high)].mean())
    return np.array(rates)


def _rates(groups: Ints, applied: Ints, count: int) -> Floats:
    return np.asarray(np.bincount(groups, applied, count) / np.bincount(groups, None, count).clip(1))


def _either(conditions: list[str]) -> str:
    """Join conditions, and say once how several begin: before “city” or “town” or at the end of a clause."""
    groups: dict[str, list[str]] = defaultdict(list)
    for condition in conditions:
        opening = re.split(r"(?<= )(?=[“‹]\S*$)", condition, maxsplit=1)[0]
        groups[opening].append(condition.removeprefix(opening))
    return " or ".join(opening + " or ".join(values) for opening, values in groups.items())
