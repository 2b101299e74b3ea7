"""The thresholds of normalisation. docs/architecture.md explains their origins."""

from typing import NamedTuple


class NormalizeThresholds(NamedTuple):
    # Mappings
    entry_share: float = 0.5  # of a form's uses, that an entry of the dictionary must exceed [tuned]
    word_share: float = 0.8  # the share that it needs if the form is a word of the target too [tuned]
    kept_unseen: int = 3  # uses that a known word may keep beyond the target's; kept oftener, it is settled [tuned]
    min_covered: float = 0.1  # share of an old form's uses that its changes must cover [tuned]
    benefit_of_doubt: float = 1.2  # uses added to those where a word is kept, since pairs can err [tuned]
    stray_count: int = 2  # the most uses of an outcome that is taken for a mistake [tuned]
    stray_share: float = 0.1  # the same as a share of the commonest outcome's uses; both must hold [tuned]
    rare_form: int = 3  # uses in trusted pairs, up to which the speller is asked about a form too [tuned]
    letter_uses: float = 0.8  # the uses that the speller's answer is then worth [tuned]
    max_readings: int = 4  # of a form [cost]
    min_probability: float = 0.01  # of a reading [cost]
    sure_spelling: float = 0.85  # probability that a guess needs if it is no known word, or for the dictionary [tuned]
    longest_division: int = 3  # words that an entry may join [tuned]
    apostrophe_tokens: int = 100_000  # of the target, that tell which apostrophe it uses [cost]

    # Choosing
    likely: float = 0.5  # probability above which a form changes, and a passage is historical [tuned]
    sure: float = 0.75  # probability that changes a known word; below it, the neighbours are said to decide [tuned]
    words_as_passage: int = 40  # lines that count as a passage, where each is one word [tuned]
    historical_odds: float = 2.5  # log odds before any word: a text is normalised because it is old [tuned]
    max_per_word: float = 4.0  # log odds that a word can give either way, so that no single one decides [tuned]
    max_per_known_word: float = 1.0  # log odds that a word of today can give for an old text [tuned]
    modern_weight: float = 0.5  # of a word that speaks for a modern text, since an old one has many such [tuned]
    letter_weight: float = 0.5  # of the log odds that the letters of an unseen word give [tuned]
    unseen_count: float = 0.2  # added to a word's count on both sides [tuned]
    next_word: float = 0.55  # weight of the word beside a reading; the features overlap, so none has 1 [tuned]
    second_word: float = 0.25  # weight of the word beyond that [tuned]
    two_words: float = 0.25  # weight of two of these words together [tuned]
    next_ending: float = 0.3  # weight of the ending of the word beside a reading [tuned]
    ending_letters: int = 2  # that make an ending [tuned]
    neighbour_discount: float = 0.5  # taken from the count of a word with a neighbour [tuned]
    caution: float = 2.0  # unseen neighbours that a word is expected to have, for each that it has [tuned]
    max_target_tokens: int = 7_000_000  # that neighbours are learned from [cost]

    # The speller
    proposals: int = 24  # spellings that are ranked for a word [cost]
    max_pairs: int = 60_000  # of words, to train on [cost]
    max_held_back: int = 1500  # of these pairs, to fit the weights [cost]
    pairs_per_held: int = 6  # at most one pair in so many is held back [tuned]
    prior_strength: float = 2.0  # the precision of the weights in rules/weights [tuned]
    longest_word: int = 40  # letters, in a word that is learned from or spelt [cost]
    longest_output: int = 3  # letters that one letter may become [tuned]
    beam: int = 40  # spellings that a search keeps [cost]
    beam_width: float = 13.0  # log probability below the best, at which the search drops a spelling [cost]
    alignment_width: int = 12  # the same for an alignment of a pair's letters [cost]
    discounts: tuple[float, ...] = (0.75, 1.1, 1.4)  # of Kneser-Ney, for a count of 1, 2 and more [tuned]
    letter_floor: float = 0.01  # probability of a letter without any context [tuned]


NORMALIZE = NormalizeThresholds()
