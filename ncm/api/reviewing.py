"""Take a user's verdicts into a run."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from ncm.errors import file_error
from ncm.exports.run_tables import finish_run
from ncm.readers.files import rereadable
from ncm.run import Run, open_run
from ncm.store.folder import unused_name, writing_run
from ncm.store.manifest import file_hash, is_intact, read_manifest
from ncm.store.reader import Store
from ncm.store.schema import MINED, STORE, file_name
from ncm.store.verdicts import stored_verdicts
from ncm.variants.review.sheet import read_marks
from ncm.variants.review.verdicts import listed_pairs, marked_verdicts, merged, verdict_table


@dataclass(frozen=True, slots=True)
class Review:
    """What `review` has taken in, and the run with its lists written anew."""

    run: Run
    verdicts: pd.DataFrame  # those of this file, with `in_run` for whether the run has the pair
    kept_as: Path | None  # where the file went, if it was one of the run's own tables


def review(run: Run, file: str | PathLike[str], *, encoding: str | None = None) -> Review:
    """Add the verdicts of `file`, an edited variant list, to those of `run`, and write its tables again.

    `encoding` is that of the file, if it cannot be told.
    """
    path, manifest = Path(file), read_manifest(run.folder)
    listed = listed_pairs(run.store.tables.frame("candidates"), stored_verdicts(run.folder))
    with rereadable(path) as readable:
        verdicts, digest = marked_verdicts(path, read_marks(readable, encoding), listed), file_hash(readable)
    if not verdicts:
        cause = "no row has a verdict; write accepted, rejected or reclassified in a column named verdict"
        raise file_error(path, cause)
    with _moved_out(path, run.folder, manifest["files"]) as kept_as, writing_run(run.folder, keeps_added=True) as new:
        _copy_mined_files(run.store, new)
        # A changed type is told from the run's own, so the same sheet would be read otherwise a second time.
        stored = stored_verdicts(run.folder)
        both = merged(stored, {**verdicts, **stored} if manifest.get("last_reviewed") == digest else verdicts)
        finish_run(new, verdict_table(both), manifest | {"last_reviewed": digest})
    table = verdict_table(verdicts).assign(in_run=[pair in listed for pair in verdicts])
    return Review(open_run(run.folder), table, kept_as)


def _copy_mined_files(store: Store, folder: Path) -> None:
    """Copy what was mined, and check each file on the way, since the new manifest would vouch for a damaged one."""
    (folder / STORE).mkdir()
    for name in MINED:
        with store.tables.open(name) as file, (folder / file_name(name)).open("wb") as copy:
            shutil.copyfileobj(file, copy)


@contextmanager
def _moved_out(path: Path, folder: Path, hashes: Mapping[str, str]) -> Iterator[Path | None]:
    """Move a table of the run that was edited in its place next to the run, since it is about to be written again."""
    folder, path = folder.resolve(), path.resolve()
    if path.parent != folder or path.name not in hashes or is_intact(path, hashes[path.name]):
        yield None
        return
    kept_as = path.rename(unused_name(folder, "reviewed", path.suffix))
    try:
        yield kept_as
    except BaseException:
        kept_as.rename(path)
        raise
