"""Split text into tokens: spans that leave out nothing but white space.

A word is a run of letters with their marks. It keeps its inner hyphens and apostrophes, its editor's brackets, and a
break at the end of a line. A script that is written without spaces gives the tokeniser's words, and else a token for
each character. Any other sign is a token, together with its repeats ("--", "..."). Each text closes with an empty
token, so that all white space, the trailing too, is the gap before some token.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Ints, batches, owners
from ncm.core.hashing import mix, number_keys
from ncm.core.kernels import kernel, leaf
from ncm.core.strings import code_points, text_bounds
from ncm.text.character_classes import (
    ACRONYM,
    APOSTROPHE,
    CHARACTER,
    DECIMAL,
    DIGIT,
    ELISION,
    HYPHEN,
    INSIDE,
    LACUNA,
    LETTER,
    MARK,
    QUOTE,
    SPACE,
    Classes,
    classify_characters,
)
from ncm.text.tokenizer import Tokenizer
from ncm.text.unspaced import join_characters
from ncm.text.vocabulary import Forms, Tokens, Vocabulary, describe_forms, join_tokens, number_strings

LONGEST_TOKEN = 1_000  # characters; a longer run is cut, since comparing two words costs the square of their length
_BATCH_SIZE = 5000  # texts


class Tokenized(NamedTuple):
    """Tokens with a numbering of their own, which any thread can make."""

    tokens: Tokens
    forms: list[str]
    gaps: list[str]


def tokenize(texts: Sequence[str], tokenizer: Tokenizer) -> Tokenized:
    """Split one batch of texts."""
    joined, bounds = "".join(texts), text_bounds(texts)
    codes = code_points(joined)
    classes = classify_characters(texts, codes, bounds, tokenizer)
    if tokenizer.unspaced_words:
        join_characters(codes, classes, bounds, tokenizer.unspaced_words)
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


@leaf
def _word_end(classes: Classes, start: int, limit: int) -> int:
    at = start + 1
    while at < limit:
        here = classes[at]
        if not LETTER <= here <= MARK:
            before, after = classes[at - 1], classes[at + 1] if at + 1 < limit else SPACE
            # Letters that take a quotation mark inside an acronym take a hyphen between two words (UAX 29).
            joins_letters = (here == APOSTROPHE or (here == HYPHEN and after != ACRONYM)) and LETTER <= after <= DIGIT
            joins_acronym = here == QUOTE and after == ACRONYM and classes[start] == ACRONYM
            joins_digits = here == DECIMAL and before == DIGIT and after == DIGIT
            if not (joins_letters or joins_acronym or joins_digits):
                return at + 1 if here == ELISION else at
        at += 1
    return at


@leaf
def _token_end(codes: Ints, classes: Classes, start: int, limit: int) -> int:
    first, at, limit = classes[start], start + 1, min(limit, start + LONGEST_TOKEN)
    if LETTER <= first <= DIGIT:
        return _word_end(classes, start, limit)
    if first == LACUNA:
        while at < limit and classes[at] == INSIDE:
            at += 1
        return at
    while first != CHARACTER and at < limit and codes[at] == codes[start] and classes[at] == first:
        at += 1
    while at < limit and classes[at] == MARK:
        at += 1
    return at


@leaf
def _hash(codes: Ints, start: int, end: int) -> int:
    state = 0
    for at in range(start, end):
        state = mix(state, codes[at])
    return state


@kernel
def _split(codes: Ints, classes: Classes, bounds: Ints) -> Tokens:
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
            while start < limit and classes[start] == SPACE:
                start += 1
            end = _token_end(codes, classes, start, limit) if start < limit else limit
            starts[count], ends[count] = start, end
            forms[count], gaps[count] = _hash(codes, start, end), _hash(codes, at, start)
            count, at = count + 1, end
            if start == limit:
                break
        offsets[text + 1] = count
    return Tokens(forms[:count], gaps[:count], starts[:count], ends[:count], offsets)
