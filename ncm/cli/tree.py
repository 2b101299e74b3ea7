"""Draw the stemma in the terminal."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

_MAX_WITNESSES = 40


def tree_lines(steps: pd.DataFrame) -> Iterator[str]:
    """Give a line to each branch, with its support and the readings that arise on it, and one to each witness."""
    if len(steps) >= _MAX_WITNESSES:
        yield f"It has {len(steps) + 1:,} witnesses: see the report, or the exports tree and nexus."
    elif len(steps):
        rows = steps.to_dict("records")
        yield from _branches(rows, rows[-1], "")


def _branches(rows: list[dict[Any, Any]], step: dict[Any, Any], indent: str) -> Iterator[str]:
    children = [*_children(rows, step)]
    for at, (name, readings, own) in enumerate(children, 1):
        count = f"{readings:,} reading{'s' * (readings != 1)}"
        label = (
            f"─ {name} ({count})"
            if own is None
            else "┐ " + count + f", support {own['support']:.0%}" * pd.notna(own["support"])
        )
        yield f"{indent}{'└' if at == len(children) else '├'}─{label}"
        if own:
            yield from _branches(rows, own, indent + ("  " if at == len(children) else "│ "))


def _children(rows: list[dict[Any, Any]], step: dict[Any, Any]) -> Iterator[tuple[str, int, dict[Any, Any] | None]]:
    """List what a step joins. An earlier one without readings is no branch, so its own children stand for it."""
    for side in ("left", "right"):
        own = rows[step[f"{side}_step"] - 1] if step[f"{side}_step"] else None
        if own and not own["readings"]:
            yield from _children(rows, own)
        else:
            yield step[side], step[f"{side}_readings"], own
