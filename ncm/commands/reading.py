"""The commands that read a run."""

from pathlib import Path

import click

import ncm
from ncm.commands.options import PATH, run_argument


@click.command()
@run_argument
@click.argument("passage_id", metavar="ID")
def show(run: Path, passage_id: str) -> None:
    """Show one passage in all versions, with its programs."""
    from ncm.commands.passage import print_passage

    print_passage(ncm.open_run(run).passage(passage_id))


@click.command()
@run_argument
@click.option("--format", "name", required=True, metavar="NAME", help="edits or pairs.")
@click.option("-o", "--out", type=PATH, required=True, metavar="FILE")
def export(run: Path, name: str, out: Path) -> None:
    """Write a run's results in another format."""
    ncm.export(ncm.open_run(run), name, out)
