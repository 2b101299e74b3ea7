"""The randomisers T1 to T5 of Büchler (2013): five ways to make a copy of a corpus in which nothing is re-used."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from ncm.core.arrays import Ints, offsets_of
from ncm.errors import NcmError
from ncm.match.linking.options import RANDOMIZERS
from ncm.match.units import Units

_EDITED = 0.5  # the share of words that random edits touch
_Text = tuple[Ints, Ints]  # words, and the number of them in each unit


def randomized(units: Units, randomizer: str, seed: int) -> Units:
    """Make a random copy of some units. The randomisers of words treat each side by itself."""
    if randomizer not in RANDOMIZERS:
        raise NcmError(f"{randomizer!r} is no randomiser; there are {', '.join(RANDOMIZERS)}")
    random, parts = np.random.default_rng(seed), []
    if randomizer == "T1":
        return _random_letters(units, random)
    for side in dict.fromkeys((units.sources, units.targets)):
        offsets = units.offsets[side.start : side.stop + 1]
        parts.append(_OF_WORDS[randomizer](units.words[offsets[0] : offsets[-1]], np.diff(offsets), random))
    words, lengths = map(np.concatenate, zip(*parts, strict=True))
    return units._replace(words=words, offsets=offsets_of(lengths))


def _random_letters(units: Units, random: Generator) -> Units:
    """Shuffle all letters, so that each word keeps its length and each letter its frequency."""
    written = [units.names[word] for word in units.words.tolist()]
    letters = "".join(random.permutation([*"".join(written)]))
    bounds = offsets_of([*map(len, written)]).tolist()
    names = [letters[start:end] for start, end in pairwise(bounds)]
    return units._replace(words=np.arange(len(names))).renamed(names)


def _shuffled(words: Ints, lengths: Ints, random: Generator) -> _Text:
    return random.permutation(words), lengths


def _recut(words: Ints, lengths: Ints, random: Generator) -> _Text:
    cuts = np.sort(random.integers(len(words) + 1, size=len(lengths) - 1))
    return random.permutation(words), np.diff(cuts, prepend=0, append=len(words))


def _markov(words: Ints, lengths: Ints, random: Generator) -> _Text:
    """Generate units in which each word follows the one before it as often as it does in the corpus."""
    by_word, bounds = np.argsort(words, kind="stable"), offsets_of(np.bincount(words))
    starts, made = offsets_of(lengths)[:-1], np.empty_like(words)
    units = np.flatnonzero(lengths)
    places = random.choice(starts[units], len(units))
    for step in range(lengths.max()):
        units, places = units[lengths[units] > step], places[lengths[units] > step]
        made[starts[units] + step] = word = words[places]
        places = (by_word[random.integers(bounds[word], bounds[word + 1])] + 1) % len(words)
    return made, lengths


def _edited(words: Ints, lengths: Ints, random: Generator) -> _Text:
    """Edit words at random: drop them, replace them, or put another after them, in equal parts."""
    edits = random.choice(4, len(words), p=[_EDITED / 3] * 3 + [1 - _EDITED])
    copies = np.array([0, 1, 2, 1])[edits]
    bounds, made = offsets_of(copies), np.repeat(words, copies)
    new = bounds[1:][(edits == 1) | (edits == 2)] - 1
    made[new] = random.choice(words, len(new))
    return made, np.diff(bounds[offsets_of(lengths)])


_OF_WORDS = {"T2": _shuffled, "T3": _recut, "T4": _markov, "T5": _edited}
