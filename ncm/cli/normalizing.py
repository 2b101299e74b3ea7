"""The command that normalises text."""

import sys
from pathlib import Path
from typing import Any

import click

import ncm
from ncm.cli.options import PATH, goal_options, run_argument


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
    aim = ncm.Goal(**goal)
    normalizer = ncm.load_normalizer(ncm.open_run(run), aim)
    ncm.normalize_file(
        normalizer,
        file,
        out or sys.stdout.buffer,
        changes=changes,
        word_per_line=word_per_line,
        column=column,
        encoding=aim.encoding,
    )
