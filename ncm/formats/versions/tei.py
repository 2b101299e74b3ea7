"""TEI: one version, or with an apparatus one for each witness."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.versions.apparatus import Block, read_witnesses
from ncm.formats.versions.tei_text import BLOCKS, Edge, Piece, finished, flow
from ncm.formats.versions.xml import XML_ID, Element, line_of, read_xml
from ncm.text.passages import LACUNA, Passage, Version
from ncm.text.references import standard_id


def read_tei(path: Path, name: str) -> list[Version]:
    root = read_xml(path)
    bodies = [body for body in root.iter("body") if not any(True for _ in body.iterancestors("body", "front", "back"))]
    if not bodies and root.tag.startswith(("TEI", "tei")):
        raise file_error(path, "this TEI has no body")
    for body in bodies:
        if (include := body.find(".//include")) is not None:
            raise file_error(
                path, "it includes another file, and no other is read; resolve that first", line_of(include)
            )
    if root.find(".//app//*[@wit]") is None:  # an apparatus without witnesses only offers a choice
        for app in root.iter("app"):
            app.tag = "choice"
    parts = [part for body in bodies or [root] for part in _parts(body)]
    numbers = [_number(element) for element, _ in parts]
    # Verses and lines are numbered alike in every edition, but paragraphs are not.
    is_cited = all(numbers) and len(set(numbers)) == len(numbers) and all(part.tag != "p" for part, _ in parts)
    ids = (
        numbers
        if is_cited
        else _unique([_label(part, number) for (part, _), number in zip(parts, numbers, strict=True)])
    )
    blocks = [Block(standard_id(passage_id), pieces) for passage_id, (_, pieces) in zip(ids, parts, strict=True)]
    if any(not isinstance(piece, str) for block in blocks for piece in block.pieces):
        return read_witnesses(path, root, blocks)
    passages = tuple(Passage(block.id, finished("".join(map(str, block.pieces)))) for block in blocks)
    return [Version(name, passages, is_cited, has_lacunae=any(LACUNA in passage.text for passage in passages))]


def _parts(body: Element) -> Iterator[tuple[Element, list[Piece]]]:
    """Each stretch of text with the element that names it. Apps with no text around them stand each alone."""
    block: Element = body
    pieces: list[Piece] = []
    for piece in [*flow(body, body), Edge(body)]:
        if not isinstance(piece, Edge):
            pieces.append(piece)
            continue
        apps = [piece for piece in pieces if not isinstance(piece, str)]
        if finished("".join(piece for piece in pieces if isinstance(piece, str))) or (apps and block.tag in BLOCKS):
            yield block, pieces
        else:
            for app in apps:
                yield app, [app]
        block, pieces = piece.block, []


def _number(element: Element) -> str:
    """Its n after those of the divisions around it: 1.23. An n that repeats them, such as B1K2V3, stands alone."""
    number = ""
    for part in [element, *element.iterancestors()] if element.get("n") else []:
        if part.tag in ("body", "text"):
            break
        own = part.get("n", "").strip()
        if (
            own
            and not own.startswith("urn:")
            and not (number.startswith(own) and not number.isdigit() and len(own) > 1)
        ):
            number = f"{own}.{number}" if number else own
    return number


def _label(element: Element, number: str) -> str:
    return element.get(XML_ID) or number or f"L{line_of(element)}"


def _unique(labels: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    ids = []
    for label in labels:
        seen[label] += 1
        ids.append(label if seen[label] == 1 else f"{label}#{seen[label]}")
    return ids
