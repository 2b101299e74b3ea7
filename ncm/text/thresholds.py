"""The thresholds for words in unspaced scripts, and for sections. docs/architecture.md explains their origins."""

from typing import NamedTuple


class WordThresholds(NamedTuple):
    longest_word: int = 6  # characters, each with its marks [cost]
    max_characters: int = 2_000_000  # that are learned from [cost]
    min_count: int = 3  # distinct runs that have a word [tuned]
    min_entropy: float = 0.5  # bits of what comes before it, and of what comes after [tuned]
    word_bits: float = 4.0  # what each boundary costs [tuned]


class SectionThresholds(NamedTuple):
    section_words: int = 200  # the fewest that the sections which ids name must have on average [tuned]
    agreeing: float = 0.9  # share of the pairs whose ids must name a section, and the same on both sides [tuned]
    part_words: int = 2_500  # in each of the equal parts that are the sections otherwise [tuned]
    max_parts: int = 40  # of one comparison [cost]


WORDS = WordThresholds()
SECTIONS = SectionThresholds()
