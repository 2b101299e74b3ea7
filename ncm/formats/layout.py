"""What the user says about the input files, where they do not tell it themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ncm.errors import NcmError

VERSION_FORMATS = ("table", "lines", "prose", "ebible", "osis", "usfm", "usx", "zefania", "tei", "collatex")
PAIR_FORMATS = ("table", "passim", "textpair")

_OF_A_SIDE = ("id", "version", "author", "date")
ROLES = (
    *("text", "book", "chapter", "verse", *_OF_A_SIDE, "source", "target"),
    *(f"{side}_{role}" for side in ("source", "target") for role in _OF_A_SIDE),
)


@dataclass(frozen=True, slots=True)
class Layout:
    format: str | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a role, the names of the columns that play it."""

    def __post_init__(self) -> None:
        if unknown := [role for role in self.columns if role not in ROLES]:
            raise NcmError(f"no column has the role {unknown[0]!r}; the roles are {', '.join(ROLES)}")

    def format_among(self, formats: Sequence[str]) -> str | None:
        if self.format and self.format not in formats:
            raise NcmError(f"the format of this input is one of {', '.join(formats)}, not {self.format!r}")
        return self.format
