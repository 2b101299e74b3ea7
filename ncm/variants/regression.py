"""Regressions over named evidence: each row takes one of several options, for which some columns speak."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats
from ncm.core.loglinear import fit_weights, softmax

Evidence = Mapping[str, Any]
"""Named columns. Each is signed so that more of it speaks for its option."""
Options = Mapping[str, Evidence]
"""The evidence for each option of a choice. One more option, the last, has none."""
Weights = Mapping[str, Mapping[str, float]]
"""By option and evidence, in log odds. `base` is that of an option without any evidence."""


class Prior(NamedTuple):
    """Where a fit starts, and what holds it there. Both are precisions."""

    weights: Weights
    strength: float  # against a change of any weight
    inertia: float = 0  # against the mean squared change in the log odds of all rows, with a label or without


def probabilities(options: Options, weights: Weights) -> Floats:
    """Give each row the probability of each option, with that of the rest in a last column."""
    scores = [weights[name]["base"] + sum(weighed(own, weights[name]).values()) for name, own in options.items()]
    table = np.column_stack([*scores, np.zeros(np.shape(scores[0]))])
    return softmax(table.ravel(), np.arange(0, table.size + 1, table.shape[1])).reshape(table.shape)


def weighed(evidence: Evidence, weights: Mapping[str, float]) -> dict[str, Floats]:
    return {name: weights.get(name, 0) * np.asarray(column, float) for name, column in evidence.items()}


def fit(options: Options, is_right: Flags, prior: Prior) -> dict[str, dict[str, float]]:
    """Fit the weights to the rows that have a right option."""
    names = [(option, name) for option, evidence in options.items() for name in ("base", *evidence)]
    columns = [np.ones(len(is_right)) if name == "base" else options[option][name] for option, name in names]
    values = np.column_stack(columns).astype(float)
    is_own = np.array([[own == option for own, _ in names] for option in (*options, None)])
    precision = prior.strength * np.eye(len(names))
    precision += prior.inertia * (values.T @ values) * (is_own.T @ is_own) / max(len(values), 1)
    fitted = np.array([prior.weights.get(option, {}).get(name, 0.0) for option, name in names])
    if (rows := is_right.any(axis=1)).any():
        features = (values[rows, None] * is_own).reshape(-1, len(names))
        bounds = np.arange(0, len(features) + 1, len(is_own))
        fitted = fit_weights(features, bounds, np.flatnonzero(is_right[rows]), fitted, precision)
    weights = dict(zip(names, fitted.round(3).tolist(), strict=True))
    return {option: {name: weight for (own, name), weight in weights.items() if own == option} for option in options}


def arrays_of(table: pd.DataFrame) -> Evidence:
    """Take the numbers and flags of a table as arrays, whose arithmetic costs a small table far less than pandas'."""
    return {str(name): column.to_numpy() for name, column in table.select_dtypes(["number", bool]).items()}


def bounded_log(values: "pd.Series[float] | Floats", least: float, most: float) -> Floats:
    """Give the logarithm of how many times `least` a value is, up to `most`."""
    return np.asarray(np.log(np.asarray(values).clip(least, most) / least))
