"""How alike two words are in their letters, when the changes that a corpus often makes count for little."""

import numpy as np

from ncm.alignment.thresholds import ALIGNMENT
from ncm.alignment.word_features import ALPHABET, LONGEST_WORD, WordFeatures
from ncm.core.arrays import Floats, Ints
from ncm.core.kernels import kernel, leaf
from ncm.text.letter_edits import letter_edits

NO_LETTER = ALPHABET


def plain_costs() -> Floats:
    """Price each letter for each other, or for none, at 1. None for none is the cost of doubling a letter."""
    costs = np.ones((ALPHABET + 1, ALPHABET + 1), np.float32)
    costs[NO_LETTER, NO_LETTER] = ALIGNMENT.doubling_cost
    return costs


def learn_costs(features: WordFeatures, sources: Ints, targets: Ints) -> Floats:
    """Learn costs from pairs of like words: a change is cheap when many different pairs show it."""
    letters, offsets = "".join(map(chr, features.letters.clip(max=ALPHABET - 1).tolist())), features.letter_offsets
    changes = np.zeros((ALPHABET + 1, ALPHABET + 1))
    spans = np.stack([offsets[sources], offsets[sources + 1], offsets[targets], offsets[targets + 1]], axis=1)
    for start, end, other_start, other_end in spans.tolist():
        for _, old, new in letter_edits(letters[start:end], letters[other_start:other_end]):
            changes[ord(old) if old else NO_LETTER, ord(new) if new else NO_LETTER] += 1
    shares = (changes + changes.T) / (len(sources) + ALIGNMENT.change_prior)
    costs = np.log(shares + 1e-9) / np.log(ALIGNMENT.rare_change)
    return np.asarray(np.clip(costs, ALIGNMENT.cheapest_change, plain_costs()), np.float32)


@leaf
def _bit_count(bits: int) -> int:
    bits -= bits >> 1 & 0x5555555555555555
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333)
    return (bits + (bits >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56 & 0x7F


@leaf
def may_be_alike(features: WordFeatures, a: int, b: int, min_shared: float) -> bool:
    first, second = features.letter_sets[a], features.letter_sets[b]
    return _bit_count(first & second) / max(_bit_count(first | second), 1) >= min_shared


@leaf
def _gap_cost(letters: Ints, at: int, start: int, costs: Floats) -> float:
    cost = costs[min(letters[at], ALPHABET - 1), NO_LETTER]
    return float(min(cost, costs[NO_LETTER, NO_LETTER]) if at > start and letters[at] == letters[at - 1] else cost)


@leaf
def similarity(features: WordFeatures, costs: Floats, a: int, b: int, scratch: Floats) -> float:
    """Give 1 less the weighted edit distance for each letter of the longer word."""
    letters, offsets = features.letters, features.letter_offsets
    start, other = offsets[a], offsets[b]
    length, other_length = offsets[a + 1] - start, offsets[b + 1] - other
    row, gaps = scratch[: LONGEST_WORD + 1], scratch[LONGEST_WORD + 1 :]
    row[0] = 0
    for j in range(other_length):
        gaps[j] = _gap_cost(letters, other + j, other, costs)
        row[j + 1] = row[j] + gaps[j]
    for i in range(start, start + length):
        gap, diagonal = _gap_cost(letters, i, start, costs), row[0]
        letter = min(letters[i], ALPHABET - 1)
        row[0] += gap
        for j in range(other_length):
            if letters[i] != letters[other + j]:
                diagonal += costs[letter, min(letters[other + j], ALPHABET - 1)]
            diagonal, row[j + 1] = row[j + 1], min(diagonal, row[j + 1] + gap, row[j] + gaps[j])
    return float(1 - row[other_length] / max(length, other_length, 1))


@kernel
def similarity_scratch() -> Floats:
    return np.empty(2 * LONGEST_WORD + 2, np.float32)


@kernel
def similarity_all(features: WordFeatures, costs: Floats, sources: Ints, targets: Ints) -> Floats:
    scratch, result = similarity_scratch(), np.zeros(len(sources))
    for at in range(len(sources)):
        result[at] = similarity(features, costs, sources[at], targets[at], scratch)
    return result


@leaf
def shared_edge(features: WordFeatures, a: int, b: int) -> int:
    """Count the letters with which two words both begin, or both end."""
    letters, offsets = features.letters, features.letter_offsets
    most = min(offsets[a + 1] - offsets[a], offsets[b + 1] - offsets[b])
    front = back = 0
    while front < most and letters[offsets[a] + front] == letters[offsets[b] + front]:
        front += 1
    while back < most and letters[offsets[a + 1] - 1 - back] == letters[offsets[b + 1] - 1 - back]:
        back += 1
    return max(front, back)
