"""An n-gram model over numbered symbols, with interpolated Kneser-Ney smoothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints, offsets_of
from ncm.core.hashing import Table, look_up, mix, mix_all, number_keys, table_of
from ncm.core.kernels import kernel, leaf
from ncm.core.strings import code_points
from ncm.normalize.thresholds import NORMALIZE

ORDER = 6
EDGE = 0  # the symbol before and after each sequence


class NgramModel(NamedTuple):
    probabilities: Table  # by context and symbol: the discounted share
    backoff_masses: Table  # by context: the share that goes to the next shorter one
    floor: float


def train_ngrams(sequences: Sequence[Sequence[int]]) -> NgramModel:
    padding = [EDGE] * (ORDER - 1)
    symbols = np.array([symbol for sequence in sequences for symbol in (*padding, *sequence, EDGE)], np.int64)
    starts = offsets_of([len(sequence) + ORDER for sequence in sequences])[:-1]
    places = np.delete(np.arange(len(symbols)), (starts[:, None] + np.arange(ORDER - 1)).ravel())
    histories = [symbols[places - distance] for distance in range(1, ORDER)]
    return train_on_histories(histories, symbols[places], 1 / (symbols.max(initial=0) + 2.0))


def train_on_histories(histories: Sequence[Ints], symbols: Ints, floor: float) -> NgramModel:
    """Train on symbols, each with the ORDER - 1 others that it depends on. The last of those is given up first."""
    contexts = [np.zeros(len(symbols), np.int64)]
    for history in histories:
        contexts.append(mix_all(contexts[-1], history))
    probabilities, backoff_masses = [], []
    rows = np.arange(len(symbols))  # a shorter n-gram counts once for each different longer one
    for context in reversed(contexts):
        keys = mix_all(context[rows], symbols[rows])
        numbers, firsts = number_keys(keys)
        counts, rows = np.bincount(numbers), rows[firsts]
        owners, owner_firsts = number_keys(context[rows])
        totals, discounts = np.bincount(owners, counts), np.take(NORMALIZE.discounts, counts - 1, mode="clip")
        probabilities.append((keys[firsts], (counts - discounts) / totals[owners]))
        backoff_masses.append((context[rows][owner_firsts], np.bincount(owners, discounts) / totals))
    tables = (table_of(*map(np.concatenate, zip(*parts, strict=True))) for parts in (probabilities, backoff_masses))
    return NgramModel(next(tables), next(tables), floor)


def train_on_words(words: Iterable[str]) -> NgramModel:
    """Train a model of the letters of some words."""
    return train_ngrams([[*map(ord, word)] for word in words])._replace(floor=NORMALIZE.letter_floor)


def score_words(model: NgramModel, words: Sequence[str]) -> Floats:
    return score_sequences(model, code_points("".join(words)), offsets_of([*map(len, words)]))


@leaf
def find_contexts(model: NgramModel, history: Ints, contexts: Ints, backoff_masses: Floats) -> int:
    """Fill in the known contexts of a history (latest symbol first), shortest first, and return their number."""
    context = 0
    for length in range(ORDER):
        backoff_masses[length], contexts[length] = look_up(model.backoff_masses, context), context
        if backoff_masses[length] == 0:
            return length
        context = mix(mix(0, context), history[length])
    return ORDER


@leaf
def log_probability(model: NgramModel, contexts: Ints, backoff_masses: Floats, known: int, symbol: int) -> float:
    probability, seen = model.floor, 1.0
    for length in range(known):
        if seen:  # what a short context has not seen, a longer one has not either
            seen = look_up(model.probabilities, mix(mix(0, contexts[length]), symbol))
        probability = seen + backoff_masses[length] * probability
    return float(np.log(probability))


@kernel
def score_sequences(model: NgramModel, symbols: Ints, offsets: Ints) -> Floats:
    """Compute the log probability of each sequence."""
    scores = np.zeros(len(offsets) - 1)
    history, contexts, backoff_masses = np.empty(ORDER, np.int64), np.empty(ORDER, np.int64), np.empty(ORDER)
    for row in range(len(scores)):
        history[:] = EDGE
        for at in range(offsets[row], offsets[row + 1] + 1):
            symbol = symbols[at] if at < offsets[row + 1] else EDGE
            known = find_contexts(model, history, contexts, backoff_masses)
            scores[row] += log_probability(model, contexts, backoff_masses, known, symbol)
            for back in range(ORDER - 1, 0, -1):
                history[back] = history[back - 1]
            history[0] = symbol
    return scores
