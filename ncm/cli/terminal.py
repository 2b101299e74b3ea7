"""Print progress and messages on standard error, and results on standard output."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from ncm.core.kernels import announcing_compilation

if TYPE_CHECKING:
    import pandas as pd


def results_console() -> Console:
    """Make a console that takes no text for markup, and does not fold a file or a pipe to a terminal's width."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 120
    return console


def print_table(table: "pd.DataFrame") -> None:
    print(table.to_csv(sep="\t", index=False, lineterminator="\n"), end="")


def rule_text(row: Mapping[Any, Any]) -> str:
    """Write the rule in a row of the audit, with any condition."""
    scope = "the letters " if row.get("scope") == "letters" else ""
    rule = f"{scope}{side_text(row['source'])} → {side_text(row['target'])}"
    return f"{rule}, {row['condition']}" if row.get("condition") else rule


def side_text(text: str) -> str:
    return text if any(character.isalnum() for character in text) else f"‹{text}›" if text else "∅"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class ProgressBars:
    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}

    def step(self, stage: str, done: int, total: int | None) -> None:
        if stage not in self._tasks:
            self._tasks[stage] = self._bars.add_task(stage, total=total)
        self._bars.update(self._tasks[stage], completed=done, total=total)

    def say(self, message: str) -> None:
        self._bars.console.print(message, soft_wrap=True)


@contextmanager
def progress_bars() -> Iterator[ProgressBars]:
    """Show a bar for each stage if standard error is a terminal, and say so if kernels have to be compiled."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    progress = ProgressBars(bars)
    notice = "Compiling for this machine. That takes up to a minute, the first time only."
    with announcing_compilation(lambda: progress.say(notice)), bars if console.is_terminal else nullcontext():
        yield progress
