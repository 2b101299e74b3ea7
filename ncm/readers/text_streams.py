"""Read a file as pieces of text to change, with all that lies between them, so that it can be written back."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ncm.errors import file_error
from ncm.readers.files import open_text
from ncm.readers.tabular.delimited import HEADER_ROWS, dialect_of
from ncm.readers.tabular.records import column_name

TABLE_SUFFIXES = (".tsv", ".csv")
_LONGEST_PIECE = 100_000


class Piece(NamedTuple):
    line: int
    before: str
    text: str
    after: str


def line_pieces(path: Path, encoding: str | None) -> Iterator[Piece]:
    """A very long line comes in several pieces, cut at spaces."""
    line, rest = 1, ""
    with open_text(path, encoding) as file:
        while part := file.readline(_LONGEST_PIECE):
            whole, rest = rest + part, ""
            text = whole.rstrip("\r\n")
            if len(part) == _LONGEST_PIECE and text == whole and (cut := whole.rfind(" ")) > 0:
                text, whole, rest = whole[:cut], whole[:cut], whole[cut:]
            yield Piece(line, "", text, whole[len(text) :])
            line += text != whole
    if rest:
        yield Piece(line, "", rest, "")


def column_pieces(path: Path, names: Sequence[str], encoding: str | None) -> Iterator[Piece]:
    """The cells of the column with one of these names, as they stand in the file."""

    def position(cells: Sequence[str]) -> int | None:
        found = [column_name(cell) for cell in cells]
        return next((found.index(name) for name in names if name in found), None)

    with open_text(path, encoding) as file:
        delimiter, quoted = dialect_of(path, file, lambda cells: position(cells) is not None)
        bare = rf"[^{re.escape(delimiter)}\r\n]*+"
        cell = rf'(?:"(?:[^"]++|"")*+"|{bare})' if quoted else bare
        lines: list[str] = []
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        rows = csv.reader(_noting(file, lines), delimiter=delimiter, quoting=quoting)
        pattern, waiting = None, []
        for cells in rows:
            record, line = "".join(lines), rows.line_num - len(lines) + 1
            lines.clear()
            if pattern:
                start, end = match.span(1) if (match := pattern.match(record)) else (0, 0)
                yield Piece(line, record[:start], record[start:end], record[end:])
                continue
            waiting.append(Piece(line, record, "", ""))
            if (column := position(cells)) is not None:
                pattern = re.compile(f"(?:{cell}{re.escape(delimiter)}){{{column}}}({cell})")
                yield from waiting
            elif len(waiting) > HEADER_ROWS:
                break
        if not pattern:
            raise file_error(path, f"no column is named {names[0]}; name the one to normalise with --column", 1)


def _noting(lines: Iterable[str], noted: list[str]) -> Iterator[str]:
    """The csv reader tells only the cells, so the lines that it takes are noted."""
    for line in lines:
        noted.append(line)
        yield line
