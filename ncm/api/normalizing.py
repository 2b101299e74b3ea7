"""Normalise text with what a run has learned."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from ncm.api.outputs import check_output
from ncm.core.output import replacing
from ncm.errors import NcmError, file_error
from ncm.exports.spreadsheets import WRITERS, file_type
from ncm.normalize.normalizer import Normalizer, apply_changes
from ncm.readers.file_types import office_format
from ncm.readers.files import rereadable
from ncm.readers.tabular.records import TEXT_NAMES, column_name
from ncm.readers.text_streams import TABLE_SUFFIXES, Piece, column_pieces, line_pieces
from ncm.run import open_run

_BATCH_CHARACTERS = 500_000
_CHANGE_COLUMNS = ["line", "start", "end", "old", "new", "reason", "confidence"]


def normalize_file(
    normalizer: Normalizer,
    file: str | PathLike[str],
    out: str | PathLike[str] | BinaryIO,
    *,
    changes: str | PathLike[str] | None = None,
    word_per_line: bool = False,
    column: str | None = None,
    encoding: str | None = None,
) -> None:
    """Write a file's normalised text as UTF-8. Of a TSV or CSV file only the text column is changed.

    `changes` names a table of every change, whose offsets count code points from the file's start.
    `encoding` is that of the file, if it cannot be told.
    """
    written = [Path(path) for path in (out, changes) if isinstance(path, str | PathLike)]
    if len({path.resolve() for path in (Path(file), *written)}) <= len(written):
        raise NcmError("the input, the output and the table of changes must be different files")
    for path in written:
        check_output(path, open_run(normalizer.run) if normalizer.run.exists() else None, normalizer.files)
    with ExitStack() as stack:
        source = stack.enter_context(rereadable(Path(file)))
        if isinstance(out, str | PathLike):
            out = stack.enter_context(stack.enter_context(replacing(Path(out))).open("wb"))
        tables = _write_normalized(normalizer, source, out, word_per_line, column, encoding)
        if changes:
            WRITERS[file_type(Path(changes))](stack.enter_context(replacing(Path(changes))), tables)
        deque(tables, maxlen=0)
        out.flush()


def _write_normalized(
    normalizer: Normalizer, path: Path, out: BinaryIO, word_per_line: bool, column: str | None, encoding: str | None
) -> Iterator[pd.DataFrame]:
    """A batch at a time, as the tables of changes are asked for."""
    if path.suffix.lower() in (".xlsx", ".parquet", ".jsonl", ".json", ".xml") or office_format(path):
        raise file_error(path, "only plain text, TSV and CSV can be normalised; save it as one of those")
    if column or (path.suffix.lower() in TABLE_SUFFIXES and not word_per_line):
        pieces = column_pieces(path, [column_name(column)] if column else TEXT_NAMES, encoding)
    else:
        pieces = line_pieces(path, encoding)
    offset = 0
    for batch in _batches(pieces):
        find = normalizer.word_changes if word_per_line else normalizer.changes
        parts: list[str] = []
        rows = []
        for piece, changes in zip(batch, find([piece.text for piece in batch]), strict=True):
            offset += len(piece.before)
            parts += piece.before, apply_changes(piece.text, changes), piece.after
            for change in changes:
                line = piece.line + piece.text.count("\n", 0, change.start)
                rows.append((line, *change._replace(start=offset + change.start, end=offset + change.end)))
            offset += len(piece.text) + len(piece.after)
        out.write("".join(parts).encode())
        yield pd.DataFrame(rows, columns=_CHANGE_COLUMNS)


def _batches(pieces: Iterable[Piece]) -> Iterator[Sequence[Piece]]:
    """At least one, even of an empty file."""
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece.before) + len(piece.text) + len(piece.after)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
