"""Read Zefania XML, by its schemas of 2005 and 2014 and with its short tags, in any case."""

from collections.abc import Iterator

from ncm.errors import file_error
from ncm.readers.versions.document import Document, Paratext, Verses
from ncm.readers.versions.spacing import BOUNDARY
from ncm.readers.versions.xml import Element, line_of, read_xml, text_in, touches_next
from ncm.text.bible_books import BOOKS, book_named
from ncm.text.passages import Passage
from ncm.text.references import standard_id

_BOOK, _CHAPTER, _VERSE, _WORD = ("biblebook", "b"), ("chapter", "c"), ("vers", "verse", "v"), ("gram", "gr", "g")
_PARATEXT = {
    **dict.fromkeys(("information", "i", "appinfo", "stylesets"), Paratext.HEADER),
    **dict.fromkeys(("note", "n", "div", "remark"), Paratext.NOTES),
    **dict.fromkeys(("xref", "xr"), Paratext.REFERENCES),
    **dict.fromkeys(("caption", "headline"), Paratext.HEADINGS),
    "prolog": Paratext.FRONT,
    "media": Paratext.FIGURES,
}
_NUMBERED = {str(number): book for number, book in enumerate(BOOKS[: BOOKS.index("2Macc") + 1], 1)}


def read_zefania(document: Document) -> tuple[Passage, ...]:
    root, verses = read_xml(document), Verses(document)
    for element in root.iter():
        element.tag = element.tag.lower()
    _visit(root, "", verses, document)
    return verses.passages()


def _visit(element: Element, place: str, verses: Verses, document: Document) -> None:
    """Gather the verses inside an element. `place` is the book and the chapter, as far as they have begun."""
    if kind := _PARATEXT.get(element.tag):
        document.leave_out(kind, text_in(element))
    elif element.tag in _VERSE:
        first, last = _number(document, element, "vnumber", "vn", "n"), _attribute(element, "enumber", "e")
        numbers = f"{first}-{last}" if last.isdecimal() and last != first else first
        verses.begin(standard_id(f"{place}.{numbers}"), line_of(element), may_resume=bool(_attribute(element, "aix")))
        verses.add("".join(_texts(element, document)))
        verses.end()
    else:
        if element.tag in _BOOK:
            number = _number(document, element, "bnumber", "book", "n")
            names = number, _attribute(element, "bname")
            place = _NUMBERED.get(number) or next(filter(None, map(book_named, names)), f"Book{number}")
        elif element.tag in _CHAPTER:
            place = f"{place}.{_number(document, element, 'cnumber', 'cn', 'n')}"
        verses.add(element.text)
        for child in element:
            _visit(child, place, verses, document)
            verses.add(child.tail)


def _attribute(element: Element, *names: str) -> str:
    attributes = {str(name).lower(): str(value).strip() for name, value in element.attrib.items()}
    return next((attributes[name] for name in names if attributes.get(name)), "")


def _number(document: Document, element: Element, *names: str) -> str:
    if not (number := _attribute(element, *names)):
        raise file_error(document.path, f"a {element.tag.upper()} without its {names[0]}", line_of(element))
    return number.lstrip("0") or "0"


def _texts(element: Element, document: Document) -> Iterator[str]:
    yield " " if element.tag == "br" else element.text or ""
    for child in element:
        if child.tag != "i" and (kind := _PARATEXT.get(child.tag)):  # inside a verse, <i> is italics
            document.leave_out(kind, text_in(child))
            yield BOUNDARY
        else:
            yield from _texts(child, document)
        yield BOUNDARY * 2 if touches_next(child, _WORD) else child.tail or ""
