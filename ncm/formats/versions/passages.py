"""Gather the passages of a version as a reader comes upon them."""

import re
from collections.abc import Iterable
from pathlib import Path

from ncm.errors import file_error
from ncm.text.passages import Passage

_LAYOUT_SPACE = re.compile(r"[ \t\r\n]+")


Entry = tuple[int | None, str, str]
"""A line, an id and a text."""


def plain_spaces(text: str) -> str:
    """In markup, line breaks and indents are layout. A no-break space is text."""
    return _LAYOUT_SPACE.sub(" ", text).strip()


def unique_passages(path: Path, entries: Iterable[Entry]) -> tuple[Passage, ...]:
    """Those with text."""
    lines: dict[str, int | None] = {}
    passages = []
    for line, name, text in entries:
        if not text or text.isspace():
            continue
        if not name:
            raise file_error(path, "a passage without an id", line)
        if name in lines:
            raise file_error(path, f"duplicate id {name!r}, first used in line {lines[name]}", line)
        lines[name] = line
        passages.append(Passage(name, text))
    return tuple(passages)


class Verses:
    """The verses of a marked-up Bible. Text outside a verse is dropped."""

    def __init__(self) -> None:
        self._verses: list[tuple[int | None, str, list[str]]] = []
        self._is_open = False

    def begin(self, reference: str, line: int | None) -> None:
        """A verse that a paragraph interrupts may begin twice."""
        if not self._verses or self._verses[-1][1] != reference:
            self._verses.append((line, reference, []))
        self._is_open = True
        self.add(" ")

    def end(self) -> None:
        self._is_open = False

    def add(self, text: str | None) -> None:
        if text and self._is_open:
            self._verses[-1][2].append(text)

    def passages(self, path: Path) -> tuple[Passage, ...]:
        entries = ((line, name, plain_spaces("".join(parts))) for line, name, parts in self._verses)
        return unique_passages(path, entries)
