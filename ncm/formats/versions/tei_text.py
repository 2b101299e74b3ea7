"""The text of a TEI body, in blocks: paragraphs and lines, without notes and headings."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ncm.formats.versions.passages import plain_spaces
from ncm.formats.versions.xml import Element
from ncm.text.passages import LACUNA


class Sign(Enum):
    GLUE = "\x01"  # a break inside a word; XML cannot hold these characters
    LOST = "\x02"


class Edge(NamedTuple):
    """A block begins, or goes on after one inside it."""

    block: Element


Piece = str | Element
"""Text, or an app."""

BLOCKS = {"p", "ab", "l", "item", "cell", "stage", "opener", "closer", "dateline", "salute", "signed", "byline"}
_CONTAINERS = {"body", "div", "lg", "sp", "list", "table", "row", *(f"div{level}" for level in range(8))}
_NOT_TEXT = {
    *("note", "head", "fw", "figure", "speaker", "trailer", "argument", "label", "desc", "del", "metamark", "index"),
    *("wit", "witDetail", "listWit", "listApp", "interp", "interpGrp", "certainty", "front", "back", "teiHeader"),
}
_AS_WRITTEN = ("orig", "sic", "abbr", "am", "lem")
_WITHOUT_TEXT = {"choice", "subst"}  # white space directly inside these is layout
_GLUE = re.compile(r"[-¬\N{HYPHEN}\N{SOFT HYPHEN}\N{DOUBLE OBLIQUE HYPHEN}]? ?\x01[ \x01]*")
_LOST = re.compile(r"(?<!\w)\w*+\x02(?:\w*+ ?\x02)*\w*|\x02")


def flow(element: Element, block: Element) -> Iterator[Piece | Edge]:
    """What stands inside an element, which stands in `block`."""
    children = list(element)
    if element.tag == "choice":
        children = [child for child in children if child.tag in _AS_WRITTEN][:1] or children[:1]
    has_text = element.tag not in _WITHOUT_TEXT
    yield (element.text or "") if has_text else ""
    for child in children:
        if child.tag in BLOCKS or child.tag in _CONTAINERS:
            yield Edge(child)
            yield from flow(child, child)
            yield Edge(block)
        elif child.tag == "app":
            yield child
        elif (stand_in := _stand_in(child)) is None:
            yield from flow(child, block)
        else:
            yield stand_in
        if has_text:
            yield child.tail or (" " if _is_before_a_word(child) else "")


def _stand_in(element: Element) -> str | None:
    """For an element whose content is no text."""
    tag = element.tag
    if tag in ("lb", "pb", "cb", "milestone"):
        breaks = element.get("break", "yes" if tag == "lb" else "maybe")
        return Sign.GLUE.value if breaks == "no" else " " if breaks == "yes" else ""
    if tag == "g" and element.get("ref", "").startswith("char:EOL"):  # the line-end hyphen of EEBO
        return Sign.GLUE.value
    if tag == "gap":
        return Sign.LOST.value
    return " " if tag in ("space", "head") else "" if tag in _NOT_TEXT else None


def _is_before_a_word(element: Element) -> bool:
    """Tokenised texts often leave out the spaces."""
    following = element.getnext()
    if element.tag not in ("w", "pc") or following is None or following.tag != "w":
        return False
    is_joined = element.get("join") in ("right", "both") or following.get("join") in ("left", "both")
    return not is_joined and (element.tag == "w" or (element.text or "") in tuple(".,;:!?·"))


def finished(text: str) -> str:
    """Words are joined across breaks, and one that is partly lost is lost."""
    text = plain_spaces(text)
    if Sign.GLUE.value in text:
        text = _GLUE.sub("", text)
    return _LOST.sub(LACUNA, text) if Sign.LOST.value in text else text
