"""Find the header of a user's table, and read its rows by column."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from ncm.errors import NcmError, file_error
from ncm.readers.tabular.delimited import HEADER_ROWS, Row
from ncm.readers.tabular.rows import table_rows

Columns = Mapping[str, Sequence[str]]
"""For each role, the names that a header may use."""

ID_NAMES = (
    *("id", "ref", "reference", "osisid", "osis_id", "osisref", "vref", "verse_id", "passage_id", "key"),
    *("citation", "urn", "verse"),
)
TEXT_NAMES = ("text", "content", "passage", "verse_text")
ADVICE = ", or say which it is with --column {role}=NAME"


class Record(NamedTuple):
    line: int
    cells: dict[str, str]


def column_name(cell: str) -> str:
    """Source ID, source-id and source_id name one column."""
    return re.sub(r"[\s_-]+", "_", cell.strip("\N{BYTE ORDER MARK}").strip().lstrip("#").strip().lower())


def with_named(usual: Columns, named: Columns) -> Columns:
    """The user's names take the place of the usual ones, also of those of other roles."""
    given = {role: [column_name(name) for name in names] for role, names in named.items() if role in usual}
    taken = {name for names in given.values() for name in names}
    return {role: given.get(role) or [name for name in names if name not in taken] for role, names in usual.items()}


def positions_in(header: Sequence[str], columns: Columns) -> dict[str, int]:
    names = [column_name(cell) for cell in header]
    found = {role: next((name for name in accepted if name in names), None) for role, accepted in columns.items()}
    return {role: names.index(name) for role, name in found.items() if name is not None}


def read_records(path: Path, columns: Columns, required: Sequence[str], encoding: str | None) -> Iterator[Record]:
    """Each row's cells by role."""
    header, rows = open_table(path, columns, required, encoding)
    positions = positions_in(header.cells, columns)
    for line, cells in rows_under(path, header, rows, positions.values()):
        if cells != header.cells:
            yield Record(line, {role: cells[at] for role, at in positions.items()})


def open_table(
    path: Path,
    columns: Columns,
    required: Sequence[str],
    encoding: str | None,
    advice: str = "",
    rows: Iterator[Row] | None = None,
) -> tuple[Row, Iterator[Row]]:
    """The header, and the rows after it: those of the file, unless `rows` are given.

    `advice` is for a column that is not found, and may hold {role}.
    """

    def is_header(cells: Sequence[str]) -> bool:
        return positions_in(cells, columns).keys() >= set(required)

    rows = rows or table_rows(path, is_header, encoding)
    head = first_rows(path, rows)
    numbered = Row(head[0].line, [str(number + 1) for number in range(max(len(row.cells) for row in head))])
    if is_header(numbered.cells):
        return numbered, chain(dropwhile(_is_above_data, head), rows)
    for number, row in enumerate(head, 1):
        if is_header(row.cells):
            return row, chain(head[number:], rows)
    likeliest = max(head, key=lambda row: (len(positions_in(row.cells, columns)), any(row.cells)))
    missing = next(role for role in required if role not in positions_in(likeliest.cells, columns))
    raise no_column(path, likeliest, missing, columns[missing], advice)


def _is_above_data(row: Row) -> bool:
    """In a table whose columns are named by their numbers: is this a title, or a header after all?"""
    names = {*map(column_name, row.cells)}
    return len(row.cells) < 2 or {"source", "target"} <= names or names == {*map(str, range(1, len(names) + 1))}


def first_rows(path: Path, rows: Iterator[Row]) -> list[Row]:
    """Those among which the header is."""
    head = list(islice((row for row in rows if row.cells), HEADER_ROWS))
    if not any(cell.strip() for row in head for cell in row.cells):
        raise file_error(path, "the file is empty")
    return head


def no_column(path: Path, header: Row, role: str, names: Sequence[str], advice: str) -> NcmError:
    found = ", ".join(repr(cell[:30]) for cell in header.cells[:8])
    cause = f"no {role} column among {found}; name it {' or '.join(names[:3]) or role}{advice.format(role=role)}"
    return file_error(path, cause, header.line)


def width_of(header: Row) -> int:
    """Separators at the end of the line make no columns."""
    return max((at for at, cell in enumerate(header.cells, 1) if column_name(cell)), default=0)


def rows_under(path: Path, header: Row, rows: Iterable[Row], used: Iterable[int]) -> Iterator[Row]:
    """Each row with a cell for every column. A blank line is no row."""
    names = [column_name(cell) for cell in header.cells]
    for at in used:
        if names.count(names[at]) > 1:
            raise file_error(path, f"two columns are named {header.cells[at]!r}", header.line)
    width = width_of(header)
    for row in rows:
        line, cells = row
        if len(cells) == width:
            yield row
        elif any(cell.strip() for cell in cells[width:]):
            cause = f"{len(cells)} cells, but the header has {width}; a text that holds the separator needs quotes"
            raise file_error(path, cause, line)
        elif cells:
            yield Row(line, [*cells, *[""] * (len(names) - len(cells))])
