"""Classify the word and phrase pairs of a corpus."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd
from rapidfuzz.distance import Levenshtein

from ncm.classes.numbers import same_number
from ncm.classes.relations import classify_pair
from ncm.classes.verdicts import Verdict
from ncm.classes.words import Word, WordPair, describe_word
from ncm.languages.entries import Entry, lemmas_of
from ncm.languages.language import Language
from ncm.programs.features import Shape
from ncm.text.keys import letters_of, without_diacritics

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

    The first pass finds spellings that the pack's skeleton misses. The second judges the other pairs
    of those words again, by their standard spelling.
    """
    sources, targets = pairs["source"].tolist(), pairs["target"].tolist()
    words = {key: describe_word(key, entries[key], language) for key in dict.fromkeys(sources + targets)}
    facts = list(zip(*(pairs[name].tolist() for name in ("likeness", "is_name", "survives", "preexists")), strict=True))

    def judge(row: int) -> Verdict:
        return classify_pair(WordPair(words[sources[row]], words[targets[row]], *facts[row]), language)

    verdicts = [judge(row) for row in range(len(pairs))]
    learned = _learned_spellings(sources, targets, pairs["count"].tolist(), verdicts, words)
    words |= {
        key: describe_word(key, entries[key]._replace(standard=standard), language) for key, standard in learned.items()
    }
    for row, (source, target) in enumerate(zip(sources, targets, strict=True)):
        if (source in learned or target in learned) and verdicts[row].class_ != "editorial":
            verdicts[row] = judge(row)
    return Classified(verdicts, {key: lemmas_of(standard, language)[0] for key, standard in learned.items()})


def _learned_spellings(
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
        and not (words[key].is_known or (words[key].updates and words[key].standard == key))
        and words[key].standard != words[targets[row]].standard
        and ((target := words[targets[row]]).is_known or target.updates)
    }


def classify_typography(source: str, target: str) -> Verdict:
    """Two forms that count as the same: by their signs, or by their accents."""
    if without_diacritics(source) == without_diacritics(target):
        return Verdict("diacritics", "the same but for accents or their encoding")
    return SHAPE_VERDICTS[Shape.TYPOGRAPHY]


def classify_phrase(source: str, target: str, language: Language) -> Verdict:
    """A pair with several words on at least one side."""
    first, second = letters_of(source).replace(" ", ""), letters_of(target).replace(" ", "")
    if first == second:
        if source.replace("-", " ") == target.replace("-", " "):
            return Verdict("hyphen", "a hyphen for a space")
        return Verdict("word-division", "the same letters, divided otherwise")
    if " " in source and " " in target:
        return SHAPE_VERDICTS[Shape.PHRASE]
    if value := same_number(source, target, language):
        return Verdict("number", f"both stand for {value}")
    if Levenshtein.distance(first, second, score_cutoff=3) <= 3 and len(set(language.skeletons([first, second]))) == 1:
        if all(map(language.is_known, f"{source} {target}".split())):
            return SHAPE_VERDICTS[Shape.PHRASE]
        return Verdict("letters", "interchangeable letters, divided otherwise")
    return SHAPE_VERDICTS[Shape.PHRASE]
