"""What becomes of each form in the target, and the dictionary of the usual outcomes."""

from collections.abc import Iterable

import pandas as pd

from ncm.classes.verdicts import CLASS_OF_TYPE
from ncm.errors import NcmError

LOSSLESS_TYPES = ("letters", "diacritics", "abbreviation", "regional", "hyphen", "word-division")
ADDITIONS = {
    "archaic": ("archaic-inflection", "archaic-word"),
    "inflections": ("inflection",),
    "synonyms": ("synonym", "archaic-synonym"),
}
KEPT = "kept"

# A dictionary has no context. A form that is a word of the target too must give way nearly always.
_LEAST_SHARE, _LEAST_SHARE_OF_WORD = 0.5, 0.8


def chosen_types(additions: Iterable[str]) -> tuple[str, ...]:
    for name in additions:
        if name not in ADDITIONS:
            raise NcmError(f"{name!r} cannot be added to a dictionary; there are {', '.join(ADDITIONS)}")
    return (*LOSSLESS_TYPES, *(type_ for name in additions for type_ in ADDITIONS[name]))


def dictionary_of(fates: pd.DataFrame) -> pd.DataFrame:
    """`fates` has a row for each source and target, with type, count, confidence and whether the source is a word."""
    shares = fates["count"] / fates.groupby("source")["count"].transform("sum")
    is_usual = (shares > _LEAST_SHARE) & (~fates["is_word"] | (shares >= _LEAST_SHARE_OF_WORD))
    table = fates.assign(share=shares.round(3), **{"class": fates["type"].map(CLASS_OF_TYPE).fillna("").astype("str")})
    table = table[is_usual & (fates["source"] != fates["target"])]
    table = table.sort_values(["count", "source"], ascending=[False, True], ignore_index=True)
    return table[["source", "target", "class", "type", "count", "share", "confidence"]]
