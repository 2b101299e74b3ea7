import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

from ncm.core.arrays import offsets_of
from ncm.core.loglinear import fit_weights


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_reaches_what_a_general_optimiser_does(seed):
    random = np.random.default_rng(seed)
    bounds = offsets_of(random.integers(1, 5, 60))
    features, prior, right = (
        random.normal(size=(bounds[-1], 4)),
        random.normal(size=4),
        random.integers(bounds[:-1], bounds[1:]),
    )

    def loss(weights):
        cases = np.split(features @ weights, bounds[1:-1])
        return sum(map(logsumexp, cases)) - (features[right] @ weights).sum() + np.square(weights - prior).sum()

    assert loss(fit_weights(features, bounds, right, prior, 2.0)) == pytest.approx(minimize(loss, prior).fun, abs=0.01)


def test_any_of_several_right_options_will_do():
    features, bounds = np.random.default_rng(1).normal(size=(90, 4)), np.arange(0, 91, 3)
    right = np.sort(np.append(bounds[:-1], bounds[:-1:2] + 1))

    def loss(weights):
        shares = np.exp(features @ weights).reshape(-1, 3)
        is_right = np.isin(np.arange(90), right).reshape(-1, 3)
        return -np.log((shares * is_right).sum(axis=1) / shares.sum(axis=1)).sum() + weights @ weights

    assert loss(fit_weights(features, bounds, right, np.zeros(4), 2.0)) == pytest.approx(
        minimize(loss, np.zeros(4)).fun, abs=0.02
    )
