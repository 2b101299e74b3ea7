"""Classify the word and phrase pairs of a corpus."""

from collections.abc import Sequence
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
from ncm.variants.classes.relations import UNRELATED, classify_pair
from ncm.variants.classes.thresholds import CLASSES
from ncm.variants.listing import tuples_of

_FACTS = ("count", "share", "similarity", "is_capitalized", "survives", "preexists", "old_spelling")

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


def classify(table: pd.DataFrame, lexicon: Lexicon) -> tuple[list[Classification], list[Entry]]:
    """Classify each candidate, and return the entries of the lexicon with the spellings that this has shown."""
    classified, entries = _classify_words(table[table["shape"] == Shape.WORD], lexicon)
    of_words, found = iter(classified), []
    for shape, source, target, old_spelling in tuples_of(table, "shape", "source", "target", "old_spelling"):
        if shape == Shape.PHRASE:
            found.append(_classify_phrase(source, target, old_spelling, lexicon.language))
        else:
            found.append(next(of_words) if shape == Shape.WORD else BY_SHAPE[shape])
    return found, entries


def _classify_words(table: pd.DataFrame, lexicon: Lexicon) -> tuple[list[Classification], list[Entry]]:
    """Classify twice: first to find what each unknown form usually spells, then to judge its other pairs by that."""
    entries, rows = {entry.key: entry for entry in lexicon.entries}, tuples_of(table, "source", "target", *_FACTS)
    pairs = [WordPair(entries[source], entries[target], lexicon.language, *facts) for source, target, *facts in rows]
    found = [*map(classify_pair, pairs)]
    settled = _settled(pairs, found)
    entries |= settled
    for row, pair in enumerate(pairs):
        source, target = entries[pair.source.key], entries[pair.target.key]
        is_doubtful = source.key in settled and found[row].type == "letters" and source.standard != target.standard
        is_changed = source.standard != pair.source.standard or target.standard != pair.target.standard
        if is_doubtful or (is_changed and found[row].class_ != "editorial"):
            found[row] = classify_pair(pair._replace(source=source, target=target))
    return found, [*entries.values()]


def _settled(pairs: Sequence[WordPair], found: Sequence[Classification]) -> dict[str, Entry]:
    """Give each unknown word whose commonest counterpart is a known spelling of it that spelling as its standard."""
    commonest = {pairs[row].source: row for row in sorted(range(len(pairs)), key=lambda row: pairs[row].places)}
    return {
        source.key: replace(source, standard=target.standard, is_settled=True)
        for source, row in commonest.items()
        if found[row].class_ == "spelling"
        and not source.is_current
        and ((target := pairs[row].target).is_known or target.updates)
    }


def classify_typography(source: str, target: str) -> Classification:
    """Classify two forms that count as the same: they differ in a line's end, in their accents, or else in signs."""
    if "\n" in source + target:
        return Classification("hyphen", "broken at the end of a line")
    if without_diacritics(source) == without_diacritics(target):
        return Classification("diacritics", "the same but for accents or their encoding")
    return BY_SHAPE[Shape.TYPOGRAPHY]


def _classify_phrase(source: str, target: str, old_spelling: bool, language: Language) -> Classification:
    """Classify a pair with several words on at least one side."""
    most = CLASSES.compound_distance
    if abs(len(source) - len(target)) <= most + 1 and digits_of(source) == digits_of(target):
        first, second = letters_of(source).replace(" ", ""), letters_of(target).replace(" ", "")
        if first == second and source.replace("-", " ") == target.replace("-", " "):
            return Classification("hyphen", "a hyphen for a space")
        if first == second:
            return Classification("word-division", "the same letters, divided otherwise")
        is_near = Levenshtein.distance(first, second, score_cutoff=most) <= most
        if is_near and (" " in source) != (" " in target) and _is_respelt(source, target, old_spelling, language):
            return Classification("letters", "like letters, divided otherwise")
    if value := same_number(source, target, language):
        return Classification("number", f"both stand for {value}")
    return BY_SHAPE[Shape.PHRASE]


def _is_respelt(source: str, target: str, old_spelling: bool, language: Language) -> bool:
    """Are they one compound? first borne/firstborn and him silfe/himself, not burntofferynges/burnt offering."""
    if not old_spelling and all(map(language.is_known, f"{source} {target}".split())):
        return False
    # A skeleton treats the end of a word apart, and the two sides do not agree on where words end.
    first, second = ("".join(map(language.skeleton, text.replace("-", " ").split())) for text in (source, target))
    if first == second or len({language.skeleton(text.replace(" ", "")) for text in (source, target)}) == 1:
        return True
    most = min(len(first), len(second)) // CLASSES.compound_letters * old_spelling
    return first[:1] == second[:1] and first[-1:] == second[-1:] and Levenshtein.distance(first, second) <= most
