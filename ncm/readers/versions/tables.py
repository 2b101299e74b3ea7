"""Read tables of passages: with a text column, a column for each version, or a column that names the version.

A word table is a collation with a column for each witness and a word in each row, as Stemmaweb writes it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise, takewhile, zip_longest
from pathlib import Path
from typing import NamedTuple

from ncm.errors import file_error
from ncm.readers.layout import Layout
from ncm.readers.metadata import period_of
from ncm.readers.tabular import records
from ncm.readers.tabular.delimited import Row
from ncm.readers.tabular.records import ID_NAMES, TEXT_NAMES, Columns, column_name, no_column, positions_in, with_named
from ncm.readers.thresholds import READERS
from ncm.readers.versions.document import Document, Entry, Paratext, numbered_passages
from ncm.text.bible_books import BookNames, book_named
from ncm.text.passages import LACUNA, Passage, Period, Version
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
_LACUNA_MARK = re.compile(r"#LACUN[A-Z]+#", re.IGNORECASE)
_LIKE_AN_ID = re.compile(r"(?:\S{1,20} ){0,3}(?=\S*\d)\S{1,60}")
_LIKE_A_PASSAGE = re.compile(r"(?:(?:\S+ ){0,2}\S*\d[.:]\d+|\S*\d|[a-z]\S*)(?: +\S+){3}")


class _Table(NamedTuple):
    header: Row
    names: list[str]  # its cells, as `column_name` gives them
    lines: list[int]
    columns: list[list[str]]
    roles: dict[str, int]  # the column of each


def has_header(cells: Sequence[str], layout: Layout) -> bool:
    """Are these cells a header: short like names, and one of them known?"""
    is_short = len(cells) > 1 and all(len(cell.split()) <= 3 for cell in cells)
    return is_short and bool(positions_in(cells, with_named(_COLUMNS, layout.columns)))


def read_table(document: Document) -> list[Version]:
    """Read a table's versions. Only if it is mined alone are columns taken for versions without being named."""
    table = _load(document)
    header, columns, roles = table.header, table.columns, table.roles
    named = [column_name(name) for name in document.layout.columns.get("text", ())]
    if witnesses := _witness_columns(table, named, document.alone):
        _leave_out_columns(document, table, witnesses)
        return _read_word_table(table.lines, {header.cells[at].strip(): columns[at] for at in witnesses})
    texts = _text_columns(document, table, named)
    if len(texts) > 1 and roles.keys().isdisjoint(("id", "verse")) and header.cells[0] and _are_ids(columns[0]):
        roles["id"] = 0
    if texts == [1]:
        _check_for_strays(document, table)
    _leave_out_columns(document, table, [*texts, *(at for role, at in roles.items() if role != "text")])
    ids = _ids(table, document.layout)
    has_ids = ids is not None or len(texts) > 1  # a row joins its own cells
    ids = ids or [f"L{line}" for line in table.lines]
    entries: Mapping[str, Iterable[Entry]]
    entries = {header.cells[at].strip(): map(Entry, table.lines, ids, columns[at]) for at in texts}
    versions = columns[roles["version"]] if "version" in roles else [*entries] * len(ids)
    dates = _dates(table, versions, document.layout) if len(texts) == 1 else {}
    if len(texts) == 1 and "version" in roles:
        entries = _by_version(document.path, chain(*entries.values()), versions)
    return [
        _with_lacunae(
            Version(
                name if len(entries) > 1 else document.name,
                numbered_passages(document, own),
                has_ids,
                date=dates.get(name),
            )
        )
        for name, own in entries.items()
    ]


def _load(document: Document) -> _Table:
    path, layout = document.path, document.layout
    names, unread = with_named(_COLUMNS, layout.columns), list[str]()
    stream = records.table_rows(path, lambda cells: bool(positions_in(cells, names)), layout.encoding, unread)
    head = records.first_rows(path, stream)
    header, under = _header(head, names)
    for title in takewhile(lambda row: row is not header, head[: len(head) - len(under)]):
        document.leave_out(Paratext.FRONT, " ".join(title.cells))
    if unread:
        document.remarks.append(f"Sheets that were not read: {', '.join(unread)}.")
    roles = positions_in(header.cells, names)
    for role in layout.columns:
        if role in names and role not in roles:
            raise no_column(path, header, role, names[role], ", or add its name with another --column {role}=NAME")
    width = records.width_of(header)
    lines: list[int] = []
    cells: list[str] = []
    for row in records.rows_under(path, header, chain(under, stream), roles.values()):
        if row.cells != header.cells:
            lines.append(row.line)
            cells += row.cells[:width]
    return _Table(header, [*map(column_name, header.cells)], lines, [cells[at::width] for at in range(width)], roles)


def _witness_columns(table: _Table, named: Sequence[str], alone: bool) -> list[int]:
    """Find the columns of a collation with a word in each row; none if it is another kind of table."""
    if named:
        chosen = [at for name in named for at, own in enumerate(table.names) if own == name]
        is_possible = len(chosen) == len(named) > 1 and table.roles.keys() == {"text"}
    else:
        chosen = _possible_versions(table)
        sigla = {table.header.cells[at].strip() for at in chosen}
        is_possible = alone and not table.roles and len(sigla) == len(chosen)
    return chosen if is_possible and _is_word_table([table.columns[at] for at in chosen]) else []


def _possible_versions(table: _Table) -> list[int]:
    without_role = (at for at in range(len(table.columns)) if at not in table.roles.values())
    return [at for at in without_role if not (_NOT_VERSIONS.fullmatch(table.names[at]) or _are_ids(table.columns[at]))]


def _leave_out_columns(document: Document, table: _Table, used: Sequence[int]) -> None:
    for at, column in enumerate(table.columns):
        if at not in used and not _are_ids(column):
            document.leave_out(Paratext.COLUMNS, " ".join(column))


def _with_lacunae(version: Version) -> Version:
    if not any("#" in passage.text and _LACUNA_MARK.search(passage.text) for passage in version.passages):
        return version
    passages = tuple(Passage(passage.id, _LACUNA_MARK.sub(LACUNA, passage.text)) for passage in version.passages)
    return replace(version, passages=passages, has_lacunae=True)


def _dates(table: _Table, versions: Sequence[str], layout: Layout) -> dict[str, Period | None]:
    """Date each version by the first of its rows that has something in a column of dates."""
    names = {*map(column_name, layout.columns.get("date", ("date", "year")))}
    cells = next((column for name, column in zip(table.names, table.columns, strict=True) if name in names), [])
    firsts = {name.strip(): cell for name, cell in zip(versions[::-1], cells[::-1], strict=False) if cell.strip()}
    return {name: period_of(cell) for name, cell in firsts.items()}


def _by_version(path: Path, entries: Iterable[Entry], versions: Sequence[str]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry, version in zip(entries, versions, strict=True):
        if entry.text.strip():
            groups[version.strip()].append(entry)
    if "" in groups and len(groups) > 1:
        raise file_error(path, "a passage without a version", groups[""][0].line)
    return groups


def _header(head: Sequence[Row], columns: Columns) -> tuple[Row, Sequence[Row]]:
    """Find the header and the rows under it. Where there is none, name the columns by their numbers or their look."""
    best = max(head, key=lambda row: len(positions_in(row.cells, columns)))
    widest = max(map(_filled, head))
    start = next(at for at, row in enumerate(head) if _filled(row) >= min(2, widest))
    # In a collation, "book" and "id" are words of the text.
    by_column = [*zip_longest(*(row.cells for row in head), fillvalue="")]
    is_text = _is_data(best.cells) or (_filled(head[start]) == widest and _is_word_table(by_column))
    if positions_in(best.cells, columns) and _filled(best) >= min(2, widest) and not is_text:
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
    """Does this row begin with an id or a book, and is it more than a row of years or sigla?"""
    first = cells[0].strip()
    if len(cells) == 4 and book_named(first) and cells[1].isdigit():
        return True
    has_words = standard_id(first).count(".") > 1 or any(" " in cell.strip() for cell in cells[1:]) or first == "1"
    return len(cells) > 1 and bool(_LIKE_AN_ID.fullmatch(first)) and has_words


def _text_columns(document: Document, table: _Table, named: Sequence[str]) -> list[int]:
    if named:
        if document.alone and (absent := [name for name in named if name not in table.names]):
            raise no_column(document.path, table.header, "text", absent, "")
        return [table.names.index(name) for name in dict.fromkeys(named) if name in table.names]
    if "text" in table.roles:
        return [table.roles["text"]]
    texts = [at for at in _possible_versions(table) if not _are_labels(table.columns[at])]
    if not document.alone or len(texts) < 2:
        raise no_column(document.path, table.header, "text", TEXT_NAMES, records.ADVICE)
    records.check_distinct(document.path, table.header, texts)
    return texts


def _are_ids(column: Sequence[str]) -> bool:
    """Does this column hold ids, other numbers or nothing: at any rate no text?"""
    cells = [cell for cell in map(str.strip, column) if cell]
    sample = cells[:: len(cells) // 200 + 1]
    return sum(bool(_LIKE_AN_ID.fullmatch(cell)) for cell in sample) >= READERS.id_cells * len(sample)


def _are_labels(column: Sequence[str]) -> bool:
    """Does this column hold a few values over and over, such as a genre or a speaker?"""
    cells = [cell for cell in column if cell and not _LACUNA_MARK.fullmatch(cell)]
    return len(set(cells)) < READERS.min_variety * len(cells)


def _check_for_strays(document: Document, table: _Table) -> None:
    """Refuse words in the first cell alone that read like a passage or its rest; leave out a heading or a footer."""
    for line, first, text in zip(table.lines, *table.columns[:2], strict=True):
        if not text and _LIKE_A_PASSAGE.match(first):
            cause = "text in the column of the ids; a separator is missing, or a line is broken"
            raise file_error(document.path, cause, line)
        if not text and not _LIKE_AN_ID.fullmatch(first):
            document.leave_out(Paratext.HEADINGS, first)


def _ids(table: _Table, layout: Layout) -> list[str] | None:
    """Give each row its id. Book, chapter and verse outrank an id column, which then mostly counts the rows."""
    columns, roles = table.columns, table.roles
    parts = [columns[roles[role]] for role in ("book", "chapter", "verse") if role in roles]
    has_own_id = "id" in roles and roles["id"] != roles.get("verse")
    if "verse" in roles and len(parts) > 1 and "id" not in layout.columns and (len(parts) == 3 or not has_own_id):
        return [_reference([*map(str.strip, cells)], layout.books) for cells in zip(*parts, strict=True)]
    at = roles.get("id", roles.get("verse"))
    return None if at is None else [standard_id(cell.strip(), layout.books) for cell in columns[at]]


def _reference(parts: Sequence[str], books: BookNames) -> str:
    first, *rest = parts
    return standard_id(".".join([book_named(first, own=books) or first, *rest])) if all(parts) else ""


def _is_word_table(columns: Sequence[Sequence[str]]) -> bool:
    cells = [cell for column in columns for cell in map(str.strip, column) if cell]
    is_collation = len(columns) >= READERS.min_witnesses or any(map(_LACUNA_MARK.fullmatch, cells))
    return is_collation and sum(" " not in cell for cell in cells) > READERS.min_single_words * len(cells)


def _read_word_table(lines: Sequence[int], columns: Mapping[str, Sequence[str]]) -> list[Version]:
    """Join the rows to passages, named by their first lines. An empty cell is an omission, and #LACUNA# is unknown."""
    words = {name: [_LACUNA_MARK.sub(LACUNA, cell.strip()) for cell in column] for name, column in columns.items()}
    spans = [*pairwise([*_passage_starts([*zip(*words.values(), strict=True)]), len(lines)])]
    versions = []
    for name, column in words.items():
        texts = ((f"L{lines[start]}", _joined(column[start:end])) for start, end in spans)
        passages = tuple(Passage(passage_id, text) for passage_id, text in texts if text != LACUNA)
        versions.append(Version(name, passages, is_witness=True, has_lacunae=LACUNA in column))
    return versions


def _passage_starts(rows: Sequence[Sequence[str]]) -> Iterator[int]:
    """Cut where the witnesses agree, so that no variant is divided."""
    length = READERS.max_rows
    for at, row in enumerate(rows):
        if any(row) and length >= (READERS.min_rows if len({*row} - {LACUNA}) == 1 else READERS.max_rows):
            yield at
            length = 0
        length += any(row)


def _joined(words: Sequence[str]) -> str:
    runs = groupby(filter(None, words), lambda word: word == LACUNA)
    return " ".join(LACUNA if is_lost else " ".join(run) for is_lost, run in runs)
