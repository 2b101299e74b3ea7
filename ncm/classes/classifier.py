"""Classify the word and phrase pairs of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
from rapidfuzz.distance import Levenshtein

from ncm.classes.numbers import digits_of, same_number
from ncm.classes.relations import classify_pair
from ncm.classes.verdicts import Verdict
from ncm.classes.words import Word, WordPair, describe_word
from ncm.languages.entries import Entry, lemmas_of
from ncm.languages.language import Language
from ncm.programs.features import Shape
from ncm.text.keys import letters_of, without_diacritics

_MOST_EDITS = 4  # between two spellings of a compound

SHAPE_VERDICTS = {
    Shape.WORD: Verdict("other", "stands in the same slot"),
    Shape.PHRASE: Verdict("phrase", "several words in the same slot"),
    Shape.CASE: Verdict("case", "the same but for case"),
    Shape.TYPOGRAPHY: Verdict("punctuation", "the same but for typography"),
    Shape.PUNCTUATION: Verdict("punctuation", "signs alone"),
    Shape.ADDITION: Verdict("addition", "only in the target"),
    Shape.OMISSION: Verdict("omission", "only in the source"),
    Shape.TRANSPOSITION: Verdict("transposition", "the same words in another place"),
    Shape.REWRITE: Verdict("rewrite", "no word-for-word counterpart"),
    Shape.LACUNA: Verdict("rewrite", "lost text"),
}


class Classified(NamedTuple):
    verdicts: list[Verdict]
    lemmas: dict[str, str]  # of the words whose standard spelling the pairs have shown


def classify_words(pairs: pd.DataFrame, entries: Mapping[str, Entry], language: Language) -> Classified:
    """`pairs` has source, target, count and the other fields of a WordPair.

    The first pass finds what each unknown form usually spells. The second judges its other pairs by that.
    """
    sources, targets, counts = (pairs[name].tolist() for name in ("source", "target", "count"))
    words = {key: describe_word(key, entries[key], language) for key in dict.fromkeys(sources + targets)}
    facts = list(zip(counts, *(pairs[name].tolist() for name in WordPair._fields[3:]), strict=True))

    def judge(row: int) -> Verdict:
        return classify_pair(WordPair(words[sources[row]], words[targets[row]], *facts[row]), language)

    verdicts = [judge(row) for row in range(len(pairs))]
    usual = _usual_spellings(sources, targets, counts, verdicts, words)
    learned = {key: standard for key, standard in usual.items() if standard != words[key].standard}
    words |= {key: replace(words[key], is_settled=True) for key in usual}
    words |= {
        key: describe_word(key, entries[key]._replace(standard=standard), language, is_settled=True)
        for key, standard in learned.items()
    }
    for row, (source, target, verdict) in enumerate(zip(sources, targets, verdicts, strict=True)):
        is_doubtful = source in usual and verdict.type == "letters" and words[target].standard != usual[source]
        if is_doubtful or ((source in learned or target in learned) and verdict.class_ != "editorial"):
            verdicts[row] = judge(row)
    return Classified(verdicts, {key: lemmas_of(standard, language)[0] for key, standard in learned.items()})


def _usual_spellings(
    sources: Sequence[str],
    targets: Sequence[str],
    counts: Sequence[int],
    verdicts: Sequence[Verdict],
    words: Mapping[str, Word],
) -> dict[str, str]:
    """For each unknown word whose commonest counterpart is a known spelling of it, that spelling."""
    commonest = {sources[row]: row for row in sorted(range(len(counts)), key=counts.__getitem__)}
    return {
        key: target.standard
        for key, row in commonest.items()
        if verdicts[row].class_ == "spelling"
        and not words[key].is_current
        and ((target := words[targets[row]]).is_known or target.updates)
    }


def classify_typography(source: str, target: str) -> Verdict:
    """Two forms that count as the same: by their signs, or by their accents."""
    if without_diacritics(source) == without_diacritics(target):
        return Verdict("diacritics", "the same but for accents or their encoding")
    return SHAPE_VERDICTS[Shape.TYPOGRAPHY]


def classify_phrase(source: str, target: str, old_spelling: bool, language: Language) -> Verdict:
    """A pair with several words on at least one side."""
    if abs(len(source) - len(target)) <= _MOST_EDITS + 1 and digits_of(source) == digits_of(target):
        first, second = letters_of(source).replace(" ", ""), letters_of(target).replace(" ", "")
        if first == second and source.replace("-", " ") == target.replace("-", " "):
            return Verdict("hyphen", "a hyphen for a space")
        if first == second:
            return Verdict("word-division", "the same letters, divided otherwise")
        is_near = Levenshtein.distance(first, second, score_cutoff=_MOST_EDITS) <= _MOST_EDITS
        if is_near and (" " in source) != (" " in target) and _is_respelt(source, target, old_spelling, language):
            return Verdict("letters", "like letters, divided otherwise")
    if value := same_number(source, target, language):
        return Verdict("number", f"both stand for {value}")
    return SHAPE_VERDICTS[Shape.PHRASE]


def _is_respelt(source: str, target: str, old_spelling: bool, language: Language) -> bool:
    """first borne/firstborn and him silfe/himself, but not burntofferynges/burnt offering."""
    if not old_spelling and all(map(language.is_known, f"{source} {target}".split())):
        return False
    # A skeleton treats the end of a word apart, and the two sides do not agree on where words end.
    first, second = ("".join(map(language.skeleton, text.replace("-", " ").split())) for text in (source, target))
    if first == second or len({language.skeleton(text.replace(" ", "")) for text in (source, target)}) == 1:
        return True
    most = min(len(first), len(second)) // 6 * old_spelling
    return first[:1] == second[:1] and first[-1:] == second[-1:] and Levenshtein.distance(first, second) <= most
