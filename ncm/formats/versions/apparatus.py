"""The witnesses of a TEI apparatus in parallel segmentation. Where one is not cited, it is unknown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ncm.errors import file_error
from ncm.formats.dates import period_of
from ncm.formats.versions.tei_text import Edge, Piece, Sign, finished, flow
from ncm.formats.versions.xml import XML_ID, Element, line_of
from ncm.text.passages import LACUNA, Passage, Period, Version

LEMMA = "lem"
"""The version made of the editor's readings, where those name no witness."""

_BREAKS_OFF, _RESUMES = ("lacunaStart", "witEnd"), ("lacunaEnd", "witStart")


class Block(NamedTuple):
    id: str
    pieces: Sequence[Piece]


class _Reading(NamedTuple):
    parts: "list[str | dict[str, _Reading]]"  # text, or the readings of an app by witness
    breaks_off: bool = False
    resumes: bool = False


def read_witnesses(path: Path, root: Element, blocks: Sequence[Block]) -> list[Version]:
    declared = {_siglum(witness): witness for witness in root.iter("witness") if _siglum(witness)}
    apps = [
        app for block in blocks for piece in block.pieces if not isinstance(piece, str) for app in piece.iter("app")
    ]
    if pointing := [app for app in apps if app.get("from", "").startswith("#")]:
        raise file_error(
            path, "an app that points to its place; only parallel segmentation is read", line_of(pointing[0])
        )
    members = _members(root, declared)
    readings = [_Reading(_parts(block.pieces, members)) for block in blocks]
    cited = dict.fromkeys(name for reading in readings for name in _names(reading))
    if not any(_has_own_lemma(app) for app in apps):
        cited.pop(LEMMA, None)
    versions = []
    for name in (name for name in dict.fromkeys([LEMMA, *declared, *cited]) if name in cited):
        texts = zip(blocks, _texts(readings, name), strict=True)
        passages = tuple(Passage(block.id, text) for block, text in texts if text is not None)
        date = _date(declared[name]) if name in declared else None
        has_lacunae = any(LACUNA in passage.text for passage in passages)
        versions.append(Version(name, passages, is_witness=True, date=date, has_lacunae=has_lacunae))
    return versions


def _siglum(element: Element) -> str:
    return element.get(XML_ID) or element.get("id") or element.get("n") or ""


def _members(root: Element, declared: Mapping[str, Element]) -> dict[str, list[str]]:
    """The witnesses that a siglum stands for: a group's members, or the witness whose first hand it is."""
    members = {f"{name}*": [name] for name in declared if f"{name}*" not in declared}
    members |= {own: [name] for name, witness in declared.items() if (own := witness.get("n")) and own not in declared}
    for group in root.iter("listWit", "witness"):
        if _siglum(group) and (inside := [_siglum(witness) for witness in group.iterdescendants("witness")]):
            members[_siglum(group)] = inside if group.tag == "listWit" else [_siglum(group)]
    return members


def _parts(pieces: Iterable[Piece | Edge], members: Mapping[str, list[str]]) -> list[str | dict[str, _Reading]]:
    return [
        " " if isinstance(piece, Edge) else piece if isinstance(piece, str) else _readings(piece, members)
        for piece in pieces
    ]


def _readings(app: Element, members: Mapping[str, list[str]]) -> dict[str, _Reading]:
    """A witness's own siglum outranks that of its group, and otherwise its first reading counts."""
    own: dict[str, _Reading] = {}
    shared: dict[str, _Reading] = {}
    for element, sigla in _cited(app, ""):
        is_lost = element.get("type", "").startswith("lac")
        parts = _parts([Sign.LOST.value] if is_lost else flow(element, element), members)
        reading = _Reading(parts, *(any(child.tag in tags for child in element) for tags in (_BREAKS_OFF, _RESUMES)))
        for siglum in (siglum.rpartition("#")[2] for siglum in sigla.split()):
            names = members.get(siglum, [siglum])
            for name in names:
                (own if len(names) == 1 else shared).setdefault(name, reading)
        if element.tag == "lem":
            own.setdefault(LEMMA, reading)
        if not sigla:  # a reading that only holds further apps is that of their witnesses
            shared |= {name: reading for part in parts if isinstance(part, dict) for name in part if name != LEMMA}
    return own | {name: reading for name, reading in shared.items() if name not in own}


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


def _has_own_lemma(app: Element) -> bool:
    """One that names no witness, and that no reading repeats."""
    texts = [
        (element.tag, sigla, "".join("".join(map(str, element.itertext())).split()))
        for element, sigla in _cited(app, "")
    ]
    repeated = {text for tag, _, text in texts if tag == "rdg"}
    return any(tag == "lem" and not sigla and text not in repeated for tag, sigla, text in texts)


def _texts(blocks: Sequence[_Reading], name: str) -> list[str | None]:
    """A witness's text of each block; None where all of it is unknown."""
    lost = Sign.LOST.value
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
                follow(part.get(name, _Reading([lost])))
            elif part:
                stretches[-1].append(part if is_extant else _unknown(part))
        if reading.breaks_off:
            is_extant = False
            stretches[-1].append(lost)

    for block in blocks:
        stretches.append([])
        follow(block)
    texts = [finished("".join(stretch)) for stretch in stretches]
    return [None if text == LACUNA else text for text in texts]


def _unknown(text: str) -> str:
    """The spaces at its ends show whether the words next to it are whole."""
    return f"{' ' * text[:1].isspace()}{Sign.LOST.value}{' ' * text[-1:].isspace()}"


def _date(witness: Element) -> Period | None:
    for date in witness.iter("origDate", "date"):
        first, last = (
            date.get("when") or date.get(a) or date.get(b) for a, b in (("notBefore", "from"), ("notAfter", "to"))
        )
        begins, ends = period_of(first or ""), period_of(last or "")
        return Period(begins.earliest, ends.latest) if begins and ends else None
    return None
