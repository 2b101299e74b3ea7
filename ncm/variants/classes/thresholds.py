"""The thresholds of the classifier, whose lengths count letters. docs/architecture.md explains their origins."""

from typing import NamedTuple


class ClassThresholds(NamedTuple):
    one_word: float = 0.6  # the probability from which a pair is taken for spelling or dialect [tuned]
    two_words: float = 0.97  # the same for two words of today that meet once, since an audit must show them [tuned]
    very_alike: float = 0.8  # the closeness from which two such words with one sense need no more [tuned]
    perhaps_one_word: float = 0.5  # from which another pair is no synonym or derivation, and says why [tuned]
    named_odds: float = 1.0  # the log odds from which a reason names a second piece of evidence [tuned]

    # The versions
    language_margin: float = 0.01  # of a version, by which another language's common words must cover more [tuned]
    language_words: int = 12  # and by at least so many words [tuned]
    reversal: float = 0.2  # the signs of age, for each like pair, beyond which a target is the older side [tuned]

    # Measuring
    alike: float = 0.3  # the closeness below which no letter edits or affixes are looked for [cost]
    respelt_similarity: float = 0.6  # of the pairs that tell how old a version's spelling is [tuned]
    telling_uses: int = 3  # beyond these, a pair says no more about other pairs [tuned]
    likeness_odds: int = 10  # the logarithm of the uses that all of a word's letters are worth, among rivals [tuned]
    known_discount: float = 0.7  # of what a pair says for its edits, if the dictionary has both its words [tuned]
    prior_regularity: float = 0.05  # of a letter edit that no other pair has [tuned]
    back_off: int = 2  # the pairs that such a prior counts as [tuned]
    unseen_uses: float = 0.5  # added to a form's uses, so that one alone does not show it given up [tuned]
    unseen_stems: int = 5  # the same for the stems of an affix [tuned]
    unseen_words: int = 200  # and for the words of a version [tuned]
    least_text: int = 10_000  # the same where a word is judged by how common it is [tuned]
    weakest_partner: float = 0.1  # the least weight of a lemma among those that replace another [cost]
    cut_letters: int = 3  # the fewest that a name lacks which is cut short [tuned]
    shortest_stem: int = 2  # before or after an affix [tuned]
    shortest_reached: int = 4  # the stem of words that differ within the pack's reach [tuned]
    longest_affix: int = 7  # that is looked for on other stems [cost]

    # Exact tests
    in_use: float = 0.1  # uses of a form in the other version for each in its own, for both to use it [tuned]
    long_compound: int = 6  # from which the skeletons of one with an unknown word may be an edit apart [tuned]
    regional_similarity: float = 0.5  # by plain edits, of words that two varieties list [tuned]
    shortest_part: int = 4  # of a compound; shorter ones would pass -ness for a word [tuned]
    shortest_base: int = 3  # of a word with a prefix or suffix [tuned]
    long_stem: int = 5  # from which one is taken for a derivation's, though no other has its endings [tuned]
    compound_distance: int = 4  # the most edits between two spellings of a compound [tuned]

    # Varieties that the user has named
    variety_similarity: float = 0.6  # of pairs whose letter changes are counted [tuned]
    regular_words: int = 2  # the fewest pairs that show a letter change, for it to be regular [tuned]
    one_way: int = 3  # times as many pairs must show it as show its reverse [tuned]
    habit_places: int = 3  # of a pair that divides two varieties by itself [tuned]
    habit_share: float = 0.6  # of its source's uses, in which such a pair must hold [tuned]


CLASSES = ClassThresholds()
