"""Write a run whole or not at all, and never over anything of the user's.

A run's folder stays, and its files are exchanged. So it keeps its mode, and a shell that stands in it is not stranded.
The manifest leaves first and comes last: a folder that has one holds a whole run.
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock, Timeout

from ncm.errors import file_error
from ncm.store.manifest import MANIFEST, files_under, is_intact, read_manifest
from ncm.store.schema import STORE

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def writing_run(folder: Path, *, keeps_added: bool = False) -> Iterator[Path]:
    """Yield an empty folder to fill. Its files replace those of the run in `folder` once the block has ended well.

    Files that the user has added to the run stay if `keeps_added`, and are otherwise a reason to refuse.
    """
    real = folder.resolve()
    with _working_beside(folder) as work:
        new, old = work / "new", work / "old"
        try:
            _clear(real, new, old)  # after a process that was killed
            check_replaceable(folder, keeps_added)
            new.mkdir()
            yield new
            _flush(new)
            check_replaceable(folder, keeps_added)
        except BaseException as error:
            _clear(real, new, old)
            if isinstance(error, OSError) and error.errno in _NO_ROOM:
                cause = f"no room to write the run, here or in {gettempdir()} (TMPDIR sets that); nothing was changed"
                raise file_error(folder, cause) from error
            raise
        try:
            _exchange(real, new, old)
        except OSError as error:
            _undo(real, new, old)
            shutil.rmtree(old, ignore_errors=True)
            cause = f"its files cannot be replaced ({error.strerror or error}); is one open in another program?"
            raise file_error(folder, f"{cause} The new run is kept in {_set_aside(real, new)}") from error
        except BaseException:
            _clear(real, new, old)
            raise
        _clear(real, new, old)


def unused_name(folder: Path, label: str, suffix: str = "") -> Path:
    """Find a name beside a run, such as run-new-1."""
    names = (folder.parent / f"{folder.name}-{label}-{number}{suffix}" for number in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def _working_beside(folder: Path) -> Iterator[Path]:
    """Hold a private folder that only one process can have for this run."""
    real = folder.resolve()
    work = real.parent / f".{real.name}.partial"
    work.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(work / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise file_error(folder, "another process is writing this run") from error
    try:
        yield work
    finally:
        # While the lock is held, since after that the file may be another process's. Windows removes it on release.
        with suppress(OSError):
            (work / "lock").unlink()
        lock.release()
        with suppress(OSError):
            work.rmdir()


def check_replaceable(folder: Path, keeps_added: bool) -> None:
    """Allow nothing, an empty folder, or a run with no work of the user's. A changed file of the store is damage."""
    if not folder.exists() or (folder.is_dir() and not (files_under(folder) or (folder / MANIFEST).exists())):
        return
    if not (folder / MANIFEST).is_file():
        raise file_error(folder, "this exists and is not a run, so it is left alone; choose another name")
    written = read_manifest(folder)["files"]
    for name in files_under(folder):
        if name not in written and not keeps_added:
            raise file_error(folder / name, "this file was added after mining; move it out of the run first")
        if name in written and not name.startswith(f"{STORE}/") and not is_intact(folder / name, written[name]):
            advice = "move it out of the run first; if it holds verdicts, then give it to `ncm review`"
            raise file_error(folder / name, f"this file was changed after mining; {advice}")


def _flush(folder: Path) -> None:
    """Force a new run to disk. Some disks report only then that they are full, and the earlier run must outlast it."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _exchange(real: Path, new: Path, old: Path) -> None:
    if not real.exists():
        new.rename(real)
        return
    old.mkdir()
    if (real / MANIFEST).exists():
        for name in [MANIFEST, *sorted(read_manifest(real)["files"].keys() & files_under(real))]:
            _move(name, real, old)
    for name in [*files_under(new), MANIFEST]:
        if (old / name).is_file():
            shutil.copymode(old / name, new / name)
        _move(name, new, real)


def _undo(real: Path, new: Path, old: Path) -> None:
    """Take back an exchange that stopped half-way, so that both runs are whole again."""
    if not old.exists() or (real / MANIFEST).exists():
        return
    for name in read_manifest(new)["files"] if (new / MANIFEST).exists() else ():
        if not (new / name).exists() and (real / name).exists():
            _move(name, real, new)
    for name in [*files_under(old), MANIFEST]:
        if (old / name).exists():
            _move(name, old, real)


def _move(name: str, source: Path, target: Path) -> None:
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    (source / name).rename(target / name)


def _set_aside(real: Path, new: Path) -> Path:
    """Give a run that could not take its place a name of its own, if even that can be done."""
    with suppress(OSError):
        if real.exists():
            new.chmod(real.stat().st_mode | 0o700)  # a read-only folder could be neither renamed nor cleared
        return new.rename(unused_name(real, "new"))
    return new


def _clear(real: Path, new: Path, old: Path) -> None:
    _undo(real, new, old)
    for folder in (old, new):
        shutil.rmtree(folder, ignore_errors=True)
