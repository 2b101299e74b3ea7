"""Read OSIS, with verses as containers or as milestones."""

from ncm.readers.versions.document import Document, Paratext, Verses
from ncm.readers.versions.spacing import BOUNDARY
from ncm.readers.versions.xml import Element, line_of, read_xml, text_in, touches_next
from ncm.text.passages import Passage
from ncm.text.references import bridge_id, standard_id

_PARATEXT = {
    "header": Paratext.HEADER,
    **dict.fromkeys(("note", "index"), Paratext.NOTES),
    **dict.fromkeys(("title", "head"), Paratext.HEADINGS),
    "speaker": Paratext.SPEAKERS,
    "figure": Paratext.FIGURES,
    "rdg": Paratext.READINGS,
}
_PARATEXT_TYPES = {
    "colophon": Paratext.BACK,
    "introduction": Paratext.FRONT,
    # Signs that the Masoretes put between paragraphs.
    **dict.fromkeys(("x-pe", "x-samekh", "x-reversednun"), Paratext.NOTES),
}
_BREAKS = {"p", "l", "lg", "lb", "div", "item", "cell", "row", "salute", "closer", "signed"}


def read_osis(document: Document) -> tuple[Passage, ...]:
    verses = Verses(document)
    _visit(read_xml(document), verses, document)
    return verses.passages()


def _paratext(element: Element) -> Paratext | None:
    if element.tag == "title" and element.find(".//verse") is not None:  # some Bibles count a psalm's title as a verse
        return None
    if element.get("subType") == "x-2":
        return Paratext.READINGS
    return _PARATEXT.get(element.tag) or _PARATEXT_TYPES.get(element.get("type", ""))


def _visit(element: Element, verses: Verses, document: Document) -> None:
    tag, is_milestone = element.tag, "sID" in element.attrib or "eID" in element.attrib
    if kind := _paratext(element):
        document.leave_out(kind, text_in(element))
        verses.add(BOUNDARY if tag in ("note", "index") else " ")
        return
    if tag == "chapter" or (tag == "verse" and "eID" in element.attrib):
        verses.end()
    elif tag == "verse":
        names = (element.get("osisID") or element.get("sID") or "").split()
        references = [standard_id(name.rpartition(":")[2].partition("!")[0]) for name in names]
        is_part = is_milestone or "!" in "".join(names)
        verses.begin(bridge_id(references) if references else "", line_of(element), may_resume=is_part)
    is_quote = tag == "q" or element.get("type") == "cQuote"
    edge = " " if tag in _BREAKS or element.get("type") == "line" else BOUNDARY if tag == "milestone" else ""
    verses.add(element.get("marker") if is_quote else edge)
    # Where a slash divides the morphology of a word, it also divides its letters.
    is_divided = tag == "w" and "/" in element.get("morph", "")
    verses.add(element.text.replace("/", "") if is_divided and element.text else element.text)
    for child in element:
        _visit(child, verses, document)
        tail = " " if touches_next(child, ("w",)) else child.tail or ""
        verses.add(tail.replace("/", "") if is_divided else tail)
    verses.add(edge if tag in _BREAKS else "")
    if tag == "verse" and not is_milestone and (element.text or len(element)):
        verses.end()
