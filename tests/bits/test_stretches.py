from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ncm.bits.information import information_of
from ncm.bits.savings import Gains, Scorer
from ncm.bits.stretches import best_stretches, discounts
from ncm.bits.thresholds import BITS
from ncm.core.arrays import Spans
from ncm.core.matrices import rows_of
from ncm.core.workers import start_workers

FACTORS = np.array([[64, 2, 0, 0], [0, 8, 0, 0], [0, 0, 512, 0.5], [0, 0, 0, 3]])
WORDS = st.lists(st.integers(0, 3), max_size=6).map(tuple)


def scorer_of(words):
    gains = Gains(rows_of(sparse.csr_array(FACTORS)), np.ones(4))
    return Scorer(np.array(words, np.int32), gains, gains, information_of(np.full(len(words), 1 / 256)))


@cache
def aligned(source, target):
    """The best alignment of two texts from end to end."""
    if not (source and target):
        return -BITS.extra_word * len(source + target)
    gain = max(np.log2(FACTORS[source[0], target[0]] or 1e-9) - 1, -BITS.other_word)
    skipped = max(aligned(source[1:], target), aligned(source, target[1:])) - BITS.extra_word
    return max(gain + aligned(source[1:], target[1:]), skipped)


@given(WORDS, WORDS)
def test_the_best_stretch_is_the_best_of_all(source, target):
    words, middle = source + target, len(source)
    spans = (Spans(np.array([start]), np.array([end])) for start, end in ((0, middle), (middle, len(words))))
    with start_workers(1) as workers:
        [bits], [box] = best_stretches(scorer_of(words), np.ones(len(words), np.float32), *spans, workers)
    parts = ([own[a:b] for b in range(len(own) + 1) for a in range(b + 1)] for own in (source, target))
    sources, targets = parts
    assert bits == pytest.approx(max(aligned(a, b) for a in sources for b in targets), abs=1e-4)
    assert bits == pytest.approx(aligned(words[box[0] : box[1]], words[box[2] : box[3]]), abs=1e-4)


def test_a_formula_earns_less_than_a_passage_that_is_quoted_a_few_times():
    words = [*[0, 1, 2] * 60, *[3, 4, 5] * 3]
    less = discounts(scorer_of(words), np.arange(0, len(words) + 1, 3))
    assert less[0] == less[-1] == 0 and less[2] > 7
