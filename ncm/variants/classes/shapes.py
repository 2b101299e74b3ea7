"""The types of the rules that are not one word for another."""

from collections.abc import Callable
from itertools import product

from rapidfuzz.distance import Levenshtein

from ncm.edits.features import Shape
from ncm.lexicon.edit_types import Classification
from ncm.lexicon.language import Language
from ncm.lexicon.numbers import digits_of, same_number
from ncm.text.keys import letters_of, without_diacritics
from ncm.variants.classes.meaning import UNRELATED
from ncm.variants.classes.thresholds import CLASSES

BY_SHAPE = {
    Shape.WORD: UNRELATED,
    Shape.PHRASE: Classification("phrase", "several words in the same slot"),
    Shape.CASE: Classification("case", "the same but for case"),
    Shape.TYPOGRAPHY: Classification("punctuation", "the same but for typography"),
    Shape.PUNCTUATION: Classification("punctuation", "signs alone"),
    Shape.ADDITION: Classification("addition", "only in the target"),
    Shape.OMISSION: Classification("omission", "only in the source"),
    Shape.TRANSPOSITION: Classification("transposition", "the same words in another place"),
    Shape.REWRITE: Classification("rewrite", "no word-for-word counterpart"),
    Shape.LACUNA: Classification("rewrite", "lost text"),
}


def classify_typography(source: str, target: str) -> Classification:
    """Classify two forms that count as the same: they differ in a line's end, in their accents, or else in signs."""
    if "\n" in source + target:
        return Classification("hyphen", "broken at the end of a line")
    if without_diacritics(source) == without_diacritics(target):
        return Classification("diacritics", "the same but for accents or their encoding")
    return BY_SHAPE[Shape.TYPOGRAPHY]


def classify_phrase(source: str, target: str, standard: Callable[[str], str], language: Language) -> Classification:
    """Classify a pair with several words on at least one side. `standard` gives today's spelling of a word."""
    if abs(len(source) - len(target)) <= CLASSES.compound_distance and digits_of(source) == digits_of(target):
        first, second = (letters_of(text).replace(" ", "") for text in (source, target))
        if first == second and source.replace("-", " ") == target.replace("-", " "):
            return Classification("hyphen", "a hyphen for a space")
        if first == second:
            return Classification("word-division", "the same letters, divided otherwise")
        is_near = (
            Levenshtein.distance(first, second, score_cutoff=CLASSES.compound_distance) <= CLASSES.compound_distance
        )
        if is_near and (" " in source) != (" " in target) and _is_respelt(source, target, standard, language):
            return Classification("letters", "like letters, divided otherwise")
    if value := same_number(source, target, language):
        return Classification("number", f"both stand for {value}")
    return BY_SHAPE[Shape.PHRASE]


def _is_respelt(source: str, target: str, standard: Callable[[str], str], language: Language) -> bool:
    """Are they one compound? first borne/firstborn and him silfe/himself, not burntofferynges/burnt offering."""
    sides = [text.replace("-", " ").split() for text in (source, target)]
    whole, parts = sorted(sides, key=len)
    if len("".join(whole)) <= max(map(len, parts)) or all(
        language.is_known(word) and standard(word) == word for words in sides for word in words
    ):
        return False

    def skeletons(words: list[str]) -> set[str]:
        """A skeleton treats the end of a word apart, and the two sides do not agree on where words end."""
        spellings = words, [*map(standard, words)]
        return {
            form
            for own in spellings
            for form in ("".join(map(language.pack.skeleton, own)), language.pack.skeleton("".join(own)))
        }

    return any(
        (a[:2], a[-2:]) == (b[:2], b[-2:])
        and Levenshtein.distance(a, b) <= (min(len(a), len(b)) >= CLASSES.long_compound)
        for a, b in product(*map(skeletons, sides))
    )
