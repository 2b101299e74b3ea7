"""Read the witnesses of a TEI apparatus in parallel segmentation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ncm.errors import file_error
from ncm.readers.metadata import period_of
from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.spacing import BOUNDARY, LOST, finished
from ncm.readers.versions.tei_text import Edge, Piece, flow
from ncm.readers.versions.xml import XML_ID, Element, line_of, text_in
from ncm.text.passages import LACUNA, Passage, Period, Version

LEMMA = "lem"  # the version made of the editor's readings, where those name no witness
COLLATEX_ROOTS = ("apparatus", "root")

_OTHERS = ""  # stands for the witnesses that an app does not cite
_BREAKS_OFF, _RESUMES = ("lacunaStart", "witEnd"), ("lacunaEnd", "witStart")


class _Reading(NamedTuple):
    parts: "list[str | dict[str, _Reading]]"  # text, or the readings of an app by witness
    breaks_off: bool = False
    resumes: bool = False


class _Apparatus(NamedTuple):
    document: Document
    members: Mapping[str, list[str]]  # the witnesses that a siglum stands for
    is_negative: bool  # it cites only the witnesses that depart from the lemma
    omits_silently: bool  # as CollateX does, it does not cite a witness that has nothing
    edge: str  # what stands around each app


_UNKNOWN = _Reading([LOST])


def read_witnesses(document: Document, root: Element, blocks: Mapping[str, Sequence[Piece]]) -> list[Version]:
    """Make a version of each witness. `blocks` has the pieces of each passage by its id."""
    declared = {_siglum(witness): witness for witness in root.iter("witness") if _siglum(witness)}
    pieces = [piece for block in blocks.values() for piece in block]
    apps = [app for piece in pieces if not isinstance(piece, str) for app in piece.iter("app")]
    _check_method(document, root, apps)
    lemmas = [is_own for app in apps for is_own in _uncited_lemmas(app)]
    is_collatex = root.tag in COLLATEX_ROOTS
    is_unspaced = is_collatex and not any(text != text.strip() for app in apps for text in _texts_at(app))
    is_negative = 2 * sum(lemmas) > len(lemmas)
    apparatus = _Apparatus(document, _members(root, declared), is_negative, is_collatex, BOUNDARY * 2 * is_unspaced)
    readings = [_Reading(_parts(block, apparatus)) for block in blocks.values()]
    cited = dict.fromkeys(name for reading in readings for name in _names(reading) if name != _OTHERS)
    if not any(lemmas) and LEMMA not in declared:
        cited.pop(LEMMA, None)
    if is_negative:
        cited |= dict.fromkeys(declared)
    versions = []
    for name in (name for name in dict.fromkeys([LEMMA, *declared, *cited]) if name in cited):
        texts = zip(blocks, _texts(readings, name), strict=True)
        passages = tuple(Passage(passage_id, text) for passage_id, text in texts if text is not None)
        date = date_in(declared[name]) if name in declared else None
        has_lacunae = any(LACUNA in passage.text for passage in passages)
        versions.append(Version(name, passages, is_witness=True, date=date, has_lacunae=has_lacunae))
    return versions


def _check_method(document: Document, root: Element, apps: Sequence[Element]) -> None:
    """Refuse the other methods, by which an app stands beside the text that it replaces and would be read as more."""
    methods = {encoding.get("method") for encoding in root.iter("variantEncoding")}
    for app in apps:
        points = ("loc" in app.attrib and not methods) or not app.get("from", "0")[:1].isdecimal()
        if points or methods - {"parallel-segmentation"}:
            reason = "only parallel segmentation is read, which variantEncoding declares"
            raise file_error(document.path, f"an app that points to its place; {reason}", line_of(app))


def _texts_at(app: Element) -> list[str]:
    """List the text around an app and that of its readings, at whose ends the Java CollateX leaves out the spaces."""
    parent = app.getparent()
    return [text for text in (app.tail, None if parent is None else parent.text, *(rdg.text for rdg in app)) if text]


def _siglum(element: Element) -> str:
    return element.get(XML_ID) or element.get("id") or element.get("n") or ""


def _members(root: Element, declared: Mapping[str, Element]) -> dict[str, list[str]]:
    """Map each siglum to the witnesses that it stands for: a group's members, or that whose first hand it is."""
    members = {f"{name}*": [name] for name in declared if f"{name}*" not in declared}
    members |= {own: [name] for name, witness in declared.items() if (own := witness.get("n")) and own not in declared}
    for group in root.iter("listWit", "witness"):
        if _siglum(group) and (inside := [_siglum(witness) for witness in group.iterdescendants("witness")]):
            members[_siglum(group)] = inside if group.tag == "listWit" else [_siglum(group)]
    return members


def _parts(pieces: Iterable[Piece | Edge], apparatus: _Apparatus) -> list[str | dict[str, _Reading]]:
    parts: list[str | dict[str, _Reading]] = []
    for piece in pieces:
        if isinstance(piece, str | Edge):
            parts.append(piece if isinstance(piece, str) else " ")
        else:
            parts += apparatus.edge, _readings(piece, apparatus), apparatus.edge
    return parts


def _readings(app: Element, apparatus: _Apparatus) -> dict[str, _Reading]:
    """Give each witness its reading of an app. Its own siglum outranks its group's, and else the first counts."""
    own: dict[str, _Reading] = {}
    shared: dict[str, _Reading] = {_OTHERS: _Reading([])} if apparatus.omits_silently else {}
    for element, sigla in _cited(app, ""):
        is_lost = element.get("type", "").startswith("lac")
        parts = _parts([LOST] if is_lost else flow(element, element, apparatus.document), apparatus)
        reading = _Reading(parts, *(any(child.tag in tags for child in element) for tags in (_BREAKS_OFF, _RESUMES)))
        for names in _witnesses(sigla, apparatus):
            for name in names:
                (own if len(names) == 1 else shared).setdefault(name, reading)
        if element.tag == "lem":
            own.setdefault(LEMMA, reading)
        if element.tag == "lem" and not sigla and apparatus.is_negative:
            shared.setdefault(_OTHERS, reading)
        if not sigla:  # a reading that only holds further apps is that of their witnesses
            inner = (name for part in parts if isinstance(part, dict) for name in part)
            shared |= {name: reading for name in inner if name not in (LEMMA, _OTHERS)}
    for aside in app.iterchildren("note", "witDetail", "wit"):
        apparatus.document.leave_out(Paratext.NOTES, text_in(aside))
        if _OTHERS in shared and aside.get("type", "").startswith(("lac", "ambig")):
            shared |= {name: _UNKNOWN for names in _witnesses(aside.get("wit", ""), apparatus) for name in names}
    return own | {name: reading for name, reading in shared.items() if name not in own}


def _witnesses(sigla: str, apparatus: _Apparatus) -> Iterator[list[str]]:
    for siglum in (siglum.rpartition("#")[2] for siglum in sigla.split()):
        yield apparatus.members.get(siglum, [siglum])


def _cited(group: Element, sigla: str) -> Iterator[tuple[Element, str]]:
    for child in group:
        if child.tag == "rdgGrp":
            yield from _cited(child, child.get("wit", sigla))
        elif child.tag in ("lem", "rdg"):
            yield child, child.get("wit", sigla)


def _names(reading: _Reading) -> Iterator[str]:
    for part in reading.parts:
        if isinstance(part, dict):
            yield from part
            for inner in {id(inner): inner for inner in part.values()}.values():
                yield from _names(inner)


def _uncited_lemmas(app: Element) -> list[bool]:
    """Tell for each lemma that names no witness whether it is a reading of its own, which no other repeats."""
    texts = [(element.tag, sigla, "".join(text_in(element).split())) for element, sigla in _cited(app, "")]
    repeated = {text for tag, _, text in texts if tag == "rdg"}
    return [text not in repeated for tag, sigla, text in texts if tag == "lem" and not sigla]


def _texts(blocks: Sequence[_Reading], name: str) -> list[str | None]:
    """Assemble a witness's text of each block; None where all of it is unknown."""
    stretches: list[list[str]] = []
    is_extant, known_from = True, 0

    def follow(reading: _Reading) -> None:
        nonlocal is_extant, known_from
        if reading.resumes and is_extant and not known_from:  # the witness begins only here
            stretches[:] = [[_unknown("".join(stretch))] for stretch in stretches]
        if reading.resumes:
            is_extant, known_from = True, len(stretches)
        for part in reading.parts:
            if not isinstance(part, str):
                follow(part.get(name) or part.get(_OTHERS, _UNKNOWN))
            elif part:
                stretches[-1].append(part if is_extant else _unknown(part))
        if reading.breaks_off:
            is_extant = False
            stretches[-1].append(LOST)

    for block in blocks:
        stretches.append([])
        follow(block)
    texts = finished(["".join(stretch) for stretch in stretches])
    return [None if text == LACUNA else text for text in texts]


def _unknown(text: str) -> str:
    """Mark text as lost, but keep the spaces at its ends, which show whether the words next to it are whole."""
    return f"{' ' * text[:1].isspace()}{LOST}{' ' * text[-1:].isspace()}"


def date_in(element: Element) -> Period | None:
    for date in element.iter("origDate", "date", "docDate"):
        begins = period_of(date.get("when") or date.get("notBefore") or date.get("from", ""))
        ends = period_of(date.get("when") or date.get("notAfter") or date.get("to", ""))
        return Period(begins.earliest, ends.latest) if begins and ends else None
    return None
