"""Tables of passages: with a text column, with a column for each version, or with a column that names the version."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, takewhile, zip_longest
from pathlib import Path
from typing import NamedTuple

from ncm.errors import file_error
from ncm.readers.layout import Layout
from ncm.readers.tabular.delimited import Row
from ncm.readers.tabular.records import (
    ADVICE,
    ID_NAMES,
    TEXT_NAMES,
    Columns,
    column_name,
    first_rows,
    no_column,
    positions_in,
    rows_under,
    width_of,
    with_named,
)
from ncm.readers.tabular.rows import table_rows
from ncm.readers.thresholds import READERS
from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.passages import RawPassage, numbered_passages
from ncm.readers.versions.word_tables import LACUNA_MARK, is_word_table, read_word_table
from ncm.text.bible_books import BookNames, book_named
from ncm.text.passages import LACUNA, Passage, Version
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


class _Table(NamedTuple):
    header: Row
    lines: list[int]
    columns: list[list[str]]
    roles: dict[str, int]  # the column of each


def has_header(cells: Sequence[str], layout: Layout) -> bool:
    """The cells are names, and one of them is known."""
    is_short = len(cells) > 1 and all(len(cell.split()) <= 3 for cell in cells)
    return is_short and bool(positions_in(cells, with_named(_COLUMNS, layout.columns)))


def read_table(document: Document) -> list[Version]:
    """Only in a table that is mined alone are columns taken for versions without being named."""
    path, layout = document.path, document.layout
    table = _load(document)
    header, lines, columns, roles = table
    if witnesses := _witness_columns(document, table):
        _leave_out_columns(document, table, witnesses)
        return read_word_table(lines, {header.cells[at].strip(): columns[at] for at in witnesses})
    texts = _text_columns(path, table, layout, document.alone)
    if len(texts) > 1 and roles.keys().isdisjoint(("id", "verse")) and header.cells[0] and _are_ids(columns[0]):
        roles["id"] = 0
    if texts == [1]:
        _check_for_strays(document, table)
    _leave_out_columns(document, table, [*texts, *(at for role, at in roles.items() if role != "text")])
    ids = _ids(table, layout)
    has_ids = ids is not None or len(texts) > 1  # a row joins its own cells
    ids = ids or [f"L{line}" for line in lines]
    found = [zip(lines, ids, columns[at], strict=True) for at in texts]
    entries: Mapping[str, Iterable[RawPassage]] = dict(
        zip((header.cells[at].strip() for at in texts), found, strict=True)
    )
    if len(texts) == 1 and "version" in roles:
        entries = _by_version(path, found[0], [cell.strip() for cell in columns[roles["version"]]])
    return [
        _with_lacunae(Version(name if len(entries) > 1 else document.name, numbered_passages(document, own), has_ids))
        for name, own in entries.items()
    ]


def _load(document: Document) -> _Table:
    path, layout = document.path, document.layout
    names, unread = with_named(_COLUMNS, layout.columns), list[str]()
    stream = table_rows(path, lambda cells: bool(positions_in(cells, names)), layout.encoding, unread)
    head = first_rows(path, stream)
    header, under = _header(head, names)
    for title in takewhile(lambda row: row is not header, head[: len(head) - len(under)]):
        document.leave_out(Paratext.FRONT, " ".join(title.cells))
    if unread:
        document.remarks.append(f"Sheets that were not read: {', '.join(unread)}.")
    roles = positions_in(header.cells, names)
    for role in layout.columns:
        if role in names and role not in roles:
            raise no_column(path, header, role, names[role], ", or add its name with another --column {role}=NAME")
    width = width_of(header)
    lines: list[int] = []
    cells: list[str] = []
    for line, row in rows_under(path, header, chain(under, stream), roles.values()):
        if row != header.cells:
            lines.append(line)
            cells += row[:width]
    return _Table(header, lines, [cells[at::width] for at in range(width)], roles)


def _witness_columns(document: Document, table: _Table) -> list[int]:
    """Those of a collation with a word in each row; none if it is another kind of table."""
    header, _, columns, roles = table
    if named := [column_name(name) for name in document.layout.columns.get("text", ())]:
        chosen = [at for name in named for at, cell in enumerate(header.cells) if column_name(cell) == name]
        is_possible = len(chosen) == len(named) > 1 and roles.keys() == {"text"}
    else:
        chosen = [at for at in _possible_versions(table) if not _are_ids(columns[at])]
        is_possible = document.alone and not roles and len({header.cells[at].strip() for at in chosen}) == len(chosen)
    return chosen if is_possible and is_word_table([columns[at] for at in chosen]) else []


def _possible_versions(table: _Table) -> list[int]:
    names = [column_name(cell) for cell in table.header.cells[: len(table.columns)]]
    return [at for at, name in enumerate(names) if at not in table.roles.values() and not _NOT_VERSIONS.fullmatch(name)]


def _leave_out_columns(document: Document, table: _Table, used: Sequence[int]) -> None:
    for at, column in enumerate(table.columns):
        if at not in used and not _are_ids(column):
            document.leave_out(Paratext.COLUMNS, " ".join(column))


def _with_lacunae(version: Version) -> Version:
    if not any("#" in passage.text and LACUNA_MARK.search(passage.text) for passage in version.passages):
        return version
    passages = tuple(Passage(passage.id, LACUNA_MARK.sub(LACUNA, passage.text)) for passage in version.passages)
    return replace(version, passages=passages, has_lacunae=True)


def _by_version(path: Path, entries: Iterable[RawPassage], versions: Sequence[str]) -> dict[str, list[RawPassage]]:
    groups: dict[str, list[RawPassage]] = defaultdict(list)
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
    start = next(at for at, row in enumerate(head) if _filled(row) >= min(2, widest))
    # In a collation, "book" and "id" are words of the text.
    is_a_word = _filled(head[start]) == widest and is_word_table(
        [*zip_longest(*(row.cells for row in head), fillvalue="")]
    )
    if (
        positions_in(best.cells, columns)
        and _filled(best) >= min(2, widest)
        and not (is_a_word or _is_data(best.cells))
    ):
        return best, head[head.index(best) + 1 :]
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


def _text_columns(path: Path, table: _Table, layout: Layout, alone: bool) -> list[int]:
    header, _, columns, roles = table
    names = [column_name(cell) for cell in header.cells]
    if given := [column_name(name) for name in layout.columns.get("text", ())]:
        if alone and (absent := [name for name in given if name not in names]):
            raise no_column(path, header, "text", absent, "")
        return [names.index(name) for name in dict.fromkeys(given) if name in names]
    if "text" in roles:
        return [roles["text"]]
    texts = [at for at in _possible_versions(table) if not (_are_ids(columns[at]) or _are_labels(columns[at]))]
    if not alone or len(texts) < 2:
        raise no_column(path, header, "text", TEXT_NAMES, ADVICE)
    if twice := [at for at in texts if names.count(names[at]) > 1]:
        raise file_error(path, f"two columns are named {header.cells[twice[0]]!r}", header.line)
    return texts


def _are_ids(column: Sequence[str]) -> bool:
    """Or other numbers, or nothing: at any rate no text."""
    cells = [cell for cell in map(str.strip, column) if cell]
    sample = cells[:: len(cells) // 200 + 1]
    return sum(bool(_LIKE_AN_ID.fullmatch(cell)) for cell in sample) >= READERS.id_cells * len(sample)


def _are_labels(column: Sequence[str]) -> bool:
    """A few values over and over, such as a genre or a speaker."""
    cells = [cell for cell in column if cell and not LACUNA_MARK.fullmatch(cell)]
    return len(set(cells)) < READERS.min_variety * len(cells)


def _check_for_strays(document: Document, table: _Table) -> None:
    """Words in the first cell alone that read like a passage or its rest, and not like a heading or a footer."""
    for line, first, text in zip(table.lines, *table.columns[:2], strict=True):
        if not text and _LIKE_A_PASSAGE.match(first):
            cause = "text in the column of the ids; a separator is missing, or a line is broken"
            raise file_error(document.path, cause, line)
        if not text and not _LIKE_AN_ID.fullmatch(first):
            document.leave_out(Paratext.HEADINGS, first)


def _ids(table: _Table, layout: Layout) -> list[str] | None:
    """Beside book, chapter and verse, an id column mostly counts the rows."""
    _, _, columns, roles = table
    parts = [columns[roles[role]] for role in ("book", "chapter", "verse") if role in roles]
    has_own_id = "id" in roles and roles["id"] != roles.get("verse")
    if "verse" in roles and len(parts) > 1 and "id" not in layout.columns and (len(parts) == 3 or not has_own_id):
        return [_reference([*map(str.strip, cells)], layout.books) for cells in zip(*parts, strict=True)]
    at = roles.get("id", roles.get("verse"))
    return None if at is None else [standard_id(cell.strip(), layout.books) for cell in columns[at]]


def _reference(parts: Sequence[str], books: BookNames) -> str:
    first, *rest = parts
    return standard_id(".".join([book_named(first, own=books) or first, *rest])) if all(parts) else ""
