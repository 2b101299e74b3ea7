"""How much a file may ask of the machine. docs/formats.md states these limits."""

from pathlib import Path

from ncm.errors import NcmError, file_error

LONGEST_PASSAGE = 5_000_000  # characters; a whole Bible has four million
DEEPEST_XML = 256  # libxml2's own limit
MAX_CELLS = 50_000_000  # of a sheet, from A1 to its last row and column

_MAX_EXPANSION = 200
_FREE_BYTES = 100_000_000


def most_unpacked(path: Path) -> int:
    """The bytes that a compressed file may expand to."""
    return max(_FREE_BYTES, _MAX_EXPANSION * path.stat().st_size)


def expands_too_far(path: Path) -> NcmError:
    return file_error(path, f"it expands to more than {_MAX_EXPANSION} times its size, which is the limit")


def too_long(path: Path, passage_id: str, line: int | None = None) -> NcmError:
    cause = f"passage {passage_id!r} has more than {LONGEST_PASSAGE:,} characters, which is the limit; divide it"
    return file_error(path, cause, line)
