"""Read USFM and USX, which write the same markers with backslashes and as XML.

A paragraph that is no scripture, such as a heading, ends at the next paragraph or at the next verse.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from ncm.errors import file_error
from ncm.readers.versions.document import Document, Paratext, Verses
from ncm.readers.versions.spacing import BOUNDARY
from ncm.readers.versions.xml import Element, line_of, read_xml, text_in
from ncm.text.bible_books import book_named
from ncm.text.passages import Passage
from ncm.text.references import standard_id

# Markers without their levels: q for \q1 and \q2.
_TEXT_PARAGRAPHS = {
    *("p", "m", "po", "pr", "cls", "pmo", "pm", "pmc", "pmr", "pi", "mi", "nb", "pc", "ph", "b", "pb"),
    *("q", "qr", "qc", "qm", "lh", "li", "lf", "lim", "tr", "th", "thr", "thc", "tc", "tcr", "tcc"),
}
_OTHER_PARAGRAPHS = {
    **dict.fromkeys(("id", "ide", "usfm", "sts", "rem", "restore", "h", "toc", "toca"), Paratext.HEADER),
    **dict.fromkeys(("mt", "mte", "ms", "s", "d", "sd", "qa", "qd", "cl", "cp", "cd"), Paratext.HEADINGS),
    **dict.fromkeys(("mr", "sr", "r"), Paratext.REFERENCES),
    **dict.fromkeys(("periph", "imt", "imte", "is", "ip", "ipi", "ipc", "ipq", "ipr", "im", "imi"), Paratext.FRONT),
    **dict.fromkeys(("imq", "iq", "ib", "ili", "iot", "io", "iex", "ie"), Paratext.FRONT),
    "lit": Paratext.NOTES,
    "sp": Paratext.SPEAKERS,
}
_ASIDES = {
    **dict.fromkeys(("f", "fe", "ef", "efe", "fm", "esb", "cat", "pro"), Paratext.NOTES),
    **dict.fromkeys(("x", "ex", "rq", "va", "vp", "ca"), Paratext.REFERENCES),
    "fig": Paratext.FIGURES,
}
_ASIDE_TAGS = {"note": Paratext.NOTES, "sidebar": Paratext.NOTES, "figure": Paratext.FIGURES}

_MARKER = re.compile(r"\\\+?(?P<name>[a-z]*)[A-Za-z\d-]*(?:(?P<closes>\*)|[ \t]?)")
_NUMBER = re.compile(r"\s*(\d{1,3}[a-z]?(?:\N{RIGHT-TO-LEFT MARK}?[-,\N{EN DASH}]\d{1,3}[a-z]?)*)(?!\d)")


class _Reader(Verses):
    """The verses so far, and where in its Bible a file has come to."""

    book: str = ""
    chapter: str = ""
    paratext: Paratext | None = None  # the kind of the paragraph, if it is no scripture

    def begin_book(self, code: str) -> None:
        self.book, self.chapter = book_named(code.upper()) or code, ""
        self.paratext = Paratext.HEADER
        self.end()

    def begin_chapter(self, text: str, line: int | None) -> str:
        """Begin the chapter whose number opens `text`, and return what follows the number."""
        self.chapter, rest = self._number(text, "chapter", line)
        self.end()
        return rest

    def begin_verse(self, text: str, line: int | None) -> str:
        """Begin the verse whose number opens `text`, and return what follows the number."""
        if not (self.book and self.chapter):
            raise file_error(self.document.path, f"a verse before any {'chapter' if self.book else 'book code'}", line)
        number, rest = self._number(text, "verse", line)
        first, *others = re.findall(r"\d+[a-z]?", number)
        verses = "-".join([first, *others[-1:]])
        self.begin(standard_id(f"{self.book}.{self.chapter}.{verses}"), line)
        self.paratext = None
        return rest

    def begin_paragraph(self, style: str) -> None:
        self.add(" ")
        self.paratext = _OTHER_PARAGRAPHS.get(style)

    def add_text(self, text: str | None) -> None:
        if self.paratext:
            self.document.leave_out(self.paratext, text)
        else:
            self.add(text)

    def _number(self, text: str, what: str, line: int | None) -> tuple[str, str]:
        if not (match := _NUMBER.match(text)):
            raise file_error(self.document.path, f"a {what} without a number", line)
        return match[1], text[match.end() :]


class _Marker(NamedTuple):
    line: int
    name: str
    closes: bool
    text: str  # up to the next marker


def read_usfm(document: Document) -> tuple[Passage, ...]:
    reader = _Reader(document)
    aside: _Marker | None = None
    for marker in _markers(document):
        name, text = marker.name, marker.text
        if aside and name in ("v", "c", "id"):
            break
        if aside:
            aside = None if (marker.closes and name == aside.name) or name == "esbe" else aside
        elif marker.closes:
            pass
        elif name in _ASIDES:
            aside = marker
            reader.add_text(BOUNDARY)
        elif name == "id":
            reader.begin_book(text.strip()[:3])
        elif name == "c":
            text = reader.begin_chapter(text, marker.line)
        elif name == "v":
            text = reader.begin_verse(text, marker.line)
        elif name in _TEXT_PARAGRAPHS or name in _OTHER_PARAGRAPHS:
            is_empty = name == "s" and text.startswith("\n")  # as the marks of unfoldingWord's chunks are
            reader.begin_paragraph("p" if is_empty else name)
        if aside:
            document.leave_out(_ASIDES[aside.name], text)
        else:
            reader.add_text(text.replace("~", "\N{NO-BREAK SPACE}").replace("//", " "))
    if aside:
        raise file_error(document.path, f"\\{aside.name} is not closed", aside.line)
    return reader.passages()


def _markers(document: Document) -> Iterator[_Marker]:
    """Yield each marker and its text, without attributes. A bar begins those only before a closing marker."""
    source = "\n".join(document.lines())
    line, counted = 1, 0
    for match, following in pairwise(chain(_MARKER.finditer(source), [None])):
        if match:
            line, counted = line + source.count("\n", counted, match.start()), match.start()
            text = source[match.end() : following.start() if following else None]
            if following and following["closes"]:  # elsewhere a bar may be a danda
                text = text.partition("|")[0]
            yield _Marker(line, match["name"], bool(match["closes"]), text)


def read_usx(document: Document) -> tuple[Passage, ...]:
    reader = _Reader(document)
    _visit(read_xml(document), reader)
    return reader.passages()


def _visit(element: Element, reader: _Reader) -> None:
    tag, style = element.tag, element.get("style", "").rstrip("0123456789")
    if kind := _ASIDES.get(style) or _ASIDE_TAGS.get(tag):
        reader.document.leave_out(kind, text_in(element))
        reader.add_text(BOUNDARY)
        return
    if tag in ("chapter", "verse") and "eid" in element.attrib:
        reader.end()
    elif tag == "book":
        reader.begin_book(element.get("code", ""))
    elif tag == "chapter":
        reader.begin_chapter(element.get("number", ""), line_of(element))
    elif tag == "verse":
        reader.begin_verse(element.get("number", ""), line_of(element))
    elif tag in ("para", "cell"):
        reader.begin_paragraph(style)
    reader.add_text(" " if tag == "optbreak" else element.text)
    for child in element:
        _visit(child, reader)
        reader.add_text(child.tail)
