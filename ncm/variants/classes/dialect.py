"""Tests for the forms of another region or period."""

from rapidfuzz.distance import Levenshtein

from ncm.lexicon.edit_types import Classification
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import Language
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.thresholds import CLASSES


def regional(pair: WordPair, language: Language) -> Classification | None:
    """honour/honor, but not terrour/terror, which no region writes today."""
    source, target = pair.source, pair.target
    if pair.is_listed(language.pack.regional_words):
        return Classification("regional", "listed as regional")
    # Only a list of today's words can rule a form out. A lemma dictionary lacks too many.
    if pair.is_capitalized or (language.standard_words and not source.is_current):
        return None
    for one, other in pair.both_ways():
        for form, pattern in one.regional:
            if form == other.bare:
                return Classification("regional", f"regional pattern {pattern}")
    first, second = language.varieties.get(source.key), language.varieties.get(target.key)
    if first and second and first != second and not (source.regional or target.regional):
        same_form = (source.key in source.lemmas and target.key in target.lemmas) or source.key[-2:] == target.key[-2:]
        if same_form and Levenshtein.normalized_similarity(source.key, target.key) >= CLASSES.regional_similarity:
            return Classification("regional", f"{first} against {second} spelling")
    return None


def archaic_word(pair: WordPair, language: Language) -> Classification | None:
    """thou/you"""
    if pair.is_listed(language.pack.archaic_words):
        return Classification("archaic-word", "older grammatical word")
    return None


def archaic_inflection(pair: WordPair, language: Language) -> Classification | None:
    """loveth/loves, geueth/gives and honoureth/honors: one side is the other under an older ending.

    Not deal/dealest, where the earlier version has the older form too, and so meant another mood.
    """
    for old, new in pair.both_ways():
        if old is pair.target and pair.preexists and pair.survives and new.standard in new.lemmas:
            continue
        for form, what in old.updates:
            if form == new.standard or _is_other_spelling(form, old, new):
                return Classification("archaic-inflection", f"older {what}")
        for ending, form in old.older_endings:
            respelt = not old.is_known and not old.updates and _is_respelling(form, new, language)
            if (form == new.key or respelt) and not ending.old.search(new.standard):
                return Classification("archaic-inflection", f"older ending {ending.name}")
    return None


def weak_past(pair: WordPair, language: Language) -> Classification | None:
    """digged/dug: a regular ending that today's language has given up for this word."""
    old, new = pair.source, pair.target
    if (old.is_known and old.lemmas) or old.standard != old.key or not new.is_known or new.key in old.lemmas:
        return None
    for ending in language.pack.replaced_endings:
        irregular = not (ending.old.search(new.key) or any(new.key.startswith(stem) for stem in old.lemmas))
        if irregular and not new.lemmas.isdisjoint(set(ending.results(old.key)) - {new.key}):
            return Classification("archaic-inflection", f"older regular {ending.name}")
    return None


def _is_other_spelling(form: str, old: Entry, new: Entry) -> bool:
    """Shews and shows: a letter apart, with one ending and the same senses."""
    return (
        form[-1] == new.standard[-1]
        and Levenshtein.distance(form, new.standard, score_cutoff=1) == 1
        and old.lemmas.isdisjoint(new.lemmas)
        and bool(old.synsets)
        and old.synsets <= new.synsets
    )


def _is_respelling(form: str, word: Entry, language: Language) -> bool:
    skeleton = language.skeleton(form)
    have_same_ends = skeleton[:1] == word.skeleton[:1] and skeleton[-1:] == word.skeleton[-1:]
    return have_same_ends and Levenshtein.normalized_similarity(skeleton, word.skeleton) >= CLASSES.respelt_similarity
