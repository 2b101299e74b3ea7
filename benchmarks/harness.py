"""What the benchmarks share: the folder of public data, a timed call of `ncm`, and a table of results."""

import argparse
import csv
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import pandas as pd
import regex

SEVEN_BIBLES = ("kjv", "wbs", "ylt", "dby", "asv", "bbe", "web")
_WORD = regex.compile(r"\w+(?:['-]\w+)*")


@dataclass(frozen=True, slots=True)
class Bench:
    data: Path  # laid out as benchmarks/README.md says
    work: Path  # for runs and other scratch files

    def bible(self, name: str) -> Path:
        return self.data / "bibles" / f"{name}.tsv"

    def verses(self, name: str) -> dict[str, str]:
        table = read_table(self.bible(name))
        return dict(zip(table["ref"], table["text"], strict=True))

    def write(self, name: str, rows: Iterable[Sequence[str]]) -> Path:
        """A scratch file with a line for each row, and tabs between its cells."""
        (self.work / name).write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
        return self.work / name

    def mine(self, bibles: Sequence[str], lang: str, method: str = "full") -> Path:
        """The folder of a run. One that an earlier benchmark left in the work folder is used again."""
        run = self.work / "-".join(bibles if method == "full" else [*bibles, method])
        if not run.exists():
            call_ncm("mine", *map(self.bible, bibles), "--lang", lang, "--method", method, "-o", run)
        return run

    def warm_up(self) -> None:
        """Compile the kernels, so that no timed call has to."""
        call_ncm("demo", "-o", self.work / "demo")


class Call(NamedTuple):
    out: str
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak


@contextmanager
def open_bench(description: str | None) -> Iterator[Bench]:
    """From the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--work", type=Path, help="keep runs and scratch files in this folder")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder")
    with TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        yield Bench(arguments.data, work)


def call_ncm(*arguments: object) -> Call:
    """Run the command in a process of its own, so that start-up and memory count as a user meets them."""
    command = [sys.executable, Path(__file__).parent.parent / "cli.py", *map(str, arguments)]
    with TemporaryFile("w+", encoding="utf-8") as out, TemporaryFile("w+", encoding="utf-8") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        out.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(f"ncm {arguments[0]} failed: {messages.read()}")
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Call(out.read(), seconds, usage.ru_utime + usage.ru_stime, peak)


def read_table(path: Path) -> pd.DataFrame:
    """A table of the public data, where a quotation mark is ordinary text."""
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype="str", keep_default_na=False)


def words_of(text: str) -> list[str]:
    """The benchmarks' own tokens, so that no figure depends on those of ncm."""
    return _WORD.findall(text.replace("’", "'"))


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def print_table(rows: Sequence[Mapping[str, object]], digits: int = 1) -> None:
    """In Markdown, for docs/figures.md."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.{digits}f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, ["---"] * len(columns), *([cell(row.get(name, "")) for name in columns] for row in rows)]
    print("".join(f"| {' | '.join(line)} |\n" for line in lines), flush=True)
