"""A file that is being read: gather its passages, and keep an account of what is left out and of faulty ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import regex

from ncm.errors import file_error
from ncm.readers.files import open_text
from ncm.readers.layout import Layout
from ncm.readers.thresholds import READERS
from ncm.readers.versions.spacing import finished
from ncm.text.characters import UNSPACED
from ncm.text.passages import Passage, Version

_WORD = regex.compile(rf"{UNSPACED}\p{{M}}*|\w[^\s{UNSPACED}]*", regex.V1)


class Paratext(StrEnum):
    """What a file may hold beside its text. `--keep` takes the names of the first four."""

    FRONT = "front matter"
    BACK = "back matter"
    HEADINGS = "headings"
    SPEAKERS = "speakers"
    HEADER = "metadata"
    NOTES = "notes"
    REFERENCES = "references"
    RUNNING_HEADS = "running heads and page numbers"
    FIGURES = "figures and captions"
    DELETIONS = "deletions"
    READINGS = "other readings"
    COMMENTARY = "translation and commentary"
    LICENCE = "licence"
    NAVIGATION = "navigation"
    HIDDEN = "hidden text"
    COLUMNS = "other columns"
    UNNUMBERED = "text outside the verses"


@dataclass(frozen=True, slots=True)
class Document:
    path: Path
    name: str  # of its version
    layout: Layout
    alone: bool  # no other file is mined with it
    left_out: Counter[Paratext] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        with open_text(self.path, self.layout.encoding) as file:
            return [line.rstrip("\r\n") for line in file]

    def keeps(self, kind: Paratext) -> bool:
        return kind.name.lower() in self.layout.keep

    def leave_out(self, kind: Paratext, text: str | None) -> None:
        if text and not text.isspace():
            self.left_out[kind] += len(_WORD.findall(text))

    def accounted(self, version: Version) -> Version:
        """Add the account of this file to that which one of its versions has of its own."""
        of_the_file = Counter({str(kind): words for kind, words in self.left_out.items()})
        left_out = Counter(dict(version.left_out)) + of_the_file
        return replace(version, left_out=tuple(left_out.most_common()), remarks=(*version.remarks, *self.remarks))


class Entry(NamedTuple):
    """A passage as its file gives it. Its id may be empty or repeated, and its text blank."""

    line: int | None
    id: str
    text: str


def numbered_passages(document: Document, entries: Iterable[Entry]) -> tuple[Passage, ...]:
    """Keep the entries that have text. A few may lack an id or repeat one; they are given their own, and reported."""
    filled = [entry for entry in entries if entry.text and not entry.text.isspace()]
    ids = [entry.id for entry in filled]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = distinct_ids(ids)
        _report_faulty_ids(document, filled, ids)
    return tuple(Passage(name, entry.text) for name, entry in zip(ids, filled, strict=True))


def with_following_ids(ids: Iterable[str]) -> Iterator[str]:
    """Make the empty ids after 7 into 7.1 and 7.2."""
    last, since = "0", 0
    for name in ids:
        last, since = (name, 0) if name else (last, since + 1)
        yield name or f"{last}.{since}"


def distinct_ids(ids: Iterable[str]) -> list[str]:
    """Give the empty ids their own, and make the second 7 into 7#2."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in with_following_ids(ids):
        while seen[name]:
            seen[name] += 1
            name = f"{name}#{seen[name]}"
        seen[name] = 1
        distinct.append(name)
    return distinct


def _report_faulty_ids(document: Document, entries: Sequence[Entry], ids: Sequence[str]) -> None:
    renamed = {new: entry for new, entry in zip(ids, entries, strict=True) if new != entry.id}
    for label, found, max_share in (
        ("Repeated ids", [new for new, entry in renamed.items() if entry.id], READERS.max_repeated),
        ("Passages without an id", [new for new, entry in renamed.items() if not entry.id], READERS.max_missing),
    ):
        if not found:
            continue
        first = renamed[found[0]]
        if len(found) > max(READERS.max_faulty_ids, max_share * len(entries)):
            line = next(entry.line for entry in entries if entry.id == first.id)
            cause = f"duplicate id {first.id!r}, first used in line {line}" if first.id else "a passage without an id"
            raise file_error(document.path, f"{cause}, and {len(found) - 1:,} more like it", first.line)
        where = f"{document.path.name}, line {first.line}" if first.line else document.path.name
        document.remarks.append(f"{label}: {len(found):,}. The first, in {where}, is kept as {found[0]}.")


class Draft(NamedTuple):
    """An entry whose text is still being gathered."""

    line: int | None
    id: str
    parts: list[str]


class Verses:
    """The verses of a marked-up Bible. Their text may hold the signs of `spacing`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._verses: list[Draft] = []
        self._is_open = False

    def begin(self, reference: str, line: int | None, may_resume: bool = False) -> None:
        """Open a verse. With `may_resume`, the same reference again is the rest of the verse, and no faulty id."""
        if not (may_resume and self._verses and self._verses[-1].id == reference):
            self._verses.append(Draft(line, reference, []))
        self._is_open = True
        self.add(" ")

    def end(self) -> None:
        self._is_open = False

    def add(self, text: str | None) -> None:
        if not self._is_open:
            self.document.leave_out(Paratext.UNNUMBERED, text)
        elif text:
            self._verses[-1].parts.append(text)

    def passages(self) -> tuple[Passage, ...]:
        texts = finished(["".join(verse.parts) for verse in self._verses])
        entries = (Entry(verse.line, verse.id, text) for verse, text in zip(self._verses, texts, strict=True))
        return numbered_passages(self.document, entries)
