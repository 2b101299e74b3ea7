"""Put the questions of a review at the terminal, and tell what it has taken."""

import click
import pandas as pd

from ncm.api.reviewing import Review
from ncm.cli.terminal import counted, results_console
from ncm.errors import NcmError
from ncm.variants.review.questions import SKIP, Question

_QUIT = "q"
_MAX_CHANGES = 25


def put_question(question: Question) -> str | None:
    """Ask until the answer is one. The end of the input, or Ctrl-C, stops as q does."""
    console = results_console()
    console.print(f"\n{question.text}", style="bold", end="", soft_wrap=True)
    console.print(f"  {counted(question.count, 'place')}", style="dim")
    console.print(f"  {question.source_place}: {question.source_context}", soft_wrap=True)
    console.print(f"  {question.target_place}: {question.target_context}", soft_wrap=True)
    for key, meaning in question.choices.items():
        console.print(f"    {key}  {meaning}", soft_wrap=True)
    while True:
        try:
            answer: str = click.prompt(f"Your answer, or {SKIP} to skip, {_QUIT} to stop")
        except click.Abort:
            click.echo()
            return None
        if answer.strip().lower() in (_QUIT, "quit"):
            return None
        try:
            question.verdicts(answer)
        except NcmError as error:
            console.print(str(error), soft_wrap=True)
        else:
            return answer


def print_review(done: Review) -> None:
    if len(counts := done.verdicts["verdict"].replace("", "noted").value_counts()):
        click.echo(f"Took {', '.join(f'{count:,} {verdict}' for verdict, count in counts.items())}.")
    if len(absent := done.verdicts[~done.verdicts["in_run"]]):
        first = "/".join(absent.iloc[0][["source", "target"]])
        click.echo(f"Not in this run, but kept for later ones: {len(absent):,}, such as {first}.", err=True)
    if done.kept_as:
        click.echo(f"Your edited file is now {done.kept_as}.", err=True)
    if done.changes is not None:
        _print_changes(done.changes)


def _print_changes(changes: pd.DataFrame) -> None:
    """Tell what a refit has changed, with the commonest pairs."""
    console = results_console()
    counts = (f"{(changes['change'] == change).sum():,} {change}" for change in ("listed", "dropped", "retyped"))
    console.print(f"Refitted to your verdicts. Of the other pairs, {', '.join(counts)}.", soft_wrap=True)
    for row in changes.head(_MAX_CHANGES).to_dict("records"):
        what = f"{row['old_type']} is now {row['type']}" if row["change"] == "retyped" else row["change"]
        console.print(f"    {row['source']} → {row['target']} ({row['count']:,}): {what}", soft_wrap=True)
