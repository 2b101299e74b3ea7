"""The rows of a table in any file type, as text."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.delimited import HEADER_ROWS, Row, delimited_rows
from ncm.formats.files import check_readable, open_text

HeaderTest = Callable[[Sequence[str]], bool]


def table_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    check_readable(path)
    return _READERS.get(path.suffix.lower(), delimited_rows)(path, is_header)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _sheet_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    """Of the first sheet that has the header."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
    except CalamineError as error:
        raise file_error(path, f"not a readable workbook: {error}") from error
    tables = [[Row(line, [*map(_text, cells)]) for line, cells in enumerate(sheet, 1)] for sheet in sheets]
    with_header = (rows for rows in tables if any(is_header(row.cells) for row in rows[:HEADER_ROWS]))
    yield from next(with_header, tables[0] if tables else [])


def _json_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    """The keys of the first object are the header."""
    names: list[str] = []
    with open_text(path) as file:
        for line, text in enumerate(file, 1):
            if not text.strip():
                continue
            try:
                record = dict(json.loads(text))
            except (ValueError, TypeError, RecursionError) as error:
                raise file_error(path, "not a JSON object", line) from error
            if not names:
                names = list(record)
                yield Row(line, names)
            yield Row(line, [_text(record.get(name)) for name in names])


_READERS = {".xlsx": _sheet_rows, ".jsonl": _json_rows}
