"""Show a result at a prompt or in a notebook: briefly, and with users' text as text."""

import reprlib
from dataclasses import fields
from html import escape
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import pandas as pd

Item = TypeVar("Item")

_LONGEST_CELL = 300

_SHORT = reprlib.Repr()
_SHORT.maxstring, _SHORT.maxother, _SHORT.maxtuple, _SHORT.maxdict, _SHORT.maxlevel = 160, 200, 3, 3, 2


def brief(record: Any) -> str:
    """Serve as the `repr` of a dataclass whose fields may be long."""
    values = ((own.name, getattr(record, own.name)) for own in fields(record) if own.repr)
    shown = (
        f"{name}={f'<{len(own):,} rows>' if hasattr(own, 'columns') else _SHORT.repr(own)}" for name, own in values
    )
    return f"{type(record).__name__}({', '.join(shown)})"


class BriefList(list[Item]):
    """A list whose `repr` shows its first item alone."""

    def __repr__(self) -> str:
        return f"[{', '.join([*map(repr, self[:1]), *[f'… and {len(self) - 1:,} more'] * (len(self) > 1)])}]"


def html_block(*parts: str) -> str:
    """Join some HTML. The classes keep a notebook from reading text between two $ as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def html_text(text: str, tag: str = "p") -> str:
    return f'<{tag} dir="auto">{escape(text)}</{tag}>'


def html_table(table: "pd.DataFrame", most: int) -> str:
    """Show the first rows of a table, and say how many more there are."""
    header = "".join(html_text(str(name), "th") for name in table.columns)
    rows = ("".join(html_text(_cell(own), "td") for own in row) for row in table.head(most).itertuples(index=False))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>{html_rest(len(table) - most)}"


def html_rest(count: int) -> str:
    return html_text(f"and {count:,} more") if count > 0 else ""


def clipped(text: str, most: int = _LONGEST_CELL) -> str:
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-most // 2 :]}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:,.2f}"
    return f"{value:,}" if type(value) is int else clipped(str(value))
