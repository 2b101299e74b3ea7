"""Read the verdicts that a user has entered in a copy of the variant list."""

import re
import zlib
from collections.abc import Iterator, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from ncm.errors import NcmError
from ncm.lexicon.edit_types import CLASS_OF_TYPE, CLASS_TYPES
from ncm.readers.file_types import office_format
from ncm.readers.tabular.records import column_name, open_table, read_records
from ncm.variants.listing import ACCEPTED, COLUMNS, FORMULA_SIGN, NOTE_GUARD, RECLASSIFIED, REJECTED

CSV_FORMULA = r"[-=+@\t\r]|\s+[-=+@]"
WITHDRAWN = "withdrawn"
OFFERED_VERDICTS = (ACCEPTED, REJECTED, *CLASS_TYPES, "inflection", "synonym", RECLASSIFIED, WITHDRAWN)
ANY_BYTES = "latin-1"
"""An encoding for looking into a file that may be in any: every byte is a character in it."""

_PAIR = ("source", "target")
_GUARDED_NOTE = re.compile(f"^{NOTE_GUARD}(?={FORMULA_SIGN})")
_VERDICT_NAMES, _NOTE_NAMES = ("verdict", "review", "status", "decision"), ("note", "notes", "comment")
_COLUMNS = {name: (name,) for name in (*_PAIR, "class", "type", "reason", *_VERDICT_NAMES, *_NOTE_NAMES)}
_RAW_HEADER = re.compile(rb"source\W.*target\W.*verdict", re.IGNORECASE)
_VERDICTS = {
    **dict.fromkeys((ACCEPTED, "accept", "yes", "y", "ok", "true"), ACCEPTED),
    **dict.fromkeys((REJECTED, "reject", "no", "n", "noise", "false"), REJECTED),
    **dict.fromkeys((RECLASSIFIED, "reclassify"), RECLASSIFIED),
    **dict.fromkeys((WITHDRAWN, "withdraw"), WITHDRAWN),
    "": "",
}


class SheetRow(NamedTuple):
    """A row as the user left it. Any field but the pair may be empty."""

    line: int
    source: str
    target: str
    verdict: str
    class_: str
    type: str
    reason: str
    note: str
    mistakes: tuple[str, ...]


def review_columns(path: Path) -> set[str] | None:
    """Name the columns of an exported list or a sheet of verdicts: none if it does not parse, None for other files."""
    try:
        header, _ = open_table(path, _COLUMNS, _PAIR, ANY_BYTES)
    except NcmError:
        return set() if _mentions_the_header(path) else None
    names = {*map(column_name, header.cells)}
    return None if "pairing" in names or names.isdisjoint({"reason", *_VERDICT_NAMES, *_NOTE_NAMES}) else names


def own_work_in(path: Path, columns: Set[str]) -> str | None:
    """Name what a review sheet with these columns holds that no review takes in, if anything."""
    parts = _workbook_parts(path) or {}
    if sum(name.startswith("xl/worksheets/sheet") for name in parts) > 1 or any("comments" in name for name in parts):
        return "sheets or comments"
    own = {name for name in columns - {"", *COLUMNS} if not re.fullmatch(r"references.?\d*", name)}
    return f"a column {min(own)!r}" if own and {"verdict", "note"} <= columns else None


def _mentions_the_header(path: Path) -> bool:
    if (parts := _workbook_parts(path)) is not None:
        return any(b">verdict<" in part and b">source<" in part for part in parts.values())
    with path.open("rb") as file:
        return bool(_RAW_HEADER.search(file.read(4096).replace(b"\0", b"")))


def _workbook_parts(path: Path) -> dict[str, bytes] | None:
    with suppress(NcmError, BadZipFile, zlib.error):
        if office_format(path) == "table":
            with ZipFile(path) as archive:
                return {name: archive.read(name) for name in archive.namelist()}
    return None


def read_marks(path: Path, encoding: str | None) -> Iterator[SheetRow]:
    """Read and check the rows of a sheet. A class or a type in the column of verdicts reclassifies its pair."""
    for line, written in read_records(path, _COLUMNS, _PAIR, encoding):
        cells = {name: " ".join(_unguarded(cell).split()) for name, cell in written.items()}
        source, target, reason = (cells.get(name, "") for name in ("source", "target", "reason"))
        note = _GUARDED_NOTE.sub("", "; ".join(filter(None, map(cells.get, _NOTE_NAMES))))
        first, *others = [_name(cells[name]) for name in _VERDICT_NAMES if name in cells] or [""]
        verdict = first or next((other for other in others if other and other in _VERDICTS), "")
        class_, type_ = (_name(cells.get(name, "")) for name in ("class", "type"))
        if verdict in CLASS_TYPES:
            verdict, class_, type_ = RECLASSIFIED, verdict, ""
        elif verdict in CLASS_OF_TYPE:
            verdict, class_, type_ = RECLASSIFIED, "", verdict
        elif class_ == "noise":
            verdict, class_ = REJECTED, ""
        mistakes = [
            f"{value!r} is no {name}; use one of {', '.join(choices)}"
            for name, value, allowed, choices in (
                ("verdict", verdict, _VERDICTS, (ACCEPTED, REJECTED, RECLASSIFIED, WITHDRAWN)),
                ("class", class_, CLASS_TYPES, CLASS_TYPES),
                ("type", type_, CLASS_OF_TYPE, CLASS_OF_TYPE),
            )
            if value and value not in allowed
        ]
        if verdict and not (source and target):
            mistakes.append("a verdict needs a source and a target")
        if mistakes or (source and target):
            yield SheetRow(line, source, target, _VERDICTS.get(verdict, ""), class_, type_, reason, note, (*mistakes,))


def _name(cell: str) -> str:
    return cell.lower().replace(" ", "-")


def _unguarded(cell: str) -> str:
    """Take away the apostrophe by which a CSV export keeps a cell from being a formula."""
    return cell[1:] if re.match(f"'(?:{CSV_FORMULA})", cell) else cell
