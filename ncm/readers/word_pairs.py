"""Read word pairs in running order, as Norma takes them: old, a tab, new."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import pandas as pd

from ncm.errors import file_error
from ncm.readers.tabular.delimited import Row
from ncm.readers.tabular.records import FRAME, column_name, frame_rows, table_rows

_HEADERS = (("old", "new"), ("source", "target"), ("original", "normalized"), ("original", "normalised"))


def read_word_pairs(path: Path, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    return _word_pairs(path, table_rows(path, lambda cells: bool(_header(cells)), encoding))


def frame_word_pairs(frame: pd.DataFrame) -> Iterator[tuple[str, str]]:
    header = next(rows := frame_rows(frame))
    return _word_pairs(FRAME, chain([header], rows) if _header(header.cells) else rows)


def _word_pairs(path: Path, rows: Iterator[Row]) -> Iterator[tuple[str, str]]:
    """Yield the pair of each row, unless it lacks a word on either side: corpora mark sentence ends and signs so."""
    count, lone = 0, None
    named: tuple[int, int] | None = None
    for line, cells in rows:
        if not (count or named) and (named := _header(cells)):
            continue
        if named and len(cells) > 1:
            cells = [cells[at] if at < len(cells) else "" for at in named]
        old, new, *more = [*(" ".join(cell.split()) for cell in cells), "", ""]
        if any(more):
            cause = "more than two cells; a line holds the old word, a tab and the new word, or a header names them"
            raise file_error(path, cause, line)
        if old and new:
            count += 1
            yield old, new
        elif old and len(cells) == 1:
            if count and " " in old:
                raise file_error(path, "no tab between the old word and the new", line)
            lone = lone or line
    if not count:
        raise file_error(path, "no tab between the old word and the new" if lone else "empty: no pair of words", lone)


def _header(cells: Sequence[str]) -> tuple[int, int] | None:
    """Find where the old and the new word stand, if these cells are a header."""
    names = [column_name(cell) for cell in cells]
    return next(((names.index(old), names.index(new)) for old, new in _HEADERS if {old, new} <= {*names}), None)
