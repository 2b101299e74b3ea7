"""What becomes of each form in the target, and the dictionary of the usual outcomes."""

from collections.abc import Iterable, Set
from io import BytesIO

import numpy as np
import pandas as pd

from ncm.errors import NcmError
from ncm.lexicon.edit_types import Is, types_that
from ncm.normalize.candidates import Form
from ncm.normalize.choosing import Chooser
from ncm.normalize.model import Model
from ncm.normalize.thresholds import NORMALIZE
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


def outcomes_of(model: Model, chooser: Chooser, protected: Set[str]) -> pd.DataFrame:
    """Give each mapping its class and its share of the form's uses, commonest first. A protected word is only kept."""
    mined = pd.read_parquet(BytesIO(model.mappings))
    mined = mined.assign(share=mined["count"] / mined.groupby("source")["count"].transform("sum"), basis="pairs")
    table = pd.concat([mined, _guessed_entries(model, chooser).astype(mined.dtypes)], ignore_index=True)
    table["class"] = classes_of(table["type"])
    is_free = [protected.isdisjoint([source, *source.split()]) for source in table["source"].tolist()]
    free: pd.DataFrame = table[np.array(is_free, bool) | (table["source"] == table["target"])]
    return free.sort_values(["count", "source", "target"], ascending=[False, True, True], ignore_index=True)


def _guessed_entries(model: Model, chooser: Chooser) -> pd.DataFrame:
    """Guess the spellings that no version shows, where the letters leave little doubt. They have no share."""
    forms = [Form(key, key in model.writing.names) for key in sorted(model.unspelled)]
    rows = [
        (
            form.key,
            best.text,
            model.reader.old_counts.get(form.key, 0),
            "letters",
            best.probability,
            np.nan,
            "letter rules",
        )
        for form, options in zip(forms, chooser.options(forms), strict=True)
        if (best := options.readings[0]).text != form.key and best.probability >= NORMALIZE.sure_spelling
    ]
    return pd.DataFrame(rows, columns=["source", "target", "count", "type", "confidence", "share", "basis"])


def dictionary_of(outcomes: pd.DataFrame, model: Model, chooser: Chooser) -> pd.DataFrame:
    """Keep the changes that are the usual outcome of their form.

    A word of today must nearly always have it, and unless the pairs are trusted, have it in the language at large too.
    """
    table = outcomes[~(outcomes["share"] <= NORMALIZE.entry_share) & (outcomes["source"] != outcomes["target"])]
    is_word = model.reader.vocabulary.known(table["source"].tolist(), np.ones(len(table), bool)).is_todays
    is_usual = ~(is_word & (table["share"] < NORMALIZE.word_share).to_numpy())
    if not model.reader.trusted:
        words = table[is_word]
        options = chooser.options([Form(key, key in model.writing.names) for key in words["source"].tolist()])
        likeliest = [own.readings[0].text if own.readings[0].probability > NORMALIZE.likely else "" for own in options]
        is_usual[is_word] &= words["target"].to_numpy() == np.array(likeliest, object)
    columns = ["source", "target", "class", "type", "count", "share", "confidence", "basis"]
    return table.loc[is_usual, columns].round(3).reset_index(drop=True)
