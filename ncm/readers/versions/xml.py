"""Parse XML without ever reading anything but the file itself."""

from collections.abc import Container, Iterator
from typing import TypeAlias

from lxml import etree

from ncm.errors import file_error
from ncm.readers.files import open_text
from ncm.readers.limits import DEEPEST_XML
from ncm.readers.versions.document import Document

Element: TypeAlias = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_UNREAD_ENTITY = "entities are read only from the file itself"
_EXPLANATIONS = {
    "Excessive depth": f"elements are nested more than {DEEPEST_XML} deep, which is the limit",
    "amplification": "its entities expand past the limit",
    "not defined": _UNREAD_ENTITY,
}


class _NothingOutside(etree.Resolver):
    """A resolver that finds nothing, or libxml2 would load an outside DTD when ids go unchecked, despite load_dtd."""

    def resolve(self, url: str, public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string("", context, base_url=None)


def read_xml(document: Document) -> Element:
    """Parse a file, and give its root. Tags lose their namespace, which files give or omit as they please."""
    path = document.path
    parser = etree.XMLParser(
        encoding="utf-8",  # an editor that saves a file in another encoding leaves its declaration as it was
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # an xml:id that stands twice is no reason to refuse a file
    )
    parser.resolvers.add(_NothingOutside())
    try:
        for chunk in utf8_chunks(document):
            parser.feed(chunk)
        root: Element = parser.close()
    except etree.XMLSyntaxError as error:
        message = " ".join(error.msg.partition(", line ")[0].split())
        reasons = [reason for sign, reason in _EXPLANATIONS.items() if sign in message and "Namespace" not in message]
        raise file_error(path, "; ".join([f"not readable XML: {message}", *reasons]), error.lineno or None) from error
    for element in root.iter():
        if not isinstance(element.tag, str):
            raise file_error(path, f"{element.text} is not defined; {_UNREAD_ENTITY}", line_of(element))
        if element.tag.startswith("{"):
            element.tag = element.tag.rpartition("}")[2]
    return root


def utf8_chunks(document: Document) -> Iterator[bytes]:
    """Give a file as UTF-8 with one kind of line end, which is the only kind that libxml2 counts."""
    with open_text(document.path, document.layout.encoding, newline=None) as file:
        while chunk := file.read(1 << 16):
            yield chunk.encode()


def text_in(element: Element) -> str:
    """Give the words inside an element for counting, apart wherever a tag stands."""
    return " ".join(map(str, element.itertext()))


def touches_next(element: Element, tags: Container[str]) -> bool:
    """Are this element and the next both among `tags`, with nothing between them?"""
    following = None if element.tail or element.tag not in tags else element.getnext()
    return following is not None and following.tag in tags


def line_of(element: Element) -> int | None:
    return element.sourceline  # type: ignore[return-value]
