"""The thresholds of the classifier, whose lengths count letters. docs/architecture.md explains their origins."""

from typing import NamedTuple


class ClassThresholds(NamedTuple):
    # Similarity, by the letter changes that the corpus taught
    unlike: float = 0.4  # below this, two words are seldom one [tuned]
    same_start: int = 3  # unless so many first letters agree [tuned]
    alike: float = 0.68  # of two spellings of a word [tuned]
    alike_names: float = 0.55  # of a name [tuned]
    very_alike: float = 0.8  # of two modern spellings that differ in two letters [tuned]
    alike_consonants: float = 0.5  # of old spellings that have the same consonants [tuned]
    alike_lemma: float = 0.4  # of an old spelling of the lemma and one of its forms [tuned]

    # Spelling
    min_places: int = 3  # of a form that is given up for another [tuned]
    min_share: float = 0.4  # of its uses [tuned]
    given_up_distance: int = 3  # the most between the two [tuned]
    min_grammatical_share: float = 0.005  # of its uses, below which two grammatical words meet by chance [tuned]
    letters_per_edit: int = 4  # between two words of today [tuned]
    old_distance: float = 0.4  # for each letter of a word in old spelling [tuned]
    compound_distance: int = 4  # between two spellings of a compound [tuned]
    compound_letters: int = 6  # for each edit between their skeletons [tuned]

    # Inflection
    shortest_stem: int = 3  # before an ending [tuned]
    longest_ending: int = 3  # without a dictionary [tuned]
    name_ending: int = 3  # in which two spellings of a name agree [tuned]
    shortest_reached: int = 4  # stem of words that differ within the pack's reach [tuned]
    stem_letters: int = 4  # for each edit in a respelt stem [tuned]
    name_letters: int = 3  # the same in a name [tuned]

    # Dialect
    regional_similarity: float = 0.5  # by plain edits, of words that two varieties list [tuned]
    respelt_similarity: float = 0.65  # of the skeletons of an updated form and its counterpart [tuned]
    variety_similarity: float = 0.6  # of pairs whose letter changes are counted [tuned]
    regular_words: int = 2  # that show a letter change, for it to be regular [tuned]
    one_way: int = 3  # times as many as show its reverse [tuned]
    habit_places: int = 3  # of a pair that divides two varieties by itself [tuned]
    habit_share: float = 0.6  # of the places where it could [tuned]

    # Parts of words
    shortest_part: int = 4  # of a compound; shorter ones would pass -ness for a word [tuned]
    shortest_base: int = 3  # of a word with a prefix or suffix [tuned]


CLASSES = ClassThresholds()
