"""Choose the part of a run that is counted, and the rows of a result table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags
from ncm.errors import NcmError
from ncm.lexicon.edit_types import CLASS_OF_TYPE, CLASS_TYPES
from ncm.options import make_tuples


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """The passages to count, and the tests that a row must then pass. What is not given leaves nothing out."""

    classes: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    min_count: int | None = None
    min_confidence: float | None = None
    """Below the list's own threshold of 0.8, this adds the doubtful pairs."""

    between: tuple[str, ...] = ()
    """Two versions. Only their pairs of passages are counted."""

    within: tuple[str, ...] = ()
    """Books, chapters or sections, such as Gen, Gen.1 or Gen.1-11. Only their passages are counted."""

    def __post_init__(self) -> None:
        make_tuples(self)
        for name in ("between", "within"):
            if len(given := getattr(self, name)) == 1:
                object.__setattr__(self, name, tuple(map(str.strip, given[0].split(","))))
        if self.between and len(self.between) != 2:
            raise NcmError(f"between takes two versions, as in kjv,web, and not {len(self.between)}")
        for what, names, allowed in (("class", self.classes, CLASS_TYPES), ("type", self.types, CLASS_OF_TYPE)):
            if unknown := [name for name in names if name not in allowed]:
                raise NcmError(f"{unknown[0]!r} is no {what}; there are {', '.join(allowed)}")

    @property
    def narrows(self) -> bool:
        """Does it leave some passages out of the counts?"""
        return bool(self.between or self.within)

    def of_rows(self) -> "Selection":
        """Give the tests alone, for the tables of a run that is narrowed already."""
        return replace(self, between=(), within=())

    def rows_of(self, table: pd.DataFrame) -> pd.DataFrame:
        tests = {"class": self.classes, "type": self.types, "count": self.min_count, "confidence": self.min_confidence}
        for column, wanted in tests.items():
            if wanted is None or wanted == ():
                continue
            if column not in table:
                raise NcmError(f"this table has no {column} to choose by")
            table = table[table[column] >= wanted if isinstance(wanted, int | float) else table[column].isin(wanted)]
        return table

    def admits(self, type_: str) -> bool:
        """Does an edit of this type pass the tests of class and type?"""
        return (not self.types or type_ in self.types) and (not self.classes or CLASS_OF_TYPE[type_] in self.classes)

    def chooses(self, rules: pd.DataFrame, candidates: pd.DataFrame) -> Flags:
        """Test rules by the count and confidence of their variants. One that has none is sure, and counts alone."""
        of_variants = candidates[["count", "confidence"]].reindex(rules["candidate"]).set_index(rules.index)
        table = of_variants.fillna({"count": rules["count"], "confidence": 1.0}).join(rules[["class", "type"]])
        return np.asarray(rules.index.isin(self.rows_of(table).index))
