"""Normalise files with what a run has learned."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pandas as pd

from ncm.api.outputs import check_output
from ncm.core.output import replacing
from ncm.core.workers import Progress, Silence, start_processes
from ncm.errors import NcmError, file_error
from ncm.exports.spreadsheets import writer_for
from ncm.normalize.files.formats import normalized_parts
from ncm.normalize.normalizer import Change, Normalizer
from ncm.readers.files import create_packed, rereadable
from ncm.run import Run, open_run

_CHANGE_COLUMNS = ["line", *Change._fields]
_BYTES_FOR_A_PROCESS = 1_000_000  # less is done before another one has started


class _Job(NamedTuple):
    normalizer: Normalizer
    word_per_line: bool
    column: str | None
    encoding: str | None

    def write(self, file: Path, out: BinaryIO) -> Iterator[pd.DataFrame]:
        """Write a part at a time, and yield the table of its changes. Nothing is written until those are asked for."""
        with rereadable(file) as source:
            for part in normalized_parts(self.normalizer, source, self.word_per_line, self.column, self.encoding):
                out.write(part.output)
                yield pd.DataFrame([(line, *change) for line, change in part.changes], columns=_CHANGE_COLUMNS)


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
    """Pass `file` through `normalizer`, and write it to `out`, a path or a binary stream.

    TEI gets <choice> or @reg, and CoNLL-U gets ModernForm in MISC. Of a TSV or CSV file only the text column changes,
    or the one named `column`. With `word_per_line`, each line is a word of a running text. `changes` names a table of
    every change, whose offsets count code points from the file's start. `encoding` is that of the file, if it cannot be
    told. The output is UTF-8, but TEI keeps its encoding.
    """
    written = [Path(path) for path in (out, changes) if isinstance(path, str | PathLike)]
    if len({path.resolve() for path in (Path(file), *written)}) <= len(written):
        raise NcmError("the input, the output and the table of changes must be different files")
    for path in written:
        check_output(path, _run_of(normalizer), normalizer.files)
    with ExitStack() as stack:
        if isinstance(out, str | PathLike):
            out = stack.enter_context(create_packed(stack.enter_context(replacing(Path(out)))))
        tables = _Job(normalizer, word_per_line, column, encoding).write(Path(file), out)
        if changes:
            writer_for(Path(changes))(stack.enter_context(replacing(Path(changes))), tables)
        deque(tables, maxlen=0)
        out.flush()


def normalize_folder(
    normalizer: Normalizer,
    folder: str | PathLike[str],
    out: str | PathLike[str],
    *,
    changes: str | PathLike[str] | None = None,
    word_per_line: bool = False,
    column: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> dict[str, str]:
    """Pass each file under `folder` through `normalizer` to the same name under `out`, and return those that failed.

    Each comes with the cause, and stops no other. The work runs in so many processes as `threads` says, by default one
    for each core, and `progress` hears of it. The table of `changes` has a column `file`. `word_per_line`, `column` and
    `encoding` are as for `normalize_file`.
    """
    folder, out, run, failures = Path(folder), Path(out), _run_of(normalizer), dict[str, str]()
    files = _files_to_normalize(folder, out)
    if changes:
        check_output(Path(changes), run, [*normalizer.files, *files])
        if Path(changes).resolve() in {(out / file.relative_to(folder)).resolve() for file in files}:
            raise file_error(changes, "a normalised file gets this name; name another for the changes")
    inputs = {file.resolve() for file in files}
    tasks = [_Task(file, out / file.relative_to(folder), bool(changes)) for file in files]
    tasks = [task._replace(refusal=_refusal(task.out, inputs, run, normalizer.files)) for task in tasks]
    most = min(len(files), 1 + sum(file.stat().st_size for file in files if file.exists()) // _BYTES_FOR_A_PROCESS)
    job = _Job(normalizer, word_per_line, column, encoding)

    def tables() -> Iterator[pd.DataFrame]:
        yield pd.DataFrame(columns=["file", *_CHANGE_COLUMNS])
        with start_processes(threads, most, progress or Silence()) as workers:
            for task, done in zip(tasks, workers.map("Normalising", _normalize, tasks, job, len(tasks)), strict=True):
                name = task.file.relative_to(folder).as_posix().encode(errors="replace").decode()
                if isinstance(done, str):
                    failures[name] = done
                    workers.progress.say(f"Left out {done}")
                else:
                    yield from (table.assign(file=name)[["file", *_CHANGE_COLUMNS]] for table in done)

    write = writer_for(Path(changes)) if changes else None  # which may refuse the name, so before any folder is made
    out.mkdir(parents=True, exist_ok=True)
    if changes and write:
        with replacing(Path(changes)) as partial:
            write(partial, tables())
    else:
        deque(tables(), maxlen=0)
    return failures


class _Task(NamedTuple):
    file: Path
    out: Path
    lists_changes: bool
    refusal: str = ""


def _files_to_normalize(folder: Path, out: Path) -> list[Path]:
    """List the files at any depth, without the hidden ones."""
    if not folder.is_dir():
        raise file_error(folder, "no such folder")
    if out.resolve().is_relative_to(folder.resolve()):
        raise file_error(out, "this is part of the input; name another folder to write")
    if out.exists() and not out.is_dir():
        raise file_error(out, "this is a file; name a folder to write")
    found = (path for path in folder.rglob("*") if path.is_file() or path.is_symlink())
    if files := sorted(path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts)):
        return files
    raise file_error(folder, "this folder has no files")


def _refusal(out: Path, inputs: set[Path], run: Run | None, others: Sequence[Path]) -> str:
    try:
        check_output(out, run, [*others, *{out.resolve()} & inputs])
    except NcmError as error:
        return str(error)
    return ""


def _normalize(task: _Task, job: _Job) -> list[pd.DataFrame] | str:
    """Write one file, and give its changes or else what went wrong."""
    if task.refusal:
        return task.refusal
    try:
        task.out.parent.mkdir(parents=True, exist_ok=True)
        with replacing(task.out) as partial, create_packed(partial) as out:
            return [table for table in job.write(task.file, out) if task.lists_changes]
    except NcmError as error:
        return str(error)
    except OSError as error:
        return f"{error.filename or task.file}: {error.strerror or error}"


def _run_of(normalizer: Normalizer) -> Run | None:
    return open_run(normalizer.run) if normalizer.run.exists() else None
