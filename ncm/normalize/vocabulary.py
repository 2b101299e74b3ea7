"""How likely a word is in the new spelling: by the target, and by the language at large, of which that is a sample."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints, offsets_of
from ncm.core.hashing import PrefixSet, prefix_set
from ncm.lexicon.frequencies import Frequencies, GeneralWords, Standing
from ncm.lexicon.language import with_marks_rewritten
from ncm.lexicon.pack import Pack
from ncm.lexicon.skeletons import SkeletonIndex, index_skeletons
from ncm.normalize.ngrams import NgramModel, train_on_words
from ncm.normalize.thresholds import NORMALIZE
from ncm.text.keys import without_diacritics


class Known(NamedTuple):
    """What is known of some words."""

    counts: Floats  # in the target
    shares: Floats  # in the language at large
    standings: Ints
    is_name: Flags  # it is only known with a capital
    is_capital: Flags  # it has one here

    @property
    def is_word(self) -> Flags:
        return np.asarray(
            (self.counts > 0) | (self.standings >= np.where(self.is_capital, Standing.NAME, Standing.LISTED))
        )

    @property
    def case_shares(self) -> Floats:
        """The share of a word's uses that have this case."""
        with_capital = np.where(self.is_name, 1, NORMALIZE.capital_word)
        return np.where(self.is_capital, with_capital, np.where(self.is_word, 1, NORMALIZE.small_name))

    @property
    def is_todays(self) -> Flags:
        is_known_name = self.is_capital & (self.shares >= NORMALIZE.known_name)
        return np.asarray((self.counts > 0) | (self.standings == Standing.VOUCHED) | is_known_name)


class Vocabulary(NamedTuple):
    counts: Mapping[str, int]  # of the target's words
    size: int  # of the target, in words
    names: Set[str]  # the words that it writes with a capital
    own: Set[str]  # the words of the user's lists
    abandoned: Set[str]  # words of today that count as none
    general: Frequencies
    prefixes: PrefixSet
    skeletons: tuple[SkeletonIndex, ...]
    letters: NgramModel
    pack: Pack
    ligatures: Mapping[int, str]  # that the target has and the lists lack

    def known(self, words: Sequence[str], is_capital: Flags) -> Known:
        """Look up words. One that no list has may be made of some that it has: sea-rocks, king's, loveth."""
        counts = np.array([self.counts.get(word, 0) for word in words], float)
        shares, standings = self.general.look_up([word if word.isascii() else self._cited(word) for word in words])
        if self.own:
            is_own = np.array([word in self.own for word in words], bool)
            shares[is_own], standings[is_own] = np.maximum(shares[is_own], NORMALIZE.own_share), Standing.VOUCHED
        unlisted = np.flatnonzero(standings < Standing.LISTED).tolist()
        if made := [(row, parts) for row in unlisted for parts in self._parts(words[row])]:
            rows, (made_shares, made_standings) = [row for row, _ in made], self._made_of([parts for _, parts in made])
            np.maximum.at(shares, rows, made_shares)
            np.maximum.at(standings, rows, made_standings)
        if self.abandoned:
            is_abandoned = np.array([word in self.abandoned and word not in self.own for word in words], bool)
            counts[is_abandoned], shares[is_abandoned], standings[is_abandoned] = 0, 0, Standing.NONE
        is_name = np.where(counts > 0, [word in self.names for word in words], standings < Standing.LISTED)
        return Known(counts, shares, standings, is_name.astype(bool), is_capital)

    def log_prior(self, known: Known, letters: Floats, target_weight: float) -> Floats:
        """Mix the target, the language, and unknown words by the log probabilities of their `letters`."""
        in_target = known.counts / self.size
        listed = target_weight * in_target + (1 - target_weight) * known.shares
        listed *= known.case_shares
        unknown = np.where(known.is_capital, NORMALIZE.unknown_name, NORMALIZE.unknown_word)
        return np.asarray(np.logaddexp(np.log(listed + 1e-300), np.log(unknown) + letters))

    def with_skeletons(self, skeletons: Sequence[str]) -> list[set[str]]:
        return [set().union(*found) for found in zip(*(own.look_up(skeletons) for own in self.skeletons), strict=True)]

    def _made_of(self, made: Sequence[Sequence[str]]) -> tuple[Floats, Ints]:
        """Give the frequency and the standing of words by those of their parts."""
        parts, starts = [part for own in made for part in own], offsets_of([*map(len, made)])[:-1]
        shares, standings = self.general.look_up(parts)
        counts = np.array([self.counts.get(part, 0) for part in parts], float)
        standings[(counts > 0) | [part in self.own for part in parts]] = Standing.VOUCHED
        shares = np.maximum(shares, counts / self.size) * (standings >= Standing.NAME)
        least = np.minimum.reduceat(standings, starts)
        standing = np.where(least >= Standing.NAME, least.clip(max=Standing.LISTED), Standing.NONE)
        return NORMALIZE.made_share * np.multiply.reduceat(shares, starts), standing

    def _cited(self, word: str) -> str:
        """Write a word as the lists would: without the accents that follow from the next, or the target's ligatures."""
        return with_marks_rewritten(word, self.pack.lookup).translate(self.ligatures)

    def _parts(self, word: str) -> Iterator[list[str]]:
        if word.isalpha():
            yield from ([form] for ending in self.pack.archaic_endings for form in ending.results(word))
            yield from ([form] for form in self.pack.archaic_forms.get(word, ()))
        elif all(parts := re.split("[- _]", self.pack.host(word))) and parts != [word]:
            yield parts


def vocabulary_of(
    counts: Mapping[str, int], names: Set[str], own: Set[str], abandoned: Set[str], general: GeneralWords, pack: Pack
) -> Vocabulary:
    words = [*counts, *sorted(own)]
    letters = train_on_words(dict.fromkeys([*words, *general.commonest]))
    size = sum(counts.values()) + NORMALIZE.min_target_size
    prefixes = prefix_set(words) | general.prefixes
    skeletons = index_skeletons(words, pack), general.skeletons
    ligatures = _unlisted_ligatures(counts, general.frequencies, pack)
    return Vocabulary(
        counts, size, names, own, abandoned, general.frequencies, prefixes, skeletons, letters, pack, ligatures
    )


def _unlisted_ligatures(words: Collection[str], general: Frequencies, pack: Pack) -> dict[int, str]:
    """Find the ligatures of the target that the lists write out, as a Latin dictionary does with æ."""
    found: dict[int, str] = {}
    for sign, letters in zip(pack.signs, map(without_diacritics, pack.signs), strict=True):
        if len(sign) == 1 and len(letters) > 1:
            written = [word for word in words if sign in word]
            plain = [word.replace(sign, letters) for word in written]
            as_written, as_plain = (np.sum(general.look_up(own)[1] >= Standing.LISTED) for own in (written, plain))
            found |= {ord(sign): letters} if as_plain > 2 * as_written else {}
    return found
