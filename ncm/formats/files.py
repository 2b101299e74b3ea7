"""Open a user's text file in whatever encoding it was saved, and write one whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from ncm.errors import file_error

_SAMPLE_BYTES = 1 << 25
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "mac-roman", "gb18030", "cp932"),
]
_LEAST_CONFIDENCE = 0.2


def check_readable(path: Path) -> None:
    if not path.exists():
        raise file_error(path, "no such file")
    if path.is_dir():
        raise file_error(path, "this is a folder, not a file")


def encoding_of(path: Path) -> str:
    check_readable(path)
    with path.open("rb") as file:
        found = chardet.detect(
            file.read(_SAMPLE_BYTES), max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False
        )
    encoding = found["encoding"]
    if encoding is None or (found["confidence"] < _LEAST_CONFIDENCE and encoding != "cp1252"):
        raise file_error(path, "not text, or in an encoding that cannot be told for sure; save it as UTF-8")
    return encoding


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Line ends are left as they are."""
    encoding = encoding_of(path)
    with path.open(encoding=encoding, newline="") as file:
        try:
            yield file
        except UnicodeError as error:
            raise file_error(path, f"not all of it is valid {encoding}; save it as UTF-8") from error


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
