"""Tell the format of a version from its file."""

import re
from itertools import islice
from pathlib import Path

from ncm.errors import file_error
from ncm.readers.files import first_bytes, unpacked_name
from ncm.readers.pairs.passim import is_passim
from ncm.readers.tabular.objects import holds_objects, read_objects
from ncm.readers.versions.document import Document
from ncm.readers.versions.ebible import CORPUS_LINES, MERGED, read_references, reference_list
from ncm.readers.versions.plain import has_references, own_lines
from ncm.readers.versions.tables import has_header

_BY_SUFFIX = {
    **dict.fromkeys((".tsv", ".tab", ".csv", ".xlsx"), "table"),
    **{f".{name}": name for name in ("usfm", "usx", "osis", "tei", "docx")},
    ".sfm": "usfm",
    **dict.fromkeys((".html", ".htm", ".xhtml", ".hocr"), "html"),
}
_BY_ROOT = {
    **{name: name for name in ("osis", "usx", "html", "alto")},
    **dict.fromkeys(("xmlbible", "x"), "zefania"),
    **dict.fromkeys(("tei", "tei.2", "teicorpus", "apparatus"), "tei"),
    "alignment": "collatex",
    "pcgts": "page",
}
_TEI_FRAGMENTS = ("text", "body", "div")
_START_BYTES = 1 << 16
_LEADING = r"[\xef\xbb\xbf\xff\xfe\s]*"  # a byte-order mark in any encoding
_USFM = re.compile(rf"{_LEADING}\\(?:id|usfm|c) ")
_HTML = re.compile(rf"{_LEADING}<!doctype html", re.IGNORECASE)
_COLLATEX = re.compile(r"<root>\s*<app>")
_DECLARATION = re.compile(rf"{_LEADING}<[?!]")
_ROOT = re.compile(
    rf"{_LEADING}(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?([\w.]+)([^>]*)",
    re.DOTALL | re.IGNORECASE,
)
_TITLE_LINES = 5


def markup_of(path: Path) -> str | None:
    """Tell the format of a file that shows it in its first tag or marker, or else in its suffix."""
    start, by_suffix = _start(path), _BY_SUFFIX.get(unpacked_name(path).suffix.lower())
    if root := _ROOT.match(start):
        if found := _BY_ROOT.get(root[1].lower()):
            return found
        if "tei-c.org" in root[2] or _COLLATEX.match(start, root.start(1) - 1):
            return "tei"
        if root[1] in _TEI_FRAGMENTS and by_suffix != "html" and not _HTML.match(start):
            return "tei"
    return "usfm" if _USFM.match(start) else "html" if _HTML.match(start) else by_suffix


def format_of(document: Document) -> str:
    path = document.path
    if holds_objects(path):
        _, first = next(read_objects(path, document.layout.encoding), (0, {}))
        if is_passim(first) or "source_passage" in first:
            raise file_error(path, "this holds linked pairs; give it with --pairs")
        return "collatex" if "witnesses" in first else "table"
    if found := markup_of(path):
        return found
    start = _start(path)
    if _DECLARATION.match(start) or unpacked_name(path).suffix.lower() == ".xml":
        root = _ROOT.match(start)
        has_root = f", whose root is <{root[1]}>," if root else ""
        known = "TEI, OSIS, USX, Zefania, PAGE or ALTO"
        raise file_error(path, f"this XML{has_root} is not {known}; --format can say which it is")
    return _plain_format(document)


def _start(path: Path) -> str:
    """Read the start of a file. Only its ASCII is looked at, so the encoding does not matter."""
    return first_bytes(path, _START_BYTES).replace(b"\0", b"").decode("latin-1")


def _plain_format(document: Document) -> str:
    path, layout = document.path, document.layout
    lines = [line.strip() for line in own_lines(document.lines())]
    head = [*islice(filter(None, lines), 100)]
    for separator in "\t,;|":
        is_divided = 2 * sum(separator in line for line in head) > len(head)
        headers = ([cell.strip('"') for cell in line.split(separator)] for line in head[:_TITLE_LINES])
        if is_divided and any(has_header(cells, layout) for cells in headers):
            return "table"
    if head and 2 * sum(line.count("\t") > 1 for line in head) > len(head):
        return "table"
    listed = reference_list(document)
    if has_references(lines, layout.books):
        return "ebible" if listed and listed.samefile(path) else "lines"
    if MERGED in lines or len(lines) == CORPUS_LINES:
        return "ebible"
    return "ebible" if listed and len(read_references(listed)) == len(lines) else "prose"
