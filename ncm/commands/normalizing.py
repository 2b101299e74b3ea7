"""The command that normalises text, and the options that say towards what."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import ncm
from ncm.commands.options import PATH, goal_options, run_argument

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@run_argument
@click.argument("file", type=PATH)
@click.option("-o", "--out", type=PATH, metavar="FILE", help="Default: standard output.")
@goal_options
@click.option("--word-per-line", is_flag=True, help="Each line of FILE is one word of a running text.")
@click.option("--column", metavar="NAME", help="The column of a table to normalise. Default: text.")
@click.option("--changes", type=PATH, metavar="FILE", help="Write a table of every change.")
def normalize(
    run: Path, file: Path, out: Path | None, word_per_line: bool, column: str | None, changes: Path | None, **goal: Any
) -> None:
    """Normalise plain text or a table's text column towards a version, line for line."""
    from ncm.api.outputs import check_outside
    from ncm.formats.files import check_readable, replacing
    from ncm.formats.spreadsheets import WRITERS, file_type

    opened = ncm.open_run(run)
    check_readable(file)
    written = [path for path in (out, changes) if path]
    if len({path.resolve() for path in (file, *written)}) <= len(written):
        raise click.UsageError("FILE, --out and --changes must be different files")
    for path in written:
        check_outside(opened, path)
    parts = ncm.normalize_file(
        ncm.load_normalizer(opened, ncm.Goal(**goal)), file, word_per_line=word_per_line, column=column
    )
    with ExitStack() as stack:
        stream = stack.enter_context(stack.enter_context(replacing(out)).open("wb")) if out else sys.stdout.buffer

        def write_text() -> Iterator["pd.DataFrame"]:
            for text, table in parts:
                stream.write(text.encode())
                yield table

        if changes:
            WRITERS[file_type(changes)](stack.enter_context(replacing(changes)), write_text())
        else:
            for _ in write_text():
                pass
        stream.flush()
