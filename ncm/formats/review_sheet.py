"""Read the verdicts that a user has entered in a copy of the variant list."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ncm.classes.verdicts import CLASS_OF_TYPE, CLASS_TYPES
from ncm.errors import NcmError, file_error
from ncm.formats.exports.tables import unguarded
from ncm.formats.tabular.records import column_name, open_table, read_records
from ncm.variants.listing import ACCEPTED, COLUMNS, FORMULA_SIGN, NOTE_GUARD, RECLASSIFIED, REJECTED

WITHDRAWN = "withdrawn"

_PAIR = ("source", "target")
_GUARDED_NOTE = re.compile(f"^{NOTE_GUARD}(?={FORMULA_SIGN})")
_COLUMNS = {
    **{name: (name,) for name in ("source", "target", "class", "type", "reason")},
    "verdict": ("verdict", "review", "status", "decision"),
    "note": ("note", "notes", "comment"),
}
_VERDICTS = {
    **dict.fromkeys((ACCEPTED, "accept", "yes", "y", "ok", "true"), ACCEPTED),
    **dict.fromkeys((REJECTED, "reject", "no", "n", "noise", "false"), REJECTED),
    **dict.fromkeys((RECLASSIFIED, "reclassify"), RECLASSIFIED),
    **dict.fromkeys((WITHDRAWN, "withdraw"), WITHDRAWN),
    "": "",
}


class Mark(NamedTuple):
    """A row as the user left it. Any field but the pair may be empty."""

    line: int
    source: str
    target: str
    verdict: str
    class_: str
    type: str
    reason: str
    note: str


def marks_in_list(path: Path) -> list[Mark]:
    """Read a file that is about to be replaced. Only an exported list or a sheet of verdicts has marks."""
    try:
        # The header is ASCII, and a pair that is misread is at worst taken for a new mark.
        header, _ = open_table(path, _COLUMNS, _PAIR, "latin-1")
    except NcmError:
        return []
    names = {column_name(cell) for cell in header.cells}
    if names.isdisjoint({"reason", *_COLUMNS["verdict"], *_COLUMNS["note"]}) or "pairing" in names:
        return []
    if "reason" in names and (own := names - {"", "references", *COLUMNS, *_COLUMNS["verdict"], *_COLUMNS["note"]}):
        raise file_error(path, f"the column {min(own)!r} is the user's own")
    return [*read_marks(path, "latin-1")]


def read_marks(path: Path, encoding: str | None) -> Iterator[Mark]:
    for line, cells in read_records(path, _COLUMNS, _PAIR, encoding):
        source, target, reason, note = (
            " ".join(unguarded(cells.get(name, "")).split()) for name in ("source", "target", "reason", "note")
        )
        note = _GUARDED_NOTE.sub("", note)
        verdict, class_, type_ = (
            "-".join(cells.get(name, "").lower().split()) for name in ("verdict", "class", "type")
        )
        if verdict in CLASS_TYPES:
            verdict, class_, type_ = RECLASSIFIED, verdict, ""
        elif verdict in CLASS_OF_TYPE:
            verdict, class_, type_ = RECLASSIFIED, "", verdict
        elif class_ == "noise":
            verdict, class_ = REJECTED, ""
        for name, value, allowed in (
            ("verdict", verdict, _VERDICTS),
            ("class", class_, CLASS_TYPES),
            ("type", type_, CLASS_OF_TYPE),
        ):
            if value and value not in allowed:
                choices = (ACCEPTED, REJECTED, RECLASSIFIED, WITHDRAWN) if name == "verdict" else allowed
                raise file_error(path, f"{value!r} is no {name}; use one of {', '.join(choices)}", line)
        if source and target:
            yield Mark(line, source, target, _VERDICTS[verdict], class_, type_, reason, note)
        elif verdict:
            raise file_error(path, "a verdict needs a source and a target", line)
