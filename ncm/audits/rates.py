"""Count what happens at the chances of rules, price it, and tell which of them are policies."""

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome
from ncm.core.arrays import Flags, Floats, Ints


def count_outcomes(rules: Ints, outcomes: Ints, count: int, weights: Ints | None = None) -> pd.DataFrame:
    cells = np.bincount(len(Outcome) * rules + outcomes, weights, len(Outcome) * count).astype(np.int64)
    applied, kept, other = cells.reshape(count, len(Outcome)).T
    chances = applied + kept + other
    return pd.DataFrame(
        {"applied": applied, "chances": chances, "rate": applied / chances.clip(1), "kept": kept, "otherwise": other}
    )


def are_policies(counts: pd.DataFrame) -> Flags:
    """Is each rule applied often, at a high rate, and surely at most of its chances, by Wilson's interval?"""
    rates, chances = counts["rate"].to_numpy(), counts["chances"].to_numpy().clip(1)
    spread = AUDIT.z * np.sqrt(rates * (1 - rates) / chances + (AUDIT.z / (2 * chances)) ** 2)
    lowest = (rates + AUDIT.z**2 / (2 * chances) - spread) / (1 + AUDIT.z**2 / chances)
    return np.array(
        (counts["applied"] >= AUDIT.min_applied) & (rates >= AUDIT.policy_rate) & (lowest > AUDIT.sure_rate)
    )


def choosing_bits(applied: Floats | Ints, chances: Floats | Ints | int) -> Floats:
    """Price saying at each chance whether a rule is applied, if its rate is known."""
    rest, total = (chances - applied).clip(0), np.maximum(chances, 1)
    return np.asarray(-(xlogy(applied, applied / total) + xlogy(rest, rest / total)) / np.log(2))
