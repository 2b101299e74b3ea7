"""Classify the word and phrase pairs of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd
from rapidfuzz.distance import Levenshtein

from ncm.edits.features import Shape
from ncm.lexicon.analysis import Lexicon
from ncm.lexicon.edit_types import Classification
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import Language
from ncm.lexicon.numbers import digits_of, same_number
from ncm.text.keys import letters_of, without_diacritics
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.relations import classify_pair
from ncm.variants.classes.thresholds import CLASSES

_FACTS = ("share", "similarity", "is_capitalized", "survives", "preexists", "old_spelling")

BY_SHAPE = {
    Shape.WORD: Classification("other", "stands in the same slot"),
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


def classify_words(pairs: pd.DataFrame, lexicon: Lexicon) -> tuple[list[Classification], list[Entry]]:
    """Classify a table with a column for each field of WordPair, and give the entries the spellings that it shows.

    The first pass finds what each unknown form usually spells. The second judges its other pairs by that.
    """
    sources, targets, counts, *facts = (pairs[name].tolist() for name in ("source", "target", "count", *_FACTS))
    words, rows = {entry.key: entry for entry in lexicon.entries}, [*zip(counts, *facts, strict=True)]

    def judge(row: int) -> Classification:
        return classify_pair(WordPair(words[sources[row]], words[targets[row]], *rows[row]), lexicon.language)

    classifications = [judge(row) for row in range(len(pairs))]
    usual = _usual_spellings(sources, targets, counts, classifications, words)
    learned = {key for key, standard in usual.items() if standard != words[key].standard}
    words |= {key: replace(words[key], standard=standard, is_settled=True) for key, standard in usual.items()}
    for row, (source, target, found) in enumerate(zip(sources, targets, classifications, strict=True)):
        is_doubtful = source in usual and found.type == "letters" and words[target].standard != usual[source]
        if is_doubtful or ((source in learned or target in learned) and found.class_ != "editorial"):
            classifications[row] = judge(row)
    return classifications, [*words.values()]


def _usual_spellings(
    sources: Sequence[str],
    targets: Sequence[str],
    counts: Sequence[int],
    classifications: Sequence[Classification],
    words: Mapping[str, Entry],
) -> dict[str, str]:
    """For each unknown word whose commonest counterpart is a known spelling of it, that spelling."""
    commonest = {sources[row]: row for row in sorted(range(len(counts)), key=counts.__getitem__)}
    return {
        key: target.standard
        for key, row in commonest.items()
        if classifications[row].class_ == "spelling"
        and not words[key].is_current
        and ((target := words[targets[row]]).is_known or target.updates)
    }


def classify_typography(source: str, target: str) -> Classification:
    """Two forms that count as the same: by their signs, or by their accents."""
    if without_diacritics(source) == without_diacritics(target):
        return Classification("diacritics", "the same but for accents or their encoding")
    return BY_SHAPE[Shape.TYPOGRAPHY]


def classify_phrase(source: str, target: str, old_spelling: bool, language: Language) -> Classification:
    """A pair with several words on at least one side."""
    if abs(len(source) - len(target)) <= CLASSES.compound_distance + 1 and digits_of(source) == digits_of(target):
        first, second = letters_of(source).replace(" ", ""), letters_of(target).replace(" ", "")
        if first == second and source.replace("-", " ") == target.replace("-", " "):
            return Classification("hyphen", "a hyphen for a space")
        if first == second:
            return Classification("word-division", "the same letters, divided otherwise")
        is_near = (
            Levenshtein.distance(first, second, score_cutoff=CLASSES.compound_distance) <= CLASSES.compound_distance
        )
        if is_near and (" " in source) != (" " in target) and _is_respelt(source, target, old_spelling, language):
            return Classification("letters", "like letters, divided otherwise")
    if value := same_number(source, target, language):
        return Classification("number", f"both stand for {value}")
    return BY_SHAPE[Shape.PHRASE]


def _is_respelt(source: str, target: str, old_spelling: bool, language: Language) -> bool:
    """first borne/firstborn and him silfe/himself, but not burntofferynges/burnt offering."""
    if not old_spelling and all(map(language.is_known, f"{source} {target}".split())):
        return False
    # A skeleton treats the end of a word apart, and the two sides do not agree on where words end.
    first, second = ("".join(map(language.skeleton, text.replace("-", " ").split())) for text in (source, target))
    if first == second or len({language.skeleton(text.replace(" ", "")) for text in (source, target)}) == 1:
        return True
    most = min(len(first), len(second)) // CLASSES.compound_letters * old_spelling
    return first[:1] == second[:1] and first[-1:] == second[-1:] and Levenshtein.distance(first, second) <= most
