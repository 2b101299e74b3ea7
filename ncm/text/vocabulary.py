"""Words become integers once; everything after that works on arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Ints, owners
from ncm.core.hashing import number_keys
from ncm.text.keys import Kind, kind_of, letters_of, plain_typography, without_diacritics
from ncm.text.tokens import Tokenizer, split_texts, text_bounds


class Tokens(NamedTuple):
    """The tokens of many texts: the number of each one's form and of the gap before it, and its span in its text."""

    forms: Ints
    gaps: Ints
    starts: Ints
    ends: Ints
    offsets: Ints


class Tokenized(NamedTuple):
    """Tokens with a numbering of their own, which any thread can make."""

    tokens: Tokens
    forms: list[str]
    gaps: list[str]


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Numbers for forms as written, and for the white space between them. It grows as texts are added."""

    forms: dict[str, int] = field(default_factory=dict)
    gaps: dict[str, int] = field(default_factory=dict)


class FormTable(NamedTuple):
    """For each form: its kind, and its number at three levels of likeness."""

    kinds: Ints
    plains: Ints  # the same but for typography
    keys: Ints  # ... and case
    words: Ints  # ... and diacritics and hyphens


@dataclass(frozen=True, slots=True)
class Forms:
    """The table of a finished vocabulary, with the strings that its numbers stand for."""

    table: FormTable
    written: list[str]
    keys: list[str]
    words: list[str]


def tokenize(texts: Sequence[str], tokenizer: Tokenizer) -> Tokenized:
    joined, bounds = "".join(texts), text_bounds(texts)
    starts, ends, form_hashes, gap_hashes, offsets = split_texts(joined, bounds, tokenizer)
    forms, first_forms = number_keys(form_hashes)
    gaps, first_gaps = number_keys(gap_hashes)
    gap_starts = np.where(first_gaps > 0, ends[first_gaps - 1], 0)
    shifts = bounds[owners(offsets)].astype(np.int32)
    return Tokenized(
        Tokens(forms, gaps, starts - shifts, ends - shifts, offsets),
        _slices(joined, starts[first_forms], ends[first_forms]),
        _slices(joined, gap_starts, starts[first_gaps]),
    )


def add_tokens(vocabulary: Vocabulary, tokenized: Tokenized) -> Tokens:
    """Renumber tokens by the vocabulary, which takes in what is new."""
    tokens = tokenized.tokens
    return tokens._replace(
        forms=number_strings(vocabulary.forms, tokenized.forms)[tokens.forms],
        gaps=number_strings(vocabulary.gaps, tokenized.gaps)[tokens.gaps],
    )


def number_strings(numbers: dict[str, int], strings: Iterable[str]) -> Ints:
    return np.array([numbers.setdefault(string, len(numbers)) for string in strings], np.int32)


def describe_forms(vocabulary: Vocabulary, tokenizer: Tokenizer) -> Forms:
    written = list(vocabulary.forms)
    kinds = [Kind.LACUNA if form in tokenizer.lacunae else kind_of(form) for form in written]
    keys: dict[str, int] = {}
    words: dict[str, int] = {}
    plain = [plain_typography(form) for form in written]
    if tokenizer.fold_diacritics:
        plain = [without_diacritics(form) or form for form in plain]
    key_numbers = number_strings(keys, map(str.lower, plain))
    word_numbers = number_strings(words, map(letters_of, keys))[key_numbers]
    plains = number_strings({}, plain)
    return Forms(FormTable(np.array(kinds, np.int8), plains, key_numbers, word_numbers), written, [*keys], [*words])


def _slices(text: str, starts: Ints, ends: Ints) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
