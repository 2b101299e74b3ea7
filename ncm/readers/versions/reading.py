"""Read the versions in a file or folder, whatever its format."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ncm.errors import NcmError, file_error
from ncm.readers.file_types import office_format
from ncm.readers.files import check_readable, files_in, is_backup, rereadable, unpacked_name
from ncm.readers.layout import VERSION_FORMATS, Layout
from ncm.readers.limits import check_length
from ncm.readers.versions import collatex, docx, ebible, html, ocr, osis, plain, tables, tei, usfm, zefania
from ncm.readers.versions.detection import format_of, markup_of
from ncm.readers.versions.document import Document
from ncm.text.bible_books import BOOKS
from ncm.text.passages import Passage, Version

_BOOKS = {"usfm": usfm.read_usfm, "usx": usfm.read_usx, "osis": osis.read_osis, "zefania": zefania.read_zefania}
_VERSES = _BOOKS | {"ebible": ebible.read_ebible, "lines": plain.read_referenced_lines}
_PAGES = {"page": ocr.read_page, "alto": ocr.read_alto}
_OTHERS = {
    "table": tables.read_table,
    "prose": plain.read_prose,
    "tei": tei.read_tei,
    "collatex": collatex.read_collatex,
    "docx": docx.read_docx,
    "html": html.read_html,
}
_CANON = {book: place for place, book in enumerate(BOOKS)}
_NAMES_SHOWN = 5


def read_version(path: Path, layout: Layout) -> Version:
    """Read a file or folder that holds just one version."""
    version, *others = read_versions(path, layout, alone=False)
    if others:
        raise file_error(path, f"it holds {len(others) + 1} versions, where one is wanted")
    return version


def read_versions(path: Path, layout: Layout, alone: bool = True) -> list[Version]:
    """Read at least one version, each with a passage. `alone` says that no other file is mined with this one."""
    name = layout.format_among(VERSION_FORMATS)
    with rereadable(path) as readable:
        document = Document(readable, _name_of(path), layout, alone)
        versions = [_read_folder(document, name)] if path.is_dir() else _read_file(document, name)
    return _checked(path, document, versions)


def read_parts(folder: Path, paths: Sequence[Path], layout: Layout) -> tuple[Version, set[Path]] | None:
    """Read those files of a folder as one version that are its books or pages, if several make one."""
    with suppress(NcmError, OSError):
        formats = {path: markup_of(path) for path in paths}
        for name, count in Counter(own for own in formats.values() if own and own in _BOOKS | _PAGES).most_common(1):
            if count > 1:
                parts = [path for path in paths if formats[path] == name]
                document = Document(folder, _name_of(folder), layout, alone=False)
                return _checked(folder, document, [_read_as_one(document, parts, name)])[0], set(parts)
    return None


def _name_of(path: Path) -> str:
    stem = path.resolve().name if path.is_dir() else unpacked_name(path).stem
    return stem.encode(errors="replace").decode()


def _checked(path: Path, document: Document, versions: Sequence[Version]) -> list[Version]:
    """Refuse a passage that is too long, and a file without any. Give the versions with what was left out of them."""
    for version in versions:
        for passage in version.passages:
            check_length(path, passage.id, passage.text)
    if not (accounted := [document.accounted(version) for version in versions if version.passages]):
        only = f", only {' and '.join(+document.left_out)}" if +document.left_out else ""
        raise file_error(path, f"no passage with text{only}")
    return accounted


def _read_file(document: Document, name: str | None) -> list[Version]:
    check_readable(document.path)
    if not document.path.stat().st_size:
        raise file_error(document.path, "the file is empty")
    if name in ("prose", "lines") and markup_of(document.path) == "html":  # its reader heeds the choice
        name = "html"
    name = office_format(document.path) or name or format_of(document)
    if name in _VERSES:
        return [Version(document.name, _VERSES[name](document))]
    return [_PAGES[name]([document])] if name in _PAGES else _OTHERS[name](document)


def _read_folder(folder: Document, name: str | None) -> Version:
    """Read a Bible with a file for each book, or a text with one for each page. Other files are passed over."""
    paths = sorted(files_in(folder.path), key=_by_number)
    formats = {path: markup_of(path) for path in paths if not is_backup(path)}
    name = name or next((name for name in (*_BOOKS, *_PAGES) if name in formats.values()), "")
    parts = [path for path, found in formats.items() if found == name]
    if not parts or name not in (*_BOOKS, *_PAGES):
        cause = "a folder is a version only if it holds books in USFM, USX, OSIS or Zefania, or pages in PAGE or ALTO"
        inner = [path.name for path in sorted(folder.path.iterdir()) if path.name in _PAGES and path.is_dir()]
        raise file_error(folder.path, f"{cause}; name its folder {inner[0]}" if inner else cause)
    if others := [path.name for path in paths if formats.get(path) != name]:
        shown = ", ".join(others[:_NAMES_SHOWN]) + ", …" * (len(others) > _NAMES_SHOWN)
        folder.remarks.append(f"Files that were not read: {len(others):,} ({shown}).")
    return _read_as_one(folder, parts, name)


def _read_as_one(folder: Document, parts: Sequence[Path], name: str) -> Version:
    files = [replace(folder, path=path) for path in sorted(parts, key=_by_number)]
    return _PAGES[name](files) if name in _PAGES else Version(folder.name, _read_books(files, _BOOKS[name]))


def _by_number(path: Path) -> list[str]:
    """Give a key by which page_9 comes before page_10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name)]


def _read_books(files: Sequence[Document], read: Callable[[Document], Sequence[Passage]]) -> tuple[Passage, ...]:
    homes: dict[str, Path] = {}
    passages = []
    for file in files:
        for passage in read(file):
            if homes.setdefault(passage.id, file.path) != file.path:
                cause = f"{passage.id} is in {homes[passage.id].name} too; a folder holds one version"
                raise file_error(file.path, cause)
            passages.append(passage)
    return tuple(sorted(passages, key=lambda passage: _CANON.get(passage.id.partition(".")[0], len(_CANON))))
