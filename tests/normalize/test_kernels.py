"""Each kernel of the normaliser against a plain reference."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from ncm.core.hashing import prefix_set, text_hashes
from ncm.normalize.channel import score_spellings, train_channel
from ncm.normalize.ngrams import ORDER, find_contexts, log_probability
from ncm.normalize.stretches import _posteriors
from ncm.normalize.transducer import align_letters, propose, train_transducer

PAIRS = [("loue", "love"), ("sonne", "son"), ("vnto", "unto"), ("one", "one"), ("oute", "out"), ("tel", "tell")]


def likeliest_alignment(channel, old, new):
    letters, (contexts, masses) = f"\0\0\0{new}\0\0", (np.empty(ORDER, np.int64), np.empty(ORDER))

    @cache
    def best(used, at):
        if at == len(letters) - 2:
            return 0 if used == len(old) else -np.inf
        history = np.array([*(ord(letters[at + distance]) for distance in (0, 1, -1, 2, -2)), 0])
        outputs = [old[used:end].replace(letters[at], "\1") for end in range(used, min(used + 3, len(old)) + 1)]
        known = find_contexts(channel, history, contexts, masses)
        steps = [log_probability(channel, contexts, masses, known, symbol) for symbol in text_hashes(outputs)]
        return max(step + best(used + length, at + 1) for length, step in enumerate(steps))

    return best(0, 2)


def test_the_channel_finds_the_likeliest_alignment():
    channel = train_channel(align_letters(PAIRS))
    pairs = [*PAIRS, ("vnlouen", "unloven"), ("tonne", "ton"), ("sel", "sell"), ("noue", "nove"), ("x", "x")]
    expected = [likeliest_alignment(channel, old, new) for old, new in pairs]
    assert score_spellings(channel, *zip(*pairs, strict=True)) == pytest.approx(expected)
    assert min(expected[: len(PAIRS)]) > likeliest_alignment(channel, "love", "loue")


def test_proposals_begin_with_the_word_and_reach_the_known_ones():
    transducer = train_transducer(align_letters(PAIRS))
    found = propose(transducer, ["vnlouel", "ж"], prefix_set(["unlovell"]))
    assert found.texts[:2] == ["vnlouel", "unlovell"]
    assert {text for word, text in zip(found.words, found.texts, strict=True) if word} == {"ж"}


@pytest.mark.parametrize("seed", range(5))
def test_posteriors_are_sums_over_all_paths(seed):
    random = np.random.default_rng(seed)
    emissions, first, moves = random.random((4, 3)), random.dirichlet([1] * 3), random.dirichlet([1] * 3, 3)
    words, offsets = random.integers(4, size=7), np.array([0, 1, 1, 7])
    expected = np.zeros((7, 3))
    for start, end in ((0, 1), (1, 7)):
        for path in map(list, product(range(3), repeat=end - start)):
            chance = first[path[0]] * moves[path[:-1], path[1:]].prod() * emissions[words[start:end], path].prod()
            expected[np.arange(start, end), path] += chance
    found = _posteriors(emissions, words, offsets, first, moves)
    assert found == pytest.approx(expected / expected.sum(axis=1, keepdims=True))
