"""The rows of a table in any file type, as text."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from ncm.errors import checked_text, file_error
from ncm.readers.file_types import office_format
from ncm.readers.files import rereadable
from ncm.readers.tabular.delimited import HeaderTest, Row, delimited_rows
from ncm.readers.tabular.objects import cell_text, holds_objects, read_objects
from ncm.readers.tabular.workbooks import sheet_rows

if TYPE_CHECKING:
    import pandas as pd

FRAME = Path("the DataFrame")
"""What stands for the file in an error about a table in memory."""

_OBJECTS_FOR_HEADER = 1_000


def table_rows(
    path: Path, is_header: HeaderTest, encoding: str | None, unread_sheets: list[str] | None = None
) -> Iterator[Row]:
    with rereadable(path) as path:
        if (kind := office_format(path)) == "docx":
            raise file_error(path, "this is a Word document, where a table is wanted")
        if kind:
            yield from sheet_rows(path, is_header, unread_sheets)
        elif holds_objects(path):
            yield from _object_rows(path, encoding)
        else:
            yield from delimited_rows(path, is_header, encoding)


def frame_rows(frame: "pd.DataFrame") -> Iterator[Row]:
    """Numbered as in a file. An index that has a name is a column, and a missing value is empty."""
    frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    yield Row(1, [*map(str, frame.columns)])
    for line, cells in enumerate(frame.astype(object).where(frame.notna(), "").itertuples(False, None), 2):
        yield Row(line, [checked_text(cell_text(cell)) for cell in cells])


def _object_rows(path: Path, encoding: str | None) -> Iterator[Row]:
    """The keys of the first objects are the header: a writer may leave out those that have no value."""
    objects = read_objects(path, encoding)
    first = list(islice(objects, _OBJECTS_FOR_HEADER))
    names = list(dict.fromkeys(name for _, fields in first for name in fields))
    if first:
        yield Row(first[0][0], names)
    for line, fields in chain(first, objects):
        yield Row(line, [cell_text(fields.get(name)) for name in names])
