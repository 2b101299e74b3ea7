"""Entries of the dictionary that join several words: to day, eye lids."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Ints
from ncm.normalize.readings import Reading
from ncm.normalize.thresholds import NORMALIZE


class Divisions(NamedTuple):
    readings: Mapping[tuple[str, ...], Reading]
    firsts: frozenset[str]
    seconds: frozenset[str]


def divisions_of(dictionary: pd.DataFrame) -> Divisions:
    rows = dictionary[dictionary["source"].str.contains(" ")].to_dict("records")
    readings = {tuple(row["source"].split()): Reading(row["target"], row["share"], True) for row in rows}
    return Divisions(readings, frozenset(words[0] for words in readings), frozenset(words[1] for words in readings))


def find_divided(
    divisions: Divisions, names: Sequence[str], keys: Ints, joinable: Flags
) -> Iterator[tuple[int, tuple[int, Reading]]]:
    """The first token of each, their number, and the reading. A token is `joinable` to the one before it."""
    starts = np.array([name in divisions.firsts for name in names], bool)[keys]
    seconds = np.array([name in divisions.seconds for name in names], bool)[keys]
    for at in np.flatnonzero(starts[:-1] & seconds[1:] & joinable[1:]).tolist():
        for length in range(NORMALIZE.longest_division, 1, -1):
            words = tuple(names[key] for key in keys[at : at + length])
            if words in divisions.readings and joinable[at + 1 : at + length].all():
                yield at, (len(words), divisions.readings[words])
                break
