"""Tests for one word that is written in two ways."""

import unicodedata

from rapidfuzz.distance import Levenshtein

from ncm.lexicon.edit_types import Classification
from ncm.lexicon.language import skeletal
from ncm.lexicon.numbers import digits_of, in_words
from ncm.lexicon.pack import Pack
from ncm.variants.classes.meaning import affixed
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.thresholds import CLASSES

_ELISION_SIGNS = "'\N{HEBREW PUNCTUATION GERESH}"


def hyphen(pair: WordPair) -> Classification | None:
    """Find words that differ only in a hyphen: birth-day/birthday."""
    source, target = pair.source, pair.target
    if source.letters == target.letters and source.key.replace("-", "") == target.key.replace("-", ""):
        return Classification("hyphen", "the same but for a hyphen")
    return None


def diacritics(pair: WordPair) -> Classification | None:
    """Find words that differ only in accents: ἀρχῇ/αρχη, but not Vater/Väter where both versions have both."""
    if pair.source.letters != pair.target.letters:
        return None
    first, second = (unicodedata.normalize("NFD", word.key) for word in (pair.source, pair.target))
    marks = pair.language.pack.inflection_marks
    if pair.are_two_words() and any(first.count(mark) != second.count(mark) for mark in marks):
        return None
    return Classification("diacritics", "the same but for accents or letter shapes")


def number(pair: WordPair) -> Classification | None:
    """Find one number in two notations: xij/twelve, 12/xii."""
    if pair.source.figures or pair.target.figures:
        for one, other in pair.both_ways():
            value = other.figures if other.key[0].isdigit() else in_words(other.standard, pair.language)
            if value and value == one.figures:
                return Classification("number", f"both stand for {value}")
    return None


def other_number(pair: WordPair) -> Classification | None:
    """Find two numbers, which are no spellings however alike they look: 1,000/7,000, 3.5/35, vii/viii."""
    source, target = pair.source, pair.target
    if source.figures and target.figures:
        differ = source.figures != target.figures
    else:
        first, second = digits_of(source.key), digits_of(target.key)
        differ = bool(first and second) and first != second
    return Classification("other", "another number") if differ else None


def abbreviation(pair: WordPair) -> Classification | None:
    """Find an abbreviation that the pack lists, or that ends in a geresh for the rest of its word: yt/that, ר׳/רבי."""
    for short, full in pair.both_ways():
        start, mark = short.letters[:-1], short.key[-1]
        is_cut = mark == "\N{HEBREW PUNCTUATION GERESH}" and full.letters.startswith(start) and full.letters != start
        if is_cut or full.standard in pair.language.pack.abbreviations.get(short.key, ()):
            return Classification("abbreviation", f"{short.key} is short for {full.standard}")
    return None


def elision(pair: WordPair) -> Classification | None:
    """Find a word that is elided on one side alone, which follows from the next word: que/qu'.

    Against anything but its own full form it is another word, and never a spelling: les/l', jusques/jusqu'.
    """
    for short, full in pair.both_ways():
        if short.key[-1] in _ELISION_SIGNS and full.key[-1] not in _ELISION_SIGNS:
            start, vowels = short.letters[:-1], pair.language.pack.vowels
            if full.letters in (start, *(start + vowel for vowel in vowels)):
                return Classification("punctuation", "the same but for elision")
            return Classification("other", "one is elided")
    return None


def same_skeleton(pair: WordPair) -> Classification | None:
    """Find spellings by the pack's list, standard form or skeleton: vnto/unto and bee/be, but not fed/feed."""
    source, target = pair.source, pair.target
    if pair.is_listed(pair.language.pack.spellings):
        return Classification("letters", "listed as a spelling")
    if source.standard == target.standard:
        return Classification("letters", f"spellings of {source.standard}")
    if source.skeleton == target.skeleton and not pair.are_two_words():
        return Classification("letters", "the same but for interchangeable letters")
    return None


def same_older_form(pair: WordPair) -> Classification | None:
    """Find two spellings of one older inflection: shouldest/shouldst, doeth/doth."""
    for form, _ in pair.source.updates:
        if pair.source.letters[-2:] == pair.target.letters[-2:] and form in dict(pair.target.updates):
            return Classification("letters", f"spellings of one older form of {form}")
    return None


def like_letters(pair: WordPair) -> Classification | None:
    """Find like letters, where one side is no word or the later version has given it up: Booz/Boaz, shew/show.

    Not saile/fail, where saile usually spells sail.
    """
    source, target = pair.source, pair.target
    if pair.similarity < CLASSES.alike_names or (source.is_settled and target.is_current) or affixed(source, target):
        return None
    distance = Levenshtein.distance(source.skeleton, target.skeleton)
    length = max(len(source.skeleton), len(target.skeleton))
    share_sense = not source.synsets.isdisjoint(target.synsets)
    is_replaced = pair.places >= CLASSES.min_places and pair.share >= CLASSES.min_share and not pair.survives
    both_have_both = pair.survives and pair.preexists
    if pair.is_capitalized and not (source.is_known and target.is_known):
        # Ishmaelite and Israelite, which both versions have.
        are_two_names = both_have_both and distance > 1 and not _sound_alike(pair)
        is_spelling = abs(len(source.skeleton) - len(target.skeleton)) <= 2 and 2 * distance <= length + 1
        is_spelling &= not are_two_names
    elif not pair.language.dictionary:
        is_spelling = pair.similarity >= CLASSES.alike and not both_have_both
    elif source.is_current and target.is_current:
        most = min(length // CLASSES.letters_per_edit, 2 - pair.survives - pair.preexists)
        is_spelling = _begin_alike(pair) and source.skeleton[-1] == target.skeleton[-1] and max(distance, 1) <= most
        # One letter can make another word: living/loving, modo/modio. So they must mean the same, or one give way.
        is_same = _sound_alike(pair) and (share_sense or pair.is_capitalized or is_replaced)
        is_spelling &= pair.old_spelling or is_same or (is_replaced and distance <= 1)
    elif pair.old_spelling:
        is_spelling = distance <= 1 or (pair.similarity >= CLASSES.alike and distance <= CLASSES.old_distance * length)
    else:
        is_spelling = distance <= 1 or (distance == 2 and pair.similarity >= CLASSES.very_alike and _sound_alike(pair))
        is_spelling &= (_sound_alike(pair) or not both_have_both) and ("'" in source.key) == ("'" in target.key)
        # With another first letter, it may as well have another prefix.
        is_spelling &= source.skeleton[:1] == target.skeleton[:1] or share_sense or is_replaced
    return Classification("letters", "like letters") if is_spelling else None


def same_consonants(pair: WordPair) -> Classification | None:
    """Find one word of today that old spelling writes like another: pray/prey, then/than, me/men.

    Not in/on or flee/fly, which stand for each other as two words, nor rose/arose or full/fully.
    """
    source, target, pack = pair.source, pair.target, pair.language.pack
    if not pair.old_spelling or pair.similarity < CLASSES.alike_consonants:
        return None
    if source.group and source.group == target.group:
        return None
    if pair.places >= CLASSES.min_places and any(target.key == source.key + last for last in pack.suspended_letters):
        return Classification("letters", f"a last {target.key[-1]} left out, in a version of old spelling")
    if ((source.group or target.group) and pair.places < CLASSES.min_places) or source.synsets & target.synsets:
        return None
    if source.group and target.group and pair.share < CLASSES.min_grammatical_share:
        return None
    short, long = sorted((source.skeleton, target.skeleton), key=len)
    derived = (short + skeletal(ending, pack) for ending in pack.derivational_endings)
    has_affix = short != long and (long.endswith(short) or long in derived)
    is_alike = _consonants(short, pack) and _sound_alike(pair) and _begin_alike(pair)
    if is_alike and not has_affix and Levenshtein.distance(short, long) <= 2:
        return Classification("letters", "the same consonants, in a version of old spelling")
    return None


def given_up(pair: WordPair) -> Classification | None:
    """Find a form that the later version has replaced throughout by a like one: thorow/through, zoch/zog."""
    source, target = pair.source, pair.target
    if not pair.old_spelling or pair.survives or pair.places < CLASSES.min_places or pair.share < CLASSES.min_share:
        return None
    most = min(CLASSES.given_up_distance, max(len(source.skeleton), len(target.skeleton)) // 2)
    is_near = Levenshtein.distance(source.skeleton, target.skeleton) <= most
    if is_near and source.skeleton[:1] == target.skeleton[:1] and not affixed(source, target):
        return Classification("letters", "replaced throughout by a like form")
    return None


def _begin_alike(pair: WordPair) -> bool:
    first, second = pair.source.letters[0], pair.target.letters[0]
    are_vowels = {first, second} <= {*pair.language.pack.vowels}
    return first == second or pair.source.skeleton[:1] == pair.target.skeleton[:1] or are_vowels


def _sound_alike(pair: WordPair) -> bool:
    pack = pair.language.pack
    return _consonants(pair.source.skeleton, pack) == _consonants(pair.target.skeleton, pack)


def _consonants(word: str, pack: Pack) -> list[str]:
    return [c for at, c in enumerate(word) if c not in pack.vowels and not (at and c in pack.silent_letters)]
