"""Take a user's verdicts into a run."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ncm.core.display import brief
from ncm.errors import NcmError, file_error
from ncm.exports.run_tables import finish_run
from ncm.readers.files import rereadable
from ncm.run import Run, open_run
from ncm.store.folder import unused_name, writing_run
from ncm.store.manifest import file_hash, is_intact, read_manifest
from ncm.store.parquet import write_table
from ncm.store.reader import Store
from ncm.store.schema import MINED, STORE, file_name
from ncm.store.verdicts import stored_verdicts
from ncm.variants.review.sheet import read_marks
from ncm.variants.review.verdicts import Listed, PairKey, Verdicts, listed_pairs, marked_verdicts, merged, verdict_table


@dataclass(frozen=True, slots=True)
class Review:
    """What `review` has taken in, and the run with its lists written anew."""

    run: Run
    verdicts: pd.DataFrame  # those of this file, with `in_run` for whether the run has the pair
    kept_as: Path | None  # where the file went, if it was one of the run's own tables
    changes: pd.DataFrame | None = None  # after a refit: the other pairs that were listed, dropped or retyped

    __repr__ = brief


def review(
    run: Run, file: str | PathLike[str] | None = None, *, encoding: str | None = None, refit: bool = False
) -> Review:
    """Add the verdicts of `file`, an edited variant list, to those of `run`, and write its tables again.

    `encoding` is that of the file, if it cannot be told. With `refit`, the classes and confidences of the other pairs
    are learned again from all verdicts of the run, and no file is needed.
    """
    if file is None and not refit:
        raise NcmError("give a file with verdicts, or ask for a refit")
    path, manifest, store = Path(file) if file else None, read_manifest(run.folder), run.whole().store
    listed = listed_pairs(store.mined, store.unreviewed, stored_verdicts(run.folder))
    verdicts, digest = _read(path, encoding, listed) if path else ({}, manifest.get("last_reviewed"))
    with _moved_out(path, run.folder, manifest["files"]) as kept_as, writing_run(run.folder, keeps_added=True) as new:
        copy_tables(store, new, (*MINED, *["refit"] * (store.is_refitted and not refit)))
        # A changed type is told from the run's own, so the same sheet would be read otherwise a second time.
        stored = stored_verdicts(run.folder)
        both = verdict_table(
            merged(stored, {**verdicts, **stored} if manifest.get("last_reviewed") == digest else verdicts)
        )
        if refit and not (path or len(both) or store.is_refitted):
            raise file_error(run.folder, "this run has no verdict to learn from")
        changed = _refit(store, both, new) if refit else None
        finish_run(new, both, manifest | {"last_reviewed": digest})
    table = verdict_table(verdicts).assign(in_run=np.array([pair in listed for pair in verdicts], np.bool_))
    return Review(open_run(run.folder), table, kept_as, changed)


def _read(path: Path, encoding: str | None, listed: Mapping[PairKey, Listed]) -> tuple[Verdicts, str]:
    with rereadable(path) as readable:
        verdicts, digest = marked_verdicts(path, read_marks(readable, encoding), listed), file_hash(readable)
    if not verdicts:
        raise file_error(
            path, "no row has a verdict; write accepted, rejected or reclassified in a column named verdict"
        )
    return verdicts, digest


def _refit(store: Store, verdicts: pd.DataFrame, folder: Path) -> pd.DataFrame:
    from ncm.variants.judging import Features  # these load the compiler
    from ncm.variants.review.refitting import changes, refitted

    mined, pairs = store.mined, store.tables.frame("features").dropna(subset="exact")
    if not len(verdicts[verdicts["verdict"] != ""].merge(mined[["source", "target"]])):
        return changes(store.unreviewed, mined, verdicts)
    # In a run of format 1 some rows have no features, and so the flags were read as objects.
    flags = {name: bool for name in pairs if pairs[name].dtype == object}
    features = Features(pairs.astype(flags), store.tables.frame("word_features").set_index("candidate"))
    judged = refitted(mined, features, verdicts, weighs=store.manifest["settings"]["method"] == "full")
    write_table(folder, "refit", judged)
    return changes(store.unreviewed, mined.assign(**judged), verdicts)


def copy_tables(store: Store, folder: Path, names: Iterable[str]) -> None:
    """Copy some tables, and check each file on the way, since the new manifest would vouch for a damaged one."""
    (folder / STORE).mkdir()
    for name in names:
        with store.tables.open(name) as file, (folder / file_name(name)).open("wb") as copy:
            shutil.copyfileobj(file, copy)


@contextmanager
def _moved_out(path: Path | None, folder: Path, hashes: Mapping[str, str]) -> Iterator[Path | None]:
    """Move a table of the run that was edited in its place next to the run, since it is about to be written again."""
    folder, path = folder.resolve(), path and path.resolve()
    if not path or path.parent != folder or path.name not in hashes or is_intact(path, hashes[path.name]):
        yield None
        return
    kept_as = path.rename(unused_name(folder, "reviewed", path.suffix))
    try:
        yield kept_as
    except BaseException:
        kept_as.rename(path)
        raise
