"""Tell how a file is to be normalised. Markup that cannot be kept apart from the text is refused."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ncm.errors import file_error
from ncm.normalize.files.conllu import normalize_conllu
from ncm.normalize.files.parts import Part
from ncm.normalize.files.plain import normalize_excerpts
from ncm.normalize.files.tei import normalize_tei
from ncm.normalize.normalizer import Normalizer
from ncm.readers.file_types import office_format
from ncm.readers.files import open_text, unpacked_name
from ncm.readers.layout import Layout
from ncm.readers.tabular.objects import holds_objects
from ncm.readers.tabular.records import TEXT_NAMES, column_name
from ncm.readers.text_streams import column_excerpts, line_excerpts, with_unbroken_words
from ncm.readers.versions.detection import markup_of
from ncm.readers.versions.tables import has_header

_FIRST_LINES, _LONGEST_LINE = 1000, 100_000
_CONLLU = re.compile(r"1(?:-\d+)?(?:\t[^\t]+){9}")
_BY_SUFFIX = {".sgml": "SGML", ".tex": "LaTeX", ".md": "Markdown", ".rst": "reStructuredText", ".toml": "TOML"}
_BY_SUFFIX |= {
    ".vrt": "a vertical file",
    ".conll": "CoNLL",
    ".conllup": "CoNLL-U Plus",
    ".yaml": "YAML",
    ".yml": "YAML",
}
_BY_CONTENTS = {
    "XML": re.compile(
        r"\A\s*<(?:\?xml|![-A-Z])|<([A-Za-z][\w:.-]{0,40})(?:\s[^<>]{0,500})?>[^<]*</\1>|<\w{1,40}\s+[\w:]+=[\"']"
    ),
    "LaTeX": re.compile(r"\\(?:documentclass|begin\{)"),
    "CoNLL-U Plus": re.compile(r"\A# *global\.columns"),
}


def normalized_parts(
    normalizer: Normalizer, path: Path, word_per_line: bool, column: str | None, encoding: str | None
) -> Iterator[Part]:
    suffix = unpacked_name(path).suffix.lower()
    if name := _BY_SUFFIX.get(suffix) or office_format(path) or ("JSON or Parquet" if holds_objects(path) else None):
        raise _refusal(path, "a workbook" if name == "table" else name)
    if (found := markup_of(path)) == "tei":
        return normalize_tei(normalizer, path, encoding)
    if found not in (None, "table") or suffix == ".xml":
        raise _refusal(path, found or "XML")
    with open_text(path, encoding) as file:
        lines = [line.rstrip("\r\n") for line in islice(iter(lambda: file.readline(_LONGEST_LINE), ""), _FIRST_LINES)]
    rows = [line for line in lines if line.strip() and not line.startswith("#")]
    if suffix == ".conllu" or (rows and _CONLLU.fullmatch(rows[0])):
        return normalize_conllu(normalizer, path, encoding)
    if column or ((found == "table" or _has_columns(rows)) and not word_per_line):
        excerpts = column_excerpts(path, [column_name(column)] if column else TEXT_NAMES, encoding)
        return normalize_excerpts(normalizer, excerpts, word_per_line)
    if name := next((name for name, pattern in _BY_CONTENTS.items() if pattern.search("\n".join(lines))), None):
        raise _refusal(path, name)
    excerpts = line_excerpts(path, encoding)
    return normalize_excerpts(normalizer, excerpts if word_per_line else with_unbroken_words(excerpts), word_per_line)


def _has_columns(lines: Sequence[str]) -> bool:
    """Do tabs divide most lines alike: under a header, or into more cells than a reference and its text?"""
    rows = [line.strip().split("\t") for line in lines]
    [(width, count)] = Counter(map(len, rows)).most_common(1) or [(0, 0)]
    return width > 1 and 2 * count > len(rows) and (has_header(rows[0], Layout()) or (width > 2 and count > 1))


def _refusal(path: Path, name: str) -> Exception:
    cause = f"this is {name}, whose markup would be changed as if it were text"
    return file_error(path, f"{cause}; only plain text, TSV, CSV, TEI and CoNLL-U can be normalised")
