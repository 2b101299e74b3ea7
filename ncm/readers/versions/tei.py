"""Read TEI: one version, one for each edition in a corpus, or with an apparatus one for each witness."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.fuzz import ratio

from ncm.errors import file_error
from ncm.readers.metadata import period_of
from ncm.readers.thresholds import READERS
from ncm.readers.versions.apparatus import COLLATEX_ROOTS, date_in, read_witnesses
from ncm.readers.versions.document import Document, Entry, Paratext, distinct_ids, numbered_passages
from ncm.readers.versions.spacing import LINE_END, finished, has_text, with_whole_words
from ncm.readers.versions.tei_ids import cite
from ncm.readers.versions.tei_text import BLOCKS, Edge, Piece, flow, mark_epidoc
from ncm.readers.versions.xml import XML_ID, Element, line_of, read_xml, text_in
from ncm.text.keys import phrase_key
from ncm.text.passages import LACUNA, Passage, Period, Version
from ncm.text.references import standard_id

_DATED = (
    "teiHeader//creation",
    "teiHeader//origin",
    "teiHeader//sourceDesc",
    "text/front//docDate",
    "text/front//docImprint",
)


def read_tei(document: Document) -> list[Version]:
    root = read_xml(document)
    if root.find(".//body") is None and root.tag.startswith(("TEI", "tei")):
        raise file_error(document.path, "this TEI has no body")
    if (include := next((part for body in root.iter("body") for part in body.iter("include")), None)) is not None:
        cause = "it includes another file, and no other is read; resolve that first"
        raise file_error(document.path, cause, line_of(include))
    if root.find(".//app//*[@wit]") is None:  # an apparatus without witnesses only offers a choice
        for app in root.iter("app"):
            app.tag = "choice"
    for body in [*root.iter("body")]:
        mark_epidoc(body)
    if not (editions := _editions(root, document.alone)):
        return _read_text(root, root, document)
    for path, kind in (("teiHeader", Paratext.HEADER), ("text/front", Paratext.FRONT), ("text/back", Paratext.BACK)):
        document.leave_out(kind, " ".join(map(text_in, root.findall(path))))
    versions: list[Version] = []
    for edition, name in zip(editions, _names(editions, document.name), strict=True):
        own = replace(document, name=name, left_out=Counter(), remarks=[])
        edition.getparent().remove(edition)  # type: ignore[union-attr]  # so that its place is no part of its ids
        versions += map(own.accounted, _read_text(edition, root, own))
    return versions


def _editions(root: Element, alone: bool) -> list[Element]:
    """Give the texts of a corpus or group if they are editions: they begin alike, or a corpus is mined alone."""
    texts = root.findall("TEI") or root.findall("text/group/text")
    if len(texts) < 2 or root.find(".//app") is not None:
        return []
    bodies = (body for text in texts for body in text.iter("body"))
    openings = [phrase_key(text_in(body))[: READERS.opening_characters] for body in bodies]
    begin_alike = all(ratio(*pair) >= READERS.opening_agreement for pair in pairwise(openings))
    return texts if begin_alike or (alone and texts[0].tag == "TEI") else []


def _names(editions: Sequence[Element], stem: str) -> list[str]:
    titles = [" ".join((edition.findtext("teiHeader/fileDesc/titleStmt/title") or "").split()) for edition in editions]
    for names in (*([edition.get(name, "") for edition in editions] for name in (XML_ID, "n")), titles):
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"{stem}-{number}" for number in range(1, len(editions) + 1)]


def _read_text(text: Element, root: Element, document: Document) -> list[Version]:
    parts = _joined(_parts(text, document))
    elements, blocks = [element for element, _ in parts], [pieces for _, pieces in parts]
    ids, are_standard = (["1"], False) if text.tag in COLLATEX_ROOTS and len(parts) == 1 else cite(elements)
    ids = [standard_id(name, document.layout.books) for name in ids]
    if any(not isinstance(piece, str) for pieces in blocks for piece in pieces):
        return read_witnesses(document, root, dict(zip(distinct_ids(ids), blocks, strict=True)))
    texts = ["".join(map(str, pieces)) for pieces in blocks]
    texts = finished(texts if are_standard else with_whole_words(texts))
    if are_standard:
        passages = numbered_passages(document, map(Entry, map(line_of, elements), ids, texts))
    else:
        passages = tuple(passage for passage in map(Passage, distinct_ids(ids), texts) if passage.text)
    has_lacunae = any(LACUNA in own for own in texts)
    return [Version(document.name, passages, are_standard, date=_date(text, root), has_lacunae=has_lacunae)]


def _date(text: Element, root: Element) -> Period | None:
    """Date the source of a text. The date of its file, in the first publicationStmt, is not that."""
    parts = (part for holder in (text, root) for path in _DATED for part in holder.iterfind(path))
    dates = (date for part in parts for date in part.iter("origDate", "date", "docDate"))
    return next(filter(None, (date_in(date) or period_of(text_in(date)) for date in dates)), None)


def _joined(parts: Iterator[tuple[Element, list[Piece]]]) -> list[tuple[Element, list[Piece]]]:
    """Put a speaker who is kept before the first words of the speech, and the parts of a numbered line together."""
    joined: list[tuple[Element, list[Piece]]] = []
    for element, pieces in parts:
        before = joined[-1][0] if joined else element
        is_rest = element.get("part") in ("M", "F") and element.get("n", "") == before.get("n")
        if joined and (before.tag == "speaker" or is_rest):
            pieces = [*joined.pop()[1], LINE_END, *pieces]
        joined.append((element, pieces))
    return joined


def _parts(text: Element, document: Document) -> Iterator[tuple[Element, list[Piece]]]:
    """Yield each stretch of text with the element that names it. Apps with no text around them stand each alone."""
    block: Element = text
    pieces: list[Piece] = []
    for piece in [*flow(text, text, document), Edge(text)]:
        if not isinstance(piece, Edge):
            pieces.append(piece)
            continue
        apps = [piece for piece in pieces if not isinstance(piece, str)]
        has_words = has_text("".join(piece for piece in pieces if isinstance(piece, str)))
        if has_words or (apps and (block.tag in BLOCKS or block.tag in COLLATEX_ROOTS)):
            yield block, pieces
        else:
            for app in apps:
                yield app, [app]
        block, pieces = piece.block, []
