"""Give the text of a TEI document in blocks: paragraphs and lines, without notes and headings."""

from collections.abc import Iterator
from typing import NamedTuple

from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.spacing import BOUNDARY, IN_WORD, LINE_END, LOST, NO_SPACE, PAGE_END
from ncm.readers.versions.xml import Element, text_in, touches_next
from ncm.text.characters import BREAKING_HYPHENS


class Edge(NamedTuple):
    """The point where a block begins, or goes on after one inside it."""

    block: Element


Piece = str | Element  # text with the signs of `spacing`, or an app

DIVISIONS = {"div", *(f"div{level}" for level in range(8))}
BLOCKS = {
    *("p", "ab", "l", "u", "item", "cell", "stage", "head", "trailer", "speaker", "castItem", "addrLine"),
    *("opener", "closer", "dateline", "salute", "signed", "byline", "titlePart", "docImprint"),
}
CONTAINERS = {"front", "body", "back", "lg", "sp", "list", "table", "row", "titlePage", *DIVISIONS}
_WORDS_APART = {"s", "cl", "phr", "q", "quote", "cit", "said", "caesura", "docAuthor", "docDate"}
_NAMES = {"name", "persName", "placeName", "orgName", "forename", "surname", "roleName", "addName", "rs"}
_PARATEXT = {
    **dict.fromkeys(("teiHeader", "facsimile", "sourceDoc", "standOff", "listWit", "desc"), Paratext.HEADER),
    **dict.fromkeys(("note", "noteGrp", "index", "interp", "interpGrp", "certainty", "metamark", "rt"), Paratext.NOTES),
    **dict.fromkeys(("wit", "witDetail", "listApp", "otherEdition"), Paratext.READINGS),
    **dict.fromkeys(("head", "trailer", "argument", "label"), Paratext.HEADINGS),
    **dict.fromkeys(("listBibl", "biblStruct", "biblFull"), Paratext.REFERENCES),
    "commentary": Paratext.COMMENTARY,
    "front": Paratext.FRONT,
    "back": Paratext.BACK,
    "fw": Paratext.RUNNING_HEADS,
    "figure": Paratext.FIGURES,
    "speaker": Paratext.SPEAKERS,
    "del": Paratext.DELETIONS,
}
_INSIDE_WORDS = {"del", "am", "expan", "surplus", "metamark", "certainty", "desc", "rt"}
_AS_WRITTEN, _REGULARIZED = ("orig", "sic", "abbr", "am"), ("reg", "corr", "expan", "ex")
_REGULARIZING = ("reg", "norm", "corr", "expan")  # attributes, of tokenised texts and of TEI P4
_IN_WORD_BREAKS = {"inword", "worddiv", "hyphen", "shyphen"}  # as type or rend, from before TEI had break="no"
# Units of a milestone that may end inside a word.
_PAGES = {None, "page", "folio", "column", "leaf", "sheet", "signature", "gathering"}
_WITHOUT_TEXT = {"choice", "subst"}  # white space directly inside these is layout
_NOT_LETTERS = dict.fromkeys(map(ord, f" \t\n{BREAKING_HYPHENS}"))


def flow(element: Element, block: Element, document: Document) -> Iterator[Piece | Edge]:
    """Give what stands inside an element, which stands in `block`. What is left out is counted."""
    has_text = element.tag not in _WITHOUT_TEXT
    chosen = _chosen(element, document.layout.regularized) if element.tag == "choice" else None
    yield (element.text or "") if has_text else ""
    for child in element:
        kind = _paratext(child, document) if chosen is None else None if child is chosen else Paratext.READINGS
        if kind and not document.keeps(kind):
            document.leave_out(kind, text_in(child))
            yield "" if chosen is not None or child.tag in _INSIDE_WORDS else " " if child.tag in BLOCKS else BOUNDARY
        elif child.tag in BLOCKS or child.tag in CONTAINERS:
            yield Edge(child)
            yield from flow(child, child, document)
            yield Edge(block)
        elif child.tag == "app":
            yield child
        elif (sign := stand_in(child, element)) is not None:
            yield sign
        else:
            yield edge_of(child, "left", "MF")
            yield from _inline(child, block, document)
            yield edge_of(child, "right", "IM")
        if has_text and child.tail:
            yield child.tail
        elif touches_next(child, _NAMES):
            yield BOUNDARY


def _inline(element: Element, block: Element, document: Document) -> Iterator[Piece | Edge]:
    if document.layout.regularized and element.tag in ("w", *_AS_WRITTEN):
        if reading := next(filter(None, map(element.get, _REGULARIZING)), None):
            return iter([reading])
        if element.tag == "abbr" and (expansion := element.find("expan")) is not None and _letters(expansion):
            return flow(expansion, block, document)
    return flow(element, block, document)


def _chosen(choice: Element, regularized: bool) -> Element | None:
    """Choose a reading. A regular one that only mends a line's end tells whether the hyphen is the word's own."""
    written, regular = (next(choice.iterchildren(*tags), None) for tags in (_AS_WRITTEN, _REGULARIZED))
    if regular is not None:
        is_expanded = regular.tag == "ex" and next(choice.iterancestors("expan"), None) is not None
        is_broken = written is not None and next(written.iter("lb", "pb", "cb"), None) is not None
        if regularized or is_expanded or (is_broken and _letters(written) == _letters(regular)):
            return regular
    first_hand = (child for child in choice if child.tag == "lem" or child.get("type") == "orig")
    readings = (child for child in choice if child.tag not in _PARATEXT)
    return written if written is not None else next(first_hand, next(readings, None))


def _letters(element: Element | None) -> str:
    return "" if element is None else text_in(element).translate(_NOT_LETTERS)


def _paratext(element: Element, document: Document) -> Paratext | None:
    tag, parent = element.tag, element.getparent()
    around = "" if parent is None else parent.tag
    if tag == "bibl" or (tag == "ref" and around == "cit"):  # in a sentence, a title is part of the text
        return Paratext.REFERENCES if around in ("cit", "epigraph", "quote") or around in CONTAINERS else None
    if tag == "ref" and "note" in element.get("type", "").lower():
        return Paratext.NOTES
    is_expanded = tag == "am" and next(element.iterancestors("expan"), None) is not None
    if is_expanded or (tag, around) == ("expan", "abbr") or (tag == "surplus" and document.layout.regularized):
        return Paratext.READINGS
    if tag == "reg" and around in _NAMES and parent is not None and (len(parent) > 1 or element.tail or parent.text):
        return Paratext.NOTES  # beside a name, as in Perseus, it is that of an authority file
    return _PARATEXT.get(tag)


def mark_epidoc(body: Element) -> None:
    """Retag what EpiDoc treats otherwise: its text is the primary edition alone, with its erasures."""
    editions = body.findall("div[@type='edition']")
    primary = [edition for edition in editions if edition.get("subtype") == "primary"]
    primary = primary or [edition for edition in editions if not edition.get("subtype")] or editions[:1]
    for edition in primary:
        for erasure in edition.findall(".//del[@rend='erasure']"):
            erasure.tag = "erasure"
    for division in {*body.findall("div[@type]")} - {*primary} if editions else ():
        division.tag = "otherEdition" if division.get("type") == "edition" else "commentary"


def stand_in(element: Element, parent: Element) -> str | None:
    """Give the sign for an element whose content is no text, such as a break or a gap; None for any other."""
    tag = element.tag
    if tag in ("lb", "pb", "cb", "gb", "milestone"):
        older_ways = f"{element.get('type')} {element.get('rend')}".lower().split()
        in_word = parent.tag == "w" or not _IN_WORD_BREAKS.isdisjoint(older_ways)
        breaks = element.get("break", "no" if in_word else "")
        is_line = breaks != "maybe" and (tag == "lb" or (tag == "milestone" and element.get("unit") not in _PAGES))
        return IN_WORD if breaks == "no" else " " if breaks == "yes" else LINE_END if is_line else PAGE_END
    if tag == "g" and element.get("ref", "").startswith("char:EOL"):  # the line-end hyphen of EEBO
        return IN_WORD
    if tag == "g" and not element.text and "punct" in f"{element.get('type')} {element.get('ref')}":
        return BOUNDARY
    return LOST if tag == "gap" else " " if tag == "space" else None


def edge_of(element: Element, side: str, open_parts: str) -> str:
    """Give the sign for one side of an element. Tokenised texts often leave out spaces, and say where there is none."""
    if element.get("join") in (side, "both"):
        return NO_SPACE
    if element.tag != "w":
        return BOUNDARY * (element.tag in _WORDS_APART or (element.tag == "seg" and "n" in element.attrib))
    if element.get("part", "N") in open_parts:
        return IN_WORD * (side == "left" and _follows_its_start(element))
    return BOUNDARY * (next(element.iterancestors("w"), None) is None)


def _follows_its_start(word: Element) -> bool:
    before = next(word.itersiblings("w", preceding=True), None)
    return before is not None and before.get("part") in ("I", "M")
