"""Read passim's pairwise alignments and clusters. Which side comes first in them says nothing about time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ncm.errors import file_error
from ncm.readers.layout import Layout
from ncm.readers.limits import check_length
from ncm.readers.metadata import work_of
from ncm.readers.tabular.objects import cell_text, read_objects
from ncm.text.passages import LinkedTexts, Passage, Work

_FIELDS = {"author": ("author",), "version": ("work", "title", "series"), "date": ("date", "year")}


class _Row(NamedTuple):
    path: Path
    line: int
    fields: dict[str, Any]


class _Member(NamedTuple):
    work: Work
    document: str
    begin: int | None
    text: str
    uid: str
    sources: Any  # where passim found it aligned: a list of uid, begin and end

    def passage(self, begin: int | None = None, end: int | None = None) -> Passage:
        """Cut out all of it, or what lies between two offsets of its document. Its id is document:offset."""
        if self.begin is None:
            return Passage(self.document, self.text.strip())
        start = max((begin or 0) - self.begin, 0)
        text = self.text[start : None if end is None else max(end - self.begin, 0)]
        return Passage(f"{self.document}:{self.begin + start}", text.strip())


def is_passim(fields: Mapping[str, Any]) -> bool:
    return {"s1", "s2"} <= fields.keys() or {"cluster", "text"} <= fields.keys()


def read_passim(parts: Sequence[Path], layout: Layout, rank: Callable[[Work], Any]) -> Iterator[LinkedTexts]:
    """Read passim's part files. `rank` chooses the member of a cluster to compare with, where passim does not."""
    first = next(_rows(parts, layout), None)
    if first is None or not is_passim(first.fields):
        raise file_error(parts[0], "not passim's output, whose rows have s1 and s2, or cluster and text")
    names: dict[str, Sequence[str]] = {**_FIELDS, **layout.columns}
    if "version" in layout.columns:  # that field alone names the version
        names["author"] = layout.columns.get("author", ())
    for role in _FIELDS.keys() & layout.columns.keys():
        if not any(name in row.fields for row in _rows(parts, layout) for name in names[role]):
            raise file_error(parts[0], f"no field is named {names[role][0]!r}; there are {', '.join(first.fields)}")
    if "s1" in first.fields:
        for row in _rows(parts, layout):
            one, other = _member(row, names, "s1", ""), _member(row, names, "s2", "2")
            yield LinkedTexts(one.work, other.work, one.passage(), other.passage())
        return
    # Counting first lets a cluster go as soon as it is complete, in whatever order the rows come.
    sizes = Counter(cell_text(row.fields.get("cluster")) for row in _rows(parts, layout))
    waiting: dict[str, list[_Member]] = defaultdict(list)
    for row in _rows(parts, layout):
        if not (cluster := cell_text(row.fields.get("cluster"))):
            raise file_error(row.path, "a row without a cluster", row.line)
        waiting[cluster].append(_member(row, names, "text", ""))
        if len(waiting[cluster]) == sizes[cluster]:
            members = waiting.pop(cluster)
            yield from list(_aligned(members)) or _around_one(members, rank)


def _rows(parts: Sequence[Path], layout: Layout) -> Iterator[_Row]:
    return (_Row(path, line, fields) for path in parts for line, fields in read_objects(path, layout.encoding))


def _member(row: _Row, names: Mapping[str, Sequence[str]], text_field: str, suffix: str) -> _Member:
    fields = row.fields
    text, document = fields.get(text_field), cell_text(fields.get(f"id{suffix}"))
    if not isinstance(text, str) or not document:
        raise file_error(row.path, f"a row needs id{suffix} and {text_field}", row.line)
    check_length(row.path, document, text, row.line)
    if text_field != "text":
        text = text.replace("-", "").replace("\N{HYPHEN}", "-")
    author, title, date = (
        next((cell_text(value) for name in names[role] if (value := fields.get(name + suffix))), "") for role in _FIELDS
    )
    begin, uid = _offset(fields.get(f"begin{suffix}")), cell_text(fields.get("uid"))
    return _Member(work_of(author, title, date, document), document, begin, text, uid, fields.get("src"))


def _offset(value: object) -> int | None:
    text = cell_text(value)
    return int(text) if text.isdecimal() and len(text) < 20 else None


def _aligned(members: Sequence[_Member]) -> Iterator[LinkedTexts]:
    """Pair those members of a cluster that passim has aligned, since two others may have no word in common."""
    by_document = defaultdict(list)
    for member in members:
        by_document[member.uid].append(member)
    for member in members:
        for span in member.sources if isinstance(member.sources, list) else ():
            if not isinstance(span, dict):
                continue
            begin, end = _offset(span.get("begin")), _offset(span.get("end"))
            others = (other for other in by_document[cell_text(span.get("uid"))] if other is not member)
            source = max(others, key=lambda other: len(other.passage(begin, end).text), default=None)
            if source and (passage := source.passage(begin, end)).text:
                yield LinkedTexts(source.work, member.work, passage, member.passage())


def _around_one(members: Sequence[_Member], rank: Callable[[Work], Any]) -> Iterator[LinkedTexts]:
    """Pair each member with the earliest, so that the pairs do not grow with the square of a cluster."""
    first, *others = sorted(members, key=lambda member: rank(member.work))
    return (LinkedTexts(first.work, other.work, first.passage(), other.passage()) for other in others)
