"""The thresholds by which a script without spaces gets its words. docs/architecture.md explains their origins."""

from typing import NamedTuple


class WordThresholds(NamedTuple):
    longest_word: int = 6  # characters, each with its marks [cost]
    max_characters: int = 2_000_000  # that are learned from [cost]
    min_count: int = 3  # distinct runs that have a word [tuned]
    min_entropy: float = 0.5  # bits of what comes before it, and of what comes after [tuned]
    word_bits: float = 4.0  # what each boundary costs [tuned]


WORDS = WordThresholds()
