"""How common words are in a language at large, by wordfreq and by the language's word lists.

Words are held as hashes, since a million strings would take seconds to load.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import PrefixSet, prefix_set, text_hashes
from ncm.lexicon.language import Language, common_words, load_language
from ncm.lexicon.pack import later_stage
from ncm.lexicon.skeletons import SkeletonIndex, index_skeletons
from ncm.lexicon.thresholds import LEXICON
from ncm.resources import language_tables
from ncm.text.keys import letters_of

_ONE_LETTER = str.maketrans("vj", "ui")


class Standing(IntEnum):
    """How sure it is that a string is a word of today."""

    NONE = 0
    FOUND = 1  # it occurs in today's texts, as names, slips and quotations from old ones do
    NAME = 2  # the dictionary has it with a capital
    LISTED = 3  # the dictionary has it, as it has some old and rare forms
    VOUCHED = 4  # a word list has it, or it is listed and common


class Frequencies(NamedTuple):
    hashes: Ints  # in order
    shares: Floats  # of running text
    standings: NDArray[np.int8]

    def look_up(self, words: Sequence[str]) -> tuple[Floats, NDArray[np.int8]]:
        hashes = text_hashes(words)
        rows = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        is_found = self.hashes[rows] == hashes
        return (self.shares[rows] * is_found).astype(float), self.standings[rows] * is_found


class GeneralWords(NamedTuple):
    frequencies: Frequencies
    prefixes: PrefixSet  # of all that are more than found
    skeletons: SkeletonIndex  # of the commoner ones
    commonest: list[str]


def general_words(language: Language) -> GeneralWords:
    """Gather the words of a language, without those of the user's own lists."""
    found, forms = _found_words(later_stage(language.code), "best"), [*language.dictionary]
    if language.standard_words:
        listed, names = sorted(language.standard_words), [form.lower() for form in forms if form.istitle()]
    else:
        listed, names = [*map(str.lower, forms)], []
    listed += language.grammar
    if found:
        counted = _frequencies([*found], np.fromiter(found.values(), float), Standing.FOUND)
        floor = LEXICON.unfound_share * min(found.values())
        shares = np.maximum(counted.look_up([word.casefold().rstrip("'") for word in listed + names])[0], floor)
    else:
        counted, shares = _frequencies([], np.empty(0), Standing.FOUND), _shares_by_length(listed + names)
    is_common = (shares >= LEXICON.vouched_share) & bool(found)
    standings = np.where(is_common | bool(language.standard_words), Standing.VOUCHED, Standing.LISTED)
    standings[len(listed) - len(language.grammar) : len(listed)] = Standing.VOUCHED
    standings[len(listed) :] = Standing.NAME
    words, ranks = listed + names, np.argsort(-shares, kind="stable").tolist()
    frequencies = _joined([_frequencies(words, shares, standings), counted])
    skeletons = index_skeletons([words[row] for row in ranks[: LEXICON.indexed]], language.pack)
    commonest = [words[row] for row in ranks[: LEXICON.commonest * bool(found)]]
    return GeneralWords(frequencies, prefix_set(words), skeletons, commonest)


def foreign_words(code: str) -> Frequencies:
    """Gather the words by which a stretch is known to be in this language. They are in the form of `foreign_key`."""
    if found := _found_words(code, "small"):
        return _joined([_frequencies([*map(foreign_key, found)], np.fromiter(found.values(), float), Standing.FOUND)])
    forms = "\n".join(load_language(code).dictionary).lower().translate(_ONE_LETTER).split("\n")
    common = sorted(map(foreign_key, common_words().get(code, ())))
    forms = [*compress(forms, map(str.isascii, forms))]
    shares = np.append(np.full(len(common), LEXICON.common_word_share), _shares_by_length(forms))
    return _joined([_frequencies(common + forms, shares, Standing.FOUND)])


def foreign_key(word: str) -> str:
    """Write a word without what printers varied in any language: accents, and u and i for v and j."""
    return letters_of(word).rstrip("'").translate(_ONE_LETTER)


def _found_words(code: str, size: str) -> dict[str, float]:
    """Give wordfreq's list, whose words are case-folded. Left to itself, it would take that of a related language."""
    import wordfreq

    code = language_tables()["frequency_lists"].get(code, code)
    return wordfreq.get_frequency_dict(code, size) if code in wordfreq.available_languages(size) else {}


def _shares_by_length(words: Sequence[str]) -> Floats:
    """Guess frequencies where there are no counts: the words of each length take an equal share of a text."""
    lengths = np.fromiter(map(len, words), np.int64, len(words)).clip(max=LEXICON.usual_lengths)
    return np.asarray(1 / LEXICON.usual_lengths / np.bincount(lengths)[lengths]).clip(max=LEXICON.max_guessed_share)


def _frequencies(words: Sequence[str], shares: Floats, standings: Ints | int) -> Frequencies:
    columns = text_hashes(words), shares.astype(np.float32), np.broadcast_to(standings, len(words)).astype(np.int8)
    order = np.argsort(columns[0], kind="stable")
    return Frequencies._make(column[order] for column in columns)


def _joined(parts: Iterable[Frequencies]) -> Frequencies:
    """Keep the first row of each word. The empty one has a row too, so that no table is empty."""
    columns = zip(_frequencies([""], np.zeros(1), Standing.NONE), *parts, strict=True)
    hashes, shares, standings = map(np.concatenate, columns)
    hashes, rows = np.unique(hashes, return_index=True)
    return Frequencies(hashes, shares[rows], standings[rows])
