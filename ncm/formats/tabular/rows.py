"""The rows of a table in any file type, as text."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from ncm.formats.files import rereadable
from ncm.formats.tabular.delimited import HeaderTest, Row, delimited_rows
from ncm.formats.tabular.objects import cell_text, holds_objects, read_objects
from ncm.formats.tabular.workbooks import is_workbook, sheet_rows

_OBJECTS_FOR_HEADER = 1_000


def table_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    with rereadable(path) as path:
        if is_workbook(path):
            yield from sheet_rows(path, is_header)
        elif holds_objects(path):
            yield from _object_rows(path)
        else:
            yield from delimited_rows(path, is_header)


def _object_rows(path: Path) -> Iterator[Row]:
    """The keys of the first objects are the header: a writer may leave out those that have no value."""
    objects = read_objects(path)
    first = list(islice(objects, _OBJECTS_FOR_HEADER))
    names = list(dict.fromkeys(name for _, fields in first for name in fields))
    if first:
        yield Row(first[0][0], names)
    for line, fields in chain(first, objects):
        yield Row(line, [cell_text(fields.get(name)) for name in names])
