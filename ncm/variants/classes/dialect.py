"""Tests for the forms of another region or period."""

from rapidfuzz.distance import Levenshtein

from ncm.lexicon.edit_types import Classification
from ncm.lexicon.entries import Entry
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.thresholds import CLASSES


def regional(pair: WordPair) -> Classification | None:
    """Find the forms of two regions: honour/honor, but not terrour/terror, which no region writes today."""
    source, target = pair.source, pair.target
    if pair.is_listed(pair.language.pack.regional_words):
        return Classification("regional", "listed as regional")
    # Only a list of today's words can rule a form out. A lemma dictionary lacks too many.
    if pair.is_capitalized or (pair.language.standard_words and not source.is_current):
        return None
    for one, other in pair.both_ways():
        for form, pattern in one.regional:
            if form == other.bare:
                return Classification("regional", f"regional pattern {pattern}")
    first, second = pair.language.varieties.get(source.key), pair.language.varieties.get(target.key)
    if first and second and first != second and not (source.regional or target.regional):
        same_form = (source.key in source.lemmas and target.key in target.lemmas) or source.key[-2:] == target.key[-2:]
        if same_form and Levenshtein.normalized_similarity(source.key, target.key) >= CLASSES.regional_similarity:
            return Classification("regional", f"{first} against {second} spelling")
    return None


def archaic_word(pair: WordPair) -> Classification | None:
    """Find an older grammatical word that the pack lists: thou/you."""
    if pair.is_listed(pair.language.pack.archaic_words):
        return Classification("archaic-word", "older grammatical word")
    return None


def archaic_inflection(pair: WordPair) -> Classification | None:
    """Find a word under an older ending: loveth/loves, geueth/gives, honoureth/honors.

    Not deal/dealest, where the earlier version has the older form too, and so meant another mood.
    """
    for old, new in pair.both_ways():
        if old is pair.target and pair.preexists and pair.survives and new.standard in new.lemmas:
            continue
        for form, what in old.updates:
            if form == new.standard or _is_other_spelling(form, old, new):
                return Classification("archaic-inflection", f"older {what}")
        for ending, form in old.older_endings:
            respelt = not old.is_known and not old.updates and _is_respelling(form, new)
            if (form == new.key or respelt) and not ending.old.search(new.standard):
                return Classification("archaic-inflection", f"older ending {ending.name}")
    return None


def weak_past(pair: WordPair) -> Classification | None:
    """Find a regular ending that today's language has given up for this word: digged/dug."""
    old, new = pair.source, pair.target
    if (old.is_known and old.lemmas) or old.standard != old.key or not new.is_known or new.key in old.lemmas:
        return None
    for ending in pair.language.pack.replaced_endings:
        irregular = not (ending.old.search(new.key) or any(new.key.startswith(stem) for stem in old.lemmas))
        if irregular and not new.lemmas.isdisjoint(set(ending.results(old.key)) - {new.key}):
            return Classification("archaic-inflection", f"older regular {ending.name}")
    return None


def _is_other_spelling(form: str, old: Entry, new: Entry) -> bool:
    """Are they a letter apart, with one ending and the same senses, as shews and shows are?"""
    return (
        form[-1] == new.standard[-1]
        and Levenshtein.distance(form, new.standard, score_cutoff=1) == 1
        and old.lemmas.isdisjoint(new.lemmas)
        and bool(old.synsets)
        and old.synsets <= new.synsets
    )


def _is_respelling(form: str, word: Entry) -> bool:
    skeleton = word.language.skeleton(form)
    have_same_ends = skeleton[:1] == word.skeleton[:1] and skeleton[-1:] == word.skeleton[-1:]
    return have_same_ends and Levenshtein.normalized_similarity(skeleton, word.skeleton) >= CLASSES.respelt_similarity
