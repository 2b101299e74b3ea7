"""Choose the rows of each finding that the page has room for. It says how many it leaves out."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from ncm.audits.mined import RULE
from ncm.text.columns import VERSIONS

_MAX_ROWS = defaultdict(lambda: 10_000, changes=15_000, exceptions=25_000, dots=40_000, variants=40_000)
# Each group gets its best row before any gets a second, so that none drops out for the sake of a large one.
_GROUPS = {
    "changes": [*VERSIONS, "kind"],
    "exceptions": ["habit"],
    "policies": [*VERSIONS, "kind"],
    **dict.fromkeys(("shared_readings", "breaks"), VERSIONS),
}
# These are pictures, so a comparison is in them whole or not at all.
_MAX_PICTURES = {"heat": 45, "dots": 6}
_MIN_POINTS = 10
_LONGEST_CELL = 1_500


def variant_rows(listed: pd.DataFrame, rules: pd.DataFrame) -> pd.DataFrame:
    """Take the best of the variant list, whose index is the candidate's row, each with the comparisons that show it."""
    shown = listed.head(_MAX_ROWS["variants"])
    seen = rules[rules["candidate"].isin(shown.index)][["candidate", "comparison"]].drop_duplicates()
    comparisons = defaultdict(list)
    for candidate, comparison in seen.sort_values("comparison").to_numpy().tolist():
        comparisons[candidate].append(comparison)
    return shown[[*RULE, "count", "confidence"]].round(2).assign(comparisons=pd.Series(comparisons, dtype=object))


def table_data(rows: pd.DataFrame, total: int) -> dict[str, Any]:
    """Lay a table out by column, which packs best, and cut its longest cells."""
    columns = {}
    for name, cells in rows.drop(columns="token", errors="ignore").items():
        if isinstance(cells.dtype, pd.StringDtype) and name not in (*VERSIONS, "newick"):
            cells = cells.mask(cells.str.len() > _LONGEST_CELL, cells.str[:_LONGEST_CELL] + " […]")
        columns[name] = cells.astype(object).where(cells.notna(), None).tolist()
    return {"columns": columns, "count": len(rows), "total": total}


def chosen_rows(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Choose the rows that the page shows of the finding of this name."""
    if name in _MAX_PICTURES and len(table):
        pictures = table.groupby(VERSIONS, sort=False).ngroup().to_numpy()
        sizes = np.bincount(pictures)
        largest = np.argsort(-sizes, kind="stable")[: _MAX_PICTURES[name]]
        if len(largest) < len(sizes):
            largest = largest[sizes[largest] >= _MIN_POINTS]
        table = table[np.isin(pictures, largest)]
        return table.iloc[:: len(table) // _MAX_ROWS[name] + 1]
    if name == "distances":
        return table.nlargest(_MAX_ROWS[name], "words").sort_index()
    if name in _GROUPS and len(table) > _MAX_ROWS[name]:
        turns = table.groupby(_GROUPS[name], sort=False).cumcount().to_numpy()
        return table.take(np.sort(np.argsort(turns, kind="stable")[: _MAX_ROWS[name]]))
    return table.head(_MAX_ROWS[name])
