"""Where things stand in the text: change along it, the parts that a version lacks, and passages out of order."""

import numpy as np
import pandas as pd

from ncm.arrays.kernels import Floats, Ints
from ncm.auditing.evidence import IDS, Evidence
from ncm.auditing.sections import equal_parts, id_ranges
from ncm.collation.chains import heaviest_chain
from ncm.collation.spots import MOST_MOVED, id_ranks

_MOST_CELLS, _CELL_WORDS = 200, 50


def heat(evidence: Evidence, bits: Floats) -> pd.DataFrame:
    """Each comparison in equal stretches of passages. One that a version wholly lacks has no figure."""
    pairs, comparisons = evidence.pairs, evidence.column("comparison")
    words = (evidence.column("source_words") + evidence.column("target_words")) * np.array(pairs["status"] != "gap")
    counts = np.minimum(np.bincount(comparisons), np.bincount(comparisons, words) // (2 * _CELL_WORDS))
    parts = equal_parts(comparisons, np.ones(len(pairs), np.int64), counts.clip(1, _MOST_CELLS).astype(np.int64))
    _, firsts, cells = np.unique(comparisons * np.int64(_MOST_CELLS) + parts, return_index=True, return_inverse=True)
    sizes, spent = np.bincount(cells, words), np.bincount(cells[evidence.edits.pairs], bits, len(firsts))
    return evidence.versions_of(
        comparisons[firsts],
        section=evidence.sections["section"].take(evidence.column("section")[firsts]),
        passages=id_ranges(pairs, cells),
        words=(sizes // 2).astype(np.int64),
        bits_per_word=spent / np.where(sizes > 0, sizes, np.nan),
        pair=firsts,
    )


def gaps(evidence: Evidence) -> pd.DataFrame:
    """The books and other large parts that only one version of a comparison has."""
    rows = np.flatnonzero(evidence.pairs["status"] == "gap")
    pairs = evidence.pairs.take(rows)
    comparisons, in_source = pairs["comparison"].to_numpy(), np.array(pairs["source_id"] != "")
    opens = (np.diff(rows, prepend=-2) != 1) | (np.diff(2 * comparisons + in_source, prepend=-1) != 0)
    groups, table = np.cumsum(opens) - 1, evidence.versions_of(comparisons[opens])
    return table.assign(
        lacking=table["target_version"].where(in_source[opens], table["source_version"]),
        passages=id_ranges(pairs, groups).array,
        count=np.bincount(groups),
    )


def dots(evidence: Evidence) -> pd.DataFrame:
    """For comparisons that are not joined by id: each link, with the rank of its two passages in their versions."""
    pairs = evidence.pairs
    is_link = (pairs["source_id"] != "") & (pairs["target_id"] != "")
    linked = pairs[pairs["comparison"].isin(pairs["comparison"][is_link & (pairs["source_id"] != pairs["target_id"])])]
    ranks = {f"{side[:6]}_position": _positions(linked, side) for side in IDS}
    links = linked.assign(**ranks)[is_link[linked.index]]
    return evidence.places_of(links.index.to_numpy(), **{name: links[name] for name in ranks})


def moved_pairs(evidence: Evidence, links: pd.DataFrame) -> list[Ints]:
    """The runs of pairs that stand outside the order which the rest of two texts share. `links` are the dots."""
    runs: list[Ints] = []
    words = evidence.column("source_words") + evidence.column("target_words")
    links = links[evidence.is_paired[links["pair"]]]
    comparisons = evidence.column("comparison")[links["pair"]]
    falls = (np.diff(links["source_position"]) <= 0) | (np.diff(links["target_position"]) <= 0)
    unordered = np.isin(comparisons, comparisons[1:][falls & (np.diff(comparisons) == 0)])
    for _, own in links[unordered].groupby(comparisons[unordered]):
        pairs, across, down = (own[name].to_numpy() for name in ("pair", "source_position", "target_position"))
        points = [*zip(across.tolist(), down.tolist(), strict=True)]
        kept = set(heaviest_chain(dict(zip(points, words[pairs].tolist(), strict=True))))
        rows = np.flatnonzero([point not in kept for point in points])
        is_one_to_one = len(set(across.tolist())) == len(set(down.tolist())) == len(points)
        if len(rows) and is_one_to_one and words[pairs[rows]].sum() <= MOST_MOVED * words[pairs].sum():
            follows = (np.diff(rows) == 1) & (np.diff(np.argsort(np.argsort(down))[rows]) == 1)
            runs += np.split(pairs[rows], np.flatnonzero(~follows) + 1)
    return runs


def _positions(pairs: pd.DataFrame, side: str) -> "pd.Series[int]":
    ranks = pd.Series(id_ranks(pairs[side]), pairs.index).mask(pairs[side] == "")
    return ranks.groupby(pairs["comparison"]).rank(method="dense").fillna(0).astype(np.int64)
