"""The rows of a spreadsheet: xlsx, xls or ods."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ncm.errors import file_error
from ncm.formats.files import first_bytes
from ncm.formats.limits import MOST_CELLS, expands_too_far, most_unpacked
from ncm.formats.tabular.delimited import HEADER_ROWS, HeaderTest, Row
from ncm.formats.tabular.objects import cell_text

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,7})(\d{1,12})"[^<>]*(?<!/)>')


def is_workbook(path: Path) -> bool:
    return first_bytes(path, 4) in (_ZIP, _OLD_EXCEL)


def sheet_rows(path: Path, is_header: HeaderTest) -> Iterator[Row]:
    """Of the first visible sheet that has the header, or else of the first that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False) for name in names
        ]
    except (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise file_error(path, f"not a readable workbook ({error}); if it is an archive, unpack it") from error
    tables = [[Row(line, [*map(cell_text, cells)]) for line, cells in enumerate(rows, 1)] for rows in sheets if rows]
    with_header = (rows for rows in tables if any(is_header(row.cells) for row in rows[:HEADER_ROWS]))
    yield from next(with_header, tables[0] if tables else [])


def _check_size(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would take all memory."""
    if first_bytes(path, 4) != _ZIP:
        return
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > most_unpacked(path):
            raise expands_too_far(path)
        for name in archive.namelist():
            if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
                height = max(int(row) for _, row in cells)
                if width * height > MOST_CELLS:
                    reach = f"a sheet reaches to column {letters.decode()} and row {height}"
                    raise file_error(path, f"{reach}; the limit is {MOST_CELLS:,} cells")
