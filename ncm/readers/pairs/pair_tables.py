"""Tables of pairs. TextPAIR's alignments are one, with names of their own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from ncm.errors import file_error
from ncm.readers.layout import Layout
from ncm.readers.limits import LONGEST_PASSAGE, too_long
from ncm.readers.pairs.works import work_of
from ncm.readers.tabular.delimited import Row
from ncm.readers.tabular.records import ADVICE, ID_NAMES, Columns, open_table, positions_in, rows_under, with_named
from ncm.text.passages import LinkedTexts, Passage, Work

_SIDES = ("source", "target")
_OF_A_SIDE = {
    "id": ("id", "ref"),
    "author": ("author",),
    "version": ("version", "work", "title"),
    "date": ("date", "year", "pub_date", "create_date"),
    "document": ("doc_id",),
    "start": ("start_byte",),
}
_COLUMNS = {
    **{side: (side, f"{side}_text", f"{side}_passage") for side in _SIDES},
    **{f"{side}_{role}": [f"{side}_{name}" for name in names] for side in _SIDES for role, names in _OF_A_SIDE.items()},
    "id": ID_NAMES,
}


def read_pair_table(
    path: Path, layout: Layout, is_textpair: bool, every_row: bool, rows: Iterator[Row] | None = None
) -> Iterator[LinkedTexts]:
    """A row without an id is known by its number. `every_row` keeps empty rows and repeated headers."""
    named = _named(layout)
    columns = with_named(_COLUMNS, named)
    required = [*_SIDES, *(role for role in named if role in columns)]
    header, rows = open_table(path, columns, required, layout.encoding, ADVICE, rows)
    at = positions_in(header.cells, columns)
    if "source_version" in named and "source_author" not in named:  # that column alone names the version
        at = {role: column for role, column in at.items() if not role.endswith("_author")}
    sources, targets = (_side_reader(at, side) for side in _SIDES)
    source_at, target_at, id_at, number = at["source"], at["target"], at.get("id"), 0
    for line, cells in rows_under(path, header, rows, at.values()):
        is_pair = bool(cells[source_at].strip() or cells[target_at].strip()) and cells != header.cells
        if is_pair or every_row:
            number += is_pair
            row_id = (id_at is not None and cells[id_at].strip()) or str(number)
            (first, source), (second, target) = sources(cells, row_id), targets(cells, row_id)
            if len(source.text) > LONGEST_PASSAGE or len(target.text) > LONGEST_PASSAGE:
                raise too_long(path, row_id, line)
            yield LinkedTexts(first, second, source, target, not is_textpair)
    if not number:
        raise file_error(path, "no pair under the header")


def _named(layout: Layout) -> Columns:
    """version=author is short for source_version=source_author and target_version=target_author."""
    both = {role: names for role, names in layout.columns.items() if role in ("version", "author", "date")}
    sides = {f"{side}_{role}": [f"{side}_{name}" for name in names] for role, names in both.items() for side in _SIDES}
    return {**sides, **layout.columns}


def _side_reader(at: Mapping[str, int], side: str) -> Callable[[Sequence[str], str], tuple[Work, Passage]]:
    text_at = at[side]
    if not any(f"{side}_{role}" in at for role in _OF_A_SIDE):
        work = Work(side)
        return lambda cells, row_id: (work, Passage(row_id, cells[text_at]))
    metadata = itemgetter(*(at.get(f"{side}_{role}", -1) for role in _OF_A_SIDE))

    def read(cells: Sequence[str], row_id: str) -> tuple[Work, Passage]:
        own_id, author, title, date, document, start = metadata([*cells, ""])  # the last stands for absent columns
        passage_id = own_id.strip() or (f"{document}:{start}" if document and start else row_id)
        return work_of(author, title, date, document or side), Passage(passage_id, cells[text_at])

    return read
