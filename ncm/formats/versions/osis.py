"""OSIS, with verses as containers or as milestones."""

from pathlib import Path

from ncm.formats.versions.passages import Verses
from ncm.formats.versions.xml import Element, line_of, read_xml
from ncm.text.passages import Passage
from ncm.text.references import bridge_id, standard_id

_NOT_TEXT = {"header", "note", "head", "speaker", "figure", "rdg", "index"}
# The last three are signs that the Masoretes put between paragraphs.
_NOT_TEXT_TYPES = {"colophon", "introduction", "x-pe", "x-samekh", "x-reversednun"}
_BREAKS = {"p", "l", "lg", "lb", "div", "item", "cell", "row", "salute", "closer", "signed"}


def read_osis(path: Path) -> tuple[Passage, ...]:
    verses = Verses()
    _visit(read_xml(path), verses)
    return verses.passages(path)


def _is_no_text(element: Element) -> bool:
    if element.tag == "title":  # some Bibles count a psalm's title as a verse
        return element.find(".//verse") is None
    return element.tag in _NOT_TEXT or element.get("type") in _NOT_TEXT_TYPES or element.get("subType") == "x-2"


def _visit(element: Element, verses: Verses) -> None:
    tag, is_milestone = element.tag, "sID" in element.attrib or "eID" in element.attrib
    if _is_no_text(element):
        verses.add("" if tag in ("note", "index") else " ")
        return
    if tag == "chapter" or (tag == "verse" and "eID" in element.attrib):
        verses.end()
    elif tag == "verse":
        names = (element.get("osisID") or element.get("sID") or "").split()
        references = [standard_id(name.rpartition(":")[2].partition("!")[0]) for name in names]
        verses.begin(bridge_id(references) if references else "", line_of(element))
    edge = " " if tag in _BREAKS else ""
    verses.add(element.get("marker") if tag == "q" or element.get("type") == "cQuote" else edge)
    # Where a slash divides the morphology of a word, it also divides its letters.
    is_divided = tag == "w" and "/" in element.get("morph", "")
    verses.add(element.text.replace("/", "") if is_divided and element.text else element.text)
    for child in element:
        _visit(child, verses)
        tail, following = child.tail or "", child.getnext()
        if not tail and child.tag == "w" and following is not None and following.tag == "w":
            tail = " "
        verses.add(tail.replace("/", "") if is_divided else tail)
    verses.add(edge)
    if tag == "verse" and not is_milestone and (element.text or len(element)):
        verses.end()
