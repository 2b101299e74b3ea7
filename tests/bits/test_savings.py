"""The passage scorer, which visits only the cells that the model has, against a dense forward pass."""

import numpy as np
import pytest
from scipy import sparse

from ncm.bits.information import information_of
from ncm.bits.savings import Gains, Scorer
from ncm.bits.thresholds import BITS
from ncm.core.arrays import Spans
from ncm.core.matrices import rows_of
from ncm.core.workers import start_workers

WORDS = 12


def dense_pass(given, made, factors, unexplained):
    """A state is the last place that was used, from -1; or the same in a stretch of new text, where it is forgotten."""
    steps = np.zeros((len(given) + 1, len(given)))
    for last in range(-1, len(given)):
        for place in range(len(given)):
            is_near = -2 <= place - last <= 4
            steps[last + 1, place] = is_near and BITS.steps[place - last + 2]
    placed, unplaced, outside = np.zeros(len(given) + 1), 0.0, BITS.leave
    placed[0], bits = 1 - BITS.leave, 0.0
    for word in made:
        inside, returned = placed.sum() + unplaced, BITS.resume * outside
        placed, unplaced = placed * (1 - BITS.leave), unplaced * (1 - BITS.leave)
        anywhere = (BITS.anywhere * inside * (1 - BITS.leave) + returned) / max(len(given), 1)
        arriving = (placed @ steps + anywhere) * factors[given, word]
        placed, unplaced = placed * unexplained[word] + [0, *arriving], (unplaced + returned) * unexplained[word]
        outside += BITS.leave * inside - returned
        total = placed.sum() + unplaced + outside
        placed, unplaced, outside, bits = placed / total, unplaced / total, outside / total, bits + np.log2(total)
    return bits


@pytest.mark.parametrize("longest", [1, 3, 20, 400], ids="up-to-{}-words".format)
def test_saved_bits_are_those_of_a_dense_pass(longest):
    random = np.random.default_rng(longest)
    factors = (random.uniform(1, 300, (2, WORDS, WORDS)) * (random.random((2, WORDS, WORDS)) < 0.2)).astype(np.float32)
    unexplained, words = random.uniform(0.02, 1, (2, WORDS)), random.integers(WORDS, size=3 * longest, dtype=np.int32)
    gains = (Gains(rows_of(sparse.csr_array(own)), rest) for own, rest in zip(factors, unexplained, strict=True))
    scorer = Scorer(words, *gains, information_of(np.ones(len(words))))
    starts = random.integers(2 * longest, size=(2, 4)).repeat(2, axis=1)  # the kernel keeps a text that comes twice
    ends = starts + random.integers(longest + 1, size=(2, 8))
    ends[0, 1] = ends[0, 0]
    with start_workers(1) as workers:
        saved = scorer.saved(Spans(starts[0], ends[0]), Spans(starts[1], ends[1]), workers)
    for pair in range(8):
        source, target = (words[starts[side, pair] : ends[side, pair]] for side in (0, 1))
        expected = (
            dense_pass(source, target, factors[0], unexplained[0]),
            dense_pass(target, source, factors[1], unexplained[1]),
        )
        assert saved[:, pair] == pytest.approx(expected, abs=1e-6)
