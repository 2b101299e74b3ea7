"""The verdicts that a run keeps, in two copies."""

from pathlib import Path

import pandas as pd

from ncm.errors import file_error
from ncm.store.manifest import MANIFEST, is_intact, read_manifest
from ncm.store.parquet import Tables
from ncm.store.schema import file_name
from ncm.variants.review.verdicts import Verdict, Verdicts

AS_TEXT = "review.tsv"


def stored_verdicts(folder: Path) -> Verdicts:
    """Read the verdicts of a run from whichever of its two copies is whole. A folder without a run has none."""
    hashes = read_manifest(folder)["files"] if (folder / MANIFEST).exists() else {}
    stored = folder / file_name("review")
    if is_intact(stored, hashes.get(file_name("review"))):
        table = Tables(folder, hashes).frame("review")
    elif is_intact(folder / AS_TEXT, hashes.get(AS_TEXT)):
        table = pd.read_csv(folder / AS_TEXT, sep="\t", dtype="str", keep_default_na=False)
    elif stored.exists():
        cause = f"your verdicts are damaged here, and not whole in {AS_TEXT} either; move this file out of the run"
        raise file_error(stored, f"{cause} to go on without them, and give `ncm review` any copy that you have")
    else:
        return {}
    return {(source, target): Verdict(*rest) for source, target, *rest in table.itertuples(index=False)}
