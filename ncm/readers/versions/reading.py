"""Read the versions in a file or folder, whatever its format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ncm.errors import file_error
from ncm.readers.compression import unpacked_name
from ncm.readers.file_types import office_format
from ncm.readers.files import check_readable, files_in, rereadable
from ncm.readers.layout import VERSION_FORMATS, Layout
from ncm.readers.limits import LONGEST_PASSAGE, too_long
from ncm.readers.versions.collatex import read_collatex
from ncm.readers.versions.detection import format_of, markup_of
from ncm.readers.versions.document import Document
from ncm.readers.versions.docx import read_docx
from ncm.readers.versions.ebible import read_ebible
from ncm.readers.versions.html import read_html
from ncm.readers.versions.lines import read_referenced_lines
from ncm.readers.versions.ocr import read_alto, read_page
from ncm.readers.versions.osis import read_osis
from ncm.readers.versions.paratext import read_usfm, read_usx
from ncm.readers.versions.prose import read_prose
from ncm.readers.versions.tei import read_tei
from ncm.readers.versions.version_tables import read_table
from ncm.readers.versions.zefania import read_zefania
from ncm.text.bible_books import BOOKS
from ncm.text.passages import Passage, Version

_VerseReader = Callable[[Document], tuple[Passage, ...]]

_BOOKS: dict[str, _VerseReader] = {"usfm": read_usfm, "usx": read_usx, "osis": read_osis, "zefania": read_zefania}
_VERSES: dict[str, _VerseReader] = _BOOKS | {"ebible": read_ebible, "lines": read_referenced_lines}
_PAGES: dict[str, Callable[[Sequence[Document]], Version]] = {"page": read_page, "alto": read_alto}
_OTHERS: dict[str, Callable[[Document], list[Version]]] = {
    "table": read_table,
    "prose": read_prose,
    "tei": read_tei,
    "collatex": read_collatex,
    "docx": read_docx,
    "html": read_html,
}
_CANON = {book: place for place, book in enumerate(BOOKS)}
_NAMES_SHOWN = 5


def read_version(path: Path, layout: Layout) -> Version:
    """Of a file that holds just one."""
    version, *others = read_versions(path, layout, alone=False)
    if others:
        raise file_error(path, f"it holds {len(others) + 1} versions, where one is wanted")
    return version


def read_versions(path: Path, layout: Layout, alone: bool = True) -> list[Version]:
    """At least one, and each with a passage. `alone` says that no other file is mined with it."""
    name = layout.format_among(VERSION_FORMATS)
    stem = path.resolve().name if path.is_dir() else unpacked_name(path).stem
    with rereadable(path) as readable:
        document = Document(readable, stem.encode(errors="replace").decode(), layout, alone)
        versions = [_read_folder(document, name)] if path.is_dir() else _read_file(document, name)
    for version in versions:
        if long := next((passage for passage in version.passages if len(passage.text) > LONGEST_PASSAGE), None):
            raise too_long(path, long.id)
    if not (versions := [document.accounted(version) for version in versions if version.passages]):
        only = f", only {' and '.join(+document.left_out)}" if +document.left_out else ""
        raise file_error(path, f"no passage with text{only}")
    return versions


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
    """A Bible with a file for each book, or a text with one for each page. Other files are passed over."""
    paths = sorted(files_in(folder.path), key=_by_number)
    formats = {path: markup_of(path) for path in paths if not path.name.lower().endswith((".bak", "~"))}
    name = name or next((name for name in (*_BOOKS, *_PAGES) if name in formats.values()), "")
    files = [replace(folder, path=path) for path, found in formats.items() if found == name]
    if not files or name not in (*_BOOKS, *_PAGES):
        cause = "a folder is a version only if it holds books in USFM, USX, OSIS or Zefania, or pages in PAGE or ALTO"
        inner = [path.name for path in sorted(folder.path.iterdir()) if path.name in _PAGES and path.is_dir()]
        raise file_error(folder.path, f"{cause}; name its folder {inner[0]}" if inner else cause)
    if others := [path.name for path in paths if formats.get(path) != name]:
        shown = ", ".join(others[:_NAMES_SHOWN]) + ", …" * (len(others) > _NAMES_SHOWN)
        folder.remarks.append(f"Files that were not read: {len(others):,} ({shown}).")
    return _PAGES[name](files) if name in _PAGES else Version(folder.name, _read_books(files, _BOOKS[name]))


def _by_number(path: Path) -> list[str]:
    """Sorts page_9 before page_10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name)]


def _read_books(files: Sequence[Document], read: _VerseReader) -> tuple[Passage, ...]:
    homes: dict[str, Path] = {}
    passages = []
    for file in files:
        for passage in read(file):
            if homes.setdefault(passage.id, file.path) != file.path:
                cause = f"{passage.id} is in {homes[passage.id].name} too; a folder holds one version"
                raise file_error(file.path, cause)
            passages.append(passage)
    return tuple(sorted(passages, key=lambda passage: _CANON.get(passage.id.partition(".")[0], len(_CANON))))
