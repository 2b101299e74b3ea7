"""Name and date a work from its metadata. A date may be 1611, 1611-05-02, 2 May 1611, c. 1260-1265 or 44 BC."""

import re
from functools import lru_cache

from ncm.readers.thresholds import READERS
from ncm.text.passages import Period, Work

_ISO = re.compile(r"(-?\d{1,4})(?:-(0[1-9]|1[0-2])(?:-([0-3]\d)(?:[T ].*)?)?)?")
_COMPACT = re.compile(r"(\d{4})(0[1-9]|1[0-2])([0-3]\d)")
_BEFORE_CHRIST = re.compile(
    r"(?:(?<![\d/-])(\d{1,4}) ?(?:[-/\N{EN DASH}]|to) ?)?\b(\d{1,4}) ?(?:B\.? ?C|v\. ?Chr|av\. ?J)", re.IGNORECASE
)
_ANNO_DOMINI = re.compile(r"\b(?:A\.? ?D|C\.?E)\.? ?(\d{1,2})\b|\b(\d{1,2}) ?(?:A\.? ?D\b|C\.?E\b|n\. ?Chr)")
_YEARS = re.compile(r"(?<!\d)(\d{3,4})(?:[-/\N{EN DASH}](\d{1,3})(?![\d/-]))?(?!\d)")


@lru_cache(maxsize=1 << 16)
def work_of(author: str, title: str, date: str, otherwise: str) -> Work:
    """Date a work and name it "author: title", as TRACER does, or `otherwise` if it has neither."""
    name = ": ".join(" ".join(part.split()) for part in (author, title) if part.strip())
    return Work(name or otherwise, period_of(date))


@lru_cache(maxsize=1 << 16)
def period_of(date: str) -> Period | None:
    """Read a date, if it names a year. Outside ISO 8601 only the years count, since 01/02 may be either of two days."""
    if match := _ISO.fullmatch(date.strip()) or _COMPACT.fullmatch(date.strip()):
        year, month, day = (int(part or 0) for part in match.groups())
        return Period(_day(year, month or 1, day or 1), _day(year, month or 12, day or 31)) if year else None
    date = re.sub(r"\b(\d),(\d{3})\b", r"\1\2", date)
    before = [*_BEFORE_CHRIST.finditer(date)]
    years = [-int(year) for match in before for year in match.groups() if year]
    rest = date[before[-1].end() :] if before else date
    years += [int(first or second) for first, second in _ANNO_DOMINI.findall(rest)]
    years += [year for first, last in _YEARS.findall(rest) for year in (int(first), _last_year(first, last))]
    return Period(_day(min(years), 1, 1), _day(max(years), 12, 31)) if years else None


def _last_year(first: str, digits: str) -> int:
    """Complete the end of a span: 1699/00 ends in 1700."""
    year = int(first[: len(first) - len(digits)] + digits)
    if year >= int(first) or len(digits) >= len(first):
        return year
    later: int = year + 10 ** len(digits)
    return later if later - int(first) <= READERS.max_years_past else int(first)


def _day(year: int, month: int, day: int) -> int:
    return year * 10_000 + month * 100 + day
