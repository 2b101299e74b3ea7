"""Tables of passages: with a text column, with a column for each version, or with a column that names the version."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.delimited import Row
from ncm.formats.layout import Layout
from ncm.formats.rows import table_rows
from ncm.formats.tables import (
    ADVICE,
    ID_NAMES,
    TEXT_NAMES,
    Columns,
    column_name,
    first_rows,
    no_column,
    positions_in,
    rows_under,
    with_named,
)
from ncm.formats.versions.passages import Entry, unique_passages
from ncm.text.books import book_named
from ncm.text.passages import Version
from ncm.text.references import standard_id

_COLUMNS = {
    "id": ID_NAMES,
    "text": TEXT_NAMES,
    "book": ("book", "book_name"),
    "chapter": ("chapter", "chapter_number"),
    "verse": ("verse", "verse_number"),
    "version": ("version", "witness"),
}
_NOT_VERSIONS = re.compile(r"|(note|comment|remark|page|folio|title|author|date|speaker|lang|language)s?|unnamed.*")
_LIKE_AN_ID = re.compile(r"(?:\S{1,20} ){0,3}(?=\S*\d)\S{1,60}")
_LIKE_A_PASSAGE = re.compile(r"(?:(?:\S+ ){0,2}\S*\d[.:]\d+|\S*\d|[a-z]\S*)(?: +\S+){3}")
_LEAST_VARIETY = 0.2


def has_header(cells: Sequence[str], layout: Layout) -> bool:
    """The cells are names, and one of them is known."""
    is_short = len(cells) > 1 and all(len(cell.split()) <= 3 for cell in cells)
    return is_short and bool(positions_in(cells, with_named(_COLUMNS, layout.columns)))


def read_table(path: Path, name: str, layout: Layout, alone: bool) -> list[Version]:
    """Only in a table that is mined `alone` are columns taken for versions without being named."""
    header, rows, roles = _load(path, layout)
    texts = _text_columns(path, header, rows, roles, layout, alone)
    if len(texts) > 1 and roles.keys().isdisjoint(("id", "verse")) and header.cells[0] and _are_ids(rows, 0):
        roles["id"] = 0
    if texts == [1] and (row := next((row for row in rows if _is_astray(row.cells)), None)):
        raise file_error(path, "text in the column of the ids; a separator is missing, or a line is broken", row.line)
    ids = _ids(rows, roles, "id" in layout.columns)
    has_ids = ids is not None or len(texts) > 1  # a row joins its own cells
    lines = [row.line for row in rows]
    ids = ids or [f"L{line}" for line in lines]
    columns = [zip(lines, ids, [row.cells[at] for row in rows], strict=True) for at in texts]
    entries: Mapping[str, Iterable[Entry]] = dict(zip((header.cells[at].strip() for at in texts), columns, strict=True))
    if len(texts) == 1 and "version" in roles:
        entries = _by_version(path, columns[0], [row.cells[roles["version"]].strip() for row in rows])
    return [
        Version(version if len(entries) > 1 else name, unique_passages(path, own), has_ids)
        for version, own in entries.items()
    ]


def _load(path: Path, layout: Layout) -> tuple[Row, list[Row], dict[str, int]]:
    """The header, the rows, and the column of each role."""
    columns = with_named(_COLUMNS, layout.columns)
    stream = table_rows(path, lambda cells: bool(positions_in(cells, columns)))
    header, under = _header(first_rows(path, stream), columns)
    roles = positions_in(header.cells, columns)
    for role in layout.columns:
        if role in columns and role not in roles:
            raise no_column(path, header, role, columns[role], ", or add its name with another --column {role}=NAME")
    rows = rows_under(path, header, chain(under, stream), roles.values())
    return header, [row for row in rows if row.cells != header.cells], roles


def _by_version(path: Path, entries: Iterable[Entry], versions: Sequence[str]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry, version in zip(entries, versions, strict=True):
        if entry[2].strip():
            groups[version].append(entry)
    if "" in groups and len(groups) > 1:
        raise file_error(path, "a passage without a version", groups[""][0][0])
    return groups


def _header(head: Sequence[Row], columns: Columns) -> tuple[Row, Sequence[Row]]:
    """With the rows under it. Where there is none, the columns are named by their numbers or their look."""
    best = max(head, key=lambda row: len(positions_in(row.cells, columns)))
    widest = max(map(_filled, head))
    if positions_in(best.cells, columns) and _filled(best) >= min(2, widest) and not _is_data(best.cells):
        return best, head[head.index(best) + 1 :]
    start = next(at for at, row in enumerate(head) if _filled(row) >= min(2, widest))
    cells = head[start].cells
    if not _is_data(cells):
        return head[start], head[start + 1 :]
    names = [str(number) for number in range(1, len(cells) + 1)]
    if not positions_in(names, columns):
        is_verse = len(cells) == 4 and book_named(cells[0]) and cells[1].isdigit()
        names = ["book", "chapter", "verse", "text"] if is_verse else ["id", "text"] if widest == 2 else names
    return Row(head[start].line, names), head[start:]


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _is_data(cells: Sequence[str]) -> bool:
    """It begins with an id or a book, and is not just a row of years or sigla."""
    first = cells[0].strip()
    if len(cells) == 4 and book_named(first) and cells[1].isdigit():
        return True
    has_words = standard_id(first).count(".") > 1 or any(" " in cell.strip() for cell in cells[1:]) or first == "1"
    return len(cells) > 1 and bool(_LIKE_AN_ID.fullmatch(first)) and has_words


def _text_columns(
    path: Path, header: Row, rows: Sequence[Row], roles: Mapping[str, int], layout: Layout, alone: bool
) -> list[int]:
    names = [column_name(cell) for cell in header.cells]
    if given := [column_name(name) for name in layout.columns.get("text", ())]:
        if alone and (absent := [name for name in given if name not in names]):
            raise no_column(path, header, "text", absent, "")
        return [names.index(name) for name in dict.fromkeys(given) if name in names]
    if "text" in roles:
        return [roles["text"]]
    others = [at for at, name in enumerate(names) if at not in roles.values() and not _NOT_VERSIONS.fullmatch(name)]
    texts = [at for at in others if not (_are_ids(rows, at) or _are_labels(rows, at))]
    if not alone or len(texts) < 2:
        raise no_column(path, header, "text", TEXT_NAMES, ADVICE)
    if twice := [at for at in texts if names.count(names[at]) > 1]:
        raise file_error(path, f"two columns are named {header.cells[twice[0]]!r}", header.line)
    return texts


def _are_ids(rows: Sequence[Row], at: int) -> bool:
    """Or other numbers, or nothing: at any rate no text."""
    cells = [cell for row in rows[:: len(rows) // 200 + 1] if (cell := row.cells[at].strip())]
    if not cells:
        return not any(row.cells[at].strip() for row in rows)
    return sum(bool(_LIKE_AN_ID.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)


def _is_astray(cells: Sequence[str]) -> bool:
    """Words in the first cell alone that read like a passage or its rest, and not like a heading or a footer."""
    return not cells[1] and bool(_LIKE_A_PASSAGE.match(cells[0]))


def _are_labels(rows: Sequence[Row], at: int) -> bool:
    """A few values over and over, such as a genre or a speaker."""
    cells = [row.cells[at] for row in rows if row.cells[at]]
    return len(set(cells)) < _LEAST_VARIETY * len(cells)


def _ids(rows: Sequence[Row], roles: Mapping[str, int], is_named: bool) -> list[str] | None:
    """Beside book, chapter and verse, an id column mostly counts the rows."""
    parts = [roles[role] for role in ("book", "chapter", "verse") if role in roles]
    has_own_id = "id" in roles and roles["id"] != roles.get("verse")
    if "verse" in roles and len(parts) > 1 and not is_named and (len(parts) == 3 or not has_own_id):
        return [_reference([row.cells[at].strip() for at in parts]) for row in rows]
    at = roles.get("id", roles.get("verse"))
    return None if at is None else [standard_id(row.cells[at].strip()) for row in rows]


def _reference(parts: Sequence[str]) -> str:
    first, *rest = parts
    return standard_id(".".join([book_named(first) or first, *rest])) if all(parts) else ""
