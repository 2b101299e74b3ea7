"""What one version does with the words of another: how often each is kept, replaced by what, or omitted."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.core.arrays import Flags
from ncm.core.spool import sum_as_they_come
from ncm.core.strings import looked_up, rows_in
from ncm.store.reader import Store
from ncm.text.columns import VERSIONS
from ncm.variants.listing import REJECTED
from ncm.variants.outcomes import Outcome
from ncm.variants.selection import Selection
from ncm.variants.thresholds import VARIANTS

REPLACED, DOUBTFUL = "replaced", "doubtful"
NO_COUNTERPART = "…"
RENDERED = ["source", "target", "outcome", "phrase", "class", "type", "confidence"]

_COUNTED = ["comparison", "is_target", "word", "outcome"]
_SHARE_DIGITS = 4


def renderings(
    store: Store, forms: Collection[str] | None, sides: Flags, least_confidence: float | None = None
) -> pd.DataFrame:
    """Count what becomes of some `forms`, or of all words, the commonest first. What was not compared has no share.

    `sides` marks the versions whose words are followed: the source of comparison k at 2k, and its target at 2k + 1.
    """
    is_wanted = wanted_words(store, forms)

    def chosen(part: pa.Table) -> pa.Table:
        return part.filter(is_wanted[np.array(part["word"])])

    counted = sum_as_they_come(map(chosen, store.tables.parts("outcomes")), _added, len).to_pandas()
    counted["side"] = 2 * counted.pop("comparison") + counted.pop("is_target")
    counted = counted[sides[counted["side"]]]
    counted = (
        without_rejected(store, counted)
        .groupby(["side", "word", "outcome"], as_index=False)[["count"]]
        .sum()
        .astype({"count": np.int64})
    )
    counted["compared"] = counted["count"].mask(counted["outcome"] == Outcome.UNCOMPARED)
    counted["total"] = counted.groupby(["side", "word"])["compared"].transform("sum")
    counted = counted.sort_values(["side", "total", "word", "count"], ascending=[True, False, True, False])
    table = describe(store, counted, least_confidence)
    table.insert(4, "count", counted["count"].to_numpy())
    table.insert(5, "share", (counted["compared"] / counted["total"]).round(_SHARE_DIGITS).to_numpy())
    return table.assign(lemma=looked_up(table["source"], store.lemmas))


def followed_sides(store: Store, parts: Sequence[Selection]) -> Flags:
    """Mark the sources, or the version that is named first where the run was narrowed to lie between two."""
    names = store.turned_names()
    between = next(([*part.between] for part in reversed(parts) if part.between), [])
    return np.array([own == between for own in names]) if len({*between}) > 1 else np.arange(len(names)) % 2 == 0


def wanted_words(store: Store, forms: Collection[str] | None) -> Flags:
    """Mark the keys that are among some forms, or all."""
    return np.ones(len(store.lexicon), np.bool_) if forms is None else rows_in(store.lexicon.index, [*forms]) >= 0


def without_rejected(store: Store, uses: pd.DataFrame) -> pd.DataFrame:
    """Leave a word without a counterpart where the user has rejected the one that it had."""
    is_rejected = np.append(store.candidates["verdict"] == REJECTED, False)
    return uses.assign(outcome=np.where(is_rejected[uses["outcome"].clip(-1)], Outcome.REWORDED, uses["outcome"]))


def describe(store: Store, uses: pd.DataFrame, least_confidence: float | None) -> pd.DataFrame:
    """Give the columns VERSIONS and RENDERED for each `outcome` of a `word` on a `side` of a comparison."""
    sides, words, outcomes = (uses[name].to_numpy() for name in ("side", "word", "outcome"))
    names = pd.DataFrame(store.turned_names(), columns=VERSIONS, dtype="str").take(sides).reset_index(drop=True)
    pairs = store.candidates[["source", "target", "class", "type", "confidence"]].reindex(outcomes.clip(-1))
    pairs = pairs.reset_index(drop=True).fillna(dict.fromkeys(("source", "target", "class", "type"), ""))
    is_target, sources = sides % 2 == 1, pd.Series(store.lexicon.index.take(words))
    own, other = pairs["source"].mask(is_target, pairs["target"]), pairs["target"].mask(is_target, pairs["source"])
    least = VARIANTS.min_confidence if least_confidence is None else least_confidence
    labels = pd.array([*(own.name.lower() for own in Outcome), REPLACED, DOUBTFUL], "str")
    kinds = np.where(outcomes < 0, -1 - outcomes, len(Outcome) + (pairs["confidence"] < least).to_numpy())
    targets = other.mask(outcomes == Outcome.KEPT, sources).mask(outcomes == Outcome.REWORDED, NO_COUNTERPART)
    pairs = pairs.assign(
        source=sources, target=targets, outcome=labels.take(kinds), phrase=own.mask(own == sources, "")
    )
    return names.join(pairs[RENDERED])


def _added(parts: Collection[pa.Table]) -> pa.Table:
    summed = pa.concat_tables(parts).group_by(_COUNTED, use_threads=False).aggregate([("count", "sum")])
    return summed.append_column("count", summed["count_sum"].cast(pa.int32())).select(next(iter(parts)).column_names)
