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
from ncm.exports.spreadsheets import writer_for
from ncm.normalize.normalizer import Normalizer, apply_changes
from ncm.readers.file_types import office_format
from ncm.readers.files import rereadable
from ncm.readers.tabular.records import TEXT_NAMES, column_name
from ncm.readers.text_streams import TABLE_SUFFIXES, Excerpt, column_excerpts, line_excerpts, with_unbroken_words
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
    """Pass `file` through `normalizer`, and write it as UTF-8 to `out`, a path or a binary stream.

    Of a TSV or CSV file only the text column is changed, or the one named `column`. With `word_per_line`, each line is
    a word of a running text. `changes` names a table of every change, whose offsets count code points from the file's
    start. `encoding` is that of the file, if it cannot be told.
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
            writer_for(Path(changes))(stack.enter_context(replacing(Path(changes))), tables)
        deque(tables, maxlen=0)
        out.flush()


def _write_normalized(
    normalizer: Normalizer, path: Path, out: BinaryIO, word_per_line: bool, column: str | None, encoding: str | None
) -> Iterator[pd.DataFrame]:
    """Write a batch at a time, and yield the table of its changes. Nothing is written until those are asked for."""
    if path.suffix.lower() in (".xlsx", ".parquet", ".jsonl", ".json", ".xml") or office_format(path):
        raise file_error(path, "only plain text, TSV and CSV can be normalised; save it as one of those")
    if column or (path.suffix.lower() in TABLE_SUFFIXES and not word_per_line):
        excerpts = column_excerpts(path, [column_name(column)] if column else TEXT_NAMES, encoding)
    else:
        excerpts = line_excerpts(path, encoding)
        excerpts = excerpts if word_per_line else with_unbroken_words(excerpts)
    offset = 0
    for batch in _batches(excerpts):
        find = normalizer.word_changes if word_per_line else normalizer.changes
        parts: list[str] = []
        rows = []
        for excerpt, changes in zip(batch, find([excerpt.text for excerpt in batch]), strict=True):
            offset += len(excerpt.before)
            parts += excerpt.before, apply_changes(excerpt.text, changes), excerpt.after
            for change in changes:
                line = excerpt.line + excerpt.text.count("\n", 0, change.start)
                rows.append((line, *change._replace(start=offset + change.start, end=offset + change.end)))
            offset += len(excerpt.text) + len(excerpt.after)
        out.write("".join(parts).encode())
        yield pd.DataFrame(rows, columns=_CHANGE_COLUMNS)


def _batches(excerpts: Iterable[Excerpt]) -> Iterator[Sequence[Excerpt]]:
    """Group excerpts into batches of about one size. Even an empty file has one, so that its table gets a header."""
    batch, size = [], 0
    for excerpt in excerpts:
        batch.append(excerpt)
        size += len(excerpt.before) + len(excerpt.text) + len(excerpt.after)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
