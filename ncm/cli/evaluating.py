"""The commands that score results."""

from pathlib import Path
from typing import Any

import click

import ncm
from ncm.cli import linking
from ncm.cli.options import PATH, encoding_option, goal_options, run_argument, settings_options, threads_option


@click.group()
def evaluate() -> None:
    """Score against your own gold data, or without any. Each prints a TSV table."""


@evaluate.command()
@run_argument
@click.argument("gold", type=PATH)
@goal_options
def normalization(run: Path, gold: Path, **goal: Any) -> None:
    """Score a run's normaliser on lines of old<TAB>new."""
    from ncm.cli.terminal import print_table

    normalizer = ncm.load_normalizer(ncm.open_run(run), ncm.Goal(**goal))
    print_table(ncm.evaluate_normalization(normalizer, gold, encoding=goal["encoding"]))


@evaluate.command()
@click.argument("gold", type=PATH)
@click.option("--pairs", type=PATH, metavar="FILE", help="Further pairs to learn from, without links.")
@click.option("--partial", is_flag=True, help="GOLD links only some words: judge no link of another.")
@settings_options
@encoding_option
@threads_option
def alignment(gold: Path, pairs: Path | None, partial: bool, threads: int | None, **choices: Any) -> None:
    """Score word links on a table with columns source, target, sure and, if you have it, possible."""
    from ncm.cli.terminal import print_table, progress_bars

    with progress_bars() as progress:
        scores = ncm.evaluate_alignment(
            gold, ncm.Settings(**choices), more_pairs=pairs, partial=partial, threads=threads, progress=progress
        )
    print_table(scores)


for command in (linking.score_links, linking.ability, linking.compression):
    evaluate.add_command(command)
