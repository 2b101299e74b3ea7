"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ncm.errors import file_error


def check_writable(path: Path) -> None:
    """Refuse a read-only file, which a rename would replace all the same."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise file_error(path, "this file is read-only; name another file to write")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` once the block has ended well."""
    if path.is_dir():
        raise file_error(path, "this is a folder; name a file to write")
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    check_writable(path)
    given, path = path, path.resolve()
    if not path.parent.is_dir():
        raise file_error(path.parent, "no such folder")
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        if path.exists():
            partial.touch()
            shutil.copymode(path, partial)
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.filename and Path(error.filename) != partial:
            raise
        raise file_error(given, f"it could not be written ({error.strerror or error}); nothing was changed") from error
    finally:
        partial.unlink(missing_ok=True)
