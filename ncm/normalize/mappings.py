"""What becomes of each old form in the target: which mined changes count, and how often it is kept."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.entries import entry_of
from ncm.lexicon.language import Language
from ncm.normalize.thresholds import NORMALIZE
from ncm.variants.listing import REJECTED
from ncm.variants.thresholds import VARIANTS

KEPT = "kept"  # the type of a form's mapping to itself
MAPPING_COLUMNS = ["source", "target", "type", "count", "confidence", "is_word"]


def barred_pairs(changes: pd.DataFrame, types: Collection[str]) -> frozenset[tuple[str, str]]:
    """Collect the pairs that the user has rejected, or that are known to go further than was asked for."""
    barred = changes[~changes["type"].isin([*types, "other"]) | (changes["verdict"] == REJECTED)]
    return frozenset(zip(barred["source"], barred["target"], strict=True))


def unspelled_forms(changes: pd.DataFrame, mappings: pd.DataFrame, types: Collection[str]) -> frozenset[str]:
    """Find old forms whose plain spelling the target lacks, because it has a newer word: loueth against "loves"."""
    return frozenset(form for form in _modernised(changes, types) if " " not in form).difference(mappings["source"])


def mapping_counts(
    changes: pd.DataFrame,
    sideways: pd.DataFrame,
    types: Collection[str],
    counts: tuple[Counter[str], Counter[str]],
    language: Language,
) -> pd.DataFrame:
    """Count how often each old form is kept, and how often it becomes each new one by a change of some `types`.

    `changes` lead to the target, and `sideways` ones to other versions. `counts` are those of old and of new words.
    """
    old_counts, new_counts = counts

    def is_word(word: str) -> bool:
        return word in new_counts or (entry := entry_of(word, language)).is_vouched_for or bool(entry.updates)

    words = {form for form in old_counts if all(map(is_word, form.split()))}
    chosen = _credible(changes, types, words, old_counts)
    # Where the target has "loves", only a version with "loveth" shows how "loueth" is spelled.
    settled = words.union(chosen["source"])
    borrowed = _credible(sideways[~sideways["source"].isin(settled)], types, words, old_counts)
    is_modern = [entry_of(word, language).is_current for word in borrowed["target"].tolist()]
    respelled = [form for form, count in _sums(chosen).items() if count > new_counts[form]]
    chosen = pd.concat([chosen, borrowed[np.array(is_modern, bool) & ~borrowed["target"].isin(respelled)]])

    mapped, rejected = _sums(chosen), _sums(changes[changes["verdict"] == REJECTED])
    for phrase, count in chosen[chosen["source"].str.contains(" ")][["source", "count"]].itertuples(index=False):
        mapped.update(dict.fromkeys(phrase.split(), count))
    kept, modernised = rejected.copy(), _modernised(changes, types)
    for form in filter(words.__contains__, old_counts):
        # Many of a word's other uses were recast, so the target's own count bounds the kept ones.
        unseen = NORMALIZE.kept_unseen * entry_of(form, language).is_vouched_for
        most = old_counts[form] if " " in form else new_counts[form] + unseen
        kept[form] = max(kept[form], modernised[form], min(old_counts[form] - mapped[form], most))
    stays = pd.DataFrame([(form, form, n) for form, n in (+kept).items()], columns=["source", "target", "count"])
    mappings = pd.concat([chosen.drop(columns="verdict"), stays.assign(type=KEPT, confidence=1.0)], ignore_index=True)
    mappings = mappings.astype({"source": "str", "target": "str", "count": np.int64})
    return mappings.assign(is_word=mappings["source"].isin(words))


def _credible(changes: pd.DataFrame, types: Collection[str], words: set[str], uses: Counter[str]) -> pd.DataFrame:
    """Keep the changes of those types. Those of an old form must cover enough of its uses: giueth is no "give"."""
    chosen = changes[changes["type"].isin(types) & (changes["confidence"] >= VARIANTS.min_confidence)]
    covered, archaic = _sums(chosen), _modernised(changes, types)
    needed = {form: max(NORMALIZE.min_covered * uses[form], archaic[form]) for form in covered}
    credible = [form for form in covered if form in words or covered[form] >= needed[form]]
    return chosen[chosen["source"].isin(credible) | (chosen["verdict"] != "")]


def _modernised(changes: pd.DataFrame, types: Collection[str]) -> Counter[str]:
    """Count how often each form gives way to a newer word or ending, which was not asked for."""
    return _sums(changes[changes["type"].isin({*types_that(Is.ARCHAIC)}.difference(types))])


def _sums(changes: pd.DataFrame) -> Counter[str]:
    return Counter({str(form): int(count) for form, count in changes.groupby("source")["count"].sum().items()})
