"""HTML, also as OCR writes it (hOCR): the text that a browser shows, without what stands around it."""

import re
from collections.abc import Iterator

from lxml import etree

from ncm.errors import file_error
from ncm.formats.limits import DEEPEST_XML
from ncm.formats.versions.document import Document, Paratext
from ncm.formats.versions.prose import paragraph_version
from ncm.formats.versions.spacing import BOUNDARY, LINE_END
from ncm.formats.versions.xml import Element, text_in, utf8_chunks
from ncm.text.passages import Version

_PARAGRAPH = "\f"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "tr", "pre", "blockquote", "section", "article", "main", "address", "center", "hr"),
    *("ul", "ol", "dl", "table", "header", "footer", "nav", "figure", "details", "summary", "form", *_HEADINGS),
}
_CODE = ("script", "style", "template", "noscript", "svg")
# By tag, by class, or by role.
_PARATEXT = {
    "head": Paratext.HEADER,
    **dict.fromkeys((*_HEADINGS, "header"), Paratext.HEADINGS),
    **dict.fromkeys(("nav", "navigation", "footer", "button", "select", "toc"), Paratext.NAVIGATION),
    **dict.fromkeys(("aside", "rt", "rp", "sidenote", "noteref", "fnanchor", "reference"), Paratext.NOTES),
    **dict.fromkeys(("footnote", "footnotes", "endnote", "endnotes"), Paratext.NOTES),
    **dict.fromkeys(("figcaption", "caption"), Paratext.FIGURES),
    **dict.fromkeys(("pagenum", "pagebreak", "linenum", "ocr_pageno"), Paratext.RUNNING_HEADS),
    "del": Paratext.DELETIONS,
    "pg-boilerplate": Paratext.LICENCE,
}
_HIDDEN = re.compile(r"display\s*:\s*none")


def read_html(document: Document) -> list[Version]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring(b"".join(utf8_chunks(document)), parser)
    if fatal := parser.error_log.filter_from_fatals():
        cause = f"not readable HTML: {fatal[0].message.strip()}; elements may be nested {DEEPEST_XML} deep"
        raise file_error(document.path, cause, fatal[0].line)
    if root is None:
        return []
    etree.strip_elements(root, *_CODE, with_tail=False)
    return [paragraph_version(document, "".join(_flow(root, document, False)).split(_PARAGRAPH))]


def _flow(element: Element, document: Document, is_preformatted: bool) -> Iterator[str]:
    edge = _PARAGRAPH if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else ""
    if (kind := _paratext(element)) and not document.keeps(kind):
        document.leave_out(kind, text_in(element))
        yield edge or BOUNDARY * (kind != Paratext.DELETIONS)
        return
    is_preformatted |= element.tag == "pre"
    yield edge
    yield _laid_out(element.text, is_preformatted)
    for child in element:
        yield from _flow(child, document, is_preformatted)
        yield _laid_out(child.tail, is_preformatted)
    yield LINE_END if element.tag == "br" or "ocr_line" in element.get("class", "") else edge


def _paratext(element: Element) -> Paratext | None:
    if "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
        return Paratext.HIDDEN
    links = [element, *element.iterdescendants("a")] if element.tag == "sup" or element.find("sup") is not None else []
    if element.tag in ("a", "sup") and any(link.get("href", "").startswith("#") for link in links):
        return Paratext.NOTES  # the mark of one
    classes = "" if element.tag in ("html", "body") else element.get("class", "")
    names = [*classes.lower().split(), element.get("role", "").removeprefix("doc-"), element.tag]
    return next((_PARATEXT[name] for name in names if name in _PARATEXT), None)


def _laid_out(text: str | None, is_preformatted: bool) -> str:
    if text and is_preformatted:
        return re.sub(r"\n\s*\n", _PARAGRAPH, text).replace("\n", LINE_END)
    return text or ""
