"""Keep what is written off the inputs, and off a run's own files."""

from collections.abc import Iterable
from pathlib import Path

from ncm.errors import file_error
from ncm.run.folder import input_hash
from ncm.run.results import Run


def check_not_among(inputs: Iterable[Path], path: Path) -> None:
    if any(given.exists() and place.samefile(given) for given in inputs for place in _places(path)):
        raise file_error(path, "this is an input; name another file to write")


def check_outside(run: Run, path: Path, inputs: Iterable[Path] = ()) -> None:
    """It is no file of the run, none that the run was mined from, and none of the further `inputs`."""
    if (real := path.resolve()).is_relative_to(folder := run.folder.resolve()):
        own = real.relative_to(folder).as_posix()
        if own == "run.json" or own in run.manifest["files"]:
            raise file_error(path, "this file is part of the run; choose another name")
    for place in _places(path):
        hashes = {mined["sha256"] for mined in run.manifest["inputs"] if mined["name"].lower() == place.name.lower()}
        if hashes and input_hash(place) in hashes:
            raise file_error(path, "the run was mined from this file; name another file to write")
    check_not_among(inputs, path)


def _places(path: Path) -> set[Path]:
    """The ways in which a file that would be replaced may be an input: itself, behind a link, or with its folder."""
    return {path, path.resolve(), path.resolve().parent} if path.is_file() else set()
