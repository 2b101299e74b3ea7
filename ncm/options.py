"""Check what a user has chosen: one value or a list of them, and the names of versions."""

from collections.abc import Collection, Iterable, Set
from dataclasses import fields
from os import PathLike
from typing import Any

from ncm.errors import NcmError

_NAMES_SHOWN = 12


def several(name: str, given: object) -> tuple[Any, ...]:
    """Make a tuple of one value or several. A string is one item, and not its letters."""
    if given is None:
        return ()
    items = (given,) if isinstance(given, str | bytes) or not isinstance(given, Iterable) else tuple(given)
    if wrong := [item for item in items if not isinstance(item, str | PathLike)]:
        raise NcmError(f"{name} takes a string or several, not {wrong[0]!r}")
    return tuple(sorted(items, key=str)) if isinstance(given, Set) else items


def make_tuples(record: Any) -> None:
    """Apply `several` to those fields of a frozen dataclass whose default is a tuple."""
    for field in fields(record):
        if isinstance(field.default, tuple):
            object.__setattr__(record, field.name, several(field.name, getattr(record, field.name)))


def check_names(given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        names = ", ".join(map(repr, [*known][:_NAMES_SHOWN])) + (", …" if len(known) > _NAMES_SHOWN else "")
        raise NcmError(f"no version is named {unknown[0]!r}; there are {names}")
