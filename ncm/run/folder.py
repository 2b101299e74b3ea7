"""Write a run whole or not at all, and never over anything of the user's."""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from filelock import FileLock, Timeout

from ncm.errors import file_error
from ncm.formats.files import files_in
from ncm.version import __version__

FORMAT = 1
MANIFEST = "run.json"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def input_hash(path: Path) -> str:
    """That of a folder covers the names and contents of its files."""
    if not path.is_dir():
        return file_hash(path)
    return hashlib.sha256(
        b"".join(os.fsencode(f"{file_hash(file)}  {file.name}\n") for file in files_in(path))
    ).hexdigest()


def read_manifest(folder: Path) -> dict[str, Any]:
    if not folder.exists():
        raise file_error(folder, "no such run; make one with `ncm mine`")
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        written_in, _, _ = int(manifest["format"]), manifest["ncm"], dict(manifest["files"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise file_error(folder, f"this is not a run: it has no readable {MANIFEST}") from error
    if written_in > FORMAT:
        raise file_error(folder, f"this run was written by ncm {manifest['ncm']}; upgrade to read it")
    return manifest


def write_manifest(folder: Path, contents: Mapping[str, Any]) -> None:
    files = {name: file_hash(folder / name) for name in _files_in(folder)}
    manifest = {**contents, "format": FORMAT, "ncm": __version__, "files": files}
    text = json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
    (folder / MANIFEST).write_text(text, encoding="utf-8", errors="replace")  # a file's name may be no text


def check_replaceable(folder: Path) -> None:
    """Only nothing, an empty folder, or a run just as it was written may be replaced."""
    if not folder.exists() or (folder.is_dir() and all(path.name in _LITTER for path in folder.iterdir())):
        return
    if not (folder / MANIFEST).is_file():
        raise file_error(folder, "this exists and is not a run, so it is left alone; choose another name")
    written = read_manifest(folder)["files"]
    for name in _files_in(folder):
        if name not in written or file_hash(folder / name) != written[name]:
            what = "changed" if name in written else "added"
            raise file_error(folder / name, f"this file was {what} after mining; move it out of the run first")


@contextmanager
def writing_run(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `folder` once the block has ended well."""
    real = folder.resolve()
    work = real.with_name(f".{real.name}.partial")
    new, old = work / "new", work / "old"
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise file_error(folder, "another process is writing this run") from error
    try:
        _clear(real, new, old)  # after a process that was killed
        check_replaceable(folder)
        new.mkdir()
        yield new
        _flush(new)
        check_replaceable(folder)
        if real.exists():
            real.rename(old)
        new.rename(real)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        cause = f"no room to write the run, here or in {gettempdir()} (TMPDIR sets that); nothing was changed"
        raise file_error(folder, cause) from error
    finally:
        _clear(real, new, old)
        # While the lock is held, since after that the file may be another process's. Windows removes it on release.
        with suppress(OSError):
            (work / "lock").unlink()
        lock.release()
        with suppress(OSError):
            work.rmdir()


def _flush(folder: Path) -> None:
    """Some disks report that they are full only now, and the earlier run must outlast that."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _clear(real: Path, new: Path, old: Path) -> None:
    if old.exists() and not real.exists():
        old.rename(real)
    for folder in (new, old):
        shutil.rmtree(folder, ignore_errors=True)


def _files_in(folder: Path) -> list[str]:
    names = (
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if (path.is_symlink() or not path.is_dir()) and path.name not in _LITTER
    )
    return sorted(name for name in names if name != MANIFEST)
