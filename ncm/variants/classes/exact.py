"""Exact tests: what two words are to each other by their signs alone, or because a pack says so."""

from rapidfuzz.distance import Levenshtein

from ncm.lexicon.edit_types import Classification
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import with_marks_rewritten
from ncm.lexicon.numbers import digits_of, in_figures, in_words
from ncm.text.keys import is_ideographic, letters_of
from ncm.variants.classes.thresholds import CLASSES

_GERESH = "\N{HEBREW PUNCTUATION GERESH}"


UNTESTED = Classification("", "")
POSITIONAL = Classification("diacritics", "the same but for accents that follow from the next word")


def exact_class(old: Entry, new: Entry, are_alike: bool, share_both: bool) -> Classification:
    """Classify two words by the first test that fires, in either direction. Most pairs can be spared them all.

    If the versions `share_both`, an older ending that the later one adds is another mood or person: deal/dealest.
    """
    if share_both and new.updates and not old.updates and old.standard in old.lemmas & new.lemmas:
        return UNTESTED
    has_pattern = are_alike and (old.letters == new.letters or old.has_pattern or new.has_pattern)
    for test in _TESTS if has_pattern or old.is_listed or new.is_listed else ():
        if found := test(old, new) or test(new, old):
            return found
    return (
        _same_skeleton(old, new, share_both) if old.skeleton == new.skeleton or old.letters == new.letters else UNTESTED
    )


def _same_skeleton(old: Entry, new: Entry, share_both: bool) -> Classification:
    """Find two spellings, unless they may be two words: vnto/unto and ἀρχῇ/αρχη, but not fed/feed or ou/où."""
    are_words = old.is_current and new.is_current
    if old.letters != new.letters:
        # A lemma dictionary has many a word in two spellings, and a word list has not.
        are_words &= (
            share_both
            or bool(old.language.standard_words)
            or bool(old.group and new.group and not old.family & new.family)
        )
        is_respelt = not are_words and bool(old.language.pack.skeleton_rules)
        return Classification("letters", f"spellings of {new.standard}") if is_respelt else UNTESTED
    may_differ = (
        old.skeleton != new.skeleton
        if old.language.pack.points and old.marks and new.marks
        else are_words or share_both
    )
    if old.marks != new.marks and may_differ:
        return UNTESTED
    return Classification("diacritics", "the same but for accents or letter shapes")


def _other_number(one: Entry, other: Entry) -> Classification | None:
    """Find two numbers, which are no spellings however alike they look: 1,000/7,000, 3.5/35, vii/viii."""
    if one.figures and other.figures:
        are_words = all(any(not in_figures(lemma) for lemma in word.lemmas) for word in (one, other))  # Latin dii/di
        differ = one.figures != other.figures and not (are_words and one.key.isalpha())
    elif one.key.isalpha() or other.key.isalpha():
        return None
    else:
        first, second = digits_of(one.key), digits_of(other.key)
        differ = bool(first and second) and first != second
    return Classification("other", "another number") if differ else None


def _hyphen(one: Entry, other: Entry) -> Classification | None:
    """Find words that differ only in a hyphen: birth-day/birthday."""
    if one.letters == other.letters and one.key.replace("-", "") == other.key.replace("-", ""):
        return Classification("hyphen", "the same but for a hyphen")
    return None


def _number(one: Entry, other: Entry) -> Classification | None:
    """Find one number in two notations: xij/twelve, 12/xii."""
    if one.figures and one.figures == (
        other.figures if other.key[0].isdigit() else in_words(other.standard, other.language)
    ):
        return Classification("number", f"both stand for {one.figures}")
    return None


def _abbreviation(short: Entry, full: Entry) -> Classification | None:
    """Find an abbreviation that the pack lists, or that ends in a geresh: yt/that, θ̅ς̅/θεος, ר׳/רבי."""
    start = short.letters[:-1]
    is_cut = short.key[-1] == _GERESH and full.letters.startswith(start) and full.letters != start
    if is_cut or (short.expansions and letters_of(full.standard) in short.expansions):
        return Classification("abbreviation", f"{short.key} is short for {full.standard}")
    return None


def _elision(short: Entry, full: Entry) -> Classification | None:
    """Find a word that is elided on one side alone, which follows from the next word: que/qu'.

    Against anything but its own full form it is another word, and never a spelling: les/l', jusques/jusqu'.
    """
    if short.is_elided and not full.is_elided:
        start, vowels = short.letters[:-1], short.language.pack.vowels
        if full.letters in (start, *(start + vowel for vowel in vowels)):
            return Classification("punctuation", "the same but for elision")
        return Classification("other", "one is elided")
    return None


def _contraction(long: Entry, short: Entry) -> Classification | None:
    """Find a grammatical word with another joined to it by an apostrophe: was't/was, but not king's/king."""
    first, _, last = long.key.partition("'")
    if last and first in long.language.grammar and long.language.pack.host(long.key) == long.key:
        if short.key == first:
            return Classification("suffix", f"{long.key} begins with {short.key}")
        if short.key.lstrip("'") == last:
            return Classification("prefix", f"{long.key} ends in {short.key}")
    return None


def _derived(one: Entry, other: Entry) -> Classification | None:
    """Find a word that a listed ending makes of the other's lemma: Jewish/Jews. Jewish/Jew is a suffix."""
    bases = other.lemmas & one.bases if not one.key.startswith(other.key) else ()
    return (
        Classification("derivation", f"{one.key} is made of {min(bases)}")
        if bases and one.family.isdisjoint(other.family)
        else None
    )


def _positional(one: Entry, other: Entry) -> Classification | None:
    """Find accents that follow from the next word: καὶ/καί."""
    rules = one.language.pack.positional if one.letters == other.letters else ()
    is_same = rules and with_marks_rewritten(one.key, rules) == with_marks_rewritten(other.key, rules)
    return POSITIONAL if is_same else None


def _listed(one: Entry, other: Entry) -> Classification | None:
    """Find a pair in one of the pack's lists: thou/you."""
    pack = one.language.pack
    for listing, found in (
        (
            (pack.regional_words, Classification("regional", "listed as regional")),
            (pack.archaic_words, Classification("archaic-word", "older grammatical word")),
            (pack.spellings, Classification("letters", "listed as a spelling")),
        )
        if one.is_listed
        else ()
    ):
        if other.standard in (*listing.get(one.standard, ()), *listing.get(one.cited, ())):
            return found
    return None


def _variant_characters(one: Entry, other: Entry) -> Classification | None:
    """Find words whose characters are listed as spellings of each other, one by one: 因爲/因為."""
    if len(one.key) == len(other.key) and is_ideographic(one.key):
        listed = one.language.pack.spellings
        if all(
            a == b or b in listed.get(a, ()) or a in listed.get(b, ()) for a, b in zip(one.key, other.key, strict=True)
        ):
            return Classification("letters", "variant characters")
    return None


def _regional(one: Entry, other: Entry) -> Classification | None:
    """Find the forms of two regions: honour/honor, but not terrour/terror, which no region writes today."""
    language = one.language
    patterns = [pattern for form, pattern in one.regional if form == other.bare]
    # Only a list of today's words can rule a form out. A lemma dictionary lacks too many.
    if patterns and (not language.standard_words or (one.is_current and other.is_current)):
        return Classification("regional", f"regional pattern {patterns[0]}")
    first, second = language.varieties.get(one.key), language.varieties.get(other.key)
    if first and second and first != second and not (one.regional or other.regional):
        same_form = (one.key in one.lemmas and other.key in other.lemmas) or one.key[-2:] == other.key[-2:]
        if same_form and Levenshtein.normalized_similarity(one.key, other.key) >= CLASSES.regional_similarity:
            return Classification("regional", f"{first} against {second} spelling")
    return None


def _older_inflection(old: Entry, new: Entry) -> Classification | None:
    """Find a word under an ending that the pack has as older: loveth/loves, honoureth/honors."""
    for form, what in old.updates:
        if form == new.standard:
            return Classification("archaic-inflection", f"older {what}")
    for ending, form in old.older_endings:
        if form == new.key and not ending.old.search(new.standard):
            return Classification("archaic-inflection", f"older ending {ending.name}")
    return None


def _weak_past(old: Entry, new: Entry) -> Classification | None:
    """Find a regular ending that today's language has given up for this word: digged/dug."""
    if (old.is_known and old.lemmas) or old.standard != old.key or not new.is_known or new.key in old.lemmas:
        return None
    for ending in old.language.pack.replaced_endings:
        irregular = not (ending.old.search(new.key) or any(new.key.startswith(stem) for stem in old.lemmas))
        if irregular and not new.lemmas.isdisjoint(set(ending.results(old.key)) - {new.key}):
            return Classification("archaic-inflection", f"older regular {ending.name}")
    return None


_TESTS = (
    _other_number,
    _hyphen,
    _number,
    _abbreviation,
    _elision,
    _contraction,
    _positional,
    _listed,
    _variant_characters,
    _regional,
    _older_inflection,
    _weak_past,
    _derived,
)
