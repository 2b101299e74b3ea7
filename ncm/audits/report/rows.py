"""Choose the rows of each finding that the page has room for. It says how many it leaves out."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ncm.audits.mined import RULE, MinedCorpus
from ncm.audits.report.page import packed
from ncm.text.columns import VERSIONS

# Each group gets its best row before any gets a second, so that none drops out for the sake of a large one.
_GROUPS = {
    "changes": [*VERSIONS, "kind"],
    "exceptions": ["habit"],
    "policies": [*VERSIONS, "kind"],
    "branch_readings": ["step"],
    **dict.fromkeys(("shared_readings", "breaks"), VERSIONS),
}
# These are pictures, so a comparison is in them whole or not at all.
_MAX_PICTURES = {"heat": 45, "dots": 6}
_MIN_POINTS, _MAX_POINTS = 10, 40_000
_WHOLE = ("tree", "contamination", "telltales")
_MIN_ROWS = 300  # of each table, however small the page must be
_SAMPLE_SIZE, _SAMPLE_RUN = 3_000, 100  # rows by which a table's size is judged, and how many of them stand together


def variant_rows(listed: pd.DataFrame, mined: MinedCorpus) -> pd.DataFrame:
    """Take the variant list, whose index is the candidate's row, each with its places in each comparison."""
    rules = mined.rules
    uses = (
        rules[rules["candidate"].isin(listed.index) & (rules["count"] > 0)]
        .groupby(["candidate", "comparison"])["count"]
        .sum()
    )
    places = defaultdict(list)
    for candidate, comparison, count in uses.reset_index().to_numpy().tolist():
        places[candidate].append([comparison, count])
    return (
        listed[[*RULE, "count", "confidence"]]
        .round(2)
        .assign(places=pd.Series([places[own] for own in listed.index], listed.index, object))
    )


def counts_by_comparison(table: pd.DataFrame, mined: MinedCorpus) -> list[int]:
    """Count a table's rows in each comparison."""
    if "places" in table:
        numbers = np.array([comparison for places in table["places"] for comparison, _ in places], np.int64)
    else:
        numbers = pd.MultiIndex.from_frame(mined.comparisons).get_indexer(pd.MultiIndex.from_frame(table[VERSIONS]))
    counts: list[int] = np.bincount(numbers, None, len(mined.comparisons)).tolist()
    return counts


def table_data(rows: pd.DataFrame, total: int) -> dict[str, Any]:
    """Lay a table out by column, which packs best."""
    columns = {
        name: cells.astype(object).where(cells.notna(), None).tolist()
        for name, cells in rows.drop(columns=["token", "score", "revision"], errors="ignore").items()
    }
    return {"columns": columns, "count": len(rows), "total": total}


def row_bytes(table: pd.DataFrame) -> float:
    """Estimate what a row of a table takes in the page."""
    rows = np.arange(len(table))
    sample = table[rows // _SAMPLE_RUN % (len(table) // _SAMPLE_SIZE + 1) == len(table) // _SAMPLE_SIZE // 2]
    return len(packed(table_data(sample, 0))) / max(len(sample), 1)


def most_rows(counts: Mapping[str, int], sizes: Mapping[str, float], room: float) -> int:
    """Find how many rows each table may have, for all to fit into `room` bytes. `sizes` are those of a row of each."""
    limits = range(_MIN_ROWS, max(counts.values()) + 1)
    return _MIN_ROWS + bisect_right(
        limits, room, key=lambda most: sum(min(counts[own], most) * sizes[own] for own in counts)
    )


def chosen_rows(name: str, table: pd.DataFrame, most: int) -> pd.DataFrame:
    """Choose at `most` so many rows of the finding of this name."""
    if name in _MAX_PICTURES and len(table):
        pictures = table.groupby(VERSIONS, sort=False).ngroup().to_numpy()
        sizes = np.bincount(pictures)
        largest = np.argsort(-sizes, kind="stable")[: _MAX_PICTURES[name]]
        if len(largest) < len(sizes):
            largest = largest[sizes[largest] >= _MIN_POINTS]
        table = table[np.isin(pictures, largest)]
        return table.iloc[:: len(table) // _MAX_POINTS + 1]
    if name in _WHOLE or len(table) <= most:
        return table
    if name in ("distances", "borrowings"):
        return table.nlargest(most, "words").sort_index()
    if name in _GROUPS:
        turns = table.groupby(_GROUPS[name], sort=False).cumcount().to_numpy()
        return table.take(np.sort(np.argsort(turns, kind="stable")[:most]))
    return table.head(most)
