"""Progress and messages on standard error, results on standard output."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

if TYPE_CHECKING:
    import pandas as pd


def results_console() -> Console:
    """Users' text is never markup. In a file or a pipe, lines are not folded to a terminal's width."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 120
    return console


def print_table(table: "pd.DataFrame") -> None:
    print(table.to_csv(sep="\t", index=False, lineterminator="\n"), end="")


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
    from ncm.core.kernels import announcing_compilation

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    progress = ProgressBars(bars)
    notice = "Compiling for this machine. That takes up to a minute, the first time only."
    with announcing_compilation(lambda: progress.say(notice)):
        if not console.is_terminal:
            yield progress
            return
        with bars:
            yield progress
