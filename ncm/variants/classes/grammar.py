"""Tests for two grammatical forms of one word."""

from rapidfuzz.distance import Levenshtein, Prefix

from ncm.lexicon.edit_types import Classification
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.thresholds import CLASSES

_OTHER_ENDING = Classification("inflection", "one stem with two endings")


def inflection(pair: WordPair) -> Classification | None:
    """Find two forms of one lemma: heaven/heavens, is/was."""
    source, target = pair.source, pair.target
    if not (shared := source.lemmas & target.lemmas):
        return None
    # The dictionary has a lemma for some old spellings, which are no words today, and for other spellings of names.
    is_outdated = not (pair.language.is_known(source.standard) or source.updates or pair.is_capitalized)
    if is_outdated and target.is_known and pair.similarity >= CLASSES.alike and not _share_ending_set(pair):
        return None
    if pair.is_capitalized and source.letters[-CLASSES.name_ending :] == target.letters[-CLASSES.name_ending :]:
        return None
    return Classification("inflection", f"forms of {min(shared)}")


def respelt_lemma(pair: WordPair) -> Classification | None:
    """Find an old spelling of the lemma, which the dictionary takes for another word: jar/jahre, bye/buying."""
    is_given_up = pair.old_spelling and not pair.survives
    if is_given_up and not pair.source.is_settled and pair.similarity >= CLASSES.alike_lemma:
        for lemma in sorted(pair.target.lemmas - {pair.target.standard}):
            if pair.language.skeleton(lemma) == pair.source.skeleton:
                return Classification("inflection", f"forms of {lemma}")
    return None


def other_ending(pair: WordPair) -> Classification | None:
    """Find an inflection that the dictionary lacks: Anakims/Anakim, lodged/lodging, professynge/professed."""
    source, target = pair.source, pair.target
    if source.group or target.group or not (pair.is_capitalized or source.skeleton[:2] == target.skeleton[:2]):
        return None
    return _OTHER_ENDING if _share_ending_set(pair) or _differ_at_the_end(pair) else None


def added_ending(pair: WordPair) -> Classification | None:
    """Find a spelling of the stem, with an ending that only the later form has: Arnan/Ornans, blos/bloßes."""
    old, new = pair.source.skeleton, pair.target.skeleton
    if pair.similarity < CLASSES.alike_names or old[-1:] == new[-1:] or pair.source.is_current or pair.source.lemmas:
        return None
    distance = Levenshtein.distance(old, new)
    letters_per_edit = CLASSES.name_letters if pair.is_capitalized else CLASSES.stem_letters
    endings = (ending for members in pair.language.skeletal_inflections if "" in members for ending in members)
    for stem in (new.removesuffix(ending) for ending in endings if ending and new.endswith(ending)):
        rest = distance - (len(new) - len(stem))
        is_near = len(stem) > CLASSES.shortest_stem and rest < len(stem) / letters_per_edit
        if is_near and Levenshtein.distance(old, stem) == rest:
            return _OTHER_ENDING
    return None


def same_stem(pair: WordPair) -> Classification | None:
    """Find two words that differ only at the end, in a language that has no dictionary."""
    if pair.language.dictionary:
        return None
    first, second = pair.source.letters, pair.target.letters
    shortest = max(CLASSES.shortest_stem, max(len(first), len(second)) - CLASSES.longest_ending)
    return _OTHER_ENDING if Prefix.similarity(first, second) >= shortest else None


def _share_ending_set(pair: WordPair) -> bool:
    source, target = pair.source, pair.target
    if _end_in_one_set(source.bare, target.bare, pair.language.pack.inflections):
        return True
    is_respelt = not source.is_current and not pair.is_capitalized
    return is_respelt and _end_in_one_set(source.skeleton, target.skeleton, pair.language.skeletal_inflections)


def _end_in_one_set(first: str, second: str, sets: tuple[frozenset[str], ...]) -> bool:
    shared = Prefix.similarity(first, second)
    return any(
        first[cut:] in endings and second[cut:] in endings
        for cut in range(max(CLASSES.shortest_stem, shared - 2), shared + 1)
        for endings in sets
    )


def _differ_at_the_end(pair: WordPair) -> bool:
    source, target = pair.source, pair.target
    short, long = sorted((source.skeleton, target.skeleton), key=len)
    shared = Prefix.similarity(short, long)
    if pair.is_capitalized and shared < len(short):  # Zareathites/Zereathite
        return pair.similarity >= CLASSES.alike_names and any(
            first != second and source.bare.endswith(first) and target.bare.endswith(second)
            for members in pair.language.pack.inflections
            for first in members
            for second in members
            if min(len(first), len(second)) > 2
        )
    # Old spelling varies at the end of a word too: selbs/selbst.
    if (source.lemmas and target.lemmas) or (pair.old_spelling and not pair.is_capitalized):
        return False
    return short != long and shared >= max(CLASSES.shortest_reached, len(long) - pair.language.pack.inflection_reach)
