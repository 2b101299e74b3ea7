"""Write a table in the file type that its name asks for."""

from collections.abc import Callable, Collection, Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import pandas as pd

from ncm.errors import NcmError, file_error
from ncm.exports.tsv import write_tsv
from ncm.variants.review.sheet import CSV_FORMULA

XLSX_ROWS, XLSX_CELL = 1_048_576, 32_767
_OTHER_TYPES = ("json", "xml", "html", "parquet", "xls", "ods", "docx", "pdf", "zip", "gz", "bz2", "xz")


def write_csv(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    """With the mark by which Excel knows UTF-8, and an apostrophe before what it would take for a formula."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for number, table in enumerate(tables):
            texts = {name: table[name] for name in table if pd.api.types.is_string_dtype(table[name])}
            guarded = {
                str(name): cells.mask(cells.str.match(CSV_FORMULA), "'" + cells) for name, cells in texts.items()
            }
            table.assign(**guarded).to_csv(file, header=number == 0, index=False, lineterminator="\r\n")


def write_jsonl(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for table in tables:
            if len(table):
                table.to_json(file, orient="records", lines=True, force_ascii=False)


def write_xlsx(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    """Text is always a string cell, never a formula, a link or a number."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxFileError

    # XlsxWriter leaves its archive open if a write fails, so that goes to memory.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        archive = BytesIO()
        try:
            with Workbook(archive, {"constant_memory": True, "tmpdir": scratch}) as book:
                _fill_sheet(book, tables)
        except XlsxFileError as error:
            raise OSError(f"{error}, in {gettempdir()}") from error
    path.write_bytes(archive.getbuffer())


def _fill_sheet(book: Any, tables: Iterable[pd.DataFrame]) -> None:
    sheet, written = book.add_worksheet(), 0
    for table in tables:
        if not written:
            sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(table.columns) - 1, 16)
        if written + len(table) >= XLSX_ROWS:
            raise NcmError(f"a sheet holds {XLSX_ROWS:,} rows and this table has more; write CSV or TSV instead")
        for row, cells in enumerate(table.itertuples(index=False), written + 1):
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    sheet.write(row, column, None if pd.isna(cell) else cell)
                elif len(cell) > XLSX_CELL:
                    where = f"row {row + 1}, column {table.columns[column]}"
                    raise NcmError(f"{where} is too long for a cell of a sheet; write CSV or TSV instead")
                elif cell:
                    _write_text(sheet, row, column, cell)
        written += len(table)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    # XlsxWriter takes a string in <r> tags for its own rich text, and would not escape it.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)


WRITERS: dict[str, Callable[[Path, Iterable[pd.DataFrame]], None]] = {
    "tsv": write_tsv,
    "csv": write_csv,
    "xlsx": write_xlsx,
    "jsonl": write_jsonl,
}


def file_type(path: Path) -> str:
    """TSV unless the name says otherwise."""
    check_suffix(path, "a table", WRITERS)
    suffix = path.suffix.lower().removeprefix(".")
    return suffix if suffix in WRITERS else "tsv"


def check_suffix(path: Path, what: str, fitting: Collection[str]) -> None:
    """A name must not promise another type of file than is written."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix in (*WRITERS, *_OTHER_TYPES) and suffix not in fitting:
        endings = " or ".join(f".{name}" for name in fitting)
        raise file_error(path, f"{what} is not written as .{suffix}; end the name in {endings}")
