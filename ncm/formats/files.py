"""Open a user's text file in whatever encoding it was saved, and write one whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from ncm.errors import NcmError, file_error
from ncm.formats.compression import open_bytes

_SAMPLE_BYTES = 1 << 25
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "mac-roman", "gb18030", "cp932"),
    *("cp850", "iso8859-2", "iso8859-7", "koi8-r"),
]
_LEAST_CONFIDENCE = 0.2


def check_readable(path: Path) -> None:
    if not path.exists():
        raise file_error(path, "no such file")
    if path.is_dir():
        raise file_error(path, "this is a folder, not a file")


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """The path itself, or for a pipe a copy under the same name. Errors still name the pipe."""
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


def first_bytes(path: Path, count: int) -> bytes:
    check_readable(path)
    with open_bytes(path) as file:
        return file.read(count)


def encoding_of(path: Path) -> str:
    sample = first_bytes(path, _SAMPLE_BYTES)
    if _is_utf8(sample):
        return "utf-8-sig"
    import chardet  # slow to import, and seldom needed

    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False)
    encoding = found["encoding"]
    if encoding is None or (found["confidence"] < _LEAST_CONFIDENCE and encoding != "cp1252"):
        raise file_error(path, "not text, or in an encoding that cannot be told for sure; save it as UTF-8")
    return encoding


def _is_utf8(sample: bytes) -> bool:
    """Damaged or not. Any bytes are valid cp1252, so a detector would garble a whole file for one bad byte."""
    if b"\0" in sample:
        return False
    if sample.isascii():
        return True
    text = sample.decode(errors="replace")
    damaged = text.count("\N{REPLACEMENT CHARACTER}") - sample.count("\N{REPLACEMENT CHARACTER}".encode())
    return not damaged or len(text) - len(text.encode("ascii", "ignore")) >= 2 * damaged


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Line ends are left as they are."""
    with rereadable(path) as path:
        encoding = encoding_of(path)
        with TextIOWrapper(open_bytes(path), encoding, newline="") as file:
            try:
                yield file
            except UnicodeDecodeError as error:
                name = encoding.removesuffix("-sig").upper()
                cause = f"a byte that is not valid {name}, as the rest is; mend it, and save the file as UTF-8"
                raise file_error(path, cause, _damaged_line(path, encoding)) from error


def _damaged_line(path: Path, encoding: str) -> int | None:
    with TextIOWrapper(open_bytes(path), encoding, "replace") as file:
        return next((number for number, line in enumerate(file, 1) if "\N{REPLACEMENT CHARACTER}" in line), None)


def files_in(folder: Path) -> list[Path]:
    """Without the hidden ones, and the marks that Spark leaves."""
    return sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith((".", "_")))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path, which takes the place of `path` once the block has ended well."""
    if path.is_dir():
        raise file_error(path, "this is a folder; name a file to write")
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise file_error(path.parent, "no such folder")
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
