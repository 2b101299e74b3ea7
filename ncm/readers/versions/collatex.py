"""Read CollateX's JSON input, and its alignment tables in JSON and XML. Each witness is one passage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ncm.errors import file_error
from ncm.readers.metadata import period_of
from ncm.readers.tabular.objects import cell_text, holds_objects, read_objects
from ncm.readers.versions.document import Document
from ncm.readers.versions.xml import read_xml
from ncm.text.passages import Passage, Version

_YEARS = range(1400, 2100)


def read_collatex(document: Document) -> list[Version]:
    texts = _json_texts(document) if holds_objects(document.path) else _xml_texts(document)
    names = [name for name, _ in texts]
    if not all(names):
        raise file_error(document.path, f"witness {names.index('') + 1} has no id")
    # Editions are often named by their years. Manuscripts have numbers too, but hardly all in this range.
    are_years = set(names) <= set(map(str, _YEARS))
    return [
        Version(name, (Passage("1", text),), is_witness=True, date=period_of(name * are_years)) for name, text in texts
    ]


def _xml_texts(document: Document) -> list[tuple[str, str]]:
    tokens: dict[str, list[str]] = defaultdict(list)
    for cell in read_xml(document).iter("cell"):
        tokens[cell.get("sigil", "")] += filter(None, [cell.text])
    return [(name, _joined(forms)) for name, forms in tokens.items()]


def _json_texts(document: Document) -> list[tuple[str, str]]:
    path = document.path
    _, content = next(read_objects(path, document.layout.encoding), (0, {}))
    witnesses = _table_witnesses(path, content) if "table" in content else content.get("witnesses")
    if not isinstance(witnesses, list) or not all(isinstance(witness, dict) for witness in witnesses):
        raise file_error(path, 'not CollateX input, which has "witnesses", each with an id and content or tokens')
    return [(cell_text(witness.get("id")).strip(), _text(path, witness)) for witness in witnesses]


def _table_witnesses(path: Path, content: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Read a table: Java's has a row for each position; Python's one for each witness, and marks its tokens."""
    try:
        names, rows = content["witnesses"], content["table"]
        is_python = any(cell is None or any("_sigil" in token for token in cell) for row in rows for cell in row)
        columns = rows if is_python or any(len(row) != len(names) for row in rows) else zip(*rows, strict=True)
        return [
            {"id": name, "tokens": [{"t": t} if isinstance(t, str) else t for cell in cells for t in cell or ()]}
            for name, cells in zip(names, columns, strict=True)
        ]
    except (KeyError, TypeError, ValueError) as error:
        cause = "not a CollateX table, which has a list of tokens for each witness and position"
        raise file_error(path, cause) from error


def _text(path: Path, witness: Mapping[str, Any]) -> str:
    tokens, content = witness.get("tokens"), witness.get("content")
    if isinstance(tokens, list) and all(isinstance(one, dict) and isinstance(one.get("t"), str) for one in tokens):
        return _joined([token["t"] for token in tokens])
    if tokens is None and isinstance(content, str):
        return content
    name = cell_text(witness.get("id"))
    raise file_error(path, f'witness {name!r} needs "content", or "tokens" that each have a "t"')


def _joined(forms: Sequence[str]) -> str:
    """Join tokens, with spaces unless they carry their own."""
    spaced = sum(form != form.strip() or not form for form in forms[:-1])
    return ("" if 3 * spaced >= len(forms) - 1 else " ").join(forms).strip()
