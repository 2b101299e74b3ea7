"""Read the versions in a file or folder, whatever its format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.compression import unpacked_name
from ncm.formats.files import check_readable, files_in, rereadable
from ncm.formats.layout import VERSION_FORMATS, Layout
from ncm.formats.limits import LONGEST_PASSAGE, too_long
from ncm.formats.versions.collatex import read_collatex
from ncm.formats.versions.detection import format_of, markup_of
from ncm.formats.versions.ebible import read_ebible
from ncm.formats.versions.lines import read_referenced_lines
from ncm.formats.versions.osis import read_osis
from ncm.formats.versions.paratext import read_usfm, read_usx
from ncm.formats.versions.prose import read_prose
from ncm.formats.versions.tables import read_table
from ncm.formats.versions.tei import read_tei
from ncm.formats.versions.zefania import read_zefania
from ncm.text.books import BOOKS
from ncm.text.passages import Passage, Version

Reader = Callable[[Path], tuple[Passage, ...]]

_BIBLES: dict[str, Reader] = {"usfm": read_usfm, "usx": read_usx, "osis": read_osis, "zefania": read_zefania}
_READERS: dict[str, Reader] = _BIBLES | {"ebible": read_ebible, "lines": read_referenced_lines}
_CANON = {book: place for place, book in enumerate(BOOKS)}


def read_version(path: Path, layout: Layout | None = None) -> Version:
    """Of a file that holds just one."""
    version, *others = read_versions(path, layout or Layout(), alone=False)
    if others:
        raise file_error(path, f"it holds {len(others) + 1} versions, where one is wanted")
    return version


def read_versions(path: Path, layout: Layout, alone: bool = True) -> list[Version]:
    """At least one, and each with a passage. `alone` says that no other file is mined with it."""
    name = layout.format_among(VERSION_FORMATS)
    with rereadable(path) as readable:
        versions = [_read_folder(path, name)] if path.is_dir() else _read_file(readable, name, layout, alone)
    for version in versions:
        if long := next((passage for passage in version.passages if len(passage.text) > LONGEST_PASSAGE), None):
            raise too_long(path, long.id)
    if not (versions := [version for version in versions if version.passages]):
        raise file_error(path, "no passage with text")
    return versions


def _read_file(path: Path, name: str | None, layout: Layout, alone: bool) -> list[Version]:
    check_readable(path)
    if not path.stat().st_size:
        raise file_error(path, "the file is empty")
    stem = unpacked_name(path).stem.encode(errors="replace").decode()
    match name or format_of(path, layout):
        case "table":
            return read_table(path, stem, layout, alone)
        case "tei":
            return read_tei(path, stem)
        case "collatex":
            return read_collatex(path)
        case "prose":
            return [replace(read_prose(path), name=stem)]
        case other:
            return [Version(stem, _READERS[other](path))]


def _read_folder(folder: Path, name: str | None) -> Version:
    """A Bible with a file for each book. Settings, licences and backups beside them are passed over."""
    formats = {path: markup_of(path) for path in files_in(folder) if not path.name.lower().endswith((".bak", "~"))}
    name = name or next((name for name in _BIBLES if name in formats.values()), None)
    if name not in _BIBLES:
        raise file_error(folder, "a folder is a version only if it holds books in USFM, USX, OSIS or Zefania")
    homes: dict[str, Path] = {}
    passages = []
    for path in (path for path, found in formats.items() if found == name):
        for passage in _BIBLES[name](path):
            if homes.setdefault(passage.id, path) != path:
                raise file_error(path, f"{passage.id} is in {homes[passage.id].name} too; a folder holds one version")
            passages.append(passage)
    passages.sort(key=lambda passage: _CANON.get(passage.id.partition(".")[0], len(_CANON)))
    return Version(folder.resolve().name, tuple(passages))
