"""Write a run's results in other formats."""

from os import PathLike
from pathlib import Path

from ncm.api.outputs import check_output
from ncm.core.output import replacing
from ncm.errors import NcmError
from ncm.exports.registry import EXPORTS, Request
from ncm.exports.spreadsheets import check_suffix
from ncm.normalize.loading import Goal
from ncm.options import check_names
from ncm.run import Run
from ncm.variants.selection import Selection


def export(
    run: Run,
    name: str,
    out: str | PathLike[str],
    selection: Selection | None = None,
    *,
    references: bool = False,
    goal: Goal | None = None,
    base: str | None = None,
) -> str:
    """Write a table, a collation or a dictionary of `run` to the file `out`, and return a note on anything left out.

    `name` is a format that `ncm export --help` lists; a file type as `name` gives the variants. `selection` chooses the
    passages that count, and the rows. With `references`, the variants have a column with every place of each pair.
    A dictionary follows `goal`. `base` is the version whose text an apparatus prints.
    """
    path, selection = Path(out), selection or Selection()
    request = Request(run, selection.of_rows(), goal or Goal(), references, base)
    check_output(path, run, request.goal.files())
    if name not in EXPORTS:
        raise NcmError(f"no format is named {name!r}; there are {', '.join(EXPORTS)}")
    chosen = EXPORTS[name]
    check_suffix(path, f"the format {name}", chosen.suffixes)
    if references and "references" not in chosen.takes:
        raise NcmError("only the variant list takes references")
    if request.goal != Goal() and "goal" not in chosen.takes:
        raise NcmError("only a dictionary takes a version to map to, additions, protected words or a lexicon")
    if request.selection != Selection() and "selection" not in chosen.takes:
        raise NcmError(f"nothing can be chosen from the format {name}; tei and apparatus take filters")
    if selection.narrows and name == "review":
        raise NcmError("verdicts hold for the whole run, and cannot be narrowed")
    request = request._replace(run=run.narrowed(selection))
    if base is not None:
        if "base" not in chosen.takes:
            raise NcmError("only the formats apparatus and tei take a base")
        check_names([base], request.run.versions())
    with replacing(path) as partial:
        return chosen.write(request, partial) or ""
