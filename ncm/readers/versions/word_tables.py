"""A collation as a table: a column for each witness and a word in each row, as Stemmaweb writes it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from ncm.readers.thresholds import READERS
from ncm.text.passages import LACUNA, Passage, Version

LACUNA_MARK = re.compile(r"#LACUN[A-Z]+#", re.IGNORECASE)


def is_word_table(columns: Sequence[Sequence[str]]) -> bool:
    cells = [cell for column in columns for cell in map(str.strip, column) if cell]
    is_collation = len(columns) >= READERS.min_witnesses or any(map(LACUNA_MARK.fullmatch, cells))
    return is_collation and sum(" " not in cell for cell in cells) > READERS.min_single_words * len(cells)


def read_word_table(lines: Sequence[int], columns: Mapping[str, Sequence[str]]) -> list[Version]:
    """Join the rows to passages, named by their first lines. An empty cell is an omission, and #LACUNA# is unknown."""
    words = {name: [LACUNA_MARK.sub(LACUNA, cell.strip()) for cell in column] for name, column in columns.items()}
    spans = [*pairwise([*_starts([*zip(*words.values(), strict=True)]), len(lines)])]
    versions = []
    for name, column in words.items():
        texts = ((f"L{lines[start]}", _text(column[start:end])) for start, end in spans)
        passages = tuple(Passage(passage_id, text) for passage_id, text in texts if text != LACUNA)
        versions.append(Version(name, passages, is_witness=True, has_lacunae=LACUNA in column))
    return versions


def _starts(rows: Sequence[Sequence[str]]) -> Iterator[int]:
    """Cut where the witnesses agree, so that no variant is divided."""
    length = READERS.max_rows
    for at, row in enumerate(rows):
        if any(row) and length >= (READERS.min_rows if len({*row} - {LACUNA}) == 1 else READERS.max_rows):
            yield at
            length = 0
        length += any(row)


def _text(words: Sequence[str]) -> str:
    runs = groupby(filter(None, words), lambda word: word == LACUNA)
    return " ".join(LACUNA if is_lost else " ".join(run) for is_lost, run in runs)
