"""Find the words of a script without spaces, by the variation of branching entropy (Magistry and Sagot 2012).

Inside a word, each character makes the next more certain. After its last, and before its first, anything may come.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import regex

from ncm.core.arrays import Flags, Floats, Ints, owners
from ncm.core.hashing import mix_all, number_keys
from ncm.text.characters import UNSPACED
from ncm.text.keys import Kind
from ncm.text.thresholds import WORDS
from ncm.text.tokenizer import Tokenizer, WordRules
from ncm.text.tokens import tokenize
from ncm.text.vocabulary import Forms

_RUN = regex.compile(rf"{UNSPACED}[{UNSPACED}\p{{M}}]*", regex.V1)


def fit_tokenizer(forms: Forms, rules: WordRules, texts: Iterable[str]) -> Tokenizer:
    """Complete the tokeniser that gave the `forms` of some texts, with their language's `rules` and their words."""
    is_unspaced = not forms.tokenizer.at_spaces and Kind.CHARACTER in forms.table.kinds
    return replace(forms.tokenizer, rules=rules, unspaced_words=find_words(texts) if is_unspaced else {})


def find_words(texts: Iterable[str]) -> dict[str, float]:
    """Score the words of several characters, by the bits of autonomy that they have over their characters."""
    if not (runs := _distinct_runs(texts)):
        return {}
    tokens = tokenize(runs, Tokenizer()).tokens
    owner, row = owners(tokens.offsets), tokens.forms.astype(np.int64)
    row[tokens.offsets[1:] - 1] = len(row) + np.arange(len(runs))  # no two runs end alike
    words: dict[str, float] = {}
    alone = np.zeros(len(row))
    for length, (autonomy, is_word, firsts) in enumerate(_autonomies(row, tokens.starts < tokens.ends), 1):
        if length == 1:
            alone = np.append(0, np.cumsum(autonomy))
            continue
        firsts = firsts[is_word[firsts]]
        gains = length * autonomy[firsts] - (alone[firsts + length] - alone[firsts]) + WORDS.word_bits * (length - 1)
        firsts, gains = firsts[gains > 0], gains[gains > 0].round(3)
        spans = owner[firsts].tolist(), tokens.starts[firsts].tolist(), tokens.ends[firsts + length - 1].tolist()
        words.update(
            zip((runs[run][start:end] for run, start, end in zip(*spans, strict=True)), gains.tolist(), strict=True)
        )
    return words


def _distinct_runs(texts: Iterable[str]) -> list[str]:
    """Take each run of characters once, so that what many versions share does not pass for a word."""
    runs: dict[str, None] = {}
    size = 0
    for text in texts:
        for run in _RUN.findall(text):
            size += len(run) * (run not in runs)
            runs[run] = None
        if size > WORDS.max_characters:
            break
    return [*runs]


def _autonomies(row: Ints, is_character: Flags) -> Iterator[tuple[Floats, Flags, Ints]]:
    """For each n from 1, give the autonomy of the n-gram at each place, whether it may be a word, and the firsts."""
    numbers, firsts = number_keys(row)
    counts = np.bincount(numbers)[numbers]
    before = after = np.full(len(row), np.log2(is_character.sum() / counts[is_character]).mean())
    for length in range(1, WORDS.longest_word + 1):
        longer, longer_firsts = number_keys(mix_all(numbers.astype(np.int64), np.roll(row, -length)))
        longer_counts = np.bincount(longer)[longer]
        # An entropy is the mean surprise at the places of its n-gram.
        left, right = (
            np.bincount(numbers, np.log2(counts / extended))[numbers] / counts
            for extended in (np.roll(longer_counts, 1), longer_counts)
        )
        variation = left - np.roll(before, -1) + right - after
        usual = firsts[counts[firsts] > 1]
        autonomy = variation - (variation[usual].mean() if len(usual) else 0)
        yield (
            autonomy,
            (counts >= WORDS.min_count) & (autonomy > 0) & (np.minimum(left, right) > WORDS.min_entropy),
            firsts,
        )
        numbers, firsts, counts, before, after = longer, longer_firsts, longer_counts, left, right
