"""What the model knows about words before it has seen a pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ncm.alignment.thresholds import ALIGNMENT
from ncm.core.arrays import Ints, offsets_of, owners, pack_all
from ncm.core.hashing import Table, table_of
from ncm.lexicon.analysis import NUMBER, Lexicon
from ncm.lexicon.entries import entry_of
from ncm.lexicon.language import Language
from ncm.text.vocabulary import number_strings

ALPHABET = 96
VOWEL, APOSTROPHE = 1, 2
LONGEST_WORD = 40  # letters beyond these do not count towards similarity


class WordFeatures(NamedTuple):
    letters: Ints  # all words end to end; the commonest letter is 0
    letter_offsets: Ints
    letter_sets: Ints  # a bit for each letter of the word, to rule out unlike words quickly
    letter_kinds: Ints  # for each letter: VOWEL, APOSTROPHE or 0
    stems: Ints
    groups: Ints
    relations: Table  # by a pair of stems
    relation_sets: Ints  # a bit for each related stem, to rule out unrelated ones quickly


def word_features(lexicon: Lexicon) -> WordFeatures:
    words = [word[:LONGEST_WORD] for word in lexicon.forms.words]
    joined = "".join(words)
    ranks = {letter: rank for rank, (letter, _) in enumerate(Counter(joined).most_common())}
    letters = np.fromiter(map(ranks.__getitem__, joined), np.int32, len(joined))
    offsets = offsets_of([len(word) for word in words])
    kinds = dict.fromkeys(lexicon.language.pack.vowels, VOWEL) | {"'": APOSTROPHE}
    numbers: dict[str, int] = {}
    stems = number_strings(numbers, (entry.lemma for entry in lexicon.word_entries))
    relations = _thesaurus_relations(lexicon, stems) | dict.fromkeys(_listed(lexicon.language, numbers), 1.0)
    first, second = np.array([*relations], np.int64).reshape(-1, 2).T
    related, others = np.concatenate([first, second]), np.concatenate([second, first])
    return WordFeatures(
        letters,
        offsets,
        _bit_sets(owners(offsets), letters, len(words)),
        np.array([kinds.get(letter, 0) for letter in ranks], np.int8),
        stems,
        lexicon.groups,
        table_of(pack_all(related, others), np.tile(np.array([*relations.values()], np.float32), 2)),
        _bit_sets(related, others, len(words)),
    )


def _thesaurus_relations(lexicon: Lexicon, stems: Ints) -> dict[tuple[int, int], float]:
    """Weigh the ties between the stems of content words: 1 for synonyms, and less for neighbouring senses."""
    thesaurus, words = lexicon.language.thesaurus, np.flatnonzero(lexicon.groups >= NUMBER).tolist()
    lemmas = sorted({(stems.item(word), lemma) for word in words for lemma in lexicon.word_entries[word].lemmas})
    members: dict[int, list[int]] = defaultdict(list)
    for stem, lemma in lemmas:
        for synset in thesaurus.senses(lemma):
            members[synset].append(stem)
    relations = {
        (stem, other): ALIGNMENT.neighbour_sense
        for stem, lemma in lemmas
        for synset in thesaurus.senses(lemma, ALIGNMENT.senses_with_neighbours)
        for neighbour in thesaurus.neighbours(synset)
        for other in members.get(neighbour, ())
    }
    return relations | {(a, b): 1.0 for own in members.values() for a in own for b in own if a < b}


def _listed(language: Language, stems: Mapping[str, int]) -> Iterator[tuple[int, int]]:
    """Find the stems that the pack pairs with each other."""
    pack, listings = language.pack, (*language.pack.pairings(), language.pack.synonyms)
    pairs = [(word, other) for listing in listings for word, others in listing.items() for other in others]
    pairs += [(word, str(value)) for word, value in pack.numbers.items()]
    pairs += [(word, lemma) for word in language.grammar for lemma in language.lemmas(word)]
    lemmas = ([entry_of(word, language).lemma for word in pair] for pair in pairs)
    return ((stems[first], stems[second]) for first, second in lemmas if first in stems and second in stems)


def _bit_sets(rows: Ints, members: Ints, size: int) -> Ints:
    sets = np.zeros(size, np.int64)
    np.bitwise_or.at(sets, rows, np.int64(1) << (members.astype(np.int64) % 63))
    return sets
