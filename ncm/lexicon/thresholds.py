"""The thresholds of the lexicon. docs/architecture.md explains their origins."""

from typing import NamedTuple


class LexiconThresholds(NamedTuple):
    min_coverage: float = 0.14  # of a text by a language's common words; unrelated ones reach a tenth [tuned]
    grammatical_share: float = 0.003  # of a text, for a word to be grammatical where no pack says [tuned]
    grammatical_count: int = 20  # and at least so many uses [tuned]
    capitalized_share: float = 0.9  # of a word's uses that begin with a capital [tuned]
    name_uses: int = 4  # below these, a word that the dictionary has in lower case alone is no name [tuned]
    max_names: float = 0.35  # of the content words; if more are capitalised, all nouns are [tuned]
    uses_for_each_article: int = 10  # that a name then needs, with one article more than it has [tuned]
    senses_with_kinds: int = 2  # a noun's commonest senses, whose hypernyms count [tuned]
    specific_depth: int = 6  # steps below the top, from which a hypernym is a kind of thing [tuned]

    # Frequencies
    vouched_share: float = 1e-6  # of running text, from which a form of the dictionary is surely today's [tuned]
    unfound_share: float = 0.3  # the frequency of a listed word that has none, over the lowest that is given [tuned]
    usual_lengths: int = 12  # of words; longer ones count as one length [tuned]
    max_guessed_share: float = 1e-3  # of a word whose frequency is guessed from its length [tuned]
    common_word_share: float = 0.008  # the frequency of one of those that its language is told by [tuned]
    indexed: int = 100_000  # words that are found by their skeletons [cost]
    commonest: int = 20_000  # words that show how a language's words look [cost]
    related_share: float = 0.5  # of its relatives' counts, that a concept gains [tuned]


LEXICON = LexiconThresholds()
