"""The bytes of a file, unpacked if it is gzip, bzip2, xz or LZ4."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import lz4.frame

from ncm.errors import file_error
from ncm.readers.limits import expands_too_far, most_unpacked

_SUFFIXES = (".gz", ".bz2", ".xz", ".lz4")
_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x04\x22\x4d\x18": lz4.frame.open,
}


def unpacked_name(path: Path) -> Path:
    """kjv.tsv for kjv.tsv.gz."""
    return Path(path.stem if path.suffix.lower() in _SUFFIXES else path.name)


def open_bytes(path: Path) -> BinaryIO:
    with path.open("rb") as file:
        start = file.read(8)
    opener = next((opener for magic, opener in _OPENERS.items() if re.match(magic, start)), None)
    return io.BufferedReader(_Unpacked(path, opener(path)), 1 << 16) if opener else path.open("rb")


class _Unpacked(io.RawIOBase):
    """Stops at the limit of expansion, and names the file if it is damaged."""

    def __init__(self, path: Path, file: io.BufferedIOBase) -> None:
        self._path, self._file, self._most = path, file, most_unpacked(path)

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._file.readinto(buffer)
        except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError) as error:
            raise file_error(self._path, f"this compressed file is damaged or cut short ({error})") from error
        if self._file.tell() > self._most:
            raise expands_too_far(self._path)
        return count

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._file.close()
        super().close()
