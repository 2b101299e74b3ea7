"""Find the pairs that lie within a book, a chapter or a section, by their ids."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Flags
from ncm.text.bible_books import BOOKS, book_named
from ncm.text.columns import IDS
from ncm.text.references import standard_id

_DASH = re.compile(r"\s*[-\N{EN DASH}]\s*")
_CHAPTER = re.compile(r"(.+?)[._\s]*(\d+)")
_NUMBERED = re.compile(r"(\d?[^\W\d]\D*?|)[._\s]*(\d+(?:[.:,#]\d+)*)(?:[a-z]|-\d+)?")

IdTest = Callable[[pa.ChunkedArray], Flags]


def lies_within(pairs: pa.Table, name: str) -> Flags:
    """Mark the pairs whose ids begin with a name such as Gen, Genesis 1 or 3.2, or lie in a range such as Gen.1-11.

    Each comparison goes by the ids of its source if that has the name, else by those of its target, and failing both by
    the places that the others find. `pairs` has the columns comparison, place and both ids.
    """
    comparisons, places = np.array(pairs["comparison"]), np.array(pairs["place"])
    for test in _tests(name.strip()):
        sources, targets = (test(pairs[side]) for side in IDS)
        by_target = ~np.isin(comparisons, comparisons[sources]) | np.array(pc.equal(pairs["source_id"], ""))
        if (found := sources | (targets & by_target)).any():
            return np.asarray(found | (~np.isin(comparisons, comparisons[found]) & np.isin(places, places[found])))
    return np.zeros(len(pairs), np.bool_)


def _tests(name: str) -> Iterator[IdTest]:
    """Read a name in each way in turn: as it is written, as a reference, in any case, and as a range at any dash."""
    for flags, spelling in (("", name), ("", _as_reference(name)), ("(?i)", name)) if name else ():
        literal = "".join(f"\\x{{{ord(character):x}}}" for character in spelling)
        yield partial(_match, rf"{flags}(^|\+){literal}($|[-.:+#/ ])")
    for dash in _DASH.finditer(name):
        yield partial(_lie_between, name[: dash.start()], name[dash.end() :])


def _as_reference(name: str) -> str:
    chapter = _CHAPTER.fullmatch(name)
    if chapter and (book := book_named(chapter[1])):
        return f"{book}.{int(chapter[2])}"
    return book_named(name) or standard_id(name)


def _match(pattern: str, ids: pa.ChunkedArray) -> Flags:
    return np.array(pc.match_substring_regex(ids, pattern))


def _lie_between(first: str, last: str, ids: pa.ChunkedArray) -> Flags:
    """Compare ids by their numbers. Books stand in the order of the canon, and other names in that of their use."""
    sides, ranks = pc.unique(ids), {book.casefold(): rank for rank, book in enumerate(BOOKS)}
    pieces = [[*map(_split, side.split("+"))] if side else [] for side in sides.to_pylist()]
    heads = dict.fromkeys(head for side in pieces for head, _ in side)
    ranks |= {head: len(ranks) + rank for rank, head in enumerate(heads) if head not in ranks}
    (head, numbers), (last_head, last_numbers) = (
        own if (own := _split(end))[0] in heads else _split(_as_reference(end)) for end in (first, last)
    )
    if not last_head:  # Gen.1.30-2.3 ends at Gen.2.3
        last_head, last_numbers = head, (*numbers[: -len(last_numbers)], *last_numbers)
    if not (first and last and head in ranks and last_head in ranks):
        return np.zeros(len(ids), np.bool_)
    low, high = (ranks[head], *numbers), (ranks[last_head], *last_numbers, np.inf)
    is_inside = [any(low <= (ranks[head], *numbers) <= high for head, numbers in side) for side in pieces]
    return np.array(is_inside, np.bool_).take(np.array(pc.index_in(ids, sides), np.int64))


def _split(passage_id: str) -> tuple[str, tuple[int, ...]]:
    """Take an id apart into its name and its numbers: Gen.1.2 has gen, 1 and 2."""
    match = _NUMBERED.fullmatch(passage_id)
    return (match[1].casefold(), (*map(int, re.findall(r"\d+", match[2])),)) if match else (passage_id.casefold(), ())
