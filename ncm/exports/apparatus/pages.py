"""What the pages for Word and for LaTeX have in common."""

import regex

from ncm.exports.apparatus.entries import Apparatus, Passage
from ncm.exports.apparatus.readings import TERMS

_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{bc=R}\p{bc=AL}]", regex.V1)
_UNPRINTABLE = regex.compile(r"[[\p{Cc}\ufffe\uffff]--\s]", regex.V1)


def printable(text: str) -> str:
    """Put a space for a line break, and the replacement character for a control character, which neither can hold."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", regex.sub(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]", " ", text))


def runs_right_to_left(apparatus: Apparatus) -> bool:
    return 2 * sum(bool(_RIGHT_TO_LEFT.match(own.text)) for own in apparatus.passages) > len(apparatus.passages)


def preface(apparatus: Apparatus, counted_in: str) -> list[str]:
    """Explain the sigla and the terms that are used, in a paragraph each."""
    sigla = "; ".join(name if name == own else f"{own} = {name}" for name, own in apparatus.sigla.items())
    used = {reading.term for own in apparatus.passages for entry in own.entries for reading in entry.readings}
    terms = "".join(f"{term} = {meaning}; " for term, meaning in TERMS.items() if term in used)
    return [
        f"The text is that of {apparatus.base}. Witnesses: {sigla}.",
        f"{terms}a raised number tells which of several equal words in the {counted_in} is meant.",
    ]


def equal_words(passage: Passage) -> dict[tuple[int, int], int]:
    """Number the spans of each word or sign that is a lemma and stands in its passage more than once."""
    spans: dict[str, list[tuple[int, int]]] = {entry.lemma: [] for entry in passage.entries}
    for start, end in passage.tokens:
        spans.get(passage.text[start:end], []).append((start, end))
    return {span: number for own in spans.values() if len(own) > 1 for number, span in enumerate(own, 1)}
