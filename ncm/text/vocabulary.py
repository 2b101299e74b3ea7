"""Words become integers once; everything after that works on arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Ints, offsets_of, ranges
from ncm.text.editors_marks import BROKEN
from ncm.text.keys import Kind, kind_of, letters_of
from ncm.text.tokenizer import Tokenizer


class Tokens(NamedTuple):
    """The tokens of many texts: the number of each one's form and of the gap before it, and its span in its text."""

    forms: Ints
    gaps: Ints
    starts: Ints
    ends: Ints
    offsets: Ints

    def take(self, texts: Ints) -> "Tokens":
        rows = ranges(self.offsets[texts], self.offsets[texts + 1])
        offsets = offsets_of(np.diff(self.offsets)[texts])
        return Tokens(self.forms[rows], self.gaps[rows], self.starts[rows], self.ends[rows], offsets)


def join_tokens(parts: Sequence[Tokens]) -> Tokens:
    """Lay the tokens of several batches of texts end to end."""
    forms, gaps, starts, ends, _ = zip(*parts, strict=True)
    offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    return Tokens(np.concatenate(forms), np.concatenate(gaps), np.concatenate(starts), np.concatenate(ends), offsets)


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

    @property
    def is_word(self) -> Flags:
        return self.kinds <= Kind.CHARACTER


@dataclass(frozen=True, slots=True)
class Forms:
    """The table of a finished vocabulary, with the strings that its numbers stand for."""

    table: FormTable
    written: list[str]
    keys: list[str]
    words: list[str]
    tokenizer: Tokenizer


def number_strings(numbers: dict[str, int], strings: Iterable[str]) -> Ints:
    return np.array([numbers.setdefault(string, len(numbers)) for string in strings], np.int32)


def describe_forms(written: list[str], tokenizer: Tokenizer) -> Forms:
    kinds = [Kind.LACUNA if form in tokenizer.lacunae else kind_of(form) for form in written]
    keys: dict[str, int] = {}
    words: dict[str, int] = {}
    plain = _plain_forms(written, tokenizer)
    key_numbers = number_strings(keys, map(tokenizer.lower, plain))
    word_numbers = number_strings(words, map(letters_of, keys))[key_numbers]
    plains = number_strings({}, plain)
    table = FormTable(np.array(kinds, np.int8), plains, key_numbers, word_numbers)
    return Forms(table, written, [*keys], [*words], tokenizer)


def _plain_forms(written: list[str], tokenizer: Tokenizer) -> list[str]:
    """Write each form plainly. One that a line's end breaks keeps its hyphen, if the text has it only with one."""
    plain = [form if form in tokenizer.lacunae else tokenizer.plain(form) for form in written]
    if broken := [number for number, form in enumerate(written) if "\n" in form]:
        whole = {tokenizer.lower(own) for own, form in zip(plain, written, strict=True) if "\n" not in form}
        for number in broken:
            hyphenated = tokenizer.plain(BROKEN.sub("-", written[number]))
            if tokenizer.lower(hyphenated) in whole and tokenizer.lower(plain[number]) not in whole:
                plain[number] = hyphenated
    return plain
