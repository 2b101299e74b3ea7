"""The thresholds of the lengths in bits. docs/architecture.md explains their origins."""

from typing import NamedTuple


class BitsThresholds(NamedTuple):
    # The code
    searched_tokens: int = 1_200_000  # of one codebook's sources, the most that conditions are learned from [cost]
    all_searched_tokens: int = 25_000_000  # the same for all codebooks together [cost]
    batch_tokens: int = 500_000  # of the codebooks that are worked on together [cost]
    max_conditions: int = 250  # of one context [cost]

    # Saved bits
    steps: tuple[float, ...] = (0.02, 0.03, 0.02, 0.45, 0.13, 0.06, 0.03)  # probabilities, from -2 to 4 words [tuned]
    anywhere: float = 0.26  # the probability of a step to anywhere [tuned]
    leave: float = 0.01  # that of going on with new text [tuned]
    resume: float = 0.15  # that of returning from it [tuned]
    min_gain: float = 0.5  # times its frequency, below which a word's probability is left out [cost]
    min_unexplained: float = 0.02  # the least probability that a word comes from no other [tuned]
    padding: float = 10.0  # bits added to a cost, so that two words that agree by chance score little [tuned]

    # The best stretch
    formula_words: int = 4  # the longest n-gram that can make a word a part of a formula [tuned]
    formula_uses: int = 8  # of an n-gram, that do not count towards that [tuned]
    word_cap: float = 11.0  # the most bits that one word earns, or a list of names would be a quotation [tuned]
    other_word: float = 2.0  # bits against two words that do not agree [tuned]
    extra_word: float = 1.3  # bits against a word that one side lacks [tuned]

    # Two-way bits
    move_bits: float = 5.0  # for saying how long a block is, or where it lands [tuned]


BITS = BitsThresholds()
