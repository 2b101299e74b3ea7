"""Rare readings that just two versions share, which betray copying."""

import numpy as np
import pandas as pd

from ncm.audits.mined import OTHER_SIDE, MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import covering_edits
from ncm.core.arrays import Flags

_PLACE = ["place", "key"]


def shared_readings(mined: MinedCorpus, words: pd.DataFrame) -> pd.DataFrame:
    """Find words that just two versions have at all, rarely and at the same place, where the others read otherwise.

    Two against one are a mere majority, so they count only if the one has a usual word and the two have none.
    """
    texts = mined.texts
    uses = words.groupby("word")["count"].agg(["size", "max"]).reindex(texts.words.index)
    is_rare = (uses["size"] == 2) & (uses["max"] <= AUDIT.rare_reading) & texts.words["role"].isin(["content", "name"])
    positions = np.flatnonzero(is_rare.to_numpy()[texts.keys])
    held = pd.DataFrame({"text": texts.owners[positions], "key": texts.keys[positions], "token": positions})
    held = held.drop_duplicates(["text", "key"])
    paired = mined.pairs[mined.is_paired][["comparison", "place", "source", "target"]].reset_index(names="pair")
    sides = {side: paired.merge(held, left_on=side, right_on="text") for side in ("source", "target")}
    shared = sides["source"].merge(sides["target"][["pair", "key"]])
    is_usual = (texts.words["known"] | (uses["size"] > 1)).to_numpy()
    others = pd.concat(_other_readings(mined, found, shared, side) for side, found in sides.items())
    others = others.assign(is_usual=is_usual[others["other_key"]])
    votes = others.groupby(_PLACE).agg(versions=("version", "nunique"), is_usual=("is_usual", "any"))
    listed = others.drop_duplicates([*_PLACE, "reading"]).groupby(_PLACE)["reading"].agg("; ".join)
    shared = shared.assign(known=texts.words["known"].to_numpy()[shared["key"]])
    shared = shared.join(votes.join(listed), on=_PLACE, how="inner")
    shared = shared[(shared["versions"] > 1) | (shared["is_usual"] & ~shared["known"])]
    pairs, tokens = shared["pair"].to_numpy(), shared["token"].to_numpy()
    quoted = texts.context(tokens, tokens + 1, reading=texts.written(tokens))
    table = mined.places_of(pairs, **quoted, others=shared["reading"].astype("str"), known=shared["known"])
    return table.sort_values(["known", "pair"], kind="stable", ignore_index=True)


def _other_readings(mined: MinedCorpus, found: pd.DataFrame, shared: pd.DataFrame, side: str) -> pd.DataFrame:
    """List what the other versions have in place of a shared word, if that differs by more than accents and hyphens.

    `found` has the word on one side of its pairs.
    """
    texts, letters = mined.texts, mined.texts.forms.table.words
    found = found[~found["pair"].isin(shared["pair"])].merge(shared[_PLACE].drop_duplicates())
    edits = mined.edits.take(np.isin(mined.edits.pairs, found["pair"]) & ~mined.is_move).seen_from(side)
    if side == "target":
        edits = edits.take(np.lexsort((edits.ends, edits.pairs)))
    tokens = found["token"].to_numpy()
    rows = covering_edits(edits, found["pair"].to_numpy(), tokens, tokens + 1)
    found, edits = found[rows >= 0], edits.take(rows[rows >= 0])
    differs: Flags = letters[texts.tokens.forms[found["token"]]] != letters[texts.tokens.forms[edits.target_starts]]
    return found[_PLACE].assign(
        version=mined.comparisons[f"{OTHER_SIDE[side]}_version"].take(found["comparison"].to_numpy()).array,
        reading=texts.written(*edits.target).replace("", "∅").array,
        other_key=texts.keys[edits.target_starts],
    )[differs]
