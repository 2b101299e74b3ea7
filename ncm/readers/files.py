"""Open a user's file: unpacked if it is gzip, bzip2, xz or LZ4, and as text in whatever encoding it was saved."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TextIO

import lz4.frame

from ncm.errors import NcmError, file_error
from ncm.readers.limits import check_expansion
from ncm.readers.thresholds import READERS

_SAMPLE_BYTES = 1 << 25
_CONTROL = re.compile("[\x80-\x9f]")  # no text has these
_BY_SUFFIX: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".lz4": lz4.frame.open,
}
_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x04\x22\x4d\x18": lz4.frame.open,
}


def check_readable(path: Path) -> None:
    if not path.exists():
        raise file_error(path, "no such file")
    if path.is_dir():
        raise file_error(path, "this is a folder, not a file")


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """Give a path that can be read twice: itself, or for a pipe a copy of the same name. Errors still name the pipe."""
    if path.is_char_device():
        raise file_error(path, "this is a device, not a file")
    if not path.is_fifo():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        with path.open("rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        try:
            yield copy
        except NcmError as error:
            raise NcmError(str(error).replace(str(copy), str(path))) from error


def unpacked_name(path: Path) -> Path:
    """Give a file's name without the suffix of its compression: kjv.tsv for kjv.tsv.gz."""
    return Path(path.stem if path.suffix.lower() in _BY_SUFFIX else path.name)


def open_bytes(path: Path) -> BinaryIO:
    with path.open("rb") as file:
        start = file.read(8)
    opener = next((opener for magic, opener in _OPENERS.items() if re.match(magic, start)), None)
    return io.BufferedReader(_Unpacked(path, opener(path)), 1 << 16) if opener else path.open("rb")


def create_packed(path: Path) -> BinaryIO:
    """Open a file to write, with the compression that its name says."""
    file: BinaryIO = _BY_SUFFIX.get(path.suffix.lower(), open)(path, "wb")
    return file


class _Unpacked(io.RawIOBase):
    """A compressed file's contents. It stops at the limit of expansion, and names the file if that is damaged."""

    def __init__(self, path: Path, file: io.BufferedIOBase) -> None:
        self._path, self._file = path, file

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._file.readinto(buffer)
        except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError) as error:
            raise file_error(self._path, f"this compressed file is damaged or cut short ({error})") from error
        check_expansion(self._path, self._file.tell())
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


def first_bytes(path: Path, count: int) -> bytes:
    check_readable(path)
    with open_bytes(path) as file:
        return file.read(count)


def encoding_of(path: Path, named: str | None = None) -> str:
    """Tell a file's encoding, or refuse it. `named` settles it, unless the file is plainly Unicode."""
    import chardet  # slow to import, and not needed to read a run

    sample = first_bytes(path, _SAMPLE_BYTES)
    best, *others = chardet.detect_all(sample, True, max_bytes=_SAMPLE_BYTES, prefer_superset=True, compat_names=False)
    found = best["encoding"]
    if found and found.startswith("utf"):
        return found
    if named:
        return _checked_encoding(named)
    if not found:
        raise file_error(path, f"this is not text, but {best['mime_type']}; if it is text, name its --encoding")
    if sample.isascii():  # which may go on as UTF-8 past the sample
        return "utf-8"
    min_confidence = READERS.rival_encoding * best["confidence"]
    rivals = [other["encoding"] for other in others if other["confidence"] >= min_confidence]
    if best["confidence"] < READERS.encoding_confidence or _is_doubtful(sample, found, filter(None, rivals)):
        cause = "not valid UTF-8, and the encoding is in doubt; mend it, or name the encoding, as in --encoding cp1252"
        raise file_error(path, cause, _damaged_line(path, "utf-8"))
    return found


def _is_doubtful(sample: bytes, found: str, rivals: Iterable[str]) -> bool:
    """Does a rival give another text, or is most of what is not ASCII good UTF-8, and the rest damage?"""
    text, as_utf8 = sample.decode(found, "replace"), sample.decode("utf-8", "replace")
    readings = (sample.decode(rival, "replace") for rival in rivals)
    is_damaged = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) >= 2 * as_utf8.count("\N{REPLACEMENT CHARACTER}")
    return is_damaged or any(reading != text and not _CONTROL.search(reading) for reading in readings)


@contextmanager
def open_text(path: Path, encoding: str | None, newline: str | None = "") -> Iterator[TextIO]:
    """Open a file in its own encoding, or in the one that the user has named. `newline` is as for `open`."""
    with rereadable(path) as path:
        encoding = encoding_of(path, encoding)
        with io.TextIOWrapper(open_bytes(path), encoding, newline=newline) as file:
            try:
                yield file
            except UnicodeError as error:
                cause = f"not valid {encoding.removesuffix('-sig').upper()}; mend it, or name another --encoding"
                raise file_error(path, cause, _damaged_line(path, encoding)) from error


def _checked_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise NcmError(f"{name!r} is no encoding; give a name such as utf-8, cp1252 or iso-8859-7") from error
    return name


def _damaged_line(path: Path, encoding: str) -> int | None:
    with suppress(UnicodeError), io.TextIOWrapper(open_bytes(path), encoding, "replace") as file:
        return next((number for number, line in enumerate(file, 1) if "\N{REPLACEMENT CHARACTER}" in line), None)
    return None


def files_in(folder: Path) -> list[Path]:
    """List the files of a folder, without the hidden ones."""
    return sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))


def is_backup(path: Path) -> bool:
    return path.name.lower().endswith((".bak", "~"))


def folders_below(folder: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Give a folder and those in it, each with its files: without what is hidden, backups, and the runs of ncm."""
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")) and not is_backup(path))
    yield folder, [path for path in paths if path.is_file()]
    for path in paths:
        if path.is_dir() and not path.is_symlink() and not (path / "run.json").exists():
            yield from folders_below(path)
