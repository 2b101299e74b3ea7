"""The weighted edit distance between words against the whole table of dynamic programming."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ncm.alignment.similarity import NO_LETTER, learn_costs, similarity_all
from ncm.alignment.thresholds import ALIGNMENT
from ncm.alignment.word_features import word_features
from ncm.lexicon.analysis import build_lexicon
from ncm.lexicon.language import load_language
from ncm.text.tokenizer import Tokenizer
from ncm.text.vocabulary import describe_forms


def distance(first, second, costs):
    def gap(word, at):
        cost = costs[word[at], NO_LETTER]
        return min(cost, ALIGNMENT.doubling_cost) if at > 0 and word[at] == word[at - 1] else cost

    table = np.full((len(first) + 1, len(second) + 1), np.inf)
    table[0, 0] = 0
    for i, j in np.ndindex(table.shape):
        ways = [table[i - 1, j] + gap(first, i - 1)] * (i > 0) + [table[i, j - 1] + gap(second, j - 1)] * (j > 0)
        if i and j:
            ways.append(table[i - 1, j - 1] + costs[first[i - 1], second[j - 1]] * (first[i - 1] != second[j - 1]))
        table[i, j] = min(ways, default=0)
    return table[-1, -1]


@given(st.lists(st.text("abcdef", min_size=1, max_size=9), min_size=2, max_size=6, unique=True))
def test_similarity_is_one_less_the_distance_for_each_letter(words):
    features = word_features(
        build_lexicon(describe_forms(words, Tokenizer()), np.ones(len(words)), load_language("und"))
    )
    sources, targets = np.arange(len(words) - 1), np.arange(1, len(words))
    costs, letters = learn_costs(features, sources, targets), np.split(features.letters, features.letter_offsets[1:-1])
    expected = [1 - distance(a, b, costs) / max(len(a), len(b)) for a, b in pairwise(letters)]
    assert similarity_all(features, costs, sources, targets) == pytest.approx(expected, abs=1e-5)
