"""Verse references. GEN 1:1 and Genesis 1:1 are spelt Gen.1.1, as in OSIS, and a bridge is Gen.1.1-2."""

import re
from collections.abc import Sequence

from ncm.text.bible_books import BOOKS, NO_NAMES, ONE_CHAPTER, BookNames, book_named
from ncm.text.characters import DIRECTION_MARKS

LONGEST_BRIDGE = 200

_VERSES = r"(?P<first>\d{1,3})(?P<part>[a-z]?)(?:[-\N{EN DASH}](?P<last>\d{1,3})[a-z]?)?"
_LETTER = r"[^\W\d_]|[\u0300-\u036f]"
REFERENCE = re.compile(
    rf"(?P<book>(?:[1-5][._\s]{{0,2}})?(?:{_LETTER})(?:{_LETTER}|[3._\s]){{0,28}}?(?:{_LETTER})|[1-5] ?[A-Z]|PS2)"
    rf"(?P<gap>[._\s]{{0,2}})(?:(?P<chapter>\d{{1,3}})(?P<sign>[.:,_]) ?)?{_VERSES}"
)
_SPELT = re.compile(rf"(?P<chapter>\w+\.\d+\.){_VERSES}")
_BOOKS = frozenset(BOOKS)
_NUMBERS = frozenset(map(str, range(LONGEST_BRIDGE)))
_WITHOUT_MARKS = dict.fromkeys(map(ord, DIRECTION_MARKS))


def standard_id(passage_id: str, books: BookNames = NO_NAMES) -> str:
    """Spell a reference as OSIS does, knowing the further names in `books`. Any other id only loses direction marks."""
    parts = passage_id.split(".")
    if len(parts) == 3 and parts[0] in _BOOKS and parts[1] in _NUMBERS and parts[2] in _NUMBERS:
        return passage_id
    if not passage_id.isascii():
        passage_id = passage_id.translate(_WITHOUT_MARKS).strip()
    match = REFERENCE.fullmatch(passage_id)
    return (match and reference_of(match, books)) or passage_id


def reference_of(match: re.Match[str], books: BookNames) -> str | None:
    """Spell a match of REFERENCE as OSIS does, if it names a verse. Only scripture is cited as Gen 1:1 or Mt 1,1."""
    is_scripture = match["sign"] == ":" or (match["sign"] == "," and "." not in match["gap"])
    book = book_named(match["book"], is_scripture, books)
    if not book or not (match["chapter"] or book in ONE_CHAPTER):
        return None
    verses = f"{int(match['first'])}-{int(match['last'])}" if match["last"] else f"{int(match['first'])}{match['part']}"
    return f"{book}.{int(match['chapter'] or 1)}.{verses}"


def bridge_id(references: Sequence[str]) -> str:
    """Make the id of one passage that holds all these verses."""
    short = f"{references[0]}-{references[-1].rpartition('.')[2]}"
    return short if len(references) > 1 and verses_in(short) == list(references) else "+".join(references)


def verses_in(passage_id: str) -> list[str]:
    """List the whole verses that a standard id covers or is part of. Any other id covers itself."""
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
