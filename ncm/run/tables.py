"""The tables that a run shows to its user."""

from pathlib import Path

from ncm.formats.tsv import write_tsv
from ncm.run.results import Run


def write_tables(folder: Path, run: Run) -> None:
    for name, table in (("variants", run.variants), ("rules", run.rules), ("comparisons", run.comparisons)):
        write_tsv(folder / f"{name}.tsv", [table()])
