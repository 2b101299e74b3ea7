"""Read HTML, also as OCR writes it (hOCR): the text that a browser shows, without what stands around it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from ncm.errors import file_error
from ncm.readers.limits import DEEPEST_XML
from ncm.readers.metadata import period_of
from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.plain import paragraph_version
from ncm.readers.versions.spacing import BOUNDARY, LINE_END, PAGE_END
from ncm.readers.versions.xml import Element, text_in, utf8_chunks
from ncm.text.passages import Version

_PARAGRAPH = "\f"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "tr", "pre", "blockquote", "section", "article", "main", "address", "center", "hr"),
    *("ul", "ol", "dl", "table", "header", "footer", "nav", "figure", "details", "summary", "form", *_HEADINGS),
}
_CODE = ("script", "style", "template", "noscript", "svg")
# By class, role or tag; among the classes are those of Project Gutenberg and Wikisource.
_PARATEXT = {
    "title": Paratext.HEADER,
    **dict.fromkeys((*_HEADINGS, "header"), Paratext.HEADINGS),
    **dict.fromkeys(("nav", "navigation", "footer", "button", "select", "toc"), Paratext.NAVIGATION),
    **dict.fromkeys(("noprint", "ws-noexport", "printfooter", "catlinks", "mw-editsection"), Paratext.NAVIGATION),
    **dict.fromkeys(("aside", "rt", "rp", "sidenote", "noteref", "fnanchor", "reference"), Paratext.NOTES),
    **dict.fromkeys(("footnote", "footnotes", "endnote", "endnotes", "references"), Paratext.NOTES),
    **dict.fromkeys(("figcaption", "caption"), Paratext.FIGURES),
    **dict.fromkeys(("pagenum", "pagebreak", "linenum", "ocr_pageno"), Paratext.RUNNING_HEADS),
    "del": Paratext.DELETIONS,
    **dict.fromkeys(("pg-boilerplate", "licensecontainer"), Paratext.LICENCE),
}
_STAND_INS = {Paratext.DELETIONS: "", Paratext.RUNNING_HEADS: PAGE_END}
_OCR_LINES = {"ocr_line", "ocr_header", "ocr_textfloat", "ocr_caption"}
_NOTE_MARK = re.compile(r"\W*(?:\d+|[*†‡])\W*")
_CLOSING_TAGS = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)  # after which libxml2 would read no further
_DATES = ("dc.date.created", "dc.date.issued", "dc.date", "citation_date", "article:published_time", "date")
_HIDDEN = re.compile(r"display\s*:\s*none")


def read_html(document: Document) -> list[Version]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring(_CLOSING_TAGS.sub(b"", b"".join(utf8_chunks(document))), parser)
    if fatal := parser.error_log.filter_from_fatals():
        reason = fatal[0].message.partition(",")[0].strip()
        cause = f"not readable HTML: {reason}; elements may be nested {DEEPEST_XML} deep"
        raise file_error(document.path, cause, fatal[0].line)
    if root is None:
        return []
    etree.strip_elements(root, *_CODE, with_tail=False)
    dates = {own.get("name", own.get("property", "")).lower(): own.get("content", "") for own in root.iter("meta")}
    version = paragraph_version(document, "".join(_flow(root, document, False)).split(_PARAGRAPH))
    return [replace(version, date=next(filter(None, (period_of(dates.get(name, "")) for name in _DATES)), None))]


def _flow(element: Element, document: Document, is_preformatted: bool) -> Iterator[str]:
    edge = _PARAGRAPH if element.tag in _BLOCKS else " " if element.tag in ("td", "th") else ""
    if (kind := _paratext(element)) and not document.keeps(kind):
        document.leave_out(kind, text_in(element))
        yield edge or _STAND_INS.get(kind, BOUNDARY)
        return
    if (ocr_class := element.get("class", "")) == "ocrx_word":  # whose letters may each stand on a line
        yield "".join(text_in(element).split()) + BOUNDARY
        return
    if element.tag == "img" and len(initial := element.get("alt", "")) == 1:
        yield initial
    is_preformatted |= element.tag == "pre"
    yield edge
    yield _laid_out(element.text, is_preformatted)
    for child in element:
        yield from _flow(child, document, is_preformatted)
        yield _laid_out(child.tail, is_preformatted)
    yield LINE_END if element.tag == "br" else edge or LINE_END * (ocr_class in _OCR_LINES)


def _paratext(element: Element) -> Paratext | None:
    if "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
        return Paratext.HIDDEN
    if _is_note_mark(element):
        return Paratext.NOTES
    classes = "" if element.tag in ("html", "body") else element.get("class", "")
    roles = f"{element.get('role', '').removeprefix('doc-')} {element.get('epub:type', '')}"
    names = [*f"{classes} {roles}".lower().split(), element.tag]
    return next((_PARATEXT[name] for name in names if name in _PARATEXT), None)


def _is_note_mark(element: Element) -> bool:
    """Is this a raised number, a raised link, or a link such as [2]?"""
    if element.tag not in ("a", "sup"):
        return False
    text, is_raised = text_in(element).strip(), next(element.iter("sup"), None) is not None
    is_link = any("#" in link.get("href", "") for link in element.iter("a"))
    if _NOTE_MARK.fullmatch(text):
        return is_raised or (is_link and not text.isdecimal())
    return is_raised and is_link and len(text.strip("[] ")) == 1


def _laid_out(text: str | None, is_preformatted: bool) -> str:
    if text and is_preformatted:
        return re.sub(r"\n\s*\n", _PARAGRAPH, text).replace("\n", LINE_END)
    return text or ""
