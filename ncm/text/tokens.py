"""Split text into tokens: spans that leave out nothing but white space.

A word is a run of letters with their marks, and keeps its inner hyphens and apostrophes. A script that
is written without spaces gives a token for each character. Any other sign is a token, together with
its repeats ("--", "..."). Each text closes with an empty token, so that all white space, the trailing
too, is the gap before some token.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from ncm.core.arrays import Ints, batches, offsets_of, owners
from ncm.core.hashing import mix, number_keys
from ncm.core.kernels import kernel, leaf
from ncm.text.characters import APOSTROPHES, HYPHENS, INVISIBLES, UNSPACED_SCRIPTS
from ncm.text.vocabulary import Forms, Tokenizer, Tokens, Vocabulary, describe_forms, join_tokens, number_strings

_SIGN, _SPACE, _LETTER, _GREEK, _DIGIT, _MARK, _UNSPACED, _JOINER, _APOSTROPHE, _DECIMAL, _LACUNA, _INSIDE = range(12)

LONGEST_TOKEN = 1_000  # characters; a longer run is cut, since comparing two words costs the square of their length
_BATCH_SIZE = 5000  # texts

# Later patterns override earlier ones.
_CHARACTER_CLASSES = (
    (_LETTER, r"[\p{L}\p{N}\p{Co}]"),
    (_GREEK, r"[\p{Greek}&&\p{L}]"),
    (_DIGIT, r"\p{Nd}"),
    (_UNSPACED, rf"[[{UNSPACED_SCRIPTS}]&&\p{{L}}]"),
    (_MARK, rf"[\p{{M}}{INVISIBLES}]"),
    (_JOINER, f"[{HYPHENS}\N{HEBREW PUNCTUATION GERESH}\N{HEBREW PUNCTUATION GERSHAYIM}]"),
    (_APOSTROPHE, f"[{APOSTROPHES}]"),
    (_DECIMAL, "[.,]"),
    (_SPACE, r"[\s\x1c-\x1f]"),
)


class Tokenized(NamedTuple):
    """Tokens with a numbering of their own, which any thread can make."""

    tokens: Tokens
    forms: list[str]
    gaps: list[str]


def tokenize(texts: Sequence[str], tokenizer: Tokenizer) -> Tokenized:
    """Split one batch of texts."""
    joined, bounds = "".join(texts), text_bounds(texts)
    codes = code_points(joined)
    classes = _classes_of(codes)
    if tokenizer.at_spaces:
        classes[classes != _SPACE] = _LETTER
    if tokenizer.lacunae:
        lacuna = regex.compile("|".join(map(regex.escape, sorted(tokenizer.lacunae, key=len, reverse=True))))
        for start, end in pairwise(bounds.tolist()):
            for match in lacuna.finditer(joined, start, end):
                classes[match.start()], classes[match.start() + 1 : match.end()] = _LACUNA, _INSIDE
    form_hashes, gap_hashes, starts, ends, offsets = _split(codes, classes, bounds)
    (forms, first_forms), (gaps, first_gaps) = number_keys(form_hashes), number_keys(gap_hashes)
    shifts = bounds[owners(offsets)].astype(np.int32)
    return Tokenized(
        Tokens(forms, gaps, starts - shifts, ends - shifts, offsets),
        _slices(joined, starts[first_forms], ends[first_forms]),
        _slices(joined, np.where(first_gaps > 0, ends[first_gaps - 1], 0), starts[first_gaps]),
    )


def tokenize_all(texts: Sequence[str], tokenizer: Tokenizer) -> tuple[Tokens, Forms]:
    """Split any number of texts, and describe their forms."""
    vocabulary = Vocabulary()
    parts = [add_tokens(vocabulary, tokenize(texts[part], tokenizer)) for part in batches(len(texts), _BATCH_SIZE)]
    return join_tokens(parts), describe_forms([*vocabulary.forms], tokenizer)


def add_tokens(vocabulary: Vocabulary, tokenized: Tokenized) -> Tokens:
    """Renumber tokens by the vocabulary, which takes in what is new."""
    tokens = tokenized.tokens
    return tokens._replace(
        forms=number_strings(vocabulary.forms, tokenized.forms)[tokens.forms],
        gaps=number_strings(vocabulary.gaps, tokenized.gaps)[tokens.gaps],
    )


def _slices(text: str, starts: Ints, ends: Ints) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.int32)


def text_bounds(texts: Sequence[str]) -> Ints:
    return offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))


def _classes_of(codes: Ints) -> NDArray[np.uint8]:
    blocks = np.flatnonzero(np.bincount(codes >> 8)).tolist()
    table = np.empty((max(blocks, default=0) + 1, 256), np.uint8)
    for block in blocks:
        table[block] = _block_classes(block)
    return table.ravel()[codes]


@cache
def _block_classes(block: int) -> NDArray[np.uint8]:
    """Classify a block of 256 code points."""
    characters, classes = "".join(map(chr, range(block << 8, block + 1 << 8))), np.full(256, _SIGN, np.uint8)
    for number, pattern in _CHARACTER_CLASSES:
        for match in regex.finditer(f"(?V1){pattern}+", characters):
            classes[match.start() : match.end()] = number
    return classes


@leaf
def _word_end(classes: NDArray[np.uint8], at: int, limit: int) -> int:
    while at < limit:
        here = classes[at]
        if not _LETTER <= here <= _MARK:
            before, after = classes[at - 1], classes[at + 1] if at + 1 < limit else _SPACE
            joins_letters = (here in (_JOINER, _APOSTROPHE)) and _LETTER <= after <= _DIGIT
            joins_digits = here == _DECIMAL and before == _DIGIT and after == _DIGIT
            if not (joins_letters or joins_digits):
                # After Greek letters an apostrophe marks elision; elsewhere it may close a quotation.
                return at + 1 if here == _APOSTROPHE and before == _GREEK else at
        at += 1
    return at


@leaf
def _token_end(codes: Ints, classes: NDArray[np.uint8], start: int, limit: int) -> int:
    first, at, limit = classes[start], start + 1, min(limit, start + LONGEST_TOKEN)
    if _LETTER <= first <= _DIGIT:
        return _word_end(classes, at, limit)
    if first == _LACUNA:
        while at < limit and classes[at] == _INSIDE:
            at += 1
        return at
    while first != _UNSPACED and at < limit and codes[at] == codes[start] and classes[at] == first:
        at += 1
    while at < limit and classes[at] == _MARK:
        at += 1
    return at


@leaf
def _hash(codes: Ints, start: int, end: int) -> int:
    state = 0
    for at in range(start, end):
        state = mix(state, codes[at])
    return state


@kernel
def _split(codes: Ints, classes: NDArray[np.uint8], bounds: Ints) -> Tokens:
    """Find the tokens of texts that were joined end to end. Forms and gaps are hashes, and spans are in the whole."""
    most = len(codes) + len(bounds)
    starts, ends = np.empty(most, np.int32), np.empty(most, np.int32)
    forms, gaps = np.empty(most, np.int64), np.empty(most, np.int64)
    offsets = np.zeros(len(bounds), np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        at, limit = bounds[text], bounds[text + 1]
        while True:
            start = at
            while start < limit and classes[start] == _SPACE:
                start += 1
            end = _token_end(codes, classes, start, limit) if start < limit else limit
            starts[count], ends[count] = start, end
            forms[count], gaps[count] = _hash(codes, start, end), _hash(codes, at, start)
            count, at = count + 1, end
            if start == limit:
                break
        offsets[text + 1] = count
    return Tokens(forms[:count], gaps[:count], starts[:count], ends[:count], offsets)
