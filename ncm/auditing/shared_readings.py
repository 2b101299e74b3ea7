"""Rare readings that just two versions share, which betray copying."""

import numpy as np
import pandas as pd

from ncm.arrays.kernels import Ints
from ncm.arrays.tables import pack_all
from ncm.auditing.evidence import IDS, Edits, Evidence

_RARE = 2


def shared_readings(evidence: Evidence, words: pd.DataFrame) -> pd.DataFrame:
    """Words that just two versions have at all, rarely and at the same place, where others read otherwise."""
    texts, pairs = evidence.texts, evidence.pairs
    content = words[words["role"].isin(["content", "name"])]
    uses = content.groupby("word")["count"].agg(["size", "max"]).reindex(texts.words.index)
    is_rare = ((uses["size"] == 2) & (uses["max"] <= _RARE)).to_numpy()
    positions = np.flatnonzero(is_rare[texts.keys])
    held = pd.DataFrame({"text": texts.owners[positions], "key": texts.keys[positions], "token": positions})
    held = held.drop_duplicates(["text", "key"])
    paired = pairs[evidence.is_paired][["comparison", "place", "source", "target"]].reset_index(names="pair")
    sides = [paired.merge(held, left_on=side, right_on="text") for side in ("source", "target")]
    shared = sides[0].merge(sides[1][["pair", "key"]])
    others = pd.concat(_other_readings(evidence, found, shared, side) for found, side in zip(sides, IDS, strict=True))
    listed = others.drop_duplicates().groupby(["place", "key"])["reading"].agg("; ".join)
    shared = shared.join(listed, on=["place", "key"], how="inner")
    tokens = shared["token"].to_numpy()
    context = texts.context(tokens, tokens + 1)
    table = evidence.places_of(
        shared["pair"].to_numpy(),
        before=context["before"],
        reading=texts.written(tokens, tokens + 1),
        after=context["after"],
        others=shared["reading"].astype("str"),
        known=texts.words["known"].to_numpy()[shared["key"]],
    )
    return table.sort_values(["known", "pair"], kind="stable", ignore_index=True)


def _other_readings(evidence: Evidence, found: pd.DataFrame, shared: pd.DataFrame, side: str) -> pd.DataFrame:
    """What the versions without a shared word have in its place. `found` has the word on one side of its pairs."""
    found = found[~found["pair"].isin(shared["pair"])].merge(shared[["place", "key"]].drop_duplicates())
    edits = evidence.edits.take(np.isin(evidence.edits.pairs, found["pair"]) & ~evidence.is_move)
    if side == "target_id":
        edits = Edits(*edits[:2], *edits[4:], *edits[2:4])
    edits = edits.take(edits.ends > edits.starts)
    edits = edits.take(np.argsort(pack_all(edits.pairs, edits.ends), kind="stable"))
    pairs, tokens = found["pair"].to_numpy(), found["token"].to_numpy()
    rows: Ints = np.searchsorted(pack_all(edits.pairs, edits.ends), pack_all(pairs, tokens), "right")
    covered = rows < len(edits.pairs)
    covered[covered] = (edits.pairs[rows[covered]] == pairs[covered]) & (edits.starts[rows[covered]] <= tokens[covered])
    found, edits = found[covered], edits.take(rows[covered])
    return found[["place", "key"]].assign(
        reading=evidence.texts.written(*edits[4:]).replace("", "∅").array,
    )
