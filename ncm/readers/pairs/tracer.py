"""Read TRACER's corpus (id, text, date, work) with its .link or .score file (id, id, …)."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from ncm.errors import file_error
from ncm.readers.files import unpacked_name
from ncm.readers.layout import Layout
from ncm.readers.limits import check_length
from ncm.readers.metadata import work_of
from ncm.readers.tabular.records import ID_NAMES, TEXT_NAMES, Rows, column_name, table_rows
from ncm.text.passages import LinkedTexts, Passage, Work


def read_tracer(corpus: Path, links: Path, layout: Layout) -> Iterator[LinkedTexts]:
    """Yield each link once, though it may stand in both directions."""
    units = _units(corpus, layout)
    numbers = {passage.id: number for number, (_, passage) in enumerate(units)}
    codes = np.unique(np.fromiter(_link_codes(links, numbers, corpus, layout), np.int64))
    if not len(codes):
        raise file_error(links, "no link between two passages")
    for code in map(int, codes):
        (first, source), (second, target) = units[code // len(units)], units[code % len(units)]
        yield LinkedTexts(first, second, source, target)


def _filled_rows(path: Path, layout: Layout) -> Rows:
    return (row for row in table_rows(path, lambda cells: False, layout.encoding) if any(row.cells))


def _units(path: Path, layout: Layout) -> list[tuple[Work, Passage]]:
    """Read the corpus. TRACER's date is that of the file, so it dates the works only if the user says so."""
    dates = [column_name(name) for name in layout.columns.get("date", ())]
    if not {*dates} <= {"3", "date"}:
        raise file_error(path, "the dates of a corpus are in its third column; to use them, give --column date=3")
    units = []
    lines: dict[str, int] = {}
    stem = unpacked_name(path).stem
    for line, cells in _filled_rows(path, layout):
        if len(cells) < 2 or any(cells[4:]):
            cause = "a line of the corpus holds an id, a text, a date and a work, with tabs between"
            raise file_error(path, cause, line)
        name, text, date, work = [*cells, "", ""][:4]
        name = name.strip()
        if not lines and column_name(name) in ID_NAMES and column_name(text) in TEXT_NAMES:
            continue
        if lines.setdefault(name, line) != line:
            raise file_error(path, f"duplicate id {name!r}, first used in line {lines[name]}", line)
        check_length(path, name, text, line)
        units.append((work_of("", work, date if dates else "", stem), Passage(name, text)))
    if not units:
        raise file_error(path, "the file is empty")
    return units


def _link_codes(path: Path, numbers: Mapping[str, int], corpus: Path, layout: Layout) -> Iterator[int]:
    """Yield each link as one number, which is the same in both directions. The first row may be a header."""
    for count, (line, cells) in enumerate(_filled_rows(path, layout)):
        if len(cells) < 2:
            raise file_error(path, "a link begins with two ids and a tab between them", line)
        first, second = numbers.get(cells[0].strip()), numbers.get(cells[1].strip())
        if first is None and second is None and not count and not cells[0].strip().isdigit():
            continue
        if first is None or second is None:
            raise file_error(path, f"the id {cells[first is not None]!r} is not in {corpus.name}", line)
        if first != second:
            yield min(first, second) * len(numbers) + max(first, second)
