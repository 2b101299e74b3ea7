"""Take a user's verdicts into a run."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ncm.classes.verdicts import CLASS_OF_TYPE
from ncm.errors import file_error
from ncm.formats.review_sheet import WITHDRAWN, Mark, read_marks
from ncm.run import parquet
from ncm.run.folder import write_manifest, writing_run
from ncm.run.results import Run, open_run
from ncm.run.tables import write_tables
from ncm.text.keys import plain_typography
from ncm.variants.listing import ACCEPTED, RECLASSIFIED, REVIEW_COLUMNS

# The type that a pair takes when the user gives it a class alone.
_PLAINEST_TYPES = {"spelling": "letters", "dialect": "regional", "paradigmatic": "other", "editorial": "rewrite"}

WordPair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Review:
    run: Run
    verdicts: pd.DataFrame  # those of this file, with `in_run` for whether the run has the pair
    kept_as: Path | None  # where the file went, if it stood inside the run


class _Listed(NamedTuple):
    type: str
    reason: str


def review(run: Run, file: str | PathLike[str]) -> Review:
    """Add the verdicts of an edited variant list to a run's own, and write its tables again."""
    path, candidates = Path(file), run.store.candidates
    pairs = zip(candidates["source"].tolist(), candidates["target"].tolist(), strict=True)
    listed = dict(zip(pairs, map(_Listed, candidates["type"].tolist(), candidates["reason"].tolist()), strict=True))
    verdicts = _verdicts(path, listed)
    if not len(verdicts):
        raise file_error(
            path, "no row has a verdict; write accepted, rejected or reclassified in a column named verdict"
        )
    kept_as = _move_out(path, run.folder)
    try:
        with writing_run(run.folder) as folder:
            shutil.copytree(run.folder / "store", folder / "store")
            parquet.write_table(folder, "review", _merged(parquet.read_table(folder, "review"), verdicts))
            write_tables(folder, Run(folder, run.manifest))
            write_manifest(folder, open_run(run.folder).manifest)
    except BaseException:
        if kept_as:
            shutil.move(kept_as, path)
        raise
    in_run = [pair in listed for pair in zip(verdicts["source"], verdicts["target"], strict=True)]
    return Review(open_run(run.folder), verdicts.assign(in_run=in_run), kept_as)


def _verdicts(path: Path, listed: Mapping[WordPair, _Listed]) -> pd.DataFrame:
    rows: dict[WordPair, tuple[int, tuple[str, str], str]] = {}
    for mark in read_marks(path):
        pair = _pair(mark, listed)
        judged = _judge(path, mark, listed.get(pair))
        if judged[0] or mark.note:
            line, earlier, _ = rows.setdefault(pair, (mark.line, judged, mark.note))
            if earlier != judged:
                raise file_error(path, f"{pair[0]}/{pair[1]} has another verdict in line {line}", mark.line)
    table = [(*pair, *judged, note) for pair, (_, judged, note) in rows.items()]
    return pd.DataFrame(table, columns=REVIEW_COLUMNS, dtype="str")


def _pair(mark: Mark, listed: Mapping[WordPair, _Listed]) -> WordPair:
    if (mark.source, mark.target) in listed:
        return mark.source, mark.target
    source, target = (" ".join(plain_typography(text).split()) for text in (mark.source, mark.target))
    return (source, target) if source.lower() == target.lower() else (source.lower(), target.lower())


def _judge(path: Path, mark: Mark, listed: _Listed | None) -> tuple[str, str]:
    """The verdict and the new type. A changed class or type needs no verdict beside it."""
    if mark.verdict not in ("", ACCEPTED, RECLASSIFIED):
        return mark.verdict, ""
    # With another reason, the row comes from an earlier mining, and the difference is not the user's.
    is_current = listed is not None and mark.reason in ("", listed.reason)
    new_type = mark.type if not listed or mark.type != listed.type else ""
    new_class = mark.class_ if not listed or mark.class_ != CLASS_OF_TYPE[listed.type] else ""
    if mark.verdict != RECLASSIFIED and not (is_current and (new_type or new_class)):
        return mark.verdict, ""
    if new_type and new_class and CLASS_OF_TYPE[new_type] != new_class:
        raise file_error(
            path, f"the type {new_type} belongs to {CLASS_OF_TYPE[new_type]}, not to {new_class}", mark.line
        )
    if not (mark.type or mark.class_):
        raise file_error(path, "reclassified as what? Give a class or a type", mark.line)
    if listed and not (new_type or new_class):
        return RECLASSIFIED, listed.type
    return RECLASSIFIED, new_type or _PLAINEST_TYPES[new_class]


def _merged(earlier: pd.DataFrame, later: pd.DataFrame) -> pd.DataFrame:
    """A later verdict replaces an earlier one, but an empty cell replaces nothing."""
    rows = {(row[0], row[1]): row[2:] for row in earlier.itertuples(index=False)}
    for source, target, verdict, type_, note in later.itertuples(index=False):
        old_verdict, old_type, old_note = rows.get((source, target), ("", "", ""))
        rows[source, target] = (*((verdict, type_) if verdict else (old_verdict, old_type)), note or old_note)
    kept = [(*pair, *row) for pair, row in rows.items() if row[0] != WITHDRAWN]
    return pd.DataFrame(kept, columns=REVIEW_COLUMNS, dtype="str")


def _move_out(path: Path, folder: Path) -> Path | None:
    """A list that was edited inside the run is about to be replaced, so it moves next to the run."""
    folder = folder.resolve()
    if not path.resolve().is_relative_to(folder):
        return None
    names = (folder.with_name(f"{folder.name}-reviewed-{number}{path.suffix}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))
