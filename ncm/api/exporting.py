"""Write a run's results in other formats."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from ncm.api.dictionaries import DICTIONARY_FORMATS, dictionary, write_dictionary
from ncm.api.normalizing import Goal
from ncm.errors import NcmError, file_error
from ncm.formats.files import replacing
from ncm.formats.spreadsheets import WRITERS, file_type
from ncm.run.results import Run
from ncm.run.selection import Selection
from ncm.run.tables import TABLES

_LARGE_TABLES: dict[str, Callable[[Run], Iterable[pd.DataFrame]]] = {"edits": Run.edit_parts, "pairs": Run.pair_parts}


def export(
    run: Run,
    name: str,
    out: str | PathLike[str],
    selection: Selection | None = None,
    *,
    references: bool = False,
    goal: Goal | None = None,
) -> str:
    """Write a dictionary, or a table in the file type that `out` ends in. A file type as `name` gives the variants.

    With `references`, the variants have a column with every place of each pair. A dictionary follows `goal`.
    Returns a note on what the format could not hold, if anything.
    """
    path, selection, goal = Path(out), selection or Selection(), goal or Goal()
    check_outside(run, path)
    is_list = name == "variants" or name in WRITERS
    if references and not is_list:
        raise NcmError("only the variant list takes references")
    if name in DICTIONARY_FORMATS:
        return write_dictionary(run, name, path, goal, selection)
    if name == "mappings":
        parts: Iterable[pd.DataFrame] = [selection.rows_of(dictionary(run, goal))]
    elif goal != Goal():
        raise NcmError("only a dictionary takes a version to map to, additions, protected words or a lexicon")
    elif is_list:
        parts = [run.variants(selection, references=references)]
    elif name in _LARGE_TABLES:
        parts = map(selection.rows_of, _LARGE_TABLES[name](run))
    elif name in TABLES:
        parts = [selection.rows_of(TABLES[name](run))]
    else:
        names = [*WRITERS, *TABLES, *_LARGE_TABLES, "mappings", *DICTIONARY_FORMATS]
        raise NcmError(f"no format is named {name!r}; there are {', '.join(names)}")
    with replacing(path) as partial:
        WRITERS[name if name in WRITERS else file_type(path)](partial, parts)
    return ""


def check_outside(run: Run, path: Path) -> None:
    if (real := path.resolve()).is_relative_to(folder := run.folder.resolve()):
        own = real.relative_to(folder).as_posix()
        if own == "run.json" or own in run.manifest["files"]:
            raise file_error(path, "this file is part of the run; choose another name")
