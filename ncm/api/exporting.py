"""Write a run's results in other formats."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from ncm.api.auditing import audit
from ncm.api.collating import COLLATION_FORMATS, link_parts, write_collation
from ncm.api.dictionaries import DICTIONARY_FORMATS, dictionary, write_dictionary
from ncm.api.normalizing import Goal
from ncm.api.outputs import check_output
from ncm.audits.findings import TABLE_NAMES
from ncm.core.output import replacing
from ncm.errors import NcmError
from ncm.exports.run_tables import TABLES
from ncm.exports.spreadsheets import WRITERS, check_suffix, file_type
from ncm.run import Run
from ncm.variants.selection import Selection

_LARGE_TABLES: dict[str, Callable[[Run], Iterable[pd.DataFrame]]] = {
    "edits": Run.edit_parts,
    "pairs": Run.pair_parts,
    "pharaoh": link_parts,
}
_SUFFIXES = {
    **{name: [name] for name in WRITERS},
    **{name: ["txt", "tsv"] for name in DICTIONARY_FORMATS},
    "tei": ["xml"],
    "collatex": ["json"],
}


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
    check_output(path, run, goal.files())
    if name in _SUFFIXES:
        check_suffix(path, f"the format {name}", _SUFFIXES[name])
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
    elif name in COLLATION_FORMATS:
        if selection != Selection():
            raise NcmError("a collation holds the whole text, so nothing can be chosen from it")
        write_collation(run, name, path)
        return ""
    elif name in TABLE_NAMES:
        parts = [selection.rows_of(audit(run).table(name))]
    elif name in _LARGE_TABLES:
        parts = map(selection.rows_of, _LARGE_TABLES[name](run))
    elif name in TABLES:
        parts = [selection.rows_of(TABLES[name](run))]
    else:
        names = [*WRITERS, *TABLES, *_LARGE_TABLES, "mappings", *DICTIONARY_FORMATS, *TABLE_NAMES, *COLLATION_FORMATS]
        raise NcmError(f"no format is named {name!r}; there are {', '.join(names)}")
    with replacing(path) as partial:
        WRITERS[name if name in WRITERS else file_type(path)](partial, parts)
    return ""
