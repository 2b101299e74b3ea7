"""Dialect without a word list: correspondences that divide the varieties which the user has named."""

from collections import Counter

import pandas as pd

from ncm.classes.letter_changes import letter_changes

_LEAST_WORDS = 2
_LEAST_COUNT, _LEAST_SHARE = 3, 0.8
_BY_LETTERS = ("letters", "diacritics", "other", "inflection")
_BY_WORD = (*_BY_LETTERS, "synonym", "cohyponym", "composition", "prefix", "suffix")


def regular_correspondences(dividing: pd.DataFrame) -> "pd.Series[str]":
    """Of the word pairs that divide two varieties, the reason for each that is regular.

    A pair is regular if other pairs share each of its letter changes, or if it holds nearly wherever it could.
    """
    words = dividing[dividing["share"].notna()]
    alike = words[words["type"].isin([*_BY_LETTERS, "regional"]) & (words["likeness"] >= 0.6)]
    changes = {
        row: list(dict.fromkeys((change.old, change.new) for change in letter_changes(source, target)))
        for row, source, target in zip(alike.index, alike["source"], alike["target"], strict=True)
    }
    shown = Counter(change for own in changes.values() for change in own)
    by_letters = {
        row: "regular between the varieties: "
        + ", ".join(f"{old or 'nothing'} → {new or 'nothing'}" for old, new in own)
        for row, own in changes.items()
        if all(shown[change] >= _LEAST_WORDS for change in own) and alike.at[row, "type"] != "regional"
    }
    habitual = words["type"].isin(_BY_WORD) & (words["count"] >= _LEAST_COUNT) & (words["share"] >= _LEAST_SHARE)
    by_word = dict.fromkeys(words.index[habitual], "each variety keeps to its own word")
    return pd.Series(by_word | by_letters, dtype="str")
