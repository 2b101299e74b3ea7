"""What the user says about the input files, where they do not tell it themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ncm.errors import NcmError
from ncm.text.bible_books import BookNames

VERSION_FORMATS = (
    *("table", "lines", "prose", "ebible", "osis", "usfm", "usx", "zefania", "tei", "collatex"),
    *("docx", "html", "page", "alto"),
)
PAIR_FORMATS = ("table", "passim", "textpair")
KEEPABLE = ("front", "back", "headings", "speakers")

_OF_A_SIDE = ("id", "version", "author", "date")
ROLES = (
    *("text", "book", "chapter", "verse", *_OF_A_SIDE, "source", "target"),
    *(f"{side}_{role}" for side in ("source", "target") for role in _OF_A_SIDE),
)


@dataclass(frozen=True, slots=True)
class Layout:
    format: str | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # for a role, the names of its columns
    encoding: str | None = None
    keep: Sequence[str] = ()
    regularized: bool = False
    books: BookNames = field(default_factory=dict)  # the names that the user's packs give to the books of the Bible
    reference_lists: dict[Path, Path | None] = field(default_factory=dict)  # the vref.txt of each folder, once sought

    def __post_init__(self) -> None:
        if unknown := [role for role in self.columns if role not in ROLES]:
            raise NcmError(f"no column has the role {unknown[0]!r}; the roles are {', '.join(ROLES)}")
        if unknown := [part for part in self.keep if part not in KEEPABLE]:
            raise NcmError(f"{unknown[0]!r} cannot be kept; choose among {', '.join(KEEPABLE)}")

    def format_among(self, formats: Sequence[str]) -> str | None:
        if self.format and self.format not in formats:
            raise NcmError(f"the format of this input is one of {', '.join(formats)}, not {self.format!r}")
        return self.format
