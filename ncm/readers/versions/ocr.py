"""Read PAGE and ALTO, which OCR writes. A region of text is a passage, known by its page and its first line: 3.12."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.spacing import IN_WORD, LINE_END, NO_SPACE, finished, with_whole_words
from ncm.readers.versions.xml import Element, read_xml
from ncm.text.characters import BREAKING_HYPHENS
from ncm.text.passages import Passage, Version

# PAGE's types of region, and the labels of SegmOnto.
_PARATEXT = {
    "header|footer|page.?number|signature|catch.?word|runningtitle|numbering|quiremarks": Paratext.RUNNING_HEADS,
    "footnote|endnote|margin": Paratext.NOTES,
    "caption|credit|graphiczone|stampzone": Paratext.FIGURES,
    "heading": Paratext.HEADINGS,
    "toc-entry": Paratext.NAVIGATION,
}
_MARGINS = {"TopMargin": "header", "BottomMargin": "footer"}
_NUMBER = re.compile(r"\W*\d{1,4}\W*")


class Region(NamedTuple):
    label: str
    lines: list[str]


def read_page(documents: Sequence[Document]) -> Version:
    """Read PAGE files as the pages of one text."""
    return _version(documents[0], (_page_regions(page) for one in documents for page in read_xml(one).iter("Page")))


def read_alto(documents: Sequence[Document]) -> Version:
    """Read ALTO files as the pages of one text."""
    return _version(documents[0], (page for one in documents for page in _alto_pages(read_xml(one))))


def _version(document: Document, pages: Iterable[Iterable[Region]]) -> Version:
    ids: list[str] = []
    texts: list[str] = []
    for number, page in enumerate(pages, 1):
        line = 1
        for lines in _with_initials([*_text_regions(page, document)]):
            ids.append(f"{number}.{line}")
            texts.append(LINE_END.join(lines))
            line += len(lines)
    passages = map(Passage, ids, finished(with_whole_words(texts)))
    return Version(document.name, tuple(passage for passage in passages if passage.text), has_ids=False)


def _text_regions(page: Iterable[Region], document: Document) -> Iterator[Region]:
    for region in page:
        lines = [*filter(None, map(str.strip, region.lines))]
        label = "page-number" if _NUMBER.fullmatch(" ".join(lines)) else region.label.lower()
        kind = next((kind for pattern, kind in _PARATEXT.items() if re.search(pattern, label)), None)
        if kind and not document.keeps(kind):
            document.leave_out(kind, " ".join(lines))
        elif lines:
            yield Region(label, lines)


def _with_initials(regions: Sequence[Region]) -> Iterator[list[str]]:
    """Put each drop capital before the nearest region that begins with a small letter, or else before the next."""
    texts = {at: region.lines for at, region in enumerate(regions) if not re.search("drop.?capital", region.label)}
    for at, initial in enumerate(regions):
        if at not in texts:
            near = min(texts, key=lambda other: (not texts[other][0][0].islower(), abs(other - at - 0.25)), default=at)
            first, *rest = texts.get(near, [""])
            texts[near] = ["".join(initial.lines) + first, *rest]
    return (texts[at] for at in sorted(texts))


def _page_regions(page: Element) -> Iterator[Region]:
    order = [name for group in page.findall("ReadingOrder") for name in _reading_order(group)]
    for region in _in_order([*page.iter("TextRegion", "TableCell")], order, "id"):
        lines = [_page_text(line) for line in sorted(region.findall("TextLine"), key=_index)]
        if not any(lines) and region.find(".//TextRegion") is None:
            lines = _page_text(region).splitlines()
        structure = re.search(r"structure \{[^}]*type:([^;}]*)", region.get("custom", ""))
        yield Region(structure[1] if structure else region.get("type", ""), lines)


def _reading_order(group: Element) -> Iterator[str]:
    for member in sorted(group, key=_index):
        yield member.get("regionRef", "")
        yield from _reading_order(member)


def _page_text(element: Element) -> str:
    """Give an element's main reading, which has the lowest index; without any, that of its words or glyphs."""
    readings = sorted(element.findall("TextEquiv"), key=_index)
    text = readings and (readings[0].findtext("Unicode") or readings[0].findtext("PlainText"))
    words, glyphs = (map(_page_text, element.findall(tag)) for tag in ("Word", "Glyph"))
    return text or " ".join(words) or "".join(glyphs)


def _index(element: Element) -> int:
    return int(index) if (index := element.get("index", "")[:9]).isdecimal() else 0


def _alto_pages(root: Element) -> Iterator[list[Region]]:
    labels = {tag.get("ID"): tag.get("LABEL", "") for tags in root.iter("Tags") for tag in tags}
    order = [name for member in root.iter("ElementRef") for name in member.get("REF", "").split()]
    for page in root.iter("Page"):
        regions = []
        for block in _in_order([*page.iter("TextBlock")], order, "ID"):
            around = [block, *block.iterancestors()]
            names = [labels.get(name, "") for part in around for name in part.get("TAGREFS", "").split()]
            names += (_MARGINS.get(part.tag, part.tag) for part in around if part.tag.endswith("Margin"))
            regions.append(Region(" ".join(names), [*map(_alto_line, block.iter("TextLine"))]))
        yield regions


def _alto_line(line: Element) -> str:
    """Give a line's text. A broken word may also be given whole, which tells whether the hyphen is its own."""
    words = line.findall("String")
    text = " ".join(word.get("CONTENT", "") for word in words)
    if not words or (line.find("HYP") is None and words[-1].get("SUBS_TYPE") != "HypPart1"):
        return text
    start, whole = words[-1].get("CONTENT", "").rstrip(BREAKING_HYPHENS), words[-1].get("SUBS_CONTENT")
    ending = "-" if not whole else f"-{NO_SPACE}{IN_WORD}" if whole.startswith(f"{start}-") else IN_WORD
    return text.rstrip(BREAKING_HYPHENS) + ending


def _in_order(regions: Sequence[Element], order: Sequence[str], attribute: str) -> list[Element]:
    """Put each region where the order names it, a part of it, or what it is part of; or else after the one before."""
    places = {name: place for place, name in reversed([*enumerate(order)]) if name}
    if not places:
        return [*regions]
    keys, place = {}, -1
    for region in regions:
        names = (part.get(attribute) for part in (region, *region.iterancestors(), *region.iterdescendants()))
        keys[region] = place = next((places[name] for name in names if name in places), place)
    return sorted(regions, key=keys.__getitem__)
