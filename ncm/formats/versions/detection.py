"""Tell the format of a version from its file."""

import re
from pathlib import Path

from ncm.errors import file_error
from ncm.formats.compression import unpacked_name
from ncm.formats.files import first_bytes
from ncm.formats.layout import Layout
from ncm.formats.pairs.passim import is_passim
from ncm.formats.tabular.objects import holds_objects, read_objects
from ncm.formats.tabular.workbooks import is_workbook
from ncm.formats.versions.ebible import CORPUS_LINES, MERGED, read_lines, reference_list
from ncm.formats.versions.lines import has_references
from ncm.formats.versions.tables import has_header

_BY_SUFFIX = {
    **dict.fromkeys((".tsv", ".tab", ".csv", ".xlsx"), "table"),
    ".usfm": "usfm",
    ".sfm": "usfm",
    ".usx": "usx",
    ".osis": "osis",
    ".tei": "tei",
}
_BY_ROOT = {
    "osis": "osis",
    "usx": "usx",
    "XMLBIBLE": "zefania",
    **dict.fromkeys(("TEI", "TEI.2", "teiCorpus", "text", "body", "div"), "tei"),
}
_START_BYTES = 1 << 16
_LEADING = r"[\xef\xbb\xbf\xff\xfe\s]*"  # a byte-order mark in any encoding
_USFM = re.compile(rf"{_LEADING}\\(?:id|usfm|c) ")
_DECLARATION = re.compile(rf"{_LEADING}<[?!]")
_ROOT = re.compile(
    rf"{_LEADING}(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?([\w.]+)([^>]*)",
    re.DOTALL,
)
_TITLE_LINES = 5


def markup_of(path: Path) -> str | None:
    """The format of a file that shows it in its first tag or marker, or else in its suffix."""
    start = _start(path)
    if (root := _ROOT.match(start)) and (root[1] in _BY_ROOT or "tei-c.org" in root[2] or "collatex" in root[2]):
        return _BY_ROOT.get(root[1], "tei")
    return "usfm" if _USFM.match(start) else _BY_SUFFIX.get(unpacked_name(path).suffix.lower())


def format_of(path: Path, layout: Layout) -> str:
    if is_workbook(path):
        return "table"
    if holds_objects(path):
        _, first = next(read_objects(path), (0, {}))
        if is_passim(first) or "source_passage" in first:
            raise file_error(path, "this holds linked pairs; give it with --pairs")
        return "collatex" if "witnesses" in first else "table"
    if found := markup_of(path):
        return found
    start = _start(path)
    if _DECLARATION.match(start) or unpacked_name(path).suffix.lower() in (".xml", ".html", ".htm"):
        root = _ROOT.match(start)
        has_root = f", whose root is <{root[1]}>," if root else ""
        raise file_error(path, f"this XML{has_root} is not OSIS, USX, Zefania or TEI; --format can say which it is")
    if start.startswith(("%PDF", "{\\rtf")):
        raise file_error(path, "PDF and RTF cannot be read; save it as plain text")
    return _plain_format(path, layout)


def _start(path: Path) -> str:
    """Only its ASCII is looked at, so the encoding does not matter."""
    return first_bytes(path, _START_BYTES).replace(b"\0", b"").decode("latin-1")


def _plain_format(path: Path, layout: Layout) -> str:
    lines = read_lines(path)
    head = [line for line in lines[:100] if line]
    for separator in "\t,;|":
        is_divided = 2 * sum(separator in line for line in head) > len(head)
        headers = ([cell.strip('"') for cell in line.split(separator)] for line in head[:_TITLE_LINES])
        if is_divided and any(has_header(cells, layout) for cells in headers):
            return "table"
    if head and 2 * sum(line.count("\t") > 1 for line in head) > len(head):
        return "table"
    if has_references(lines):
        listed = reference_list(path)
        return "ebible" if listed and listed.samefile(path) else "lines"
    if MERGED in lines or len(lines) == CORPUS_LINES:
        return "ebible"
    listed = reference_list(path)
    return "ebible" if listed and len(read_lines(listed)) == len(lines) else "prose"
