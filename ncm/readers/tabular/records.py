"""Read a user's table in any file type as rows of text, find its header, and take its cells by column."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ncm.errors import NcmError, checked_text, file_error
from ncm.readers.file_types import office_format
from ncm.readers.files import rereadable
from ncm.readers.tabular.delimited import HEADER_ROWS, HeaderTest, Row, delimited_rows
from ncm.readers.tabular.objects import cell_text, holds_objects, read_objects
from ncm.readers.tabular.workbooks import sheet_rows

Columns = Mapping[str, Sequence[str]]  # for each role, the names that a header may use
Rows = Iterator[Row]

ID_NAMES = (
    *("id", "ref", "reference", "osisid", "osis_id", "osisref", "vref", "verse_id", "passage_id", "key"),
    *("citation", "urn", "verse"),
)
TEXT_NAMES = ("text", "content", "passage", "verse_text")
ADVICE = ", or say which it is with --column {role}=NAME"
FRAME = Path("the DataFrame")  # what stands for the file in an error about a table in memory
_OBJECTS_FOR_HEADER = 1_000


class Record(NamedTuple):
    line: int
    cells: dict[str, str]  # by role


def table_rows(path: Path, is_header: HeaderTest, encoding: str | None, unread: list[str] | None = None) -> Rows:
    """Read the rows of a file. `is_header` helps to find its layout, and `unread` is given the sheets passed over."""
    with rereadable(path) as path:
        if (kind := office_format(path)) == "docx":
            raise file_error(path, "this is a Word document, where a table is wanted")
        if kind:
            yield from sheet_rows(path, is_header, unread)
        elif holds_objects(path):
            yield from _object_rows(path, encoding)
        else:
            yield from delimited_rows(path, is_header, encoding)


def frame_rows(frame: pd.DataFrame) -> Rows:
    """Number a DataFrame's rows as in a file. An index that has a name is a column, and a missing value is empty."""
    frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    yield Row(1, [*map(str, frame.columns)])
    for line, cells in enumerate(frame.astype(object).where(frame.notna(), "").itertuples(False, None), 2):
        yield Row(line, [checked_text(cell_text(cell)) for cell in cells])


def _object_rows(path: Path, encoding: str | None) -> Rows:
    """Make rows of objects. The header is the keys of many, since a writer may leave out those that have no value."""
    objects = read_objects(path, encoding)
    first = list(islice(objects, _OBJECTS_FOR_HEADER))
    names = list(dict.fromkeys(name for _, fields in first for name in fields))
    if first:
        yield Row(first[0][0], names)
    for line, fields in chain(first, objects):
        yield Row(line, [cell_text(fields.get(name)) for name in names])


def column_name(cell: str) -> str:
    """Reduce a header's cell to a name: Source ID, source-id and source_id name one column."""
    return re.sub(r"[\s_-]+", "_", cell.strip("\N{BYTE ORDER MARK}").strip().lstrip("#").strip().lower())


def with_named(usual: Columns, named: Columns) -> Columns:
    """Put the user's names in the place of the usual ones, and take them away from other roles."""
    given = {role: [column_name(name) for name in names] for role, names in named.items() if role in usual}
    taken = {name for names in given.values() for name in names}
    return {role: given.get(role) or [name for name in names if name not in taken] for role, names in usual.items()}


def positions_in(header: Sequence[str], columns: Columns) -> dict[str, int]:
    names = [column_name(cell) for cell in header]
    found = {role: next((name for name in accepted if name in names), None) for role, accepted in columns.items()}
    return {role: names.index(name) for role, name in found.items() if name is not None}


def read_records(path: Path, columns: Columns, required: Sequence[str], encoding: str | None) -> Iterator[Record]:
    """Read the rows under the header, which must have the `required` roles."""
    header, rows = open_table(path, columns, required, encoding)
    positions = positions_in(header.cells, columns)
    for row in rows_under(path, header, rows, positions.values()):
        if row.cells != header.cells:
            yield Record(row.line, {role: row.cells[at] for role, at in positions.items()})


def open_table(
    path: Path,
    columns: Columns,
    required: Sequence[str],
    encoding: str | None,
    advice: str = "",
    rows: Rows | None = None,
) -> tuple[Row, Rows]:
    """Find the header, and give it with the rows after it: those of the file, unless `rows` are given.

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


def first_rows(path: Path, rows: Rows) -> list[Row]:
    """Take from `rows` those among which the header is."""
    head = list(islice((row for row in rows if row.cells), HEADER_ROWS))
    if not any(cell.strip() for row in head for cell in row.cells):
        raise file_error(path, "the file is empty")
    return head


def no_column(path: Path, header: Row, role: str, names: Sequence[str], advice: str) -> NcmError:
    found = ", ".join(repr(cell[:30]) for cell in header.cells[:8])
    cause = f"no {role} column among {found}; name it {' or '.join(names[:3]) or role}{advice.format(role=role)}"
    return file_error(path, cause, header.line)


def width_of(header: Row) -> int:
    """Count a header's columns. Separators at the end of the line make none."""
    return max((at for at, cell in enumerate(header.cells, 1) if column_name(cell)), default=0)


def check_distinct(path: Path, header: Row, used: Iterable[int]) -> None:
    """Refuse a header in which another column has the name of one that is used."""
    names = [column_name(cell) for cell in header.cells]
    for at in used:
        if names.count(names[at]) > 1:
            raise file_error(path, f"two columns are named {header.cells[at]!r}", header.line)


def rows_under(path: Path, header: Row, rows: Iterable[Row], used: Iterable[int]) -> Rows:
    """Give each row a cell for every column. A blank line is no row."""
    check_distinct(path, header, used)
    width = width_of(header)
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif any(cell.strip() for cell in row.cells[width:]):
            cause = f"{len(row.cells)} cells, but the header has {width}; a text that holds the separator needs quotes"
            raise file_error(path, cause, row.line)
        elif row.cells:
            yield Row(row.line, [*row.cells, *[""] * (len(header.cells) - len(row.cells))])
