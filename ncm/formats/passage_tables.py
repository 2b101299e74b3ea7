"""Tables of passages and tables of pairs."""

from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.tables import read_records
from ncm.text.passages import Pair, Passage, Status, Version

_ID_NAMES = ("id", "ref", "reference", "osisid", "osis_id", "vref", "verse_id", "passage_id", "key", "verse")
TEXT_NAMES = ("text", "content", "passage", "verse_text")
_PASSAGE_COLUMNS = {"id": _ID_NAMES, "text": TEXT_NAMES}
_PAIR_COLUMNS = {
    "source": ("source", "source_text"),
    "target": ("target", "target_text"),
    "id": _ID_NAMES,
    **{name: (name,) for name in ("source_id", "target_id", "source_version", "target_version")},
}


def read_version(path: Path) -> Version:
    lines: dict[str, int] = {}
    passages = []
    for line, cells in read_records(path, _PASSAGE_COLUMNS, ("text", "id")):
        name, text = cells["id"].strip(), cells["text"]
        if not text.strip():
            continue
        if not name:
            raise file_error(path, "a passage without an id", line)
        if lines.setdefault(name, line) != line:
            raise file_error(path, f"duplicate id {name!r}, first used in line {lines[name]}", line)
        passages.append(Passage(name, text))
    if not passages:
        raise file_error(path, "no passage under the header")
    return Version(path.stem, tuple(passages))


def read_pairs(path: Path) -> Iterator[Pair]:
    """Every row, also one without text. A row without an id is known by its number."""
    number = 0
    for _, cells in read_records(path, _PAIR_COLUMNS, ("source", "target")):
        has_text = bool(cells["source"].strip() or cells["target"].strip())
        number += has_text
        ids = [(cells.get(f"{side}_id") or cells.get("id", "")).strip() or str(number) for side in ("source", "target")]
        versions = [cells.get(f"{side}_version", "").strip() or side for side in ("source", "target")]
        yield pair_of(versions[0], versions[1], Passage(ids[0], cells["source"]), Passage(ids[1], cells["target"]))
    if not number:
        raise file_error(path, "no pair under the header")


def pair_of(source_version: str, target_version: str, source: Passage, target: Passage) -> Pair:
    """A pair that somebody else has linked. Pairs with the same two ids are one place."""
    digest = blake2b(f"{source.id}\t{target.id}".encode(), digest_size=7).digest()
    status = Status.PAIRED if source.text.strip() and target.text.strip() else Status.MISSING
    return Pair(source_version, target_version, (source,), (target,), int.from_bytes(digest), status)
