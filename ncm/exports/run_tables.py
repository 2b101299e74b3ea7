"""The tables that a run shows to its user."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ncm.exports.spreadsheets import write_tsv
from ncm.run import Run, open_run
from ncm.store.manifest import STALE, write_manifest
from ncm.store.parquet import write_table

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


def finish_run(folder: Path, verdicts: pd.DataFrame, manifest: Mapping[str, Any]) -> None:
    """Give a folder that holds what was mined its verdicts, its tables and its manifest."""
    write_table(folder, "review", verdicts)
    manifest = {name: entry for name, entry in manifest.items() if name != STALE}
    write_manifest(folder, manifest, {})  # with which the store can be read
    run = open_run(folder)
    for name, table in TABLES.items():
        write_tsv(folder / f"{name}.tsv", [table(run)])
    write_manifest(folder, manifest, run.manifest["files"])
