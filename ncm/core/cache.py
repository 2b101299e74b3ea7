"""Keep what is slow to work out in the user's cache folder, where it may be lost at any time."""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast
from uuid import uuid4
from zlib import crc32

from platformdirs import user_cache_path

Value = TypeVar("Value")

_MAX_BYTES = 1 << 30  # beyond this, what was used longest ago goes


def cache_folder(name: str) -> Path | None:
    """Give a folder that is the user's alone, or nothing if there can be none."""
    with suppress(OSError, RuntimeError):
        (folder := user_cache_path("ncm") / name).mkdir(mode=0o700, parents=True, exist_ok=True)
        is_own = not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid()
        return folder if is_own and os.access(folder, os.W_OK) else None
    return None


def kept(key: object, make: Callable[[], Value]) -> Value:
    """Give what `make` gives. The `repr` of `key` must name all that it depends on."""
    if not (folder := cache_folder("fitted")):
        return make()
    path = folder / hashlib.sha256(ascii(key).encode()).hexdigest()
    with suppress(OSError):
        contents = memoryview(path.read_bytes())
        if len(contents) > 4 and contents[:4] == crc32(contents[4:]).to_bytes(4):
            path.touch()
            return cast(Value, pickle.loads(contents[4:]))
    value, partial = make(), folder / uuid4().hex
    with suppress(OSError):  # such as a full disk
        try:
            with partial.open("wb") as file:
                file.writelines([crc32(pickled := pickle.dumps(value, 5)).to_bytes(4), pickled])
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        _make_room(folder)
    return value


def _make_room(folder: Path) -> None:
    size = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if (size := size + path.stat().st_size) > _MAX_BYTES:
            path.unlink()
