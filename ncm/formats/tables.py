"""Find the header of a user's table, and read its rows by column."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ncm.errors import NcmError, file_error
from ncm.formats.delimited import HEADER_ROWS, Row
from ncm.formats.rows import table_rows


class Record(NamedTuple):
    line: int
    cells: dict[str, str]


def column_name(cell: str) -> str:
    """Source ID, source-id and source_id name one column."""
    return re.sub(r"[\s_-]+", "_", cell.strip().lstrip("#").strip().lower())


def read_records(path: Path, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> Iterator[Record]:
    """Each row's cells under the keys of `columns`, whose values are the names that a header may use."""

    def is_header(cells: Sequence[str]) -> bool:
        return all(key in _positions(cells, columns) for key in required)

    rows = (row for row in table_rows(path, is_header) if row.cells)
    skipped: list[Row] = []
    for row in islice(rows, HEADER_ROWS):
        if is_header(row.cells):
            return _records(path, row, rows, _positions(row.cells, columns))
        skipped.append(row)
    raise _no_header(path, skipped, columns, required)


def _positions(header: Sequence[str], columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    names = [column_name(cell) for cell in header]
    found = {key: next((name for name in accepted if name in names), None) for key, accepted in columns.items()}
    return {key: names.index(name) for key, name in found.items() if name is not None}


def _records(path: Path, header: Row, rows: Iterator[Row], positions: Mapping[str, int]) -> Iterator[Record]:
    names = [column_name(cell) for cell in header.cells]
    for at in positions.values():
        if names.count(names[at]) > 1:
            raise file_error(path, f"two columns are named {header.cells[at]!r}", header.line)
    width = max(at for at, name in enumerate(names) if name) + 1 if names[-1] == "" else len(names)
    for line, cells in rows:
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        elif len(cells) > width and any(cell.strip() for cell in cells[width:]):
            cause = f"{len(cells)} cells, but the header has {width}; a text that holds the separator needs quotes"
            raise file_error(path, cause, line)
        if cells != header.cells:
            yield Record(line, {key: cells[at] for key, at in positions.items()})


def _no_header(
    path: Path, rows: Sequence[Row], columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> NcmError:
    rows = [row for row in rows if any(cell.strip() for cell in row.cells)]
    if not rows:
        return file_error(path, "the file is empty")
    likeliest = max(rows, key=lambda row: len(_positions(row.cells, columns)))
    missing = next(key for key in required if key not in _positions(likeliest.cells, columns))
    found = ", ".join(repr(cell[:30]) for cell in likeliest.cells[:8])
    return file_error(
        path, f"no {missing} column among {found}; name it {' or '.join(columns[missing][:3])}", likeliest.line
    )
