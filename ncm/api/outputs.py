"""Keep what is written from a run off the run's own files."""

from pathlib import Path

from ncm.errors import file_error
from ncm.run.results import Run


def check_outside(run: Run, path: Path) -> None:
    if (real := path.resolve()).is_relative_to(folder := run.folder.resolve()):
        own = real.relative_to(folder).as_posix()
        if own == "run.json" or own in run.manifest["files"]:
            raise file_error(path, "this file is part of the run; choose another name")
