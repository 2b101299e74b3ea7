"""What becomes of each form in the target, and the dictionary of the usual outcomes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ncm.errors import NcmError
from ncm.lexicon.edit_types import Is, types_that
from ncm.normalize.thresholds import NORMALIZE
from ncm.text.keys import key_of
from ncm.variants.listing import classes_of

ADDITIONS = {
    "archaic": types_that(Is.ARCHAIC, but_not=Is.SYNONYM),
    "inflections": types_that(Is.OTHER_FORM, but_not=Is.ARCHAIC),
    "synonyms": types_that(Is.SYNONYM),
}


def chosen_types(additions: Iterable[str]) -> tuple[str, ...]:
    """Name the types of change that a goal applies: those that lose nothing, and those of its additions."""
    for name in additions:
        if name not in ADDITIONS:
            raise NcmError(f"{name!r} cannot be added to a dictionary; there are {', '.join(ADDITIONS)}")
    return (*types_that(Is.LOSSLESS), *(type_ for name in additions for type_ in ADDITIONS[name]))


def outcomes(mappings: pd.DataFrame, protect: Iterable[str]) -> pd.DataFrame:
    """Give each mapping its class and its share of the form's uses, commonest first. A protected word is only kept."""
    protected = frozenset(map(key_of, protect))
    shares = mappings["count"] / mappings.groupby("source")["count"].transform("sum")
    table = mappings.assign(share=shares, **{"class": classes_of(mappings["type"])})
    is_free = [protected.isdisjoint([source, *source.split()]) for source in table["source"].tolist()]
    free: pd.DataFrame = table[np.array(is_free, bool) | (table["source"] == table["target"])]
    return free.sort_values(["count", "source", "target"], ascending=[False, True, True], ignore_index=True)


def dictionary_of(outcomes: pd.DataFrame) -> pd.DataFrame:
    """Keep the changes that are the usual outcome of their form."""
    shares = outcomes["share"]
    is_usual = (shares > NORMALIZE.entry_share) & (~outcomes["is_word"] | (shares >= NORMALIZE.word_share))
    table = outcomes[is_usual & (outcomes["source"] != outcomes["target"])].reset_index(drop=True)
    return table.filter(["source", "target", "class", "type", "count", "share", "confidence", "basis"]).round(3)
