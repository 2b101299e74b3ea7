"""Read the rows of a TSV or CSV file, with their line numbers."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple, TextIO

from ncm.errors import file_error
from ncm.readers.files import open_text, unpacked_name

HEADER_ROWS = 30  # a header may follow this many lines of title
_DELIMITERS = "\t,;|"
_SAMPLE_CHARACTERS = 1 << 23
_QUOTED_CELL = re.compile(r'(?<![^\t\n\r])"((?:[^"]++|"")*+)"(?![^\t\n\r])')

csv.field_size_limit((1 << 31) - 1)


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


HeaderTest = Callable[[Sequence[str]], bool]


def delimited_rows(path: Path, is_header: HeaderTest, encoding: str | None) -> Iterator[Row]:
    with open_text(path, encoding) as file:
        delimiter, quoted = dialect_of(path, file, is_header)
        quoting: Final = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        is_spaced = delimiter != "\t" and _is_spaced(file, delimiter)
        reader = csv.reader(file, delimiter=delimiter, quoting=quoting, skipinitialspace=is_spaced, strict=True)
        line = 1
        try:
            for cells in reader:
                yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            cause = 'a cell that opens with " must close with one, and double those inside it'
            raise file_error(path, f"{cause} ({error})", line) from error


def dialect_of(path: Path, file: TextIO, is_header: HeaderTest) -> tuple[str, bool]:
    """Tell the separator, and whether cells may be quoted. The file is left at its start.

    The separator is the one with which the header can be read, or else the commonest in the first lines.
    """
    head = list(islice(file, HEADER_ROWS))
    delimiter = _delimiter(head, is_header, "," if unpacked_name(path).suffix.lower() == ".csv" else "\t")
    quoted = delimiter not in "\t|" or _has_quoted_cells("".join([*head, *file.readlines(_SAMPLE_CHARACTERS)]))
    file.seek(0)
    return delimiter, quoted


def _is_spaced(file: TextIO, delimiter: str) -> bool:
    """Was it typed with a space after each separator? The file is left at its start."""
    after = {line.partition(delimiter)[2][:1] for line in islice(file, HEADER_ROWS)}
    file.seek(0)
    return " " in after and after <= {" ", '"', "\r", "\n", ""}


def _delimiter(head: Sequence[str], is_header: HeaderTest, usual: str) -> str:
    for line in head:
        readings = {delimiter: next(csv.reader([line], delimiter=delimiter), []) for delimiter in usual + _DELIMITERS}
        if fitting := [delimiter for delimiter, cells in readings.items() if is_header(cells)]:
            return max(fitting, key=lambda delimiter: len(readings[delimiter]))
    if sum("\t" in line for line in head) > (len(head) / 2 if usual == "," else 0):
        return "\t"
    return max(usual + _DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in head))


def _has_quoted_cells(text: str) -> bool:
    """Did a spreadsheet write this TSV? Where a person or a script did, a quotation mark is text.

    A spreadsheet leaves no mark outside a quoted cell, and quotes cells for a reason that shows.
    """
    if '"' not in text:
        return False
    cells, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if '"' in rest or any("\n" in cell and "\t" in cell for cell in cells):
        return False
    if any(re.search(r'["\t\r\n]', cell) for cell in cells):
        return True
    quotes_all_text = not re.search(r"[^\W\d]", rest)
    quotes_commas = len(cells) > 1 and "," not in rest and all("," in cell or ";" in cell for cell in cells)
    return quotes_all_text or quotes_commas
