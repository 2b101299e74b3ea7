"""Read the running text of a TEI file with the place of each character in the file, so that it can be marked up.

lxml checks the file and gives the elements, but no offsets. So the file is scanned once more, in step with them.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ncm.errors import file_error
from ncm.readers.files import open_text
from ncm.readers.layout import Layout
from ncm.readers.versions.document import Document
from ncm.readers.versions.spacing import IN_WORD, LINE_END, LOST, PAGE_END
from ncm.readers.versions.tei_text import BLOCKS, CONTAINERS, edge_of, stand_in
from ncm.readers.versions.xml import Element, line_of, read_xml
from ncm.resources import language_tables
from ncm.text.characters import BREAKING_HYPHENS

_QUOTED = "\"[^\"]*\"|'[^']*'"
_TOKEN = re.compile(
    rf"<!--.*?-->|<\?.*?\?>|(?P<data><!\[CDATA\[.*?\]\]>)"
    rf"|<!DOCTYPE(?:{_QUOTED}|[^\[>\"']|\[(?:<!--.*?-->|<\?.*?\?>|{_QUOTED}|[^\]\"'])*+\])*+>"
    rf"|(?P<close></[^>]*>)|(?P<open><(?P<prefix>[^\s/>:]+:)?(?:{_QUOTED}|[^>\"'])*+>)"
    r"|&(?P<entity>[^;]+);|(?P<space>[ \t\r\n]+)|(?P<text>[^<& \t\r\n]+(?: [^<& \t\r\n]+)*+)",
    re.DOTALL,
)
_NAMESPACE = "http://www.tei-c.org/ns/1.0"
_OTHER_NAMESPACE = re.compile(rf"""\sxmlns\s*=\s*["'](?!{re.escape(_NAMESPACE)}["'])""")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_UNKNOWN = "0"  # stands for what cannot be read, since a word with a digit stays as it is

# What stands beside the text and is read on its own; and what is not read, being no text or an editor's work.
_ASIDES = {"note", "del", "figure", "lem", "rdg", "label", "rt", "text", "floatingText"}
_NO_TEXT = {"teiHeader", "facsimile", "sourceDoc", "standOff", "listWit", "fw", "desc", "figDesc", "metamark", "index"}
_SETTLED = {
    *("choice", "orig", "reg", "sic", "corr", "abbr", "expan", "am", "ex", "foreign", "num", "formula", "code", "eg"),
    *("egXML", "ident", "idno", "gi", "att", "val", "tag", "locus", "geo", "email", "postCode", "postBox", "fs", "wit"),
    *("binaryObject", "witDetail", "interp", "interpGrp", "certainty"),
}
_WITHOUT_MARKUP = {"c", "g", "m", "pc"}  # no choice may stand in these


@dataclass(eq=False, slots=True)
class Node:
    """An element, with its offsets in the file and in the text of its flow."""

    parent: "Node | None"
    element: Element
    prefix: str
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    text_start: int = 0
    text_end: int = 0
    depth: int = 0
    is_read: bool = True
    is_free: bool = True  # its words may change
    word: "Node | None" = None  # the outermost w that it is, or is in

    @property
    def is_block(self) -> bool:
        return self.element.tag in BLOCKS or self.element.tag in CONTAINERS or self.element.tag in _ASIDES

    @property
    def holds_markup(self) -> bool:
        return self.element.tag not in _WITHOUT_MARKUP


class Piece(NamedTuple):
    """Text of a flow from `at` on, which is written from `start` to `end` in the file."""

    at: int
    text: str
    start: int
    end: int
    node: Node
    is_free: bool

    def place_of(self, at: int) -> int | None:
        """Find an offset of the flow in the file. There is none inside an entity."""
        if at == self.at + len(self.text):
            return self.end
        return self.start + at - self.at if at == self.at or self.end - self.start == len(self.text) else None


class Flow(NamedTuple):
    """The text of a block or of a note."""

    text: str
    pieces: list[Piece]


@dataclass
class _Writer:
    """Gathers a flow. White space and breaks wait until the next text tells what they come to."""

    flows: list[Flow]
    pieces: list[Piece] = field(default_factory=list)
    length: int = 0
    waiting: str = ""

    @property
    def is_broken_off(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].text.endswith((*BREAKING_HYPHENS,))

    def write(self, text: str, start: int, end: int, node: Node, is_free: bool) -> None:
        if text and (gap := self._gap()):
            self.pieces.append(Piece(self.length, gap, start, start, node, True))
            self.length += len(gap)
        if text and node.word and not node.word.text_end:
            node.word.text_start = self.length
        if text or not self.is_broken_off:
            self.pieces.append(Piece(self.length, text, start, end, node, is_free))
        else:
            self.pieces[-1] = self.pieces[-1]._replace(is_free=False)
        self.length += len(text)
        if text and node.word:
            node.word.text_end = self.length

    def close(self) -> None:
        """End the flow, unless a word goes on into the next block."""
        if self.is_broken_off:
            self.waiting += LINE_END
        elif self.length:
            self.flush()

    def flush(self) -> None:
        self.flows.append(Flow("".join(piece.text for piece in self.pieces), self.pieces))
        self.pieces, self.length, self.waiting = [], 0, ""

    def _gap(self) -> str:
        """Only a plain space lets two words become one, so any other gap is a tab."""
        waiting, self.waiting = self.waiting, ""
        if self.is_broken_off and any(sign in waiting for sign in (IN_WORD, LINE_END, PAGE_END, "\n")):
            return "\n"
        if IN_WORD in waiting or not waiting.strip(f"<{PAGE_END}"):
            return ""
        return " " if waiting.isspace() else "\t"


def read_tei_source(path: Path, encoding: str | None, language: str) -> tuple[str, list[Flow]]:
    """Give a file as it is written, and its flows. Only its main language and this one are free to change."""
    root = read_xml(Document(path, path.stem, Layout(encoding=encoding), alone=True))
    if (namespace := root.nsmap.get(None, _NAMESPACE)) != _NAMESPACE and _NAMESPACE not in root.nsmap.values():
        raise file_error(path, f"this XML is not TEI, but has the namespace {namespace}", line_of(root))
    if root.tag == "TEI.2":
        raise file_error(path, "this is TEI P4, which has no <choice>; convert it to P5", line_of(root))
    declared = getattr(root.getroottree().docinfo, "internalDTD", None)
    entities = {entity.name: entity.content or "" for entity in (declared.iterentities() if declared else ())}
    if any("<" in content for content in entities.values()):
        raise file_error(path, "its entities hold markup; expand them first, as `xmllint --noent` does")
    with open_text(path, encoding) as file:
        source = file.read()
    return source, _flows(source, root, entities, {_main_language(root), language})


def _flows(source: str, root: Element, entities: Mapping[str, str], languages: Set[str]) -> list[Flow]:
    flows: list[Flow] = []
    elements, writers, node = root.iter(), [_Writer(flows)], None
    for token in _TOKEN.finditer(source):
        if token["open"]:
            node = _opened(token, next(elements), node, languages)
            _enter(node, writers)
        if node and (token["close"] or token[0].endswith("/>") * bool(token["open"])):
            node.content_end, node.end = token.start() if token["close"] else token.end(), token.end()
            _leave(node, writers)
            node = node.parent
        elif node and node.is_read and token["space"]:
            writers[-1].waiting += token["space"]
        elif node and node.is_read and (token["text"] or token["entity"] or token["data"]):
            text = token["text"] or html.unescape(
                entities.get(token["entity"], token[0]) if token["entity"] else _UNKNOWN
            )
            writers[-1].write(text, *token.span(), node, node.is_free and not token["data"])
    writers[0].flush()
    return flows


def _opened(token: re.Match[str], element: Element, parent: Node | None, languages: Set[str]) -> Node:
    node = Node(parent, element, token["prefix"] or "", *token.span())
    if parent:
        is_foreign = node.prefix != parent.prefix or bool(_OTHER_NAMESPACE.search(token[0]))
        is_text = element.tag not in _NO_TEXT and element.tag not in _SETTLED and element.tag != "gap"
        node.depth, node.word, node.is_read = (
            parent.depth + 1,
            parent.word,
            parent.is_read and is_text and not is_foreign,
        )
        node.is_free = parent.is_free
    if _XML_LANG in element.attrib:
        node.is_free = _language_of(element) in languages and (not node.word or node.word.is_free)
    if element.tag == "w":
        node.word = node.word or node
        node.is_free &= element.get("part", "N") == "N" and {"reg", "norm"}.isdisjoint(element.attrib)
    return node


def _enter(node: Node, writers: list[_Writer]) -> None:
    element, parent, writer = node.element, node.parent, writers[-1]
    if not parent or not parent.is_read:
        return
    sign = stand_in(element, parent.element)
    if element.tag in _ASIDES or element.tag in _NO_TEXT:
        writer.write("", node.start, node.start, parent, is_free=False)  # so that no choice takes it in
        writer.waiting += "<" if element.tag in ("del", "metamark") else "\t"
    elif sign == LOST or not node.is_read:
        writer.write(_UNKNOWN, node.start, node.start, parent, is_free=False)
    elif node.is_block:
        writer.close()
    else:
        writer.waiting += "<" + (sign or edge_of(element, "left", "MF"))
    if element.tag in _ASIDES:
        node.word = None
        writers.append(_Writer(writer.flows))


def _leave(node: Node, writers: list[_Writer]) -> None:
    if not node.parent or not node.parent.is_read:
        return
    if node.element.tag in _ASIDES:
        writers.pop().flush()
    elif node.is_block:
        writers[-1].close()
    elif node.is_read:
        writers[-1].waiting += "<" + edge_of(node.element, "right", "IM")


def _main_language(root: Element) -> str:
    sizes: Counter[str] = Counter()
    for language, text in _in_languages(root, ""):
        sizes[language] += len(text.strip())
    return max(sizes, key=sizes.__getitem__)


def _in_languages(element: Element, around: str) -> Iterator[tuple[str, str]]:
    language = _language_of(element) if _XML_LANG in element.attrib else around
    yield language, element.text or ""
    for child in element:
        yield from _in_languages(child, language) if child.tag not in _NO_TEXT else ()
        yield language, child.tail or ""


def _language_of(element: Element) -> str:
    code = element.get(_XML_LANG, "").lower().partition("-")[0]
    return language_tables()["aliases"].get(code, code)
