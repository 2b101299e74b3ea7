"""Read the rows of a spreadsheet: xlsx, xls or ods."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ncm.errors import file_error
from ncm.readers.file_types import ZIP
from ncm.readers.files import first_bytes
from ncm.readers.limits import MAX_CELLS
from ncm.readers.tabular.delimited import HEADER_ROWS, HeaderTest, Row
from ncm.readers.tabular.objects import cell_text

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,7})(\d{1,12})"[^<>]*(?<!/)>')
Sheet = Sequence[list[str]]


class _SheetLine(int):
    """The number of a row, which names its sheet wherever it is printed."""

    sheet: str

    def __new__(cls, line: int, sheet: str) -> "_SheetLine":
        self = super().__new__(cls, line)
        self.sheet = sheet
        return self

    def __str__(self) -> str:
        return f"{int(self)} of sheet {self.sheet!r}"


def sheet_rows(path: Path, is_header: HeaderTest, unread: list[str] | None = None) -> Iterator[Row]:
    """Read the visible sheets that have the header, as one table. `unread` is given the names of the others."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        values = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}
    except (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise file_error(path, f"not a readable workbook ({error})") from error
    filled = {name: [[*map(cell_text, cells)] for cells in rows] for name, rows in values.items() if rows}
    starts = _starts(path, filled, is_header) if len(filled) > 1 else dict.fromkeys(filled, 0)
    if unread is not None:
        unread += (name for name in book.sheet_names if name not in starts and (name in filled or name not in names))
    for name, start in starts.items():
        for line, cells in enumerate(filled[name][start:], start + 1):
            yield Row(_SheetLine(line, name) if len(starts) > 1 else line, cells)


def _starts(path: Path, sheets: Mapping[str, Sheet], is_header: HeaderTest) -> dict[str, int]:
    """Find the sheets of the table, each with its first row to read. One with a title page or notes is passed over."""
    found = {name: at for name, rows in sheets.items() if (at := _header_at(rows, is_header)) is not None}
    headers = found or {name: _header_at(rows, any) or 0 for name, rows in sheets.items()}
    first = next(iter(headers))
    names = _names(sheets[first][headers[first]])
    for name, rows in sheets.items():
        if name in headers:
            is_doubtful = _names(rows[headers[name]]) != names
        else:  # it may go on with the table
            is_doubtful = len(rows) > HEADER_ROWS and len(rows[0]) == len(names) > 1
        if is_doubtful:
            cause = f"the sheets {first!r} and {name!r} do not have the same header"
            raise file_error(path, f"{cause}; give them one to read both, or hide the sheet that is not to be read")
    return {name: 0 if name == first else at + 1 for name, at in headers.items()}


def _header_at(rows: Sheet, is_header: HeaderTest) -> int | None:
    """Find the fullest of the rows that may be the header, since a title may hold a column's name."""
    possible = [at for at, cells in enumerate(rows[:HEADER_ROWS]) if is_header(cells)]
    return max(possible, key=lambda at: len(_names(rows[at])), default=None)


def _names(cells: Sequence[str]) -> dict[int, str]:
    return {at: cell.strip().lower() for at, cell in enumerate(cells) if cell.strip()}


def _check_size(path: Path) -> None:
    """Refuse a vast sheet. It is loaded as a full rectangle, so one cell in a far corner would take all memory."""
    if first_bytes(path, 4) != ZIP:
        return
    with ZipFile(path) as archive:
        for name in archive.namelist():
            if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
                height = max(int(row) for _, row in cells)
                if width * height > MAX_CELLS:
                    reach = f"a sheet reaches to column {letters.decode()} and row {height}"
                    raise file_error(path, f"{reach}; the limit is {MAX_CELLS:,} cells")
