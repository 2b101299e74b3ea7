"""Gather the passages of a version as a reader comes upon them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ncm.errors import file_error
from ncm.readers.thresholds import READERS
from ncm.readers.versions.document import Document, Paratext
from ncm.readers.versions.spacing import finished
from ncm.text.passages import Passage

RawPassage = tuple[int | None, str, str]
"""A line, an id and a text."""


def numbered_passages(document: Document, entries: Iterable[RawPassage]) -> tuple[Passage, ...]:
    """Keep the entries that have text. A few may lack an id or repeat one; they are given their own, and reported."""
    filled = [entry for entry in entries if entry[2] and not entry[2].isspace()]
    ids = [name for _, name, _ in filled]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = distinct_ids(ids)
        _report_slips(document, filled, ids)
    return tuple(Passage(name, text) for name, (_, _, text) in zip(ids, filled, strict=True))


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


def _report_slips(document: Document, entries: Sequence[RawPassage], ids: Sequence[str]) -> None:
    slips = [(line, name, new) for (line, name, _), new in zip(entries, ids, strict=True) if new != name]
    for label, found, max_share in (
        ("Repeated ids", [slip for slip in slips if slip[1]], READERS.max_repeated),
        ("Passages without an id", [slip for slip in slips if not slip[1]], READERS.max_missing),
    ):
        if not found:
            continue
        line, name, new = found[0]
        if len(found) > max(READERS.max_slips, max_share * len(entries)):
            first = next(at for at, other, _ in entries if other == name)
            cause = f"duplicate id {name!r}, first used in line {first}" if name else "a passage without an id"
            raise file_error(document.path, f"{cause}, and {len(found) - 1:,} more like it", line)
        where = f"{document.path.name}, line {line}" if line else document.path.name
        document.remarks.append(f"{label}: {len(found):,}. The first, in {where}, is kept as {new}.")


class Verses:
    """The verses of a marked-up Bible. Their text may hold the signs of `spacing`."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._verses: list[tuple[int | None, str, list[str]]] = []
        self._is_open = False

    def begin(self, reference: str, line: int | None, may_resume: bool = False) -> None:
        """Open a verse. With `may_resume`, the same reference again is the rest of the verse, and no slip."""
        if not (may_resume and self._verses and self._verses[-1][1] == reference):
            self._verses.append((line, reference, []))
        self._is_open = True
        self.add(" ")

    def end(self) -> None:
        self._is_open = False

    def add(self, text: str | None) -> None:
        if not self._is_open:
            self._document.leave_out(Paratext.UNNUMBERED, text)
        elif text:
            self._verses[-1][2].append(text)

    def passages(self) -> tuple[Passage, ...]:
        texts = finished(["".join(parts) for _, _, parts in self._verses])
        entries = ((line, name, text) for (line, name, _), text in zip(self._verses, texts, strict=True))
        return numbered_passages(self._document, entries)
