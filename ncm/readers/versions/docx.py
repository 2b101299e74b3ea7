"""Read Word documents: the paragraphs of the body, as they stand with all tracked changes accepted."""

import re
import zlib
from collections.abc import Iterator
from typing import Any
from zipfile import BadZipFile

from lxml import etree

from ncm.errors import file_error
from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.plain import paragraph_version
from ncm.readers.versions.spacing import BOUNDARY, IN_WORD, LINE_END
from ncm.readers.versions.xml import Element
from ncm.text.passages import Version

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {
    **dict.fromkeys(("br", "cr"), LINE_END),
    **dict.fromkeys(("footnoteReference", "endnoteReference"), BOUNDARY),
    **dict.fromkeys(("tab", "ptab"), " "),
    "noBreakHyphen": "-",
    "softHyphen": IN_WORD,
    "pPr": "",  # whose tab stops are no tabs
    "Fallback": "",  # repeats what stands before it, for older programs
}
_PARATEXT = {
    **dict.fromkeys(("del", "moveFrom"), Paratext.DELETIONS),
    "txbxContent": Paratext.FIGURES,
    "rt": Paratext.NOTES,
}
# Built-in styles have their English names in every language's Word.
_STYLES = {
    **dict.fromkeys(("heading", "title", "subtitle"), Paratext.HEADINGS),
    "toc": Paratext.NAVIGATION,
    "caption": Paratext.FIGURES,
}
_PARTS = {
    **dict.fromkeys(("footnotes", "endnotes", "comments"), Paratext.NOTES),
    **dict.fromkeys(("header", "footer"), Paratext.RUNNING_HEADS),
}


def read_docx(document: Document) -> list[Version]:
    import docx
    from docx.opc.exceptions import OpcError
    from docx.oxml.parser import parse_xml

    try:
        with document.path.open("rb") as file:
            word: Any = docx.Document(file)
        styles = {style.style_id: (style.name or "").lower().partition(" ")[0] for style in word.styles}
        for relation in word.part.rels.values():
            if kind := _PARTS.get(relation.reltype.rpartition("/")[2]):
                document.leave_out(kind, _words(parse_xml(relation.target_part.blob)))
    except (OpcError, BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, KeyError, ValueError, OSError) as error:
        raise file_error(document.path, f"not a readable Word document ({error!r:.80})") from error
    return [paragraph_version(document, [*_paragraphs(word.element, styles, document)])]


def _paragraphs(element: Element, styles: dict[str, str], document: Document) -> Iterator[str]:
    """Yield each paragraph's text. A row of a table is one paragraph, so that an id may stand in its first cell."""
    for child in element:
        if child.tag == f"{_W}tr":
            yield " ".join(_paragraphs(child, styles, document))
        elif child.tag != f"{_W}p":
            yield from _paragraphs(child, styles, document)
        else:
            style = child.find(f"{_W}pPr/{_W}pStyle")
            kind = None if style is None else _STYLES.get(styles.get(style.get(f"{_W}val", ""), ""))
            if kind and not document.keeps(kind):
                document.leave_out(kind, _words(child))
            else:
                yield "".join(_flow(child, document))


def _flow(element: Element, document: Document) -> Iterator[str]:
    """Yield the text inside a paragraph. python-docx's own lacks tracked insertions and the contents of fields."""
    for child in element:
        tag = str(child.tag).rpartition("}")[2]
        vanish = child.find(f"{_W}rPr/{_W}vanish") if tag == "r" else None
        is_hidden = vanish is not None and vanish.get(f"{_W}val") not in ("0", "false", "off")
        if tag == "t":
            yield child.text or ""
        elif tag == "sym" and re.fullmatch("[0-9A-CE-F][0-9A-F]{3}", code := child.get(f"{_W}char", "").upper()):
            yield chr(int(code, 16))
        elif tag in _SIGNS:
            yield _SIGNS[tag]
        elif kind := Paratext.HIDDEN if is_hidden else _PARATEXT.get(tag):
            document.leave_out(kind, _words(child))
        else:
            yield from _flow(child, document)


def _words(element: Element) -> str:
    parts = element.iter(f"{_W}p", f"{_W}t", f"{_W}delText")
    return "".join(" " if part.tag == f"{_W}p" else part.text or "" for part in parts)
