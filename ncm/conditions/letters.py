"""The same below the word: where letters change, what a condition on that can speak of, and its wording."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from ncm.conditions.features import quoted
from ncm.conditions.lists import NONE
from ncm.conditions.symbols import Sound, Symbols, sound_of
from ncm.conditions.thresholds import CONDITIONS
from ncm.core.arrays import Flags, Floats, Ints, offsets_of, owners, ranges
from ncm.core.hashing import number_keys
from ncm.core.strings import code_points, text_bounds
from ncm.text.letter_edits import LetterChange

EDGE = "\t"  # no word begins or ends with one
_PADDING = 3
_SOUNDS = {Sound.VOWEL: "V", Sound.CONSONANT: "C", NONE: "?"}
_SOUND_NAMES = {"V": "a vowel", "C": "a consonant", "?": "a sign"}


class Window(NamedTuple):
    """A feature: so many letters `before` and `after` a change, or just their sounds."""

    name: str
    before: int
    after: int
    by_sound: bool = False


WINDOWS = (
    Window("sound before", 1, 0, by_sound=True),
    Window("sound after", 0, 1, by_sound=True),
    Window("sounds around", 1, 1, by_sound=True),
    Window("letter before", 1, 0),
    Window("letter after", 0, 1),
    Window("letters around", 1, 1),
    Window("letters before", 2, 0),
    Window("letters after", 0, _PADDING),
)
NAMES = (*(window.name for window in WINDOWS), "syllable", "class")
_SYLLABLE, CLASS = len(WINDOWS), len(WINDOWS) + 1
_SYLLABLES = "the first syllable", "a later syllable"


class LetterChanges(NamedTuple):
    words: Ints
    starts: Ints
    ends: Ints
    olds: list[str]
    news: list[str]


class Spellings(NamedTuple):
    """Some words in one row, with edges between them."""

    words: list[str]
    codes: Ints
    sounds: Ints  # code points too
    syllables: Ints  # 1 from the first consonant after a vowel of the word, and 0 before it
    classes: Ints  # of the word
    starts: Ints
    ends: Ints  # at the first edge after each word

    def places(self) -> tuple[Ints, Ints]:
        """List where a change may begin, at each letter and each word's end; and the word of each place."""
        return ranges(self.starts, self.ends + 1), owners(offsets_of(self.ends + 1 - self.starts))

    def changes(self, targets: Ints, symbols: Symbols, find: Callable[[str, str], list[LetterChange]]) -> LetterChanges:
        """List the changes that `find` sees between these words and some bases, their `targets`."""
        pairs = enumerate(zip(self.words, (symbols.strings[base] for base in targets.tolist()), strict=True))
        found = [(word, run) for word, (old, new) in pairs if old != new for run in find(old, new)]
        words, places = np.array([(word, len(run.before)) for word, run in found], np.int64).reshape(-1, 2).T
        starts, olds = self.starts[words] + places, [run.old for _, run in found]
        return LetterChanges(words, starts, starts + np.diff(text_bounds(olds)), olds, [run.new for _, run in found])

    def values_at(self, starts: Ints, ends: Ints) -> Ints:
        """Give a row for each feature, with a number for its value around each span."""
        values = np.empty((len(NAMES), len(starts)), np.int32)
        for window, row in zip(WINDOWS, values, strict=False):
            codes, keys = self.sounds if window.by_sound else self.codes, np.zeros(len(starts), np.int64)
            for places in (*(starts - 1 - n for n in range(window.before)), *(ends + n for n in range(window.after))):
                keys = keys << 21 | codes[places]
            row[:] = number_keys(keys)[0]
        values[_SYLLABLE], values[CLASS] = self.syllables[starts], self.classes[starts]
        return values

    def seen(self, feature: int, start: int, end: int, class_names: Sequence[str]) -> tuple[str, str]:
        """Give what a window shows before and after a span; or the name of another feature's value, and nothing."""
        if feature >= _SYLLABLE:
            return _SYLLABLES[self.syllables[start]] if feature == _SYLLABLE else class_names[self.classes[start]], ""
        window = WINDOWS[feature]
        codes = self.sounds if window.by_sound else self.codes
        return "".join(map(chr, codes[start - window.before : start])), "".join(map(chr, codes[end:][: window.after]))


def spellings_of(bases: Ints, symbols: Symbols) -> Spellings:
    """Lay some words in a row. No window reaches from one into the next, even from its closing edge."""
    words, padding = [symbols.strings[base] for base in bases.tolist()], EDGE * (_PADDING + 1)
    codes, bounds = code_points(padding.join(["", *words, ""])), text_bounds(words)
    starts = bounds[:-1] + len(padding) * np.arange(1, len(bounds))
    numbers, firsts = number_keys(codes.astype(np.int64))
    kinds = (own if own == EDGE else _SOUNDS[sound_of(own, symbols.vowels)] for own in map(chr, codes[firsts].tolist()))
    sounds = code_points("".join(kinds))[numbers]
    closed = np.cumsum((sounds == ord("C")) & (np.roll(sounds, 1) == ord("V")))
    sizes = np.diff([0, *starts, len(codes)])
    syllables = closed > np.append(0, closed[starts]).repeat(sizes)
    classes = np.append(0, symbols.base_classes[symbols.forms[bases]]).repeat(sizes)
    return Spellings(words, codes, sounds, syllables.astype(np.int8), classes, starts, starts + np.diff(bounds))


def are_respellings(sources: Ints, targets: Ints, symbols: Symbols) -> Flags:
    """Tell which of some pairs of bases are words that have most of their letters in common."""
    sides = ([symbols.strings[base] for base in side.tolist()] for side in (sources, targets))
    distances = cpdist(*sides, scorer=Levenshtein.normalized_distance)
    are_words = symbols.is_word[symbols.forms[sources]] & symbols.is_word[symbols.forms[targets]]
    return np.asarray((distances <= CONDITIONS.respelt) & (are_words > 0))


def naming_bits(letters: Ints, symbols: Symbols) -> Floats:
    """Price the feature and the value of a condition, for each of some alphabets of so many `letters` with the edge."""
    kinds = (np.full(len(letters), len(_SOUNDS) + 1) if window.by_sound else letters for window in WINDOWS)
    bits = [(window.before + window.after) * np.log2(own) for window, own in zip(WINDOWS, kinds, strict=True)]
    bits += (np.full(len(letters), np.log2(len(values))) for values in (_SYLLABLES, symbols.class_names))
    return np.asarray(np.log2(len(NAMES)) + np.column_stack(bits))


def in_words(feature: int, shown: tuple[str, str]) -> str:
    """State the condition that a feature shows this."""
    before, after = shown
    if feature >= _SYLLABLE:
        return f"in {before}"
    window = WINDOWS[feature]
    left, right = (_SOUND_NAMES.get(own, "") if window.by_sound else quoted(own) for own in (before, after))
    if before and after and EDGE not in before + after:
        return f"between {left[2:]}s" if window.by_sound and left == right else f"between {left} and {right}"
    parts = []
    for seen, whole, word, kind, edge in (
        (before, left, "after", "initial", "start"),
        (after, right, "before", "final", "end"),
    ):
        if letters := seen.strip(EDGE):
            parts.append(f"{word} {whole}" if letters == seen else f"{word} {kind} {quoted(letters)}")
        elif seen:
            parts.append(f"at the {edge} of a word")
    return " ".join(parts) if (before + after).strip(EDGE) or len(parts) == 1 else "as a word by itself"
