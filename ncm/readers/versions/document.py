"""A file that is being read, and the account of what its reader leaves out."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

import regex

from ncm.readers.files import open_text
from ncm.readers.layout import Layout
from ncm.text.characters import UNSPACED_SCRIPTS
from ncm.text.passages import Version

_WORD = regex.compile(rf"[{UNSPACED_SCRIPTS}]|\w[^\s{UNSPACED_SCRIPTS}]*")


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
