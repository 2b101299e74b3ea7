"""Tell the old stretches of a text from the modern and the foreign ones, by a hidden Markov model."""

from collections.abc import Sequence

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.kernels import kernel
from ncm.lexicon.frequencies import Frequencies, foreign_key
from ncm.normalize.thresholds import NORMALIZE

OLD, MODERN, FOREIGN = range(3)  # the states; each foreign language has one


def emissions_of(words: Sequence[str], as_old: Floats, as_new: Floats, foreign: Sequence[Frequencies]) -> Floats:
    """Say how likely each word is in each state, from its log probabilities in the old and the new spelling.

    Any old text spells many words as today, and any foreign one has a few that its lists lack.
    """
    keys, own = [*map(foreign_key, words)], np.logaddexp(as_old, as_new) - np.log(2)
    unknown = np.minimum(own, as_new) + np.log(NORMALIZE.unknown_foreign)
    others = (np.logaddexp(np.log(language.look_up(keys)[0] + 1e-300), unknown) for language in foreign)
    logs = np.stack([own, as_new, *others], axis=1)
    has_letters: Flags = np.array([len(word) > 1 and any(map(str.isalpha, word)) for word in words], bool)
    return np.asarray(
        np.exp((logs - logs.max(axis=1, keepdims=True)).clip(-NORMALIZE.max_per_word) * has_letters[:, None])
    )


def old_probabilities(emissions: Floats, words: Ints, offsets: Ints, is_todays: Flags, is_reshaped: Flags) -> Floats:
    """Give the probability that each token is old. `words` has its row of `emissions`; `offsets` bound passages.

    A passage is presumed to be old, but not by a word that `is_todays`: for that, its other words must show it. A token
    that `is_reshaped` had an old shape of a letter, and so shows it whatever its spelling.
    """
    reshaped = emissions.copy()
    reshaped[:, MODERN] *= NORMALIZE.modern_shape
    rows, emissions = words.astype(np.int64) + len(emissions) * is_reshaped, np.vstack([emissions, reshaped])
    states = emissions.shape[1]
    entering = np.full(states, NORMALIZE.enter_foreign)
    first = np.full(states, NORMALIZE.begin_foreign)
    first[OLD], first[MODERN] = 1 - NORMALIZE.begin_modern, NORMALIZE.begin_modern
    moves = np.eye(states) * (1 - NORMALIZE.leave_foreign)
    moves[FOREIGN:, :FOREIGN] = NORMALIZE.leave_foreign * first[:FOREIGN]
    moves[:FOREIGN] = entering
    moves[:FOREIGN, :FOREIGN] = np.where(np.eye(2), 1, NORMALIZE.change_period)
    found = _posteriors(emissions, rows, offsets, first, moves / moves.sum(axis=1, keepdims=True))
    return np.asarray(found[:, OLD] / (1 + is_todays[words] * found[:, MODERN] * (first[OLD] / first[MODERN] - 1)))


@kernel
def _posteriors(emissions: Floats, words: Ints, offsets: Ints, first: Floats, moves: Floats) -> Floats:
    """Compute the posterior of each state at each token, by the forward-backward algorithm."""
    states, forward = len(first), np.empty((len(words), len(first)))
    backward, earlier = np.empty(states), np.empty(states)
    for passage in range(len(offsets) - 1):
        start, end = offsets[passage], offsets[passage + 1]
        for at in range(start, end):
            total = 0.0
            for state in range(states):
                reached = first[state] if at == start else 0.0
                for before in range(states if at > start else 0):
                    reached += forward[at - 1, before] * moves[before, state]
                forward[at, state] = reached * emissions[words[at], state]
                total += forward[at, state]
            for state in range(states):
                forward[at, state] /= total
        for state in range(states):
            backward[state] = 1.0
        for at in range(end - 1, start - 1, -1):
            total = 0.0
            for state in range(states):
                total += forward[at, state] * backward[state]
            for before in range(states):
                forward[at, before] *= backward[before] / total
                earlier[before] = 0.0
                for state in range(states):
                    earlier[before] += moves[before, state] * emissions[words[at], state] * backward[state] / total
            backward, earlier = earlier, backward
    return forward
