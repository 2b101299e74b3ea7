"""run.json: what a run was made from, and the hash of each of its files."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ncm.errors import file_error
from ncm.readers.files import folders_below
from ncm.store.schema import FORMAT, STORE
from ncm.version import __version__

MANIFEST = "run.json"
STALE = "stale"
"""An entry for as long as the store has verdicts that the tables beside it do not show yet."""

_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\.~lock\..*#|~\$.*")
_ENTRIES = {"settings", "language", "directed", "inputs", "files"}


def read_manifest(folder: Path) -> dict[str, Any]:
    if not folder.exists():
        raise file_error(folder, "no such run; make one with `ncm mine`")
    advice = "mine into another folder, and give this one's review.tsv to `ncm review`"
    damage = file_error(folder / MANIFEST, f"this file is damaged; {advice}")
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        written_in, release, _ = int(manifest["format"]), manifest["ncm"], dict(manifest["files"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        no_run = file_error(folder, f"this is not a run: it has no readable {MANIFEST}")
        raise (damage if (folder / MANIFEST).is_file() and (folder / STORE).is_dir() else no_run) from error
    if written_in > FORMAT:
        raise file_error(folder, f"this run was written by ncm {release}; upgrade to read it")
    if _ENTRIES - manifest.keys() or ("checksum" in manifest and manifest["checksum"] != _checksum(manifest)):
        raise damage
    return manifest


def write_manifest(folder: Path, contents: Mapping[str, Any], hashes: Mapping[str, str]) -> None:
    """Record `contents` with the hashes of the folder's files, of which `hashes` are known already."""
    files = {name: hashes.get(name) or file_hash(folder / name) for name in files_under(folder)}
    # A file's name may be no text, and is recorded as it can be written.
    manifest = json.loads(json.dumps(contents, ensure_ascii=False).encode(errors="replace"))
    manifest.setdefault("mined_by", manifest.get("ncm", __version__))  # a later release may review it
    manifest |= {"format": FORMAT, "ncm": __version__, "files": files, "checksum": _checksum(manifest)}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _checksum(manifest: Mapping[str, Any]) -> str:
    """Hash the entries on which results depend, and which no review changes."""
    entries = [*(manifest[name] for name in sorted(_ENTRIES - {"files"})), *(manifest.get("oldest") or ())]
    return hashlib.sha256(json.dumps(entries).encode()).hexdigest()[:16]


def files_under(folder: Path) -> list[str]:
    """Name a folder's files as its manifest does, without the manifest and what other programs leave."""
    names = (
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if (path.is_symlink() or not path.is_dir()) and not _LITTER.fullmatch(path.name)
    )
    return sorted(name for name in names if name != MANIFEST)


def is_intact(path: Path, digest: str | None) -> bool:
    """Is this file there, and has it the hash that was recorded?"""
    return path.is_file() and file_hash(path) == digest


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def describe_input(path: Path) -> dict[str, Any]:
    """Record what an input is known by later: its contents if it is renamed, and its location if it is edited."""
    entry = {"name": path.name or path.resolve().name, "location": location_hash(path)}
    if not path.is_dir():
        return entry | {"sha256": file_hash(path)}
    files = {file.relative_to(path).as_posix(): file_hash(file) for _, own in folders_below(path) for file in own}
    listing = b"".join(os.fsencode(f"{digest}  {name}\n") for name, digest in files.items())
    return entry | {"sha256": hashlib.sha256(listing).hexdigest(), "files": [*files.values()]}


def location_hash(path: Path) -> str:
    """Hash a file's name with that of its folder. That outlasts moving the folder, and tells no reader where it is."""
    real = path.resolve()
    return hashlib.sha256(os.fsencode(f"{real.parent.name}/{real.name}".lower())).hexdigest()[:16]
