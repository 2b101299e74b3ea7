"""Read a folder of documents in any mix of formats. One that cannot be read is reported, and stops nothing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ncm.errors import NcmError, file_error
from ncm.readers.files import folders_below
from ncm.readers.layout import Layout
from ncm.readers.versions.reading import read_parts, read_versions
from ncm.text.passages import Version


class Collection(NamedTuple):
    documents: list[Version]
    unread: list[str]  # why, for each file


def read_collection(folder: Path, layout: Layout) -> Collection:
    """Read the files of a folder and of those in it. A Bible's books in one folder, or pages, are one document."""
    found, unread = list[tuple[Version, Path]](), list[str]()
    for path, read in _documents(folder, layout):
        inside = path.relative_to(folder)
        if isinstance(read, str):
            unread.append(read.replace(str(path), inside.as_posix()))
        else:
            found += ((version, inside) for version in read)
    if len(found) < 2:
        why = f"; {unread[0]}" if unread else ". The books of a Bible, or pages, count as one"
        raise file_error(folder, f"a collection needs two documents, and this folder has {len(found)} to read{why}")
    return Collection(_named_apart(found), unread)


def _documents(folder: Path, layout: Layout) -> Iterator[tuple[Path, list[Version] | str]]:
    for inner, paths in folders_below(folder):
        version, parts = read_parts(inner, paths, layout) or (None, set())
        if version:
            yield inner, [version]
        for path in (path for path in paths if path not in parts):
            try:
                yield path, read_versions(path, layout, alone=False)
            except NcmError as error:
                yield path, str(error)
            except OSError as error:
                yield path, f"{path}: {error.strerror or error}"


def _named_apart(found: list[tuple[Version, Path]]) -> list[Version]:
    """Keep a name that only one document has, and else take the file's path in the folder."""
    names, files = Counter(version.name for version, _ in found), Counter(path for _, path in found)

    def name_of(version: Version, path: Path) -> str:
        written = path.as_posix().encode(errors="replace").decode()
        return version.name if names[version.name] == 1 else written + f": {version.name}" * (files[path] > 1)

    return [replace(version, name=name_of(version, path)) for version, path in found]
