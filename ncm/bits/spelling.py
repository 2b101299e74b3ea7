"""The bits of letters: for words that are changed letter by letter, and for strings that are spelt out."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ncm.bits.tables import Lengths, gamma_bits
from ncm.bits.thresholds import BITS
from ncm.conditions.letters import EDGE, NAMES, naming_bits, spellings_of
from ncm.conditions.lists import Choices, decision_lists
from ncm.conditions.search import find_conditions
from ncm.conditions.symbols import Symbols
from ncm.core.arrays import Ints, distinct, pack_all, ranges, unpack_all
from ncm.core.hashing import number_keys
from ncm.core.strings import code_points, text_bounds
from ncm.text.letter_edits import letter_runs
from ncm.text.vocabulary import number_strings

CODE_POINT_BITS = 21
END_OF_WORD = (1 << CODE_POINT_BITS) - 1


class Spelt(NamedTuple):
    books: Ints
    strings: list[str]


class LetterCondition(NamedTuple):
    book: int
    letter: str
    feature: str
    value: str


def add_spelling(lengths: Lengths, parts: Sequence[Spelt]) -> None:
    """Draw each letter of some strings, and their ends, after the letter before."""
    strings = [*chain.from_iterable(part.strings for part in parts)]
    bounds = text_bounds(strings)
    codes = np.insert(code_points("".join(strings)), bounds[1:], END_OF_WORD)
    books = np.concatenate([part.books for part in parts]).repeat(np.diff(bounds) + 1)
    lengths.add(books[lengths.draw_in_two(books, np.zeros_like(codes), np.roll(codes, 1), codes)], CODE_POINT_BITS)


def add_respellings(
    lengths: Lengths, books: Ints, sources: Ints, targets: Ints, known: Ints, symbols: Symbols
) -> tuple[Spelt, list[LetterCondition]]:
    """Walk along some words, and say at each letter and at the end whether a change begins there.

    The letter after a change is always copied. Each letter has a decision list, and `known` has the codebooks' words.
    """
    row = spellings_of(sources, symbols)
    changes = row.changes(targets, symbols, letter_runs)
    written = {"": 0}
    outcomes, is_asked = np.zeros(len(row.codes), np.int64), np.ones(len(row.codes), bool)
    outcomes[changes.starts] = pack_all(changes.ends - changes.starts, number_strings(written, changes.news))
    is_asked[ranges(changes.starts + 1, changes.ends + 1)] = False
    places, words = row.places()
    places, words = places[is_asked[places]], words[is_asked[places]]
    books, outcomes = books[words], outcomes[places]

    contexts, firsts = number_keys(pack_all(books, row.codes[places]))
    alphabets = _alphabets(known, len(lengths.bits), symbols)
    costs = (np.log2(alphabets)[:, None] + naming_bits(alphabets, symbols))[books[firsts]]
    choices = Choices(contexts, outcomes, row.values_at(places, places + 1))
    found = find_conditions(choices, costs, np.ones(costs.shape, np.int64), BITS.max_conditions)
    holding = decision_lists(found).first_holding(contexts, choices.values)
    holders, used = books[firsts[found.contexts]], distinct(books)
    lengths.add(used, gamma_bits(np.bincount(holders, None, len(lengths.bits))[used] + 1))
    lengths.add(holders, costs[found.contexts, found.features])

    news = lengths.draw_in_two(books, contexts, holding + 1, outcomes, ~np.isin(contexts, found.contexts))
    news = news[lengths.draw(books[news], 0, outcomes[news])]
    read, numbers = unpack_all(outcomes[news])
    lengths.add(books[news], gamma_bits(read + 1))

    def condition(feature: int, at: int) -> LetterCondition:
        seen = "".join(row.seen(feature, places[at], places[at] + 1, symbols.class_names))
        return LetterCondition(int(books[at]), chr(row.codes[places[at]]), NAMES[feature], seen)

    held = np.flatnonzero(holding >= 0)
    examples, strings = held[np.unique(holding[held], return_index=True)[1]], [*written]
    spelt = Spelt(books[news], [strings[number] for number in numbers.tolist()])
    return spelt, [*map(condition, found.features.tolist(), examples.tolist())]


def _alphabets(known: Ints, count: int, symbols: Symbols) -> Ints:
    """Count the letters of the tokens that each codebook's sources have, and the edge of a word."""
    books, bases = unpack_all(known)
    strings = [symbols.strings[base] for base in bases.tolist()]
    letters = pack_all(books.repeat(np.diff(text_bounds(strings))), code_points("".join(strings)))
    return len(EDGE) + np.bincount(letters[number_keys(letters)[1]] >> 32, None, count)
