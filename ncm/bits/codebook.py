"""The whole length of each code: its conditions, its tables, and all that is spelt out when it is first met."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.bits.choices import Asks, Cells, Coding, split_contexts
from ncm.bits.lists import Search
from ncm.bits.spelling import LetterCondition, Spelt, add_respellings, add_spelling
from ncm.bits.tables import Lengths, gamma_bits
from ncm.conditions.letters import are_respellings
from ncm.conditions.lists import Conditions
from ncm.conditions.steps import COPY
from ncm.conditions.symbols import Case
from ncm.core.arrays import Floats, Ints, distinct, pack_all, ranges, unpack_all
from ncm.edits.operations import Op

LONG_SOURCE = 8  # tokens, from which rules share the table of how many they write


class Batch(NamedTuple):
    """Some whole codebooks."""

    books: Ints
    cells: Cells
    sources: Ints  # codebook and form, for each that its sources have
    conditions: Conditions


def measure_codes(batch: Batch, shared: tuple[Coding, Search, Sequence[str]]) -> tuple[Floats, list[LetterCondition]]:
    """Give the bits of all codebooks, which are 0 outside the batch, and the conditions on changes of letters."""
    coding, search, gaps = shared
    lengths, conditions = Lengths(np.zeros(len(search.costs))), batch.conditions
    owners, _, _ = split_contexts(conditions.contexts)
    lengths.add(batch.books, gamma_bits(np.bincount(owners, None, len(lengths.bits))[batch.books] + 1))
    lengths.add(owners, search.costs[owners, conditions.features])

    _, asked, _ = split_contexts(batch.cells.contexts)
    steps, landings, cases, spaces = (
        _draw(lengths, batch.cells.take(asked == asks), conditions if asks == Asks.STEP else None) for asks in Asks
    )
    lengths.add(landings.books, gamma_bits(landings.outcomes + 1))
    lengths.add(cases.books, np.log2(len(Case)))
    books, forms = unpack_all(batch.sources)
    known = distinct(pack_all(books, coding.symbols.bases[forms]))
    spelt, found = _add_entries(lengths, steps, known, coding)
    add_spelling(lengths, [*spelt, Spelt(spaces.books, [gaps[gap] for gap in spaces.outcomes.tolist()])])
    return lengths.bits, found


class _News(NamedTuple):
    """Outcomes that their contexts meet for the first time."""

    books: Ints
    contexts: Ints
    outcomes: Ints


def _draw(lengths: Lengths, cells: Cells, conditions: Conditions | None) -> _News:
    """Draw from the tables, and what is new to them from their contexts. A step without `conditions` has just one."""
    books, _, contexts = split_contexts(cells.contexts)
    tables, outcomes = unpack_all(cells.choices)
    is_single = np.zeros(len(books), bool) if conditions is None else ~np.isin(cells.contexts, conditions.contexts)
    news = lengths.draw_in_two(books, contexts, tables, outcomes, is_single, cells.counts)
    return _News(books[news], contexts[news], outcomes[news])


def _add_entries(
    lengths: Lengths, news: _News, known: Ints, coding: Coding
) -> tuple[list[Spelt], list[LetterCondition]]:
    """Say what each new outcome of a step does. A word that is copied or respelt is gone through letter by letter."""
    (books, contexts, numbers), symbols, outcomes = news, coding.symbols, coding.outcomes
    ops, read, starts = outcomes.ops[numbers], outcomes.lengths[numbers], outcomes.offsets[numbers]
    sizes, is_token = outcomes.offsets[numbers + 1] - starts, contexts < len(symbols.strings)
    forms = symbols.forms[np.where(is_token, contexts, 0)]
    is_word, classes = is_token & (symbols.is_word[forms] > 0), np.where(is_token, 1 + symbols.base_classes[forms], 0)
    results, single = contexts.copy(), np.flatnonzero((ops == Op.SUBSTITUTE) & (read == 1) & (sizes == 1))
    respelt = single[are_respellings(contexts[single], outcomes.written[starts[single]], symbols)]
    ops[respelt], results[respelt] = COPY, outcomes.written[starts[respelt]]

    # A token has four operations to choose from, and the question of an insertion two.
    rows = lengths.draw(books, classes, ops)
    lengths.add(books[rows], np.where(is_token[rows], 2, 1))
    rows = np.flatnonzero(is_token & (ops != COPY))
    lengths.draw_numbers(books[rows], 2 * ops[rows] + is_word[rows], read[rows])
    rows = np.flatnonzero((ops == Op.SUBSTITUTE) | (ops == Op.INSERT))
    lengths.draw_numbers(books[rows], read[rows].clip(max=LONG_SOURCE), sizes[rows])
    places = ranges(starts[rows], starts[rows] + sizes[rows])
    writers = rows.repeat(sizes[rows])
    before = np.where(places == starts[writers], len(symbols.strings) + classes[writers], outcomes.written[places - 1])
    words = _add_words(lengths, books[writers], before, outcomes.written[places], known, symbols.strings)
    rows = np.flatnonzero(is_word & (ops == COPY))
    letters, found = add_respellings(lengths, books[rows], contexts[rows], results[rows], known, symbols)
    return [words, letters], found


def _add_words(lengths: Lengths, books: Ints, before: Ints, words: Ints, known: Ints, strings: Sequence[str]) -> Spelt:
    """Draw each written word after the one `before` it. A new one is named among the source's, or else is spelt."""
    news = lengths.draw_in_two(books, np.zeros_like(before), before, words)
    books, words = books[news], words[news]
    is_known = np.isin(pack_all(books, words), known)
    lengths.add(books[lengths.draw(books, 0, is_known)], 1)
    lengths.add(books[is_known], np.log2(np.bincount(known >> 32)[books[is_known]]))
    return Spelt(books[~is_known], [strings[word] for word in words[~is_known].tolist()])
