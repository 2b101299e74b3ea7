"""What the model knows about words before it has seen a pair."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints, offsets_of, owners
from ncm.core.hashing import Table, pack_all, table_of

# Groups of words that tend to replace one another. Grammatical ones run from ARTICLE to just below
# NUMBER, and the parts of speech follow CONTENT.
ARTICLE, NEGATION, GRAMMATICAL, NUMBER, NAME, CONTENT, GROUPS = 0, 1, 2, 16, 17, 18, 24
ALPHABET = 96
LONGEST_WORD = 40  # letters beyond these do not count towards similarity


class WordClasses(NamedTuple):
    """All that the model takes from a language. Without one, each word is a stem of its own."""

    stems: Ints
    groups: Ints
    related_stems: Ints  # two in each row
    relation_strengths: Floats  # 1 for synonyms, less for looser ties


class WordFeatures(NamedTuple):
    letters: Ints  # all words end to end; the commonest letter is 0
    letter_offsets: Ints
    letter_sets: Ints  # a bit for each letter of the word, to rule out unlike words quickly
    stems: Ints
    groups: Ints
    relations: Table  # by a pair of stems
    relation_sets: Ints  # a bit for each related stem, to rule out unrelated ones quickly


def word_features(words: Sequence[str], classes: WordClasses) -> WordFeatures:
    words = [word[:LONGEST_WORD] for word in words]
    joined = "".join(words)
    ranks = {letter: rank for rank, (letter, _) in enumerate(Counter(joined).most_common())}
    letters = np.fromiter(map(ranks.__getitem__, joined), np.int32, len(joined))
    offsets = offsets_of([len(word) for word in words])
    first, second = classes.related_stems.T
    stems, others = np.concatenate([first, second]), np.concatenate([second, first])
    return WordFeatures(
        letters,
        offsets,
        _bit_sets(owners(offsets), letters, len(words)),
        classes.stems,
        classes.groups,
        table_of(pack_all(stems, others), np.tile(classes.relation_strengths, 2).astype(np.float32)),
        _bit_sets(stems, others, len(words)),
    )


def _bit_sets(rows: Ints, members: Ints, size: int) -> Ints:
    sets = np.zeros(size, np.int64)
    np.bitwise_or.at(sets, rows, np.int64(1) << (members.astype(np.int64) % 63))
    return sets
