"""Which of several readings fits between its neighbours.

Two things tell: what the target has around each word, and what stood around the old form when it was read so.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.hashing import Table, add_tallies, look_up_all, mix_all, number_keys, table_of, tally, text_hashes
from ncm.normalize.thresholds import NORMALIZE

WORD, ENDING = 0, 1  # the rows of `word_marks`
_EDGE = 0  # the mark of the empty word, which ends a passage

# A kind of neighbour is the word, or the ending of the word, at some distances.
_NEAR = {
    "word before": (WORD, (-1,)),
    "word after": (WORD, (1,)),
    "ending before": (ENDING, (-1,)),
    "ending after": (ENDING, (1,)),
    "words on both sides": (WORD, (-1, 1)),
}
_ALL = _NEAR | {
    "second word before": (WORD, (-2,)),
    "second word after": (WORD, (2,)),
    "two words before": (WORD, (-2, -1)),
    "two words after": (WORD, (1, 2)),
}
_KINDS = {WORD: _ALL, ENDING: _NEAR}  # that are counted for a reading, and for its ending
CONTEXT = [
    *(f"new {kind}" for kind in _ALL),
    *(f"new {kind}, for the ending" for kind in _NEAR),
    *(f"old {kind}" for kind in _NEAR),
    "old words around",
]


class Places(NamedTuple):
    """Spans in a text, which ends in an empty word."""

    marks: Ints
    starts: Ints
    ends: Ints


class Choice(NamedTuple):
    """Readings, each with the number of its place."""

    places: Ints
    olds: Ints  # the hash of its form
    news: Ints  # its own hash
    marks: Ints
    shares: Floats  # of its form's uses


class NewNeighbours(NamedTuple):
    """What stands around words in the target, or around endings. Only words that are ever in doubt have entries."""

    together: Table  # by word and neighbour
    shares: Table  # by neighbour: its share of all places
    uses: Table  # by word
    variety: Table  # by word and kind of neighbour: how many different ones it has


class Context(NamedTuple):
    new: Sequence[NewNeighbours]  # for words, and for endings
    old: Table  # by form and neighbour, and by those and reading

    def lifts(self, old: Places, new_marks: Ints, choice: Choice) -> Floats:
        """Say how much likelier, as a logarithm, each kind in CONTEXT makes each reading.

        `new_marks` are those of the old text's likeliest readings.
        """
        new = old._replace(marks=new_marks)
        by_new = (lifts for row in _KINDS for lifts in _new_lifts(self.new[row], row, new, choice))
        by_old = (_old_lift(self.old, keys, choice) for keys in _neighbours(old, len(_NEAR)))
        around = [(_old_lift(self.old, keys, choice), is_there[choice.places]) for keys, is_there in _words_around(old)]
        lifts, are_there = np.array(around).transpose(1, 0, 2)
        return np.stack(
            [*by_new, *by_old, (lifts * are_there).sum(axis=0) / np.sqrt(are_there.sum(axis=0) + 1)], axis=1
        )


def word_marks(words: Sequence[str]) -> Ints:
    """Hash each word and its ending, in two rows. A phrase goes by its last word."""
    words = [word.rpartition(" ")[2] for word in words]
    return text_hashes([*words, *(word[-NORMALIZE.ending_letters :] for word in words)]).reshape(2, -1)


def learn_new_neighbours(marks: Ints, doubtful: Ints) -> list[NewNeighbours]:
    """Count the neighbours of the `doubtful` hashes in the marks of a text, and those of every ending."""
    return [_count(marks, WORD, np.isin(marks[WORD], doubtful)), _count(marks, ENDING, marks[WORD] != _EDGE)]


def _count(marks: Ints, row: int, rows: Flags) -> NewNeighbours:
    """A large text forgets the neighbours that it has once."""
    places = np.arange(marks.shape[1])
    words, least = marks[row][rows], 1 + (len(places) > NORMALIZE.large_target)
    together, shares, variety = [], [], []
    for kind, keys in enumerate(_neighbours(Places(marks, places, places + 1), len(_KINDS[row]))):
        (numbers, firsts), joint = number_keys(keys), mix_all(words, keys[rows])
        counts = np.bincount(numbers)
        shares.append((keys[firsts][counts >= least], counts[counts >= least] / len(places)))
        variety.append(tally(_of_kind(words[number_keys(joint)[1]], kind)))
        together.append(tally(joint[counts[numbers[rows]] >= least]))
    tables = (table_of(*map(np.concatenate, zip(*parts, strict=True))) for parts in (together, shares, variety))
    return NewNeighbours(next(tables), next(tables), table_of(*tally(words)), next(tables))


def learn_old_neighbours(places: Places, olds: Ints, news: Ints) -> Table:
    """Count the neighbours of some hashed old forms, for each form and for each of its readings."""
    is_sampled = np.arange(len(olds)) % (len(olds) // NORMALIZE.max_around + 1) == 0
    near = ((keys, np.ones(len(olds), bool)) for keys in _neighbours(places, len(_NEAR)))
    around = ((keys, is_there & is_sampled) for keys, is_there in _words_around(places))
    forms = ((mix_all(olds[rows], keys[rows]), news[rows]) for found in (near, around) for keys, rows in found)
    return table_of(*add_tallies(tally(keys) for own, read in forms for keys in (own, mix_all(own, read))))


def _new_lifts(neighbours: NewNeighbours, row: int, places: Places, choice: Choice) -> Iterator[Floats]:
    uses = look_up_all(neighbours.uses, words := choice.marks[row])
    for kind, keys in enumerate(_neighbours(places, len(_KINDS[row]))):
        usual = look_up_all(neighbours.shares, keys)[choice.places]
        seen = look_up_all(neighbours.together, mix_all(words, keys[choice.places]))
        unseen = NORMALIZE.caution * look_up_all(neighbours.variety, _of_kind(words, kind)) + 1
        lift = np.maximum(seen - NORMALIZE.neighbour_discount, 0) / np.maximum(usual, 1e-12)
        yield np.log((lift + unseen) / (uses + unseen)) * (usual > 0)


def _old_lift(counts: Table, neighbours: Ints, choice: Choice) -> Floats:
    keys = mix_all(choice.olds, neighbours[choice.places])
    uses, chosen = look_up_all(counts, keys), look_up_all(counts, mix_all(keys, choice.news))
    return np.asarray(np.log((chosen / choice.shares + NORMALIZE.old_caution) / (uses + NORMALIZE.old_caution)))


def _of_kind(words: Ints, kind: int) -> Ints:
    return mix_all(words, np.full(len(words), kind))


def _neighbours(places: Places, kinds: int) -> Iterator[Ints]:
    """Hash the neighbours of the first so many kinds. Wrapping round meets an edge, and nothing is seen beyond one."""
    marks, starts, ends = places
    for kind, (row, distances) in enumerate([*_ALL.values()][:kinds]):
        keys = np.full(len(starts), kind)
        for distance in distances:
            own = starts if distance < 0 else ends - 1
            nearer = marks[WORD].take(own + np.sign(distance), mode="wrap")
            keys = mix_all(keys, np.where(nearer == _EDGE, _EDGE, marks[row].take(own + distance, mode="wrap")))
        yield keys


def _words_around(places: Places) -> Iterator[tuple[Ints, Flags]]:
    """Give the words at each distance, and whether the passage reaches so far. They show its dialect and its topic."""
    for step, own in ((-1, places.starts), (1, places.ends - 1)):
        is_there = np.ones(len(own), bool)
        for distance in range(1, NORMALIZE.reach + 1):
            words = places.marks[WORD].take(own + step * distance, mode="wrap")
            is_there = is_there & (words != _EDGE)
            yield words, is_there
