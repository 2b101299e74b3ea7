"""CollateX's JSON input: witnesses with their content, or with tokens. Each is one passage."""

from pathlib import Path
from typing import Any

from ncm.errors import file_error
from ncm.formats.dates import period_of
from ncm.formats.tabular.objects import cell_text, read_objects
from ncm.text.passages import Passage, Version

_YEARS = range(1400, 2100)


def read_collatex(path: Path) -> list[Version]:
    _, document = next(read_objects(path), (0, {}))
    witnesses = document.get("witnesses")
    if not isinstance(witnesses, list) or not all(isinstance(witness, dict) for witness in witnesses):
        raise file_error(path, 'not CollateX input, which has "witnesses", each with an id and content or tokens')
    names = [cell_text(witness.get("id")).strip() for witness in witnesses]
    if not all(names):
        raise file_error(path, f"witness {names.index('') + 1} has no id")
    # Editions are often named by their years. Manuscripts have numbers too, but hardly all in this range.
    are_years = set(names) <= set(map(str, _YEARS))
    return [
        Version(name, (Passage("1", _text(path, name, witness)),), is_witness=True, date=period_of(name * are_years))
        for name, witness in zip(names, witnesses, strict=True)
    ]


def _text(path: Path, name: str, witness: dict[str, Any]) -> str:
    tokens, content = witness.get("tokens"), witness.get("content")
    if isinstance(tokens, list) and all(
        isinstance(token, dict) and isinstance(token.get("t"), str) for token in tokens
    ):
        forms: list[str] = [token["t"] for token in tokens]
        # Tokens carry the white space between them, or none of it.
        spaced = sum(form != form.strip() or not form for form in forms[:-1])
        return ("" if 3 * spaced >= len(forms) - 1 else " ").join(forms).strip()
    if tokens is None and isinstance(content, str):
        return content
    raise file_error(path, f'witness {name!r} needs "content", or "tokens" that each have a "t"')
