"""The classifier: an ordered list of small tests, each of which can say why it fired.

Tests of meaning and grammar look at a word's standard spelling, so that an old spelling hides no
relation, and the deeper change names the class: sonnes/son is an inflection.
"""

import unicodedata
from collections.abc import Callable

from rapidfuzz.distance import Levenshtein, Prefix

from ncm.classes.letter_changes import VOWELS
from ncm.classes.numbers import same_number
from ncm.classes.verdicts import Verdict
from ncm.classes.words import Word, WordPair
from ncm.languages.language import Language
from ncm.languages.pack import WordMap

_ALIKE, _ALIKE_NAMES = 0.68, 0.55


def hyphen(pair: WordPair, language: Language) -> Verdict | None:
    """birth-day/birthday"""
    if pair.source.key.replace("-", "") == pair.target.key.replace("-", ""):
        return Verdict("hyphen", "the same but for a hyphen")
    return None


def diacritics(pair: WordPair, language: Language) -> Verdict | None:
    """ἀρχῇ/αρχη, but not Vater/Väter where both versions have both."""
    if pair.source.letters != pair.target.letters:
        return None
    marks = [unicodedata.normalize("NFD", word.key) for word in (pair.source, pair.target)]
    if _are_two_words(pair) and any(
        marks[0].count(mark) != marks[1].count(mark) for mark in language.pack.inflection_marks
    ):
        return None
    return Verdict("diacritics", "the same but for accents or letter shapes")


def number(pair: WordPair, language: Language) -> Verdict | None:
    """xij/twelve"""
    if value := same_number(pair.source.standard, pair.target.standard, language):
        return Verdict("number", f"both stand for {value}")
    return None


def abbreviation(pair: WordPair, language: Language) -> Verdict | None:
    """yt/that"""
    for short, full in pair.both_ways():
        if full.standard in language.pack.abbreviations.get(short.key, ()):
            return Verdict("abbreviation", f"{short.key} is short for {full.standard}")
    return None


def regional(pair: WordPair, language: Language) -> Verdict | None:
    """honour/honor"""
    if _is_listed(pair, language.pack.regional_words):
        return Verdict("regional", "listed as regional")
    for one, other in pair.both_ways():
        for form, pattern in one.regional:
            if form == other.bare and not pair.is_name and (one.is_known or other.is_known):
                return Verdict("regional", f"regional pattern {pattern}")
    source, target = pair.source, pair.target
    first, second = language.varieties.get(source.key), language.varieties.get(target.key)
    if first and second and first != second and not (source.regional or target.regional):
        same_form = (source.key in source.lemmas and target.key in target.lemmas) or source.key[-2:] == target.key[-2:]
        if same_form and Levenshtein.normalized_similarity(source.key, target.key) >= 0.5:
            return Verdict("regional", f"{first} against {second} spelling")
    return None


def archaic_word(pair: WordPair, language: Language) -> Verdict | None:
    """thou/you"""
    if _is_listed(pair, language.pack.archaic_words):
        return Verdict("archaic-word", "older grammatical word")
    return None


def archaic_inflection(pair: WordPair, language: Language) -> Verdict | None:
    """loveth/loves, and geueth/gives: one side is the other under an older ending."""
    for old, new in pair.both_ways():
        for form, what in old.updates:
            if form == new.standard:
                return Verdict("archaic-inflection", f"older {what}")
        for ending in language.pack.archaic_endings:
            if ending.old.search(new.standard) or (ending.unless_known and old.is_known):
                continue
            for form in ending.results(old.key):
                respelt = not old.is_known and not old.updates and _is_respelling(form, new, language)
                if form == new.key or respelt:
                    return Verdict("archaic-inflection", f"older ending {ending.name}")
    return None


def weak_past(pair: WordPair, language: Language) -> Verdict | None:
    """digged/dug: a regular ending that today's language has given up for this word."""
    old, new = pair.source, pair.target
    if old.is_known or old.standard != old.key or not new.is_known or new.key in old.lemmas:
        return None
    for ending in language.pack.replaced_endings:
        irregular = not (ending.old.search(new.key) or any(new.key.startswith(stem) for stem in old.lemmas))
        if irregular and not new.lemmas.isdisjoint(set(ending.results(old.key)) - {new.key}):
            return Verdict("archaic-inflection", f"older regular {ending.name}")
    return None


def same_skeleton(pair: WordPair, language: Language) -> Verdict | None:
    """vnto/unto and bee/be, but not fed/feed."""
    source, target = pair.source, pair.target
    if _is_listed(pair, language.pack.spellings):
        return Verdict("letters", "listed as a spelling")
    if source.standard == target.standard:
        return Verdict("letters", f"spellings of {source.standard}")
    if source.skeleton == target.skeleton and not _are_two_words(pair):
        return Verdict("letters", "the same but for interchangeable letters")
    return None


def inflection(pair: WordPair, language: Language) -> Verdict | None:
    """heaven/heavens, is/was"""
    source, target = pair.source, pair.target
    if not (shared := source.lemmas & target.lemmas):
        return None
    # The dictionary has a lemma for some old spellings, which are no words today.
    is_outdated = not (language.is_known(source.standard) or source.updates or pair.is_name) and target.is_known
    if is_outdated and pair.likeness >= _ALIKE and not _share_ending_set(pair, language):
        return None
    return Verdict("inflection", f"forms of {min(shared)}")


def other_ending(pair: WordPair, language: Language) -> Verdict | None:
    """Anakims/Anakim, lodged/lodging: an inflection that the dictionary lacks."""
    is_grammatical = pair.source.standard in language.grammar or pair.target.standard in language.grammar
    if not is_grammatical and (_share_ending_set(pair, language) or _differ_at_the_end(pair, language)):
        return Verdict("inflection", "one stem with two endings")
    return None


def like_letters(pair: WordPair, language: Language) -> Verdict | None:
    """Booz/Boaz, shew/show: like letters, where one side is no word or the later version has given it up."""
    source, target = pair.source, pair.target
    if pair.likeness < _ALIKE_NAMES or _affix(source, target):
        return None
    distance = Levenshtein.distance(source.skeleton, target.skeleton)
    length = max(len(source.skeleton), len(target.skeleton))
    if pair.is_name and not (source.is_known and target.is_known):
        is_spelling = abs(len(source.skeleton) - len(target.skeleton)) <= 2
    elif not language.dictionary:
        is_spelling = pair.likeness >= _ALIKE and not (pair.survives and pair.preexists)
    elif _is_current(source) and _is_current(target):
        begin_alike = source.letters[0] == target.letters[0] or {source.letters[0], target.letters[0]} <= VOWELS
        most = min(length // 4, 2 - pair.survives - pair.preexists)
        is_spelling = begin_alike and source.skeleton[-1] == target.skeleton[-1] and distance <= most and most > 0
    else:
        is_spelling = distance <= 1 or (pair.likeness >= _ALIKE and distance <= 0.4 * length)
    return Verdict("letters", "like letters") if is_spelling else None


def composition(pair: WordPair, language: Language) -> Verdict | None:
    """sea-beast/sea-monster"""
    first, second = pair.source.standard.split("-"), pair.target.standard.split("-")
    if len(first) > 1 and len(second) > 1 and (shared := set(first) & set(second)):
        return Verdict("composition", f"compounds with {min(shared)}")
    return None


def synonym(pair: WordPair, language: Language) -> Verdict | None:
    """create/make, and slayeth/kills once the ending is undone."""
    source, target = pair.source, pair.target
    listed = language.pack.synonyms
    if not source.synsets.isdisjoint(target.synsets):
        reason = "same WordNet synset"
    elif any(
        not {other.standard, *other.lemmas}.isdisjoint(listed.get(form, ()))
        for one, other in pair.both_ways()
        for form in (one.standard, *one.lemmas)
    ):
        reason = "listed as synonyms"
    else:
        return None
    for word in (source, target):
        if word.updates:
            return Verdict("archaic-synonym", f"{reason}, with the older {word.updates[0][1]}")
    return Verdict("synonym", reason)


def affix(pair: WordPair, language: Language) -> Verdict | None:
    """bearing/childbearing, ambush/ambushment"""
    if pair.source.standard in language.grammar and pair.target.standard in language.grammar:
        return None
    return _affix(pair.source, pair.target)


def cohyponym(pair: WordPair, language: Language) -> Verdict | None:
    """beer/wine"""
    if not pair.source.hypernyms.isdisjoint(pair.target.hypernyms):
        return Verdict("cohyponym", "same WordNet hypernym")
    return None


def same_stem(pair: WordPair, language: Language) -> Verdict | None:
    """Without a dictionary: two words that both versions use, and that differ only at the end."""
    first, second = pair.source.letters, pair.target.letters
    if not language.dictionary and Prefix.similarity(first, second) >= max(3, len(first) - 3, len(second) - 3):
        return Verdict("inflection", "one stem with two endings")
    return None


TESTS: tuple[Callable[[WordPair, Language], Verdict | None], ...] = (
    hyphen,
    diacritics,
    number,
    abbreviation,
    regional,
    archaic_word,
    archaic_inflection,
    same_skeleton,
    weak_past,
    inflection,
    other_ending,
    like_letters,
    composition,
    synonym,
    same_stem,
    affix,
    cohyponym,
)
UNRELATED = Verdict("other", "stands in the same slot")


def classify_pair(pair: WordPair, language: Language) -> Verdict:
    for test in TESTS:
        if verdict := test(pair, language):
            return verdict
    return UNRELATED


def _is_listed(pair: WordPair, listing: WordMap) -> bool:
    source, target = pair.source.standard, pair.target.standard
    return target in listing.get(source, ()) or source in listing.get(target, ())


def _is_current(word: Word) -> bool:
    return word.is_known or (bool(word.updates) and word.standard == word.key)


def _are_two_words(pair: WordPair) -> bool:
    """Are both forms words in their own right, for the dictionary and for both sides?"""
    return pair.source.is_known and pair.target.is_known and pair.survives and pair.preexists


def _is_respelling(form: str, word: Word, language: Language) -> bool:
    skeleton = language.skeletons([form])[0]
    return skeleton[-1:] == word.skeleton[-1:] and Levenshtein.normalized_similarity(skeleton, word.skeleton) >= 0.65


def _share_ending_set(pair: WordPair, language: Language) -> bool:
    first, second = pair.source.bare, pair.target.bare
    shared = Prefix.similarity(first, second)
    return any(
        first[cut:] in endings and second[cut:] in endings
        for cut in range(max(3, shared - 2), shared + 1)
        for endings in language.pack.inflections
    )


def _differ_at_the_end(pair: WordPair, language: Language) -> bool:
    short, long = sorted((pair.source.skeleton, pair.target.skeleton), key=len)
    shared = Prefix.similarity(short, long)
    if pair.is_name and shared < len(short):  # Zareathites/Zereathite
        endings = [{ending for ending in members if len(ending) > 2} for members in language.pack.inflections]
        return (
            any(
                first != second and pair.source.bare.endswith(first) and pair.target.bare.endswith(second)
                for members in endings
                for first in members
                for second in members
            )
            and pair.likeness >= _ALIKE_NAMES
        )
    both_listed = bool(pair.source.lemmas and pair.target.lemmas)
    return not both_listed and short != long and shared >= max(4, len(long) - language.pack.inflection_reach)


def _affix(first: Word, second: Word) -> Verdict | None:
    short, long = sorted((first.standard, second.standard), key=len)
    if len(short) >= 3 and len(long) - len(short) >= 2:
        if long.endswith(short):
            return Verdict("prefix", f"{long} ends in {short}")
        if long.startswith(short) and (len(long) - len(short) > 2 or (first.is_known and second.is_known)):
            return Verdict("suffix", f"{long} begins with {short}")
    return None
