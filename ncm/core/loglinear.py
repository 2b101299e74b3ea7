"""Log-linear models: softmax regression among the options of each case. With two options it is logistic regression."""

import numpy as np

from ncm.core.arrays import Floats, Ints, owners

_MAX_STEPS, _SETTLED = 40, 0.01  # Newton's method has converged when a step would gain less than this, in nats


def softmax(scores: Floats, bounds: Ints) -> Floats:
    """Turn scores into probabilities within each case. The options of case n run from bounds[n] to bounds[n + 1]."""
    cases = owners(bounds)
    weights = np.exp(scores - np.maximum.reduceat(scores, bounds[:-1])[cases])
    return np.asarray(weights / np.bincount(cases, weights)[cases])


def fit_weights(features: Floats, bounds: Ints, right: Ints, prior: Floats, strength: float | Floats) -> Floats:
    """Fit weights by Newton's method, under a Gaussian prior with the mean `prior` and the precision `strength`.

    `features` has a row for each option, and `right` names the right rows in order: for each case one, or several of
    which any will do. `strength` is a number, or a matrix.
    """
    precision = np.dot(strength, np.eye(len(prior)))
    of_right, right_bounds = features[right], np.searchsorted(right, bounds)

    def loss(weights: Floats) -> float:
        fit = -np.log(np.add.reduceat(softmax(features @ weights, bounds)[right], right_bounds[:-1]) + 1e-300).sum()
        return float(fit + (weights - prior) @ precision @ (weights - prior) / 2)

    weights = prior
    for _ in range(_MAX_STEPS):
        weighted = features * softmax(features @ weights, bounds)[:, None]
        means = np.add.reduceat(weighted, bounds[:-1])
        expected = softmax(of_right @ weights, right_bounds) @ of_right
        gradient = means.sum(axis=0) - expected + precision @ (weights - prior)
        step = np.linalg.solve(features.T @ weighted - means.T @ means + precision, gradient)
        if gradient @ step < _SETTLED:
            break
        before = loss(weights)
        weights = next((moved for size in (1, 0.25, 0.05) if loss(moved := weights - size * step) < before), weights)
    return weights.round(6)  # BLAS sums in another order with other numbers of threads
