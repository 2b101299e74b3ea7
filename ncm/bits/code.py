"""Build the code of a corpus: find its conditions, count its choices, and measure and price them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.bits.choices import (
    Cells,
    Coding,
    ShardChoices,
    add_cells,
    coding_of,
    describe_context,
    list_choices,
    split_contexts,
)
from ncm.bits.codebook import Batch, measure_codes
from ncm.bits.lists import learn_conditions, plan_search
from ncm.bits.pooling import SHARED, Codebooks
from ncm.bits.prices import Prices, set_prices
from ncm.bits.spelling import LetterCondition
from ncm.bits.usage import Usage
from ncm.conditions.features import FEATURES, SECTION, in_words, value_names
from ncm.conditions.lists import NONE, Conditions, decision_lists
from ncm.conditions.symbols import Symbols
from ncm.core.arrays import Floats, Ints
from ncm.core.spool import Spool, sum_as_they_come
from ncm.core.workers import Workers
from ncm.edits.programs import Programs
from ncm.text.corpus import STATUS_CODES, Corpus
from ncm.text.passages import Status
from ncm.text.sections import divide
from ncm.text.thresholds import SECTIONS

_COLUMNS = ["book", "asks", "context", "feature", "value", "width", "condition"]


class Code(NamedTuple):
    coding: Coding
    choices: Spool[ShardChoices]
    prices: Prices
    book_bits: Floats  # by codebook: all that its code takes beyond the prices of its choices
    conditions: pd.DataFrame  # those of the steps come first, in the order of their numbers


@contextmanager
def build_code(
    corpus: Corpus, programs: Spool[Programs], usage: Usage, codebooks: Codebooks, symbols: Symbols, workers: Workers
) -> Iterator[Code]:
    coding = coding_of(usage, symbols, corpus.forms.table.kinds, codebooks.numbers)
    sections, names = _source_sections(corpus, codebooks)
    search = plan_search(usage.sources, np.array([*map(len, names)]), symbols)

    def shards() -> Iterator[tuple[Programs, Ints]]:
        return ((own, sections[own.shard.rows]) for own in programs)

    conditions = learn_conditions(shards(), len(programs), coding, search, workers)
    with Spool[ShardChoices]() as choices:

        def counted() -> Iterator[Cells]:
            shared = coding, decision_lists(conditions)
            for own, listed in workers.map("Counting choices", list_choices, shards(), shared, len(programs)):
                choices.append(listed)
                yield own

        cells = sum_as_they_come(counted(), add_cells, lambda part: len(part.counts))
        batches = _batches(search.batches, cells, usage.sources.keys, conditions)
        bits, letters = zip(
            *workers.map("Measuring", measure_codes, batches, (coding, search, corpus.gaps)), strict=True
        )
        prices, priced = set_prices(cells, conditions, coding.outcomes)
        rows = _described(conditions, symbols, names) + [_letter_row(own) for batch in letters for own in batch]
        table = pd.DataFrame(rows, columns=_COLUMNS).astype({"book": int})
        book_bits = np.sum(bits, axis=0) - np.bincount(split_contexts(cells.contexts)[0], priced, len(names))
        yield Code(coding, choices, prices, book_bits, table.assign(comparison=codebooks.owners[table["book"]]))


def _source_sections(corpus: Corpus, codebooks: Codebooks) -> tuple[Ints, list[list[str]]]:
    """Give each pair's section, counted within its codebook, and each codebook's names for them.

    They are told from the source alone, which the decoder has. The shared codebook has none.
    """
    labels, is_word = corpus.labels, corpus.forms.table.is_word
    ids = pa.chunked_array(table["id"].combine_chunks().take(np.arange(0, len(table), 2)) for table in corpus.texts)
    words = np.concatenate(
        [np.add.reduceat(is_word[own.forms], own.offsets[:-1], dtype=int)[::2] for own in corpus.tokens]
    )
    books = codebooks.numbers[labels.comparisons]
    rows = np.flatnonzero(
        (words > 0) & (labels.statuses != STATUS_CODES[Status.GAP]) & (codebooks.owners[books] != SHARED)
    )
    rows = rows[np.argsort(books[rows], kind="stable")]
    sections, names = np.full(len(books), NONE, np.int32), [list[str]() for _ in codebooks.owners]
    if words.sum() >= 2 * SECTIONS.section_words and len(rows):
        own = pd.array(ids.take(rows), "str")
        columns = {"comparison": books[rows], "source_id": own, "target_id": own, "source_words": words[rows]}
        numbers, table = divide(pd.DataFrame(columns).assign(target_words=0))
        sections[rows] = numbers - np.searchsorted(table["comparison"], books[rows])
        for book, name in zip(table["comparison"].tolist(), table["section"].tolist(), strict=True):
            names[book].append(name)
    return sections, names


def _batches(batches: Ints, cells: Cells, sources: Ints, conditions: Conditions) -> Iterator[Batch]:
    of_cells, of_conditions = (batches[split_contexts(own.contexts)[0]] for own in (cells, conditions))
    for batch in range(batches[-1] + 1):
        books, own_sources = np.flatnonzero(batches == batch), sources[batches[sources >> 32] == batch]
        yield Batch(books, cells.take(of_cells == batch), own_sources, conditions.take(of_conditions == batch))


def _described(conditions: Conditions, symbols: Symbols, sections: Sequence[Sequence[str]]) -> list[tuple[object, ...]]:
    books, _, contexts = split_contexts(conditions.contexts)
    return [
        (
            book,
            *describe_context(context, symbols),
            FEATURES[feature].name,
            (sections[book] if feature == SECTION else value_names(FEATURES[feature], symbols))[low],
            high + 1 - low,
            in_words(feature, low, high, symbols, sections[book]),
        )
        for book, context, feature, low, high in np.column_stack([books, contexts, *conditions[1:]]).tolist()
    ]


def _letter_row(condition: LetterCondition) -> tuple[object, ...]:
    return condition.book, "letter", condition.letter, condition.feature, condition.value, 1, ""
