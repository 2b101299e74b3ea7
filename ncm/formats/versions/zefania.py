"""Zefania XML: BIBLEBOOK, CHAPTER, VERS."""

from collections.abc import Iterator
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.versions.passages import Verses
from ncm.formats.versions.xml import Element, line_of, read_xml
from ncm.text.books import BOOKS, book_named
from ncm.text.passages import Passage
from ncm.text.references import standard_id

_NOT_TEXT = {"NOTE", "DIV", "XREF", "REMARK", "CAPTION", "MEDIA"}
_NUMBERED = {str(number): book for number, book in enumerate(BOOKS[: BOOKS.index("2Macc") + 1], 1)}


def read_zefania(path: Path) -> tuple[Passage, ...]:
    verses = Verses()
    for book in read_xml(path).iter("BIBLEBOOK"):
        number = _number(path, book, "bnumber")
        name = _NUMBERED.get(number) or book_named(book.get("bname", "")) or f"Book{number}"
        for chapter in book.iter("CHAPTER"):
            for verse in chapter.iter("VERS"):
                reference = f"{name}.{_number(path, chapter, 'cnumber')}.{_number(path, verse, 'vnumber')}"
                verses.begin(standard_id(reference), line_of(verse))
                verses.add("".join(_texts(verse)))
    return verses.passages(path)


def _number(path: Path, element: Element, attribute: str) -> str:
    if not (number := element.get(attribute, "").strip()):
        raise file_error(path, f"a {element.tag} without its {attribute}", line_of(element))
    return number.lstrip("0") or "0"


def _texts(element: Element) -> Iterator[str]:
    yield " " if element.tag == "BR" else element.text or ""
    for child in element:
        if child.tag not in _NOT_TEXT:
            yield from _texts(child)
        yield child.tail or ""
