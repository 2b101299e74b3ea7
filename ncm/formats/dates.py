"""Dates as metadata gives them: 1611, 1611-05-02, 2 May 1611, c. 1260-1265, 44 BC."""

import re
from functools import lru_cache

from ncm.text.passages import Period

_ISO = re.compile(r"(-?\d{1,4})(?:-(0[1-9]|1[0-2])(?:-([0-3]\d)(?:[T ].*)?)?)?")
_COMPACT = re.compile(r"(\d{4})(0[1-9]|1[0-2])([0-3]\d)")
_BEFORE_CHRIST = re.compile(r"\b(\d{1,4}) ?B\.?C", re.IGNORECASE)
_YEARS = re.compile(r"(?<!\d)(\d{3,4})(?:[-/\N{EN DASH}](\d\d)(?![\d/-]))?(?!\d)")


@lru_cache(maxsize=1 << 16)
def period_of(date: str) -> Period | None:
    """None if it names no year. Outside ISO 8601 only the years are read, since 01/02 may be either of two days."""
    if match := _ISO.fullmatch(date.strip()) or _COMPACT.fullmatch(date.strip()):
        year, month, day = (int(part or 0) for part in match.groups())
        return Period(_day(year, month or 1, day or 1), _day(year, month or 12, day or 31)) if year else None
    if match := _BEFORE_CHRIST.search(date):
        years = [-int(year) for year in re.findall(r"\d{1,4}", date[: match.end()])]
    else:
        years = [
            int(year) for first, last in _YEARS.findall(date) for year in (first, first[:-2] + (last or first[-2:]))
        ]
    return Period(_day(min(years), 1, 1), _day(max(years), 12, 31)) if years else None


def _day(year: int, month: int, day: int) -> int:
    return year * 10_000 + month * 100 + day
