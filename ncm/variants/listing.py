"""The variant list: the candidates that the product, or its user, stands behind."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Flags
from ncm.lexicon.edit_types import CLASS_OF_TYPE, Is, types_that
from ncm.text.tokenizer import Tokenizer
from ncm.variants.thresholds import VARIANTS

MAX_NAMED = 12  # versions in one cell
COLUMNS = ["source", "target", "class", "type", "count", "confidence", "versions", "example", "reason"]
COLUMNS += ["class_probability", "type_probability", "name"]
COLUMNS += ["verdict", "note"]  # for the user to fill in
REVIEW_COLUMNS = ["source", "target", "verdict", "type", "note"]
ACCEPTED, REJECTED, RECLASSIFIED = "accepted", "rejected", "reclassified"
BY_REVIEW = "reclassified in review"
REFITTED = "; refitted to "  # ends a reason, with the type, so that a sheet tells what it was exported with
# A version's name, an id or a note may begin with a sign that a spreadsheet takes for a formula. A word is put first.
FORMULA_SIGN, NOTE_GUARD = r"""[-=+@"'\s]""", "note: "


def pairs_that(are: Is, variants: pd.DataFrame) -> pd.DataFrame:
    return variants[variants["type"].isin(types_that(are))]


def tuples_of(table: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].tolist() for name in columns), strict=True)


def as_listed(texts: "pd.Series[str]", keeps_case: Flags, tokenizer: Tokenizer) -> "pd.Series[str]":
    """Write the sides of rules as the list has them: plainly, and in lower case unless the case is what changes."""
    listed = texts.where(keeps_case, texts.str.lower())
    # Most forms of most corpora have nothing but their case to lose.
    rows = np.flatnonzero(~texts.str.fullmatch("[A-Za-z'-]+( [A-Za-z'-]+)*") | bool(tokenizer.rules.capitals))
    plain = zip(map(tokenizer.plain, texts.take(rows).tolist()), keeps_case[rows], strict=True)
    listed.array[rows] = [text if keep else tokenizer.lower(text) for text, keep in plain]
    return listed


def classes_of(types: "pd.Series[str]") -> "pd.Series[str]":
    numbers, names = pd.factorize(types)
    return pd.Series(pd.array([CLASS_OF_TYPE.get(name, "") for name in names], "str").take(numbers), types.index)


def apply_review(candidates: pd.DataFrame, review: pd.DataFrame) -> pd.DataFrame:
    """Give the candidates their class, and put the user's verdicts over the product's."""
    reviewed = candidates.assign(verdict="", note="")
    if len(review):
        mentioned = candidates[candidates["source"].isin(review["source"])][["source", "target"]]
        verdicts = mentioned.reset_index().merge(review).set_index("index")
        reviewed.loc[verdicts.index, ["verdict", "note"]] = verdicts[["verdict", "note"]]
        judged = verdicts[verdicts["verdict"] != ""]
        reviewed.loc[judged.index, "confidence"] = (judged["verdict"] != REJECTED).astype(float)
        reviewed.loc[judged.index, ["class_probability", "type_probability"]] = 1.0
        for verdict, reason in ((RECLASSIFIED, BY_REVIEW), (REJECTED, "rejected in review")):
            rows = judged[judged["verdict"] == verdict]
            reviewed.loc[rows.index, "type"] = rows["type"] if verdict == RECLASSIFIED else "rewrite"
            reviewed.loc[rows.index, "reason"] = reason
    return reviewed.assign(**{"class": classes_of(reviewed["type"])})


def is_listed(candidates: pd.DataFrame, least_confidence: float = VARIANTS.min_confidence) -> "pd.Series[bool]":
    is_sure = (candidates["confidence"] >= least_confidence) & (candidates["count"] > 0)
    return is_sure & (candidates["verdict"] != REJECTED)


def list_variants(candidates: pd.DataFrame, least_confidence: float = VARIANTS.min_confidence) -> pd.DataFrame:
    """List the candidates that are sure enough, the best supported first. The index is the candidate's row."""
    rows = np.flatnonzero(is_listed(candidates, least_confidence))
    keys = {name: pa.array(candidates[name]).take(rows) for name in ("source", "target")}
    support = (candidates["count"] * candidates["confidence"]).to_numpy()[rows]
    order = pc.sort_indices(pa.table({"lack": -support, **keys}), [(name, "ascending") for name in ("lack", *keys)])
    listed = candidates[COLUMNS].take(rows[order])
    for column, word in (("versions", "in "), ("example", "at "), ("note", NOTE_GUARD)):
        firsts = listed[column].str[:1]
        if signs := [sign for sign in firsts.unique() if re.match(FORMULA_SIGN, sign)]:
            listed[column] = listed[column].mask(firsts.isin(signs), word + listed[column])
    return listed


def sure_pairs(are: Is, variants: pd.DataFrame, column: str, least: float) -> pd.DataFrame:
    """Take the pairs of some types whose probability is high, or was not recorded, as in a run of format 1."""
    return pairs_that(are, variants[~(variants[column] < least)])


def named(versions: Sequence[str], most: int = MAX_NAMED) -> str:
    """List some versions, or the first of many."""
    rest = f" and {len(versions) - most:,} more" if len(versions) > most else ""
    return ", ".join(versions[:most]) + rest
