"""How much a file may ask of the machine. docs/formats.md states these limits."""

from pathlib import Path

from ncm.errors import file_error

LONGEST_PASSAGE = 5_000_000  # characters; a whole Bible has four million
DEEPEST_XML = 256  # libxml2's own limit
MAX_CELLS = 50_000_000  # of a sheet, from A1 to its last row and column

_MAX_EXPANSION = 200
_FREE_BYTES = 100_000_000


def check_expansion(path: Path, unpacked_bytes: int) -> None:
    """Refuse a compressed file that expands to so many bytes, if they are too many for its size."""
    if unpacked_bytes > _FREE_BYTES and unpacked_bytes > _MAX_EXPANSION * path.stat().st_size:
        raise file_error(path, f"it expands to more than {_MAX_EXPANSION} times its size, which is the limit")


def check_length(path: Path, passage_id: str, text: str, line: int | None = None) -> None:
    if len(text) > LONGEST_PASSAGE:
        cause = f"passage {passage_id!r} has more than {LONGEST_PASSAGE:,} characters, which is the limit; divide it"
        raise file_error(path, cause, line)
