"""Keep what is written off the user's work: inputs, the files of runs, and sheets with marks."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ncm.errors import NcmError, file_error
from ncm.formats.files import check_writable
from ncm.formats.review_sheet import marks_in_list
from ncm.run.manifest import MANIFEST, file_hash, location_hash, read_manifest
from ncm.run.results import Run
from ncm.run.verdicts import listed_pairs, marked_verdicts, merged, stored_verdicts


def check_output(path: Path, run: Run | None = None, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write to `path` if that would lose something. Any other file may be replaced.

    `run` is the run that is read, if any, and `inputs` are the further files and folders that are.
    """
    if _is_part_of_a_run(path.resolve()):
        raise file_error(path, "this file is part of a run; choose another name")
    if not path.is_file():
        return
    if any(given.exists() and place.samefile(given) for given in inputs for place in _places(path)):
        raise file_error(path, "this is an input; name another file to write")
    if run and _was_mined(path, run.manifest["inputs"]):
        raise file_error(path, "the run was mined from this file; name another file to write")
    check_writable(path)
    if _has_new_marks(path, run):
        cause = "this sheet holds marks that the run has not taken in; give it to `ncm review`, or name another file"
        raise file_error(path, cause)


def _is_part_of_a_run(path: Path) -> bool:
    for folder in path.parents[:2]:
        with suppress(NcmError):
            if path.relative_to(folder).as_posix() in (MANIFEST, *read_manifest(folder)["files"]):
                return True
    return False


def _places(path: Path) -> set[Path]:
    """The ways in which a file may be an input: itself, behind a link, or with its folder."""
    return {path, path.resolve(), path.resolve().parent}


def _was_mined(path: Path, inputs: Iterable[Mapping[str, Any]]) -> bool:
    """Has it the contents of an input, or its location? Where the run records no location, the name must do."""
    digest = file_hash(path)
    for mined in inputs:
        if digest in (mined["sha256"], *mined.get("files", ())):
            return True
        for place in _places(path):
            by_name = location_hash(place) if place.name.lower() == mined["name"].lower() else None
            if mined.get("location", by_name) == location_hash(place):
                return True
    return False


def _has_new_marks(path: Path, run: Run | None) -> bool:
    """A mark that cannot be understood is the user's work too."""
    try:
        if not (marks := marks_in_list(path)):
            return False
        taken = stored_verdicts(run.folder) if run else {}
        listed = listed_pairs(run.store.table("candidates"), taken) if run else {}
        return merged(taken, marked_verdicts(path, marks, listed)) != taken
    except NcmError:
        return True
