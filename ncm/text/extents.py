"""Find the pairs that lie within a book, a chapter or a section, by their ids."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Flags
from ncm.text.bible_books import book_named
from ncm.text.columns import IDS
from ncm.text.references import standard_id

_DASH = re.compile(r"\s*[-\N{EN DASH}]\s*")
_CHAPTER = re.compile(r"(.+?)[._\s]*(\d+)")


def lies_within(pairs: pa.Table, name: str) -> Flags:
    """Mark the pairs whose ids begin with a name such as Gen, Genesis 1 or 3.2, or lie in a range such as Gen.1-11.

    Each comparison goes by the ids of its source if that has the name, else by those of its target, and failing both by
    the places that the others find. `pairs` has the columns comparison, place and both ids.
    """
    found = _named(pairs, name)
    for dash in () if found.any() else _DASH.finditer(name):
        if (found := _ranging(pairs, name[: dash.start()], name[dash.end() :])).any():
            break
    comparisons, places = np.array(pairs["comparison"]), np.array(pairs["place"])
    return np.asarray(found | (~np.isin(comparisons, comparisons[found]) & np.isin(places, places[found])))


def _named(pairs: pa.Table, name: str) -> Flags:
    comparisons = np.array(pairs["comparison"])
    for pattern in _patterns(name.strip()):
        sources, targets = (np.array(pc.match_substring_regex(pairs[side], pattern)) for side in IDS)
        by_target = ~np.isin(comparisons, comparisons[sources]) | np.array(pc.equal(pairs["source_id"], ""))
        if (found := np.asarray(sources | (targets & by_target))).any():
            return found
    return np.zeros(len(pairs), np.bool_)


def _patterns(name: str) -> Iterator[str]:
    """Match the ids that begin with a name: as it is written, as a reference, and in any case."""
    chapter = _CHAPTER.fullmatch(name)
    book = chapter and book_named(chapter[1])
    spellings = name, standard_id(name), book_named(name), chapter and book and f"{book}.{int(chapter[2])}"
    for flags, spelling in (*(("", own) for own in dict.fromkeys(spellings)), ("(?i)", name)):
        if spelling:
            literal = "".join(f"\\x{{{ord(character):x}}}" for character in spelling)
            yield rf"{flags}(^|\+){literal}($|[-.:+#/ ])"


def _ranging(pairs: pa.Table, first: str, last: str) -> Flags:
    """Mark each comparison's pairs from the first of one name to the last of another, which may be a bare number."""
    opens = _named(pairs, first)
    closes = _named(pairs, re.sub(r"\d+$", last, first) if last.isdecimal() and first[-1:].isdecimal() else last)
    comparisons, rows = np.array(pairs["comparison"]), np.arange(len(pairs))
    starts, ends = np.full(comparisons.max() + 1, len(pairs)), np.full(comparisons.max() + 1, -1)
    np.minimum.at(starts, comparisons[opens], rows[opens])
    np.maximum.at(ends, comparisons[closes], rows[closes])
    return np.asarray((rows >= starts[comparisons]) & (rows <= ends[comparisons]))
