"""What a condition can see of a token. Case is kept apart from the word, since it mostly follows from the place."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from ncm.conditions.lists import NONE
from ncm.core.arrays import Ints
from ncm.lexicon.language import Language
from ncm.lexicon.pack import Pack
from ncm.lexicon.word_classes import CAPITALIZED, SIGNS, class_names, content_classes
from ncm.text.characters import QUOTATION_MARKS
from ncm.text.keys import without_diacritics
from ncm.text.vocabulary import number_strings


class Case(IntEnum):
    LOWER = 0
    CAPITAL = 1
    UPPER = 2


class Sound(IntEnum):
    VOWEL = 0
    CONSONANT = 1


class Symbols(NamedTuple):
    """Arrays are by form. A base is a form in lower case; or as it stands, if no Case leads back: McDonald."""

    bases: Ints
    cases: Ints
    word_cases: Ints  # NONE if its letters have no case
    is_word: Ints
    base_classes: Ints
    classes: Ints  # with capitalized content words as one of their own
    first_letters: Ints
    last_letters: Ints
    sounds: Ints  # with which it begins
    marks: Ints  # one more than its place among the quotation marks, or 0
    forms: Ints  # by base: its form with the fewest capitals
    strings: list[str]  # of the bases
    shown: list[str]  # of those forms
    letters: list[str]
    class_names: list[str]
    unknown_class: int  # of a word that nothing is known of; the parts of speech follow
    vowels: str


def symbols_of(written: Sequence[str], classes: Sequence[str], language: Language) -> Symbols:
    """Describe the forms of a vocabulary, given their classes."""
    split = [*map(_split_case, written)]
    strings: dict[str, int] = {}
    bases, cases = number_strings(strings, (base for base, _ in split)), np.array([case for _, case in split], np.int32)
    ranked = np.argsort(cases, kind="stable")
    forms = ranked[np.unique(bases[ranked], return_index=True)[1]]
    names = {name: number for number, name in enumerate(class_names(language))}
    base_classes = number_strings(names, classes)[forms][bases]
    is_word, unknown = base_classes >= len(SIGNS), names[content_classes(language)[0]]
    is_capitalized = (cases != Case.LOWER) & (base_classes >= unknown)
    letters: dict[str, int] = {}
    firsts, lasts = (number_strings(letters, (base[at] if base else "" for base in strings))[bases] for at in (0, -1))
    openings = number_strings(heads := dict[str, int](), (base[:2] for base in strings))[bases]
    sounds = np.array([_first_sound(head, language.pack) for head in heads], np.int32)[openings]
    marks = {mark: number for number, mark in enumerate(QUOTATION_MARKS, 1)}
    return Symbols(
        bases,
        cases,
        np.where(np.array([base != base.upper() for base in strings])[bases], cases, NONE),
        is_word.astype(np.int32),
        base_classes,
        np.where(is_capitalized, names[CAPITALIZED], base_classes),
        np.where(is_word, firsts, NONE),
        np.where(is_word, lasts, NONE),
        sounds,
        np.array([marks.get(base, 0) for base in strings], np.int32)[bases],
        forms,
        [*strings],
        [written[form] for form in forms.tolist()],
        [*letters],
        [*names],
        unknown,
        language.pack.vowels,
    )


@cache
def sound_of(letter: str, vowels: str) -> int:
    """Tell a vowel from a consonant. A letter is neither if its script has none of the `vowels`."""
    bare = without_diacritics(letter.lower())[:1]
    if not bare.isalpha() or _script(bare) not in map(_script, vowels):
        return NONE
    return Sound.VOWEL if bare in vowels else Sound.CONSONANT


def _first_sound(word: str, pack: Pack) -> int:
    is_glide = word[:1] in [*pack.glides] and sound_of(word[1:2], pack.vowels) == Sound.VOWEL
    return Sound.CONSONANT if is_glide else sound_of(word[:1], pack.vowels)


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _split_case(form: str) -> tuple[str, int]:
    base = form.lower()
    if form == base:
        return form, Case.LOWER
    if form == base[:1].upper() + base[1:]:
        return base, Case.CAPITAL
    return (base, Case.UPPER) if form == base.upper() else (form, Case.LOWER)
