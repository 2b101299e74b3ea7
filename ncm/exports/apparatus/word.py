"""Write an apparatus as .docx: a few passages of the text, and under them their entries."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from ncm.exports.apparatus.entries import Apparatus, Passage
from ncm.exports.apparatus.pages import equal_words, preface, printable, runs_right_to_left

_BLOCK_SIZE = 700  # characters of text, after which the entries follow
# Each style with its size and the space after it, in points.
_PARAGRAPHS = {"Base Text": (12, 3), "Apparatus": (9, 14)}
_FONT = "Times New Roman"


def write_word(path: Path, apparatus: Apparatus) -> None:
    document, is_rtl = docx.Document(), runs_right_to_left(apparatus)
    document.core_properties.author = document.core_properties.comments = ""
    for name, (size, space) in _PARAGRAPHS.items():
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.font.name, style.font.size, style.paragraph_format.space_after = _FONT, Pt(size), Pt(space)
        style.paragraph_format.line_spacing = 1.0
    for name in ("Passage", "Lemma", "Term", "Siglum"):
        font = document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER).font
        font.bold, font.italic = name == "Passage", name in ("Term", "Siglum")
        font.size = Pt(8) if name == "Passage" else None
    paragraphs = [_paragraph("Apparatus", _run(text), False) for text in preface(apparatus, "passage")]
    for block in _blocks(apparatus.passages):
        texts = (_run(f"{own.id} ", "Passage") + _run(own.text, is_rtl=is_rtl) for own in block)
        paragraphs += (_paragraph("BaseText", text, is_rtl) for text in texts)
        if entries := "".join(run for own in block for run in _entries(own, is_rtl)):
            paragraphs.append(_paragraph("Apparatus", entries, is_rtl))
    # One parse is many times quicker than adding each run.
    document.element.body[:0] = [*parse_xml(f"<w:body {nsdecls('w')}>{''.join(paragraphs)}</w:body>")]
    document.save(str(path))


def _blocks(passages: Sequence[Passage]) -> Iterator[Sequence[Passage]]:
    first = size = 0
    for end, passage in enumerate(passages, 1):
        if (size := size + len(passage.text)) >= _BLOCK_SIZE or end == len(passages):
            yield passages[first:end]
            first, size = end, 0


def _entries(passage: Passage, is_rtl: bool) -> Iterator[str]:
    numbers = equal_words(passage)
    for at, entry in enumerate(passage.entries):
        yield _run("|  ", is_rtl=is_rtl) if at else _run(f"{passage.id} ", "Passage")
        yield _run(entry.lemma, "Lemma", is_rtl)
        if number := numbers.get((entry.start, entry.end)):
            yield _run(str(number), more='<w:vertAlign w:val="superscript"/>')
        for place, reading in enumerate(entry.readings):
            yield _run("; " if place else "] ", is_rtl=is_rtl)
            yield _run(reading.term and f"{reading.term} ", "Term")
            yield _run(reading.text and f"{reading.text} ", is_rtl=is_rtl) + _run(" ".join(reading.sigla), "Siglum")
        yield _run("\N{RIGHT-TO-LEFT MARK}" * is_rtl + "  ", is_rtl=is_rtl)


def _paragraph(style: str, runs: str, is_rtl: bool) -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{"<w:bidi/>" * is_rtl}</w:pPr>{runs}</w:p>'


def _run(text: str, style: str = "", is_rtl: bool = False, more: str = "") -> str:
    properties = (style and f'<w:rStyle w:val="{style}"/>') + more + "<w:rtl/>" * is_rtl
    return text and f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(printable(text))}</w:t></w:r>'
