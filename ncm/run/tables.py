"""The tables that a run shows to its user."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ncm.formats.exports.tsv import write_tsv
from ncm.run.results import Run

TABLES: dict[str, Callable[[Run], pd.DataFrame]] = {
    "variants": Run.variants,
    "rules": Run.rules,
    "letter_rules": Run.letter_rules,
    "spelling_clusters": Run.spelling_clusters,
    "synonym_sets": Run.synonym_sets,
    "comparisons": Run.comparisons,
    "coverage": Run.coverage,
    "review": Run.verdicts,
}


def write_tables(folder: Path, run: Run) -> None:
    for name, table in TABLES.items():
        write_tsv(folder / f"{name}.tsv", [table(run)])
