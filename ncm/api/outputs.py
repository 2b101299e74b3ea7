"""Keep what is written off the user's work: inputs, the files of runs, and sheets with marks."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import product
from pathlib import Path
from typing import Any

from ncm.errors import NcmError, file_error
from ncm.run import Run
from ncm.store.manifest import MANIFEST, file_hash, is_intact, location_hash, read_manifest
from ncm.store.schema import STORE
from ncm.store.verdicts import stored_verdicts
from ncm.variants.review.sheet import ANY_BYTES, own_work_in, read_marks, review_columns
from ncm.variants.review.verdicts import listed_pairs, marked_verdicts, merged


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
    if (columns := review_columns(path)) is not None:
        _check_marks(path, columns, run)


def _is_part_of_a_run(path: Path) -> bool:
    """Is this one of a run's own files? Where its manifest cannot be read, every file may be."""
    for folder in path.parents[:2]:
        if (folder / MANIFEST).is_file() and (folder / STORE).is_dir():
            try:
                return path.relative_to(folder).as_posix() in (MANIFEST, *read_manifest(folder)["files"])
            except NcmError:
                return path.exists()
    return False


def _places(path: Path) -> set[Path]:
    """List the ways in which a file may be an input: itself, behind a link, or with its folder."""
    return {path, path.resolve(), path.resolve().parent}


def _was_mined(path: Path, inputs: Sequence[Mapping[str, Any]]) -> bool:
    """Has it the contents of an input, or its location? Where the run records no location, the name must do."""
    digest = file_hash(path)
    if any(digest in (mined["sha256"], *mined.get("files", ())) for mined in inputs):
        return True
    for place, mined in product(_places(path), inputs):
        has_name = place.name.lower() == mined["name"].lower()
        if mined.get("location") == location_hash(place) or (has_name and "location" not in mined):
            return True
        # Its folder may have been renamed, and then still holds the other inputs.
        if has_name and any(is_intact(place.parent / other["name"], other["sha256"]) for other in inputs):
            return True
    return False


def _check_marks(path: Path, columns: Set[str], run: Run | None) -> None:
    """Refuse a sheet with more than the run has. What cannot be understood in it is the user's work too."""
    taken = stored_verdicts(run.folder) if run else {}
    listed = listed_pairs(run.store.mined, run.store.unreviewed, taken) if run else {}
    if own := own_work_in(path, columns):
        raise file_error(path, f"this sheet holds marks that no review takes in: {own} of your own; name another file")
    try:
        is_reviewed = run is not None and read_manifest(run.folder).get("last_reviewed") == file_hash(path)
        is_taken = is_reviewed or merged(taken, marked_verdicts(path, read_marks(path, ANY_BYTES), listed)) == taken
    except NcmError as error:
        raise NcmError(f"{error}. It holds marks, so it is not replaced; name another file") from error
    if not is_taken:
        advice = "if they are new, give it to `ncm review`; else remove it, or name another file"
        raise file_error(path, f"this sheet holds marks that the run does not have; {advice}")
