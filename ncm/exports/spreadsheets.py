"""Write a table in the file type that its name asks for. It comes in parts, of which there is at least one."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.strings import utf8_of
from ncm.errors import NcmError, file_error
from ncm.variants.review.sheet import CSV_FORMULA, OFFERED_VERDICTS

Writer = Callable[[Path, Iterable[pd.DataFrame]], None]

XLSX_ROWS, XLSX_CELL = 1_048_576, 32_767
_FULL_CELL = 32_000
_USUAL_WIDTH, _WIDTHS = 16, dict.fromkeys(("example", "reason", "forms", "source_context", "target_context"), 60)
_BATCH_SIZE = 100_000
_OTHER_TYPES = ("json", "xml", "html", "parquet", "xls", "ods", "docx", "pdf", "zip", "gz", "bz2", "xz")


def write_tsv(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    """Write text verbatim, for pandas.read_csv(sep="\\t", keep_default_na=False). Cells get quotes only if need be."""
    with path.open("wb") as file:
        for number, table in enumerate(tables):
            if number == 0:
                file.write(("\t".join(table.columns) + "\n").encode())
            for batch in pa.Table.from_pandas(table, preserve_index=False).to_batches(_BATCH_SIZE):
                rows = pc.binary_join_element_wise(*map(_tsv_cells, batch.columns), "\t")
                file.write(utf8_of(pc.binary_join_element_wise(rows, "\n", ""))[0].data)


def _tsv_cells(column: pa.Array) -> pa.Array:
    cells = column.cast(pa.string()).fill_null("")
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return cells
    needs_quotes = pc.match_substring_regex(cells, r'["\t\r\n]')
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells.filter(needs_quotes), '"', '""'), '"', "")
    return pc.replace_with_mask(cells, needs_quotes, quoted)


def write_csv(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    """Write for Excel: with the mark by which it knows UTF-8, and an apostrophe before what looks like a formula."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for number, table in enumerate(tables):
            texts = {str(name): cells for name, cells in table.items() if pd.api.types.is_string_dtype(cells)}
            guarded = {name: cells.mask(cells.str.match(CSV_FORMULA), "'" + cells) for name, cells in texts.items()}
            table.assign(**guarded).to_csv(file, header=number == 0, index=False, lineterminator="\r\n")


def write_jsonl(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for table in tables:
            if len(table):
                table.to_json(file, orient="records", lines=True, force_ascii=False)


def write_xlsx(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    """Write a workbook of one sheet. Text is always a string cell, never a formula, a link or a number."""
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
    sheet, written, names = book.add_worksheet(), 0, list[str]()
    for table in tables:
        if not written:
            names = [*table.columns]
            sheet.write_row(0, 0, names, book.add_format({"bold": True}))
        if written + len(table) >= XLSX_ROWS:
            raise NcmError(f"a sheet holds {XLSX_ROWS:,} rows and this table has more; write CSV or TSV instead")
        for row, cells in enumerate(table.itertuples(index=False), written + 1):
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    sheet.write(row, column, None if pd.isna(cell) else cell)
                elif len(cell) > XLSX_CELL:
                    where = f"row {row + 1}, column {table.columns[column]}"
                    raise NcmError(f"{where} is too long for a cell of a sheet; write CSV or TSV instead")
                elif cell.startswith("<r>") and cell.endswith("</r>"):
                    # XlsxWriter takes such a string for its own rich text, and would not escape it.
                    sheet.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:])
                elif cell:
                    sheet.write_string(row, column, cell)
        written += len(table)
    _lay_out(sheet, names, written)


def _lay_out(sheet: Any, names: Sequence[str], rows: int) -> None:
    """Give each column its width and a filter. A list to review keeps its pairs in sight, and offers the verdicts."""
    for column, name in enumerate(names):
        sheet.set_column(column, column, _WIDTHS.get(name, _USUAL_WIDTH))
    sheet.autofilter(0, 0, rows, len(names) - 1)
    sheet.freeze_panes(1, 2 if "verdict" in names else 0)
    if "verdict" in names and rows:
        # Excel takes a list of 255 characters, too few for all types, so whatever else is typed is let pass.
        offer = {"validate": "list", "source": [*OFFERED_VERDICTS], "show_error": False}
        sheet.data_validation(1, column := names.index("verdict"), rows, column, offer)


def with_overflow(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Let a column of items with ; between them go on in `name 2`, `name 3` and so on, where a cell is too long."""
    is_long = table[name].str.len() > _FULL_CELL
    parts = table[name][is_long].map(
        lambda cell: re.findall(rf"(?s)(.{{1,{_FULL_CELL}}}(?=; |$)|.{{{_FULL_CELL}}})(?:; )?", cell)
    )
    further = pd.DataFrame(parts.tolist(), parts.index, dtype="str").rename(columns=lambda at: f"{name} {at + 1}")
    firsts = table[name].mask(is_long, further.pop(f"{name} 1")) if len(further) else table[name]
    return table.assign(**{name: firsts}).join(further)


WRITERS: dict[str, Writer] = {"tsv": write_tsv, "csv": write_csv, "xlsx": write_xlsx, "jsonl": write_jsonl}


def writer_for(path: Path) -> Writer:
    """Choose a writer by the end of a file's name: that of TSV, unless the name says otherwise."""
    check_suffix(path, "a table", WRITERS)
    return WRITERS.get(path.suffix.lower().removeprefix("."), write_tsv)


def check_suffix(path: Path, what: str, fitting: Collection[str]) -> None:
    """Refuse a name that promises another type of file than those `fitting`. `what` says what is to be written."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix in (*WRITERS, *_OTHER_TYPES) and suffix not in fitting:
        endings = " or ".join(f".{name}" for name in fitting)
        raise file_error(path, f"{what} is not written as .{suffix}; end the name in {endings}")
