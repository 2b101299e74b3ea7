"""Write a run's results in other formats."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from ncm.errors import NcmError, file_error
from ncm.formats.files import replacing
from ncm.formats.spreadsheets import WRITERS, file_type
from ncm.run.results import Run
from ncm.run.selection import Selection
from ncm.run.tables import TABLES

_LARGE_TABLES: dict[str, Callable[[Run], Iterable[pd.DataFrame]]] = {"edits": Run.edit_parts, "pairs": Run.pair_parts}


def export(
    run: Run, name: str, out: str | PathLike[str], selection: Selection | None = None, *, references: bool = False
) -> None:
    """Write one of the run's tables, in the file type that `out` ends in. A file type as `name` gives the variants.

    With `references`, the variants have a column with every place of each pair.
    """
    path, selection = Path(out), selection or Selection()
    check_outside(run, path)
    if name == "variants" or name in WRITERS:
        parts: Iterable[pd.DataFrame] = [run.variants(selection, references=references)]
    elif references:
        raise NcmError("only the variant list takes references")
    elif name in _LARGE_TABLES:
        parts = map(selection.rows_of, _LARGE_TABLES[name](run))
    elif name in TABLES:
        parts = [selection.rows_of(TABLES[name](run))]
    else:
        raise NcmError(f"no format is named {name!r}; there are {', '.join([*WRITERS, *TABLES, *_LARGE_TABLES])}")
    with replacing(path) as partial:
        WRITERS[name if name in WRITERS else file_type(path)](partial, parts)


def check_outside(run: Run, path: Path) -> None:
    if (real := path.resolve()).is_relative_to(folder := run.folder.resolve()):
        own = real.relative_to(folder).as_posix()
        if own == "run.json" or own in run.manifest["files"]:
            raise file_error(path, "this file is part of the run; choose another name")
