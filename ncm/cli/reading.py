"""The commands that read a run."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

import ncm
from ncm.cli.options import PATH, encoding_option, goal_options, run_argument, split_commas


@click.command()
@run_argument
@click.argument("passage_id", metavar="ID")
def show(run: Path, passage_id: str) -> None:
    """Show one passage in all versions, with its programs."""
    from ncm.cli.passage import print_passage

    print_passage(ncm.open_run(run).store, passage_id)


@click.command()
@run_argument
@click.argument("word")
@click.option("--all", "show_all", is_flag=True, help="Every variant, not only the best supported.")
def lookup(run: Path, word: str, show_all: bool) -> None:
    """Show the variants of a word or phrase, with examples."""
    from ncm.cli.word import print_variants

    print_variants(word, ncm.open_run(run).lookup(word), show_all)


@click.command()
@run_argument
@click.argument("file", type=PATH)
@encoding_option
def review(run: Path, file: Path, encoding: str | None) -> None:
    """Take your verdicts from an edited variant list.

    In the column `verdict` write accepted or rejected. To reclassify a pair, change its class or type.
    """
    done = ncm.review(ncm.open_run(run), file, encoding=encoding)
    counts = done.verdicts["verdict"].replace("", "noted").value_counts()
    click.echo(f"Took {', '.join(f'{count:,} {verdict}' for verdict, count in counts.items())}.")
    if len(absent := done.verdicts[~done.verdicts["in_run"]]):
        first = "/".join(absent.iloc[0][["source", "target"]])
        click.echo(f"Not in this run, but kept for later ones: {len(absent):,}, such as {first}.", err=True)
    if done.kept_as:
        click.echo(f"Your edited file is now {done.kept_as}.", err=True)


class _ListingFormats(click.Command):
    """Asks for the formats only when its help is shown, since they load every library."""

    def format_epilog(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        from ncm.exports.registry import EXPORTS

        for heading in dict.fromkeys(export.heading for export in EXPORTS.values()):
            with formatter.section(heading):
                formatter.write_text(", ".join(name for name, export in EXPORTS.items() if export.heading == heading))


@click.command(cls=_ListingFormats)
@run_argument
@click.option("--format", "name", required=True, metavar="NAME", help="See below.")
@click.option("-o", "--out", type=PATH, required=True, metavar="FILE")
@click.option("--class", "classes", multiple=True, callback=split_commas, metavar="CLASS", help="Only these classes.")
@click.option("--type", "types", multiple=True, callback=split_commas, metavar="TYPE", help="Only these types.")
@click.option("--min-count", type=click.IntRange(0), metavar="N")
@click.option("--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Below 0.8, adds doubtful pairs.")
@click.option("--references", is_flag=True, help="Add every place of each variant.")
@goal_options
def export(run: Path, name: str, out: Path, references: bool, **choices: Any) -> None:
    """Write a run's results in another format."""
    goal = ncm.Goal(**{field.name: choices.pop(field.name) for field in fields(ncm.Goal)})
    if note := ncm.export(ncm.open_run(run), name, out, ncm.Selection(**choices), references=references, goal=goal):
        click.echo(note, err=True)
