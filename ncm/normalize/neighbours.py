"""Which of several words fits between its neighbours, by what the target text has around each."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import Table, add_tallies, look_up_all, mix_all, number_keys, table_of, tally
from ncm.normalize.thresholds import NORMALIZE

# A feature is the word, or the ending of the word, at some distances. They overlap, so none counts in full.
WORD, ENDING = 0, 1  # the rows of `word_marks`
_SINGLE = (WORD, 1, NORMALIZE.next_word), (WORD, 2, NORMALIZE.second_word), (ENDING, 1, NORMALIZE.next_ending)
_WEIGHTS: dict[tuple[int, tuple[int, ...]], float] = {
    **{(row, (distance,)): weight for row, reach, weight in _SINGLE for distance in (-reach, reach)},
    **{(WORD, distances): NORMALIZE.two_words for distances in ((-2, -1), (1, 2), (-1, 1))},
}


class Neighbours(NamedTuple):
    """What stands around words in the target. Only those that are ever in doubt have entries."""

    together: Table  # by word and feature
    features: Table  # share of all places
    uses: Table  # by word
    variety: Table  # by word and kind of feature: how many different ones it has


def word_marks(words: Sequence[str]) -> Ints:
    """Hash each word and its ending, in two rows."""
    texts = [*words, *(word[-NORMALIZE.ending_letters :] for word in words)]
    digests = b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.asarray(np.frombuffer(digests, "<i8") & (1 << 62) - 1).reshape(2, -1)


def learn_neighbours(texts: Iterable[Ints], doubtful: Ints) -> Neighbours:
    """Count the neighbours of the `doubtful` hashes. A text is its marks, with an empty word after each passage."""
    together, features, uses, places = [], [], [], 0
    members: list[list[Ints]] = [[np.empty((2, 0), np.int64)] for _ in _WEIGHTS]
    for marks in texts:
        rows, places = np.isin(marks[WORD], doubtful), places + marks.shape[1]
        words = marks[WORD][rows]
        uses.append(tally(words))
        for kind, keys in enumerate(_feature_keys(marks, np.arange(marks.shape[1]))):
            joint = mix_all(words, keys[rows])
            features.append(tally(keys))
            together.append(tally(joint))
            members[kind].append(np.stack([joint, words])[:, number_keys(joint)[1]])
    variety = []
    for kind, parts in enumerate(members):
        joint, words = np.concatenate(parts, axis=1)
        variety.append(tally(_kind_keys(words[number_keys(joint)[1]], kind)))
    keys, sums = add_tallies(features)
    by_feature, by_word, by_kind = (table_of(*add_tallies(parts)) for parts in (together, uses, variety))
    return Neighbours(by_feature, table_of(keys, sums / max(places, 1)), by_word, by_kind)


def fit_of(neighbours: Neighbours, marks: Ints, places: Ints, words: Ints) -> Floats:
    """Say how much likelier, as a logarithm, the neighbours of each place make each of `words` there."""
    fit, uses = np.zeros(len(places)), look_up_all(neighbours.uses, words)
    for kind, (keys, weight) in enumerate(zip(_feature_keys(marks, places), _WEIGHTS.values(), strict=True)):
        usual = look_up_all(neighbours.features, keys)
        seen = look_up_all(neighbours.together, mix_all(words, keys))
        unseen = NORMALIZE.caution * look_up_all(neighbours.variety, _kind_keys(words, kind)) + 1
        lift = np.maximum(seen - NORMALIZE.neighbour_discount, 0) / np.maximum(usual, 1e-12)
        fit += weight * np.log((lift + unseen) / (uses + unseen)) * (usual > 0)
    return fit


def _kind_keys(words: Ints, kind: int) -> Ints:
    return mix_all(words, np.full(len(words), kind))


def _feature_keys(marks: Ints, places: Ints) -> Iterable[Ints]:
    edge = word_marks([""])[WORD, 0]
    for kind, (row, distances) in enumerate(_WEIGHTS):
        keys = np.full(len(places), kind)
        for distance in distances:
            # A text ends in an empty word, so that wrapping round meets an edge too. Nothing is seen beyond one.
            nearer = marks[WORD].take(places + np.sign(distance), mode="wrap")
            keys = mix_all(keys, np.where(nearer == edge, edge, marks[row].take(places + distance, mode="wrap")))
        yield keys
