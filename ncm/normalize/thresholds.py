"""The thresholds of normalisation. docs/architecture.md explains their origins."""

from typing import NamedTuple


class NormalizeThresholds(NamedTuple):
    # Mappings
    likely: float = 0.5  # probability above which something is taken to be so [definition]
    entry_share: float = 0.5  # of a form's uses, that an entry of the dictionary must exceed [tuned]
    word_share: float = 0.8  # the share that it needs if the form is a word of today too [tuned]
    sure_spelling: float = 0.85  # probability that a guess needs for the dictionary [tuned]
    min_covered: float = 0.1  # share of an old form's uses that its changes must cover [tuned]
    longest_division: int = 3  # words that an entry may join [tuned]
    longest_phrase: int = 5  # tokens that one may become [tuned]
    target_shape_share: float = 0.1  # of the sources' uses of an old letter, above which the target keeps it [tuned]
    oversight: float = 0.01  # of the sources' uses of a form, up to which those in the target are slips [tuned]
    chance_words: int = 1  # of a variety, that may be given up by chance [tuned]
    one_word: float = 0.3  # share of letters that two regional forms of one word have in common, at least [tuned]
    case_uses: float = 1.5  # the uses that the usual case is worth against a word's own [tuned]

    # The prior of a new word
    target_weight: float = 0.5  # of the target against the language at large [tuned]
    target_at_large: float = 0.05  # the same in a text of another kind [tuned]
    min_target_size: int = 20_000  # words added to its size, so that a short one does not overrate its own [tuned]
    known_name: float = 3e-7  # the frequency from which a form with a capital counts as a name of today [tuned]
    own_share: float = 1e-5  # the frequency of a word in the user's lists [tuned]
    made_share: float = 0.05  # that of a word with an old ending, a clitic or a hyphen, over that of its parts [tuned]
    small_name: float = 0.01  # of the frequency of a name or an unlisted word, if it has no capital [tuned]
    capital_word: float = 0.15  # of the frequency of a word that is no name, if it has a capital [tuned]
    unknown_word: float = 0.01  # share of words that no list has [tuned]
    unknown_name: float = 0.05  # the same among those with a capital [tuned]

    # Readings
    settled_uses: int = 30  # of a form, beyond which its letters are not asked [cost]
    common_form: int = 5  # uses in the sources, from which a reading that none of them has is unlikely [tuned]
    channel_uses: float = 2.0  # the uses of a word that the channel of letters is worth [tuned]
    word_doubt: float = 3.0  # the uses that speak for leaving a word of today, beside those counted [tuned]
    name_doubt: float = 1.0  # the same for a name of today [tuned]
    unseen_count: float = 0.1  # added to the count of each reading [tuned]
    max_deficit: float = 15.0  # log probability below the best, beyond which a reading is no worse [tuned]
    min_probability: float = 0.002  # of a reading that its neighbours are asked about [cost]
    variants: int = 16  # ways to resolve the doubtful signs of a word [cost]
    idle_mark: float = 0.02  # how often a mark stands for nothing, or a letter of the target for others [tuned]
    own_sign: float = 0.005  # share of the target's words that have a sign, above which it is the target's own [tuned]
    variant_share: float = 0.02  # how often a word is written with such a sign [tuned]

    # Stretches
    begin_modern: float = 0.05  # of passages: a text is normalised because it is old [tuned]
    begin_foreign: float = 0.005  # of passages, for each language [tuned]
    enter_foreign: float = 0.002  # from one word to the next, for each language [tuned]
    leave_foreign: float = 0.15  # from one word to the next [tuned]
    change_period: float = 0.001  # from one word to the next, between old and modern [tuned]
    unknown_foreign: float = 0.03  # how much rarer a word is in a language whose list lacks it [tuned]
    modern_shape: float = 0.01  # how much rarer an old shape of a letter is in a modern text [tuned]
    max_per_word: float = 12.0  # log odds that one word can give between two states [tuned]
    max_per_unseen_word: float = 4.0  # log odds that a word which the run lacks can give for an old text [tuned]
    max_per_known_word: float = 1.0  # log odds that a word of today can give for an old text [tuned]

    # Neighbours
    ending_letters: int = 2  # that make an ending [tuned]
    neighbour_discount: float = 0.5  # taken from the count of a word with a neighbour [tuned]
    caution: float = 2.0  # unseen neighbours that a word is expected to have, for each that it has [tuned]
    old_caution: float = 2.0  # the uses that a form's shares are worth against those beside one neighbour [tuned]
    reach: int = 10  # words on each side that count as being around a form [tuned]
    max_around: int = 60_000  # uses, whose words around them are learned [cost]
    min_doubt: float = 0.01  # share of a form's uses with other readings, from which its neighbours are kept [cost]
    large_target: int = 200_000  # tokens, beyond which neighbours that are seen once are forgotten [cost]
    max_target_tokens: int = 3_000_000  # that neighbours are learned from [cost]

    # Choosing
    min_confidence: float = 0.65  # that a change needs by default, unless the pairs are trusted [tuned]
    sure: float = 0.75  # probability of a reading below which its neighbours are said to decide [tuned]

    # Fitting the weights to a run's own pairs
    pairs_per_held: int = 6  # at most one pair in so many is held back [tuned]
    max_held_back: int = 30_000  # words [cost]
    held_stretch: int = 500  # words that are held back together [tuned]
    min_stretches: int = 60  # that a short text is cut into [tuned]
    prior_strength: float = 10.0  # the precision of the weights in rules/weights [tuned]

    # Letters
    max_pairs: int = 60_000  # of words, to train on [cost]
    longest_word: int = 40  # letters, in a word that is learned from or spelt [cost]
    longest_output: int = 3  # letters that one letter may become [tuned]
    word_beam: int = 24  # spellings that a search among known words keeps [cost]
    free_beam: int = 12  # the same among all [cost]
    beam_width: float = 15.0  # log probability below the best, at which a search drops a spelling [cost]
    alignment_width: int = 12  # the same for an alignment of a pair's letters [cost]
    discounts: tuple[float, ...] = (0.75, 1.1, 1.4)  # of Kneser-Ney, for a count of 1, 2 and more [tuned]
    letter_floor: float = 0.01  # probability of a letter without any context [tuned]
    channel_floor: float = 0.001  # the same for a way to write one [tuned]


NORMALIZE = NormalizeThresholds()
