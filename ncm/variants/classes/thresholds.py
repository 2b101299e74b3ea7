"""The thresholds of the classifier, whose lengths count letters. docs/architecture.md explains their origins."""

from typing import NamedTuple


class ClassThresholds(NamedTuple):
    # Similarity, by the letter changes that the corpus taught
    unlike: float = 0.4  # below this, two words are seldom one [tuned]
    same_start: int = 3  # unless so many first letters agree [tuned]
    alike: float = 0.68  # the least, of two spellings of a word [tuned]
    alike_names: float = 0.55  # the least, of two spellings of a name; also the floor for any like letters [tuned]
    very_alike: float = 0.8  # of two forms that are two edits apart, outside old spelling [tuned]
    alike_consonants: float = 0.5  # of old spellings that have the same consonants [tuned]
    alike_lemma: float = 0.4  # of an old spelling of the lemma and one of its forms [tuned]

    # Spelling
    min_places: int = 3  # of a form that is given up, drops a last letter or meets a grammatical word [tuned]
    min_share: float = 0.4  # of its uses, that a form which is given up must give to one other [tuned]
    given_up_distance: int = 3  # the most edits between the skeletons of those two [tuned]
    min_grammatical_share: float = 0.005  # of its uses, below which two grammatical words meet by chance [tuned]
    letters_per_edit: int = 4  # for each edit between two spellings that are both words of today [tuned]
    old_distance: float = 0.4  # the most edits for each letter of a word in old spelling [tuned]
    compound_distance: int = 4  # the most edits between two spellings of a compound [tuned]
    compound_letters: int = 6  # for each edit between their skeletons, in old spelling [tuned]

    # Inflection
    shortest_stem: int = 3  # before an ending [tuned]
    longest_ending: int = 3  # without a dictionary [tuned]
    name_ending: int = 3  # last letters; two forms of a name that agree in them are no inflections [tuned]
    shortest_reached: int = 4  # stem of words that differ within the pack's reach [tuned]
    stem_letters: int = 4  # for each edit in a respelt stem [tuned]
    name_letters: int = 3  # the same in a name [tuned]

    # Dialect
    regional_similarity: float = 0.5  # by plain edits, of words that two varieties list [tuned]
    respelt_similarity: float = 0.65  # of the skeletons of an updated form and its counterpart [tuned]
    variety_similarity: float = 0.6  # of pairs whose letter changes are counted [tuned]
    regular_words: int = 2  # the fewest pairs that show a letter change, for it to be regular [tuned]
    one_way: int = 3  # times as many pairs must show it as show its reverse [tuned]
    habit_places: int = 3  # of a pair that divides two varieties by itself [tuned]
    habit_share: float = 0.6  # of its source's uses, in which such a pair must hold [tuned]

    # Parts of words
    shortest_part: int = 4  # of a compound; shorter ones would pass -ness for a word [tuned]
    shortest_base: int = 3  # of a word with a prefix or suffix [tuned]


CLASSES = ClassThresholds()
