"""Which documents of a collection share text, how much, and how faithfully."""

import numpy as np
import pandas as pd

from ncm.lexicon.edit_types import Is, types_that
from ncm.store.reader import Store
from ncm.text.columns import VERSIONS
from ncm.text.passages import Pairing, Status
from ncm.variants.outcomes import Outcome

EDITION, REUSE = "edition", "reuse"

_DIGITS = 3


def borrowings(store: Store) -> pd.DataFrame:
    """List the editions and then the re-uses, the most faithful first. A run that is no collection's has none."""
    pairs = store.tables.frame("pairs", ["comparison", "status", "pairing", "source_words", "target_words"])
    pairs = pairs[(pairs["status"] == Status.PAIRED) & ("collection" in store.manifest)]
    sums = (
        pairs.assign(passages=1, is_reuse=pairs["pairing"] == Pairing.REUSED)
        .groupby("comparison")
        .sum(numeric_only=True)
    )
    is_accidental = np.append(store.candidates["type"].isin(types_that(Is.ACCIDENTAL)), False)
    same, verbatim = np.zeros((2, len(store.comparisons)))
    for part in store.tables.parts("outcomes") if len(pairs) else ():
        comparisons, outcomes, counts = (np.array(part[name]) for name in ("comparison", "outcome", "count"))
        np.add.at(verbatim, comparisons, counts * (outcomes == Outcome.KEPT).astype(float))
        np.add.at(same, comparisons, counts * is_accidental[outcomes.clip(-1)].astype(float))
    both = (sums["source_words"] + sums["target_words"]).clip(lower=1)
    table = store.comparisons.loc[sums.index, VERSIONS].assign(
        relation=pd.array([EDITION, REUSE], "str").take((sums["is_reuse"] > 0).to_numpy(int)),
        words=sums["target_words"].astype(np.int64),
        fidelity=(verbatim + same)[sums.index] / both,
        verbatim=verbatim[sums.index] / both,
        passages=sums["passages"],
        directed=store.comparisons["directed"][sums.index],
    )
    order = ["relation", "fidelity", "words"]
    return table.round(_DIGITS).sort_values(order, ascending=[True, False, False], kind="stable", ignore_index=True)
