"""Where things stand in the text: change along it, the parts that a version lacks, and passages out of order."""

import numpy as np
import pandas as pd

from ncm.audits.mined import MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.collate.loci import id_ranks
from ncm.core.arrays import Floats, Ints, pack_all
from ncm.core.graphs import heaviest_chain
from ncm.core.hashing import number_keys
from ncm.text.passages import Pairing
from ncm.text.sections import equal_parts, id_ranges


def heat(mined: MinedCorpus, bits: Floats) -> pd.DataFrame:
    """Measure the bits for each word in equal stretches of passages. One that a version wholly lacks has no figure."""
    pairs, comparisons = mined.pairs, mined.column("comparison")
    words = (mined.column("source_words") + mined.column("target_words")) * np.array(pairs["status"] != "gap")
    counts = np.minimum(np.bincount(comparisons), np.bincount(comparisons, words) // (2 * AUDIT.cell_words))
    parts = equal_parts(comparisons, np.ones(len(pairs), np.int64), counts.clip(1, AUDIT.max_cells).astype(np.int64))
    cells, firsts = number_keys(pack_all(comparisons, parts))
    sizes, spent = np.bincount(cells, words), np.bincount(cells[mined.edits.pairs], bits, len(firsts))
    return mined.versions_of(
        comparisons[firsts],
        section=mined.sections["section"].take(mined.column("section")[firsts]),
        passages=id_ranges(pairs, cells),
        words=(sizes // 2).astype(np.int64),
        bits_per_word=spent / np.where(sizes > 0, sizes, np.nan),
        pair=firsts,
    )


def gaps(mined: MinedCorpus) -> pd.DataFrame:
    """List the books and other large parts that only one version of a comparison has."""
    rows = np.flatnonzero(mined.pairs["status"] == "gap")
    pairs = mined.pairs.take(rows)
    comparisons, in_source = pairs["comparison"].to_numpy(), np.array(pairs["source_id"] != "")
    opens = (np.diff(rows, prepend=-2) != 1) | (np.diff(2 * comparisons + in_source, prepend=-1) != 0)
    groups, table = np.cumsum(opens) - 1, mined.versions_of(comparisons[opens])
    lacking = table["target_version"].where(in_source[opens], table["source_version"])
    return table.assign(lacking=lacking, passages=id_ranges(pairs, groups).array, count=np.bincount(groups))


def dots(mined: MinedCorpus) -> pd.DataFrame:
    """List the links of texts that were not joined by id, each with the number of its middle word in both versions."""
    pairs = mined.pairs
    is_link = (pairs["source_id"] != "") & (pairs["target_id"] != "")
    is_given = pairs["pairing"] == Pairing.GIVEN
    by_content = np.where(is_given, pairs["source_id"] != pairs["target_id"], pairs["pairing"] != Pairing.RENUMBERED)
    shares = pd.Series(by_content)[is_link].groupby(pairs["comparison"]).mean()
    linked = pairs[pairs["comparison"].isin(shares.index[shares > AUDIT.linked_by_content])]
    middles = {f"{side}_position": _middles(linked, side) for side in ("source", "target")}
    links = linked.assign(**middles)[is_link[linked.index]]
    return mined.places_of(links.index.to_numpy(), **{name: links[name] for name in middles})


def moved_pairs(mined: MinedCorpus) -> list[Ints]:
    """Find the runs of pairs that stand together in both texts, but not in the same place.

    Running text comes with its moves marked. Of renumbered passages, most have only changed their numbers.
    """
    pairs = mined.pairs
    links = pairs[(pairs["source_id"] != "") & (pairs["target_id"] != "")]
    candidates = links["pairing"].isin([Pairing.MOVED, Pairing.RENUMBERED])
    links = links[links["comparison"].isin(links["comparison"][candidates])]
    runs: list[Ints] = []
    for _, own in links.assign(rank=id_ranks(links["target_id"])).groupby("comparison"):
        ranks, pairings = np.argsort(np.argsort(own["rank"].to_numpy())), own["pairing"].to_numpy()
        is_moved = pairings == Pairing.MOVED
        if (pairings == Pairing.RENUMBERED).any() and (np.diff(ranks) < 0).any():
            weights = np.where(pairings == Pairing.RENUMBERED, 1.0, len(own))  # what has kept its id has not moved
            in_order = [at for at, _ in heaviest_chain(dict(zip(enumerate(ranks.tolist()), weights, strict=True)))]
            is_moved |= (pairings == Pairing.RENUMBERED) & ~np.isin(np.arange(len(own)), in_order)
        if len(rows := np.flatnonzero(is_moved)):
            follows = (np.diff(rows) == 1) & (np.diff(ranks[rows]) == 1)
            runs += np.split(own.index.to_numpy()[rows], np.flatnonzero(~follows) + 1)
    return runs


def _middles(pairs: pd.DataFrame, side: str) -> "pd.Series[int]":
    """Count the words of one side up to the middle of each pair. A passage that is linked twice counts once."""
    keys = ["comparison", f"{side}_id"]
    passages = pairs.assign(rank=id_ranks(pairs[f"{side}_id"])).drop_duplicates(keys).sort_values("rank", kind="stable")
    words = passages[f"{side}_words"].astype(np.int64)
    passages["middle"] = words.groupby(passages["comparison"]).cumsum() - words // 2
    return pairs[keys].join(passages.set_index(keys)["middle"], on=keys)["middle"]
