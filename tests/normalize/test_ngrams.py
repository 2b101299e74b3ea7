"""The n-gram model is a probability distribution, and scores sequences by it."""

import numpy as np
import pytest

from ncm.normalize.ngrams import EDGE, ORDER, find_contexts, log_probability, score_sequences, train_ngrams

SYMBOLS = 5


def distribution(model, sequence):
    """Of what follows a sequence: its end, each symbol, and one that was never seen."""
    history = np.array([*sequence[::-1], *[EDGE] * ORDER], np.int64)
    contexts, masses = np.empty(ORDER, np.int64), np.empty(ORDER)
    known = find_contexts(model, history, contexts, masses)
    return np.exp([log_probability(model, contexts, masses, known, symbol) for symbol in range(SYMBOLS + 2)])


@pytest.mark.parametrize("seed", range(10))
def test_probabilities_sum_to_one_after_any_history(seed):
    random = np.random.default_rng(seed)
    seen = [[SYMBOLS], *(random.integers(1, SYMBOLS + 1, random.integers(9)).tolist() for _ in range(1 + 20 * seed))]
    model = train_ngrams(seen)
    for sequence in [*seen[:10], *(random.integers(1, SYMBOLS + 2, 8).tolist() for _ in range(10))]:
        steps = [distribution(model, sequence[:end]) for end in range(len(sequence) + 1)]
        assert [step.sum() for step in steps] == pytest.approx([1] * len(steps))
        expected = sum(np.log(step[symbol]) for step, symbol in zip(steps, [*sequence, EDGE], strict=True))
        [score] = score_sequences(model, np.array(sequence, np.int64), np.array([0, len(sequence)]))
        assert score == pytest.approx(expected)
