"""Gather the pairs of the list into entries of two lemmas, whichever of them replaces the other."""

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, distinct, pack_all, unpack_all
from ncm.core.strings import joined, looked_up
from ncm.lexicon.edit_types import Is, types_that
from ncm.store.occurrences import by_place, count_places
from ncm.store.reader import Store
from ncm.variants.attestation import attesting_versions
from ncm.variants.lemmas import ONE_WORD
from ncm.variants.listing import classes_of, tuples_of

COLUMNS = ["a", "b", "class", "type", "count", "a_to_b", "b_to_a", "confidence", "name", "versions", "forms", "example"]

_SIDES = ("source", "target")
_MAX_FORMS = 8  # pairs of forms in one cell
# A regional spelling has a lemma of its own in a dictionary, and so has an entry.
_NO_ENTRY = {*ONE_WORD, *types_that(Is.ACCIDENTAL)} - {"regional", "archaic-word"}


def glossary(store: Store, variants: pd.DataFrame) -> pd.DataFrame:
    """List the entries that some `variants` make, the commonest first. `a` is the lemma that is oftener the source."""
    sources, targets = (_lemmatized(variants[side], store.lemmas) for side in _SIDES)
    is_turned = sources > targets
    pairs = variants.assign(a=sources.mask(is_turned, targets), b=targets.mask(is_turned, sources), is_turned=is_turned)
    # The pair of the lemmas themselves tells the type best, since no ending makes its words look alike.
    pairs["is_plain"] = (variants["source"] == sources) & (variants["target"] == targets)
    pairs = pairs[~_are_one(pairs, store.lexicon) & (pairs["class"] != "editorial")]
    pairs["entry"] = pairs.groupby(["a", "b"], sort=False).ngroup()

    table = pairs.drop_duplicates("entry").set_index("entry")
    typed = pairs.sort_values("is_plain", ascending=False, kind="stable").drop_duplicates("entry").set_index("entry")
    table["type"] = typed["type"].replace("archaic-synonym", "synonym")
    table["class"], table["confidence"] = classes_of(table["type"]), pairs.groupby("entry")["confidence"].max()
    table = table.assign(**_counts(store, pairs, len(table)), forms=_forms(pairs))[~table["type"].isin(_NO_ENTRY)]
    # A phrase is shown as it is mostly written, since its lemmas make none.
    table = _swapped(table, table["is_turned"], _SIDES)
    for lemma, side in zip(("a", "b"), _SIDES, strict=True):
        table[lemma] = table[lemma].mask(table[lemma].str.contains(" "), table[side])
    table = _swapped(table, table["b_to_a"] > table["a_to_b"], ("a", "b"), ("a_to_b", "b_to_a"))
    return table.sort_values(["count", "a", "b"], ascending=[False, True, True], ignore_index=True)[COLUMNS]


def _lemmatized(sides: "pd.Series[str]", lemmas: "pd.Series[str]") -> "pd.Series[str]":
    found = looked_up(sides, lemmas)
    known = dict(zip(lemmas.index.tolist(), lemmas.tolist(), strict=True))
    phrases = sides[found.isna()].map(lambda side: " ".join(known.get(word, word) for word in side.split()))
    return found.fillna(phrases).astype("str")


def _are_one(pairs: pd.DataFrame, lexicon: pd.DataFrame) -> Flags:
    """Mark the pairs of the same lemmas, also where one side has grammatical words beside it: have forgotten/forgot."""
    grammatical = {*lexicon.index[lexicon["role"] == "grammatical"].tolist()}
    return np.array(
        [
            sorted(a.split()) == sorted(b.split())
            or any(
                [word for word in long.split() if word not in grammatical] == [short]
                for long, short in ((a, b), (b, a))
            )
            for a, b in tuples_of(pairs, "a", "b")
        ],
        np.bool_,
    )


def _swapped(table: pd.DataFrame, rows: "pd.Series[bool]", *columns: tuple[str, str]) -> pd.DataFrame:
    """Exchange each two `columns` in some rows."""
    both_ways = [*columns, *(own[::-1] for own in columns)]
    return table.assign(**{name: table[name].mask(rows, table[other]) for name, other in both_ways})


def _counts(store: Store, pairs: pd.DataFrame, size: int) -> pd.DataFrame:
    """Count the places of each entry, in all and in each direction, and name their versions."""
    places, directions, attested = np.zeros(size, np.int64), np.zeros(2 * size, np.int64), []
    for found in by_place(store, pairs.index):
        entries, is_turned = (
            pairs[name].reindex(found["candidate"]).to_numpy(np.int64) for name in ("entry", "is_turned")
        )
        places += count_places(found, entries, size)
        directions += count_places(found, 2 * entries + is_turned, 2 * size)
        attested.append(distinct(pack_all(entries, found["comparison"].to_numpy())))
    versions = attesting_versions(*unpack_all(np.concatenate(attested)), store.turned_names()[::2])
    return pd.DataFrame({"count": places, "a_to_b": directions[::2], "b_to_a": directions[1::2], "versions": versions})


def _forms(pairs: pd.DataFrame) -> "pd.Series[str]":
    """Write the commonest pairs of each entry with their places, as in "clepide → called 241; clepe → call 97"."""
    pairs = pairs.sort_values(["entry", "count"], ascending=[True, False], kind="stable")
    ranks, sizes = pairs.groupby("entry").cumcount(), pairs.groupby("entry")["count"].transform("size")
    written = pairs["source"] + " → " + pairs["target"] + " " + pairs["count"].astype("str")
    written = written.mask(ranks == _MAX_FORMS, "and " + (sizes - _MAX_FORMS).astype("str") + " more")
    return joined(written[ranks <= _MAX_FORMS], pairs["entry"][ranks <= _MAX_FORMS], "; ")
