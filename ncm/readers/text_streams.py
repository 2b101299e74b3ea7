"""Read a file as excerpts of text to change, with all that lies between them, so that it can be written back."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from pathlib import Path
from typing import NamedTuple

from ncm.errors import file_error
from ncm.readers.files import open_text
from ncm.readers.tabular.delimited import HEADER_ROWS, dialect_of
from ncm.readers.tabular.records import positions_in
from ncm.text.editors_marks import breaks_word

_MAX_EXCERPT = 100_000


class Excerpt(NamedTuple):
    line: int
    before: str
    text: str
    after: str


def line_excerpts(path: Path, encoding: str | None) -> Iterator[Excerpt]:
    """Read each line as an excerpt, or a very long one as several, cut at spaces."""
    line, rest = 1, ""
    with open_text(path, encoding) as file:
        while part := file.readline(_MAX_EXCERPT):
            whole, rest = rest + part, ""
            text = whole.rstrip("\r\n")
            if len(part) == _MAX_EXCERPT and text == whole and (cut := whole.rfind(" ")) > 0:
                text, whole, rest = whole[:cut], whole[:cut], whole[cut:]
            yield Excerpt(line, "", text, whole[len(text) :])
            line += text != whole
    if rest:
        yield Excerpt(line, "", rest, "")


def with_unbroken_words(lines: Iterable[Excerpt]) -> Iterator[Excerpt]:
    """Join each line that ends in a broken word with the next."""
    held: Excerpt | None = None
    for line in lines:
        if held and len(held.text) < _MAX_EXCERPT and breaks_word(held.text, line.text):
            held = held._replace(text=held.text + held.after + line.text, after=line.after)
            continue
        yield from [held] if held else ()
        held = line
    yield from [held] if held else ()


def column_excerpts(path: Path, names: Sequence[str], encoding: str | None) -> Iterator[Excerpt]:
    """Read the cells of the column with one of these names, as they stand in the file."""
    columns = {"text": names}
    with open_text(path, encoding) as file:
        delimiter, quoted = dialect_of(path, file, lambda cells: bool(positions_in(cells, columns)))
        bare = rf"[^{re.escape(delimiter)}\r\n]*+"
        cell = rf'(?:"(?:[^"]++|"")*+"|{bare})' if quoted else bare
        lines, as_written = tee(file)  # the csv reader tells only the cells, and how many lines it has taken
        rows = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
        pattern, waiting, taken = None, [], 0
        for cells in rows:
            record, line = "".join(islice(as_written, rows.line_num - taken)), taken + 1
            taken = rows.line_num
            if pattern:
                start, end = match.span(1) if (match := pattern.match(record)) else (0, 0)
                yield Excerpt(line, record[:start], record[start:end], record[end:])
                continue
            waiting.append(Excerpt(line, record, "", ""))
            if (column := positions_in(cells, columns).get("text")) is not None:
                pattern = re.compile(f"(?:{cell}{re.escape(delimiter)}){{{column}}}({cell})")
                yield from waiting
            elif len(waiting) > HEADER_ROWS:
                break
        if not pattern:
            raise file_error(path, f"no column is named {names[0]}; name the one to normalise with --column", 1)
