"""Read linked pairs: passim's output, or a table. TextPAIR's alignments are a table, with names of their own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd

from ncm.errors import file_error
from ncm.readers.files import files_in, rereadable
from ncm.readers.layout import PAIR_FORMATS, Layout
from ncm.readers.limits import check_length
from ncm.readers.metadata import work_of
from ncm.readers.pairs.passim import is_passim, read_passim
from ncm.readers.tabular import records
from ncm.readers.tabular.objects import holds_objects, read_objects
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
    "id": records.ID_NAMES,
}


def read_links(path: Path, layout: Layout, rank: Callable[[Work], Any], every_row: bool) -> Iterator[LinkedTexts]:
    """Read a file or folder. `rank` sorts works, the earliest first. `every_row` keeps the rows that hold no pair."""
    with rereadable(path) as path:
        parts = [part for part in files_in(path) if part.name.startswith("part-")] if path.is_dir() else [path]
        if not parts:
            cause = "no part files; name a file, or one of passim's folders such as align.json or out.json"
            raise file_error(path, cause)
        name = layout.format_among(PAIR_FORMATS)
        if name == "passim" or (not name and _holds_passim(parts, layout)):
            yield from read_passim(parts, layout, rank)
        elif len(parts) > 1:
            raise file_error(path, "a folder of parts is read only if it is passim's output")
        else:
            yield from _read_table(parts[0], layout, every_row)


def frame_links(frame: pd.DataFrame, layout: Layout, every_row: bool) -> Iterator[LinkedTexts]:
    """Read a DataFrame as if it were a file."""
    layout.format_among(("table", "textpair"))
    return _read_table(records.FRAME, layout, every_row, records.frame_rows(frame))


def _holds_passim(parts: list[Path], layout: Layout) -> bool:
    objects = (fields for path in parts if holds_objects(path) for _, fields in read_objects(path, layout.encoding))
    return is_passim(next(objects, {})) and "source" not in layout.columns


def _read_table(path: Path, layout: Layout, every_row: bool, rows: records.Rows | None = None) -> Iterator[LinkedTexts]:
    """Read a pair from each row, known by its number if it has no id. `every_row` keeps empty rows and headers."""
    named = _named(layout)
    columns = records.with_named(_COLUMNS, named)
    required = [*_SIDES, *(role for role in named if role in columns)]
    header, rows = records.open_table(path, columns, required, layout.encoding, records.ADVICE, rows)
    at = records.positions_in(header.cells, columns)
    has_textpair_names = {"source_passage", "target_passage"} <= {*map(records.column_name, header.cells)}
    is_textpair = layout.format == "textpair" if layout.format else has_textpair_names
    if "source_version" in named and "source_author" not in named:  # that column alone names the version
        at = {role: column for role, column in at.items() if not role.endswith("_author")}
    sources, targets = (_side_reader(at, side) for side in _SIDES)
    source_at, target_at, id_at, number = at["source"], at["target"], at.get("id"), 0
    for line, cells in records.rows_under(path, header, rows, at.values()):
        is_pair = bool(cells[source_at].strip() or cells[target_at].strip()) and cells != header.cells
        if is_pair or every_row:
            number += is_pair
            row_id = (id_at is not None and cells[id_at].strip()) or str(number)
            (first, source), (second, target) = sources(cells, row_id), targets(cells, row_id)
            check_length(path, row_id, source.text, line)
            check_length(path, row_id, target.text, line)
            yield LinkedTexts(first, second, source, target, not is_textpair)
    if not number:
        raise file_error(path, "no pair under the header")


def _named(layout: Layout) -> records.Columns:
    """Spell out the user's columns: version=work is short for source_version=source_work, and so for the target."""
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
