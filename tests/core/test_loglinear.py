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
