"""Verse references. GEN 1:1 and Genesis 1:1 are spelt Gen.1.1, as in OSIS, and a bridge is Gen.1.1-2."""

import re
from collections.abc import Sequence

from ncm.text.books import BOOKS, book_named

LONGEST_BRIDGE = 200

_VERSES = r"(?P<first>\d{1,3})(?P<part>[a-z]?)(?:[-\N{EN DASH}](?P<last>\d{1,3})[a-z]?)?"
REFERENCE = re.compile(
    rf"(?P<book>(?:[1-4][._\s]{{0,2}})?[A-Za-z][A-Za-z3._\s]{{0,24}}?[A-Za-z]|PS2)[._\s]{{0,2}}"
    rf"(?P<chapter>\d{{1,3}})(?P<sign>[.:,_]) ?{_VERSES}"
)
_SPELT = re.compile(rf"(?P<chapter>\w+\.\d+\.){_VERSES}")
_BOOKS = frozenset(BOOKS)
_NUMBERS = frozenset(map(str, range(LONGEST_BRIDGE)))


def standard_id(passage_id: str) -> str:
    """An id that is no reference stays as it is."""
    parts = passage_id.split(".")
    if len(parts) == 3 and parts[0] in _BOOKS and parts[1] in _NUMBERS and parts[2] in _NUMBERS:
        return passage_id
    match = REFERENCE.fullmatch(passage_id)
    return (match and reference_of(match)) or passage_id


def reference_of(match: re.Match[str]) -> str | None:
    """For a match of REFERENCE; None if it names no book."""
    book = book_named(match["book"], match["sign"] == ":")
    verses = f"{int(match['first'])}-{int(match['last'])}" if match["last"] else f"{int(match['first'])}{match['part']}"
    return book and f"{book}.{int(match['chapter'])}.{verses}"


def bridge_id(references: Sequence[str]) -> str:
    """The id of one passage that holds all these verses."""
    short = f"{references[0]}-{references[-1].rpartition('.')[2]}"
    return short if len(references) > 1 and verses_in(short) == list(references) else "+".join(references)


def verses_in(passage_id: str) -> list[str]:
    """The whole verses that a standard id covers or is part of. Any other id covers itself."""
    verses = []
    for piece in passage_id.split("+"):
        match = _SPELT.fullmatch(piece)
        if not match or piece.partition(".")[0] not in _BOOKS:
            return [passage_id]
        numbers = range(int(match["first"]), int(match["last"] or match["first"]) + 1)
        if not 0 < len(numbers) <= LONGEST_BRIDGE:
            return [passage_id]
        verses += [f"{match['chapter']}{number}" for number in numbers]
    return verses
