"""Dialect without a word list: correspondences that divide the varieties which the user has named."""

from collections import Counter

import pandas as pd

from ncm.lexicon.edit_types import Is, types_that
from ncm.text.letter_edits import letter_changes
from ncm.variants.classes.thresholds import CLASSES

_BY_LETTERS = (*types_that(Is.RESPELLING), "other")
_BY_WORD = types_that(Is.RESPELLING | Is.OTHER_FORM | Is.SYNONYM | Is.LOOSE | Is.AFFIXED, but_not=Is.ARCHAIC)


def regular_correspondences(across: pd.DataFrame) -> "pd.Series[str]":
    """Find the regular pairs among those that occur only between two varieties, and give the reason for each.

    The column `divides` says whether each variety prefers its own form. A pair is regular if several such pairs
    share each of its letter changes, or if it divides the varieties and holds in most places where it could.
    """
    words = across[across["share"].notna() & ~across["is_capitalized"]]
    is_other_ending = (words["type"] == "inflection") & words["divides"] & (words["count"] > 1)
    is_alike = words["similarity"] >= CLASSES.variety_similarity
    alike = words[is_alike & (words["type"].isin(_BY_LETTERS) | is_other_ending)]
    changes = {
        row: list(dict.fromkeys((change.old, change.new) for change in letter_changes(source, target)))
        for row, source, target in zip(alike.index, alike["source"], alike["target"], strict=True)
    }
    shown = Counter(change for row in alike.index[alike["divides"]] for change in changes[row])
    regular = {
        (old, new)
        for (old, new), count in shown.items()
        if count >= max(CLASSES.regular_words, CLASSES.one_way * shown[new, old])
    }
    by_letters = {
        row: "regular between the varieties: "
        + ", ".join(f"{old or 'nothing'} → {new or 'nothing'}" for old, new in changes[row])
        for row in alike.index[(alike["type"] != "regional") & (alike["divides"] | (alike["type"] != "other"))]
        if regular.issuperset(changes[row])
    }
    is_habit = words["divides"] & (words["count"] >= CLASSES.habit_places) & (words["share"] >= CLASSES.habit_share)
    habits = words.index[is_habit & words["type"].isin(_BY_WORD) & (words["type"] != "regional")]
    return pd.Series(dict.fromkeys(habits, "each variety prefers its own word") | by_letters, dtype="str")
