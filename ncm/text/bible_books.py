"""The books of the Bible, and the names that references call them by. The names are in the packs' books.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from types import MappingProxyType

from ncm.resources import language_tables, shipped_folder
from ncm.text.keys import key_of, without_diacritics

# OSIS id and USFM code.
_TABLE = """
Gen:GEN Exod:EXO Lev:LEV Num:NUM Deut:DEU Josh:JOS Judg:JDG Ruth:RUT 1Sam:1SA 2Sam:2SA 1Kgs:1KI 2Kgs:2KI 1Chr:1CH
2Chr:2CH Ezra:EZR Neh:NEH Esth:EST Job:JOB Ps:PSA Prov:PRO Eccl:ECC Song:SNG Isa:ISA Jer:JER Lam:LAM Ezek:EZK Dan:DAN
Hos:HOS Joel:JOL Amos:AMO Obad:OBA Jonah:JON Mic:MIC Nah:NAM Hab:HAB Zeph:ZEP Hag:HAG Zech:ZEC Mal:MAL Matt:MAT
Mark:MRK Luke:LUK John:JHN Acts:ACT Rom:ROM 1Cor:1CO 2Cor:2CO Gal:GAL Eph:EPH Phil:PHP Col:COL 1Thess:1TH 2Thess:2TH
1Tim:1TI 2Tim:2TI Titus:TIT Phlm:PHM Heb:HEB Jas:JAS 1Pet:1PE 2Pet:2PE 1John:1JN 2John:2JN 3John:3JN Jude:JUD Rev:REV
Jdt:JDT Wis:WIS Tob:TOB Sir:SIR Bar:BAR 1Macc:1MA 2Macc:2MA 3Macc:3MA 4Macc:4MA EsthGr:ESG DanGr:DAG EpJer:LJE
PrAzar:S3Y Sus:SUS Bel:BEL 1Esd:1ES 2Esd:2ES PrMan:MAN AddPs:PS2 Odes:ODA PssSol:PSS 4Ezra:EZA Jub:JUB 1En:ENO
EpLao:LAO
"""
_CODES = dict(entry.split(":") for entry in _TABLE.split())
_PROTESTANT_BOOKS = 66

BOOKS = tuple(_CODES)
"""OSIS ids in the order of the Protestant canon, and then the other books."""

ONE_CHAPTER = ("Obad", "Phlm", "2John", "3John", "Jude")
"""The books that are cited by verse alone."""

BookNames = Mapping[str, str]
"""For each folded name, its OSIS id."""

NO_NAMES: BookNames = MappingProxyType({})
_STANDARD = {name: book for book, code in _CODES.items() for name in (book, code)}


def book_named(name: str, is_scripture: bool = True, own: BookNames = NO_NAMES) -> str | None:
    """Find a book's OSIS id: by the user's `own` names, or else by those of the shipped packs.

    Unless the name is known to be of scripture, "Am" may be Ovid's and "Act" a play's.
    """
    if name in _STANDARD:
        return _STANDARD[name]
    if (folded := _folded(name)) in own:
        return own[folded]
    return (
        _shipped_names().get(folded)
        if is_scripture or (len(folded) > 2 and folded not in language_tables()["not_only_books"])
        else None
    )


def names_for(books: Collection[str]) -> dict[str, str]:
    """Give the folded names that the shipped packs have for some books, each with its OSIS id."""
    return {name: book for name, book in _shipped_names().items() if book in books}


def book_names(tables: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Fold the names in packs' tables of books. One that may mean two books means none."""
    return _unambiguous(_meanings(tables))


def _meanings(tables: Iterable[Mapping[str, str]]) -> list[tuple[str, str]]:
    return [(_folded(name), book) for table in tables for book, names in table.items() for name in names.split(",")]


@cache
def _shipped_names() -> BookNames:
    """Merge the names of all packs. The standard ids are English, so its names win, and may be cut short."""
    paths = sorted(shipped_folder("rules").glob("*/books.toml"))
    tables = {path.parent.name: tomllib.loads(path.read_text(encoding="utf-8"))["books"] for path in paths}
    english = book_names([tables.pop("en")])
    beginnings = _unambiguous(
        (name[:length], book)
        for name, book in english.items()
        if book in BOOKS[:_PROTESTANT_BOOKS]
        for length in range(2, len(name))
    )
    names = _unambiguous([*beginnings.items(), *_meanings(tables.values())])
    names |= {_folded(name): book for name, book in _STANDARD.items()} | english
    return {name: book for name, book in names.items() if name not in language_tables()["ambiguous_books"]}


def _unambiguous(meanings: Iterable[tuple[str, str]]) -> dict[str, str]:
    books: dict[str, set[str]] = defaultdict(set)
    for name, book in meanings:
        books[name].add(book)
    return {name: min(meant) for name, meant in books.items() if len(meant) == 1}


@lru_cache(maxsize=1024)
def _folded(name: str) -> str:
    first, *rest = re.split(r"[\s._]+", without_diacritics(key_of(name)).strip())
    return "".join([language_tables()["book_ordinals"].get(first, first), *rest])
