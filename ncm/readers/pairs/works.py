"""Name and date a work from its metadata."""

from functools import lru_cache

from ncm.readers.dates import period_of
from ncm.text.passages import Work


@lru_cache(maxsize=1 << 16)
def work_of(author: str, title: str, date: str, otherwise: str) -> Work:
    """Its name is "author: title", as in TRACER."""
    return Work(
        ": ".join(filter(None, (" ".join(part.split()) for part in (author, title)))) or otherwise, period_of(date)
    )
