"""The thresholds of the search for conditions. docs/architecture.md explains their origins."""

from typing import NamedTuple


class ConditionThresholds(NamedTuple):
    strength: float = 0.5  # of the Pitman-Yor process by which the search prices a table [tuned]
    discount: float = 0.5  # of that process [tuned]
    margin: float = 3.0  # bits that a condition must save beyond its cost, so that chance hardly ever makes one [tuned]
    rounds: int = 3  # in which all conditions are tried on the choices that are left [cost]
    still_best: float = 0.9  # share of its saving that the best condition may keep, as others take its choices [cost]
    longest_stretch: int = 40  # sections [cost]
    respelt: float = 0.5  # the largest share of a word's letters that differ, if it is changed letter by letter [tuned]


CONDITIONS = ConditionThresholds()
