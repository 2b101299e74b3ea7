"""Word pairs in running order, as Norma takes them: old, a tab, new."""

from collections.abc import Iterator
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.rows import table_rows
from ncm.formats.tables import column_name

_HEADERS = {("old", "new"), ("source", "target"), ("original", "normalized"), ("original", "normalised")}


def read_word_pairs(path: Path) -> Iterator[tuple[str, str]]:
    """A line that lacks a word on either side is passed over: corpora mark sentence ends and signs so."""
    count, lone = 0, None
    for line, cells in table_rows(path, lambda cells: False):
        old, new, *more = [*(cell.strip() for cell in cells), "", ""]
        if any(more):
            raise file_error(path, "more than two cells; a line holds the old word, a tab and the new word", line)
        if old and new and (count or (column_name(old), column_name(new)) not in _HEADERS):
            count += 1
            yield old, new
        elif old and len(cells) == 1:
            if count and " " in old:
                raise file_error(path, "no tab between the old word and the new", line)
            lone = lone or line
    if not count:
        raise file_error(path, "no tab between the old word and the new" if lone else "the file is empty", lone)
