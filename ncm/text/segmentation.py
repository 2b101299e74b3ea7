"""Level 1, segmentation: cut passages into the units that are linked. No text is lost, and each piece has a place.

Sentences are found by punctuation alone, in any language. A wrong cut does little harm: pieces can be joined again.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean

import numpy as np
import regex

from ncm.resources import language_tables
from ncm.text.characters import UNSPACED
from ncm.text.editors_marks import unwrapped
from ncm.text.passages import Continuation, Passage, Version, side_text
from ncm.text.tokenizer import Tokenizer
from ncm.text.tokens import tokenize_all

_LONGEST = 600  # characters; a longer sentence is cut at its clauses
_LONGEST_USUAL = 250
_CLOSERS = r"""[\p{Pe}\p{Pf}\p{Pi}"'_*]*"""
_TITLES = "|".join(" ".join(language_tables()["titles"].values()).split())
# Not after an initial or a title (J., Mr., Mrs.), and not before a small letter.
_SENTENCE_END = regex.compile(
    rf"(?:(?<!\b\p{{Lu}}\p{{Ll}}?|\b(?:{_TITLES}))\.|[!?…؟।׃\N{{GREEK QUESTION MARK}}]){_CLOSERS}\s+(?=[^\s\p{{Ll}}])"
    rf"|[。！？][\p{{Pe}}\p{{Pf}}]*\s*"
)
_CLAUSE_ENDS = [regex.compile(rf"[{signs}]{_CLOSERS}\s+|[；，]") for signs in (".!?;:·", ",/")]
_WORD = regex.compile(rf"{UNSPACED}\p{{M}}*|\S+", regex.V1)
_LINE_ID = regex.compile(r"L(\d+)")
_LINE_BREAK = regex.compile(r"\n\s*")


def usual_segment(versions: Sequence[Version]) -> str | None:
    """Sentences, if a text without ids has long passages. None leaves the passages as they are."""
    lengths = ([len(passage.text) for passage in version.passages] for version in versions if not version.has_ids)
    return "sentence" if any(fmean(own) > _LONGEST_USUAL for own in lengths) else None


def segments(version: Version, segment: str | None, window: int, tokenizer: Tokenizer) -> list[list[Passage]]:
    """Cut each passage into units. In running text a verse is a line; among verses a paragraph is a chapter."""
    passages = version.passages
    if segment == "window":
        return [*_windows(passages, window, tokenizer)]
    if segment == "sentence":
        return [cut(passage, sentence_starts(passage.text)) for passage in passages]
    if segment == "verse" and not version.has_ids:
        return [cut(passage, [0, *(end.end() for end in _LINE_BREAK.finditer(passage.text))]) for passage in passages]
    if segment == "paragraph" and version.has_ids:
        chapters = groupby(passages, lambda passage: passage.id.rpartition(".")[0] or passage.id)
        passages = tuple(Passage(name, side_text((*verses,))) for name, verses in chapters)
    return [cut(passage, [0]) for passage in passages]


def sentence_starts(text: str) -> list[int]:
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if match.end() < len(text)]
    return [start for span in pairwise([0, *ends, len(text)]) for start in _clause_starts(text, *span)]


def cut(passage: Passage, starts: Sequence[int]) -> list[Passage]:
    if len(starts) == 1:
        return [Passage(passage.id, unwrapped(passage.text))]
    return _pieces(passage, [*pairwise([*starts, len(passage.text)])])


def _windows(passages: Sequence[Passage], size: int, tokenizer: Tokenizer) -> Iterator[list[Passage]]:
    """Cut each passage into every run of so many words. A shorter passage is one window."""
    tokens, forms = tokenize_all([passage.text for passage in passages], tokenizer)
    for passage, (first, end) in zip(passages, pairwise(tokens.offsets.tolist()), strict=True):
        words = first + np.flatnonzero(forms.table.is_word[tokens.forms[first:end]])
        spans = [*zip(tokens.starts[words].tolist(), tokens.ends[words[size - 1 :]].tolist(), strict=False)]
        yield _pieces(passage, spans or [(0, len(passage.text))])


def _pieces(passage: Passage, spans: Sequence[tuple[int, int]]) -> list[Passage]:
    """Cut spans from a passage, and name them: L12:2 is the second that begins in line 12."""
    text, places = passage.text, [passage.id] * len(spans)
    if numbered := _LINE_ID.fullmatch(passage.id):
        line, at = int(numbered[1]), 0
        for piece, (start, _) in enumerate(spans):
            line, at = line + text.count("\n", at, start), start
            places[piece] = f"L{line}"
    totals, seen, pieces = Counter(places), Counter[str](), list[Passage]()
    for place, (start, end) in zip(places, spans, strict=True):
        seen[place] += 1
        name = place if totals[place] == 1 else f"{place}:{seen[place]}"
        pieces.append((Continuation if pieces else Passage)(name, unwrapped(text[start:end])))
    return pieces


def _clause_starts(text: str, start: int, end: int) -> Iterator[int]:
    while end - start > _LONGEST:
        yield start
        low, high = start + _LONGEST // 6, min(start + _LONGEST, end - _LONGEST // 6)
        found = next((match for pattern in _CLAUSE_ENDS if (match := pattern.search(text, low, high))), None)
        # Without punctuation, the longest word is a place that the other version is likely to choose too.
        words = [*_WORD.finditer(text, low, high)][1:]
        start = found.end() if found else max(words, key=lambda word: (len(word[0]), word[0])).start() if words else end
    if start < end:
        yield start
