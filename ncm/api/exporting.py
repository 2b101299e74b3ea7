"""Write a run's results in other formats."""

from os import PathLike
from pathlib import Path

from ncm.errors import NcmError
from ncm.formats.files import replacing
from ncm.formats.tsv import write_tsv
from ncm.run.results import Run

_TABLES = {"edits": Run.edit_parts, "pairs": Run.pair_parts}


def export(run: Run, name: str, out: str | PathLike[str]) -> None:
    """Write one of the run's tables to a file."""
    if name not in _TABLES:
        raise NcmError(f"no format is named {name!r}; there are {', '.join(_TABLES)}")
    with replacing(Path(out)) as path:
        write_tsv(path, _TABLES[name](run))
