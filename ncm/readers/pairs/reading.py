"""Read linked pairs from a file or folder, whatever tool wrote it."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ncm.errors import file_error
from ncm.readers.files import files_in, rereadable
from ncm.readers.layout import PAIR_FORMATS, Layout
from ncm.readers.pairs.pair_tables import read_pair_table
from ncm.readers.pairs.passim import is_passim, read_passim
from ncm.readers.tabular.objects import holds_objects, read_objects
from ncm.readers.tabular.rows import FRAME, frame_rows
from ncm.text.passages import LinkedTexts, Work

if TYPE_CHECKING:
    import pandas as pd


def read_links(
    path: Path, layout: Layout, rank: Callable[[Work], Any], every_row: bool = False
) -> Iterator[LinkedTexts]:
    """`rank` sorts works, the earliest first. `every_row` keeps the rows of a table that hold no pair."""
    with rereadable(path) as path:
        parts = _parts(path) if path.is_dir() else [path]
        name = layout.format_among(PAIR_FORMATS) or _format_of(parts, layout)
        if name == "passim":
            yield from read_passim(parts, layout, rank)
        elif len(parts) > 1:
            raise file_error(path, "a folder of parts is read only if it is passim's output")
        else:
            yield from read_pair_table(parts[0], layout, name == "textpair", every_row)


def frame_links(frame: "pd.DataFrame", layout: Layout, every_row: bool = False) -> Iterator[LinkedTexts]:
    """As if it were read from a file."""
    name = layout.format_among(("table", "textpair")) or _table_format(frame.columns)
    return read_pair_table(FRAME, layout, name == "textpair", every_row, frame_rows(frame))


def _parts(folder: Path) -> list[Path]:
    if not (parts := [path for path in files_in(folder) if path.name.startswith("part-")]):
        raise file_error(
            folder, "no part files; name a file, or one of passim's folders such as align.json or out.json"
        )
    return parts


def _format_of(parts: list[Path], layout: Layout) -> str:
    _, first = next(
        (row for path in parts if holds_objects(path) for row in read_objects(path, layout.encoding)), (0, {})
    )
    if is_passim(first) and "source" not in layout.columns:
        return "passim"
    return _table_format(first)


def _table_format(columns: Iterable[str]) -> str:
    return "textpair" if {"source_passage", "target_passage"} <= {*columns} else "table"
