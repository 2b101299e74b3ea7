"""The thresholds of normalisation. docs/architecture.md explains their origins."""

from typing import NamedTuple


class NormalizeThresholds(NamedTuple):
    # Mappings
    entry_share: float = 0.5  # of a form's uses, for an entry of the dictionary [tuned]
    word_share: float = 0.8  # the same if the form is a word of the target too [tuned]
    kept_unseen: int = 3  # times that a word of the language counts as kept, if the target lacks it [tuned]
    min_covered: float = 0.1  # of an old form's uses, that its changes must cover [tuned]
    benefit_of_doubt: float = 1.2  # times more that a word of the target counts as kept, since pairs can err [tuned]
    stray_count: int = 2  # uses of an outcome that is taken for a mistake [tuned]
    stray_share: float = 0.1  # if it also has at most this share of the commonest [tuned]
    rare_form: int = 3  # uses, up to which the letters of a trusted form are heard too [tuned]
    letter_uses: float = 0.8  # the uses that they are worth [tuned]
    max_readings: int = 4  # of a form [cost]
    min_probability: float = 0.01  # of a reading [cost]
    sure_spelling: float = 0.85  # probability of a spelling that is no known word [tuned]
    longest_division: int = 3  # words that an entry may join [tuned]

    # Choosing
    likely: float = 0.5  # probability that changes a form, and that a passage is historical [tuned]
    sure: float = 0.75  # the one that changes a word of the target [tuned]
    words_as_passage: int = 40  # lines, where each is one word [tuned]
    historical_odds: float = 2.5  # log odds before any word: a text is normalised because it is old [tuned]
    max_per_word: float = 4.0  # log odds, so that no single word decides [tuned]
    max_per_known_word: float = 1.0  # those that a word of today can give for an old text [tuned]
    letter_weight: float = 0.5  # of the letters of a word that was never seen [tuned]
    unseen_count: float = 0.2  # added to a word's count on both sides [tuned]
    next_word: float = 0.55  # weight of the word beside a reading; the features overlap, so none has 1 [tuned]
    second_word: float = 0.25  # of the one after that [tuned]
    two_words: float = 0.25  # of two of these together [tuned]
    next_ending: float = 0.3  # of the ending of the word beside it [tuned]
    ending_letters: int = 2  # of an ending [tuned]
    neighbour_discount: float = 0.5  # taken from the count of a word with a neighbour [tuned]
    caution: float = 2.0  # unseen neighbours that a word is expected to have, for each that it has [tuned]
    max_target_tokens: int = 7_000_000  # that neighbours are learned from [cost]

    # The speller
    proposals: int = 24  # for a word [cost]
    max_pairs: int = 60_000  # to train on [cost]
    max_held_back: int = 1500  # of these, to fit the weights [cost]
    pairs_per_held: int = 6  # and no more than one in so many [tuned]
    prior_strength: float = 2.0  # the precision of the weights in rules/weights [tuned]
    longest_word: int = 40  # letters [cost]
    longest_output: int = 3  # letters that one letter may become [tuned]
    beam: int = 40  # spellings that a search keeps [cost]
    beam_width: float = 13.0  # log probability below the best, at which it drops one [cost]
    alignment_width: int = 12  # the same in aligning a pair's letters [cost]
    discounts: tuple[float, ...] = (0.75, 1.1, 1.4)  # of Kneser-Ney, for a count of 1, 2 and more [tuned]
    letter_floor: float = 0.01  # probability of a letter without any context [tuned]


NORMALIZE = NormalizeThresholds()
