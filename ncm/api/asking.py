"""Put questions to a user, and keep each answer as a verdict."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ncm.api.reviewing import Review, copy_tables
from ncm.exports.run_tables import finish_run
from ncm.exports.spreadsheets import write_tsv
from ncm.lexicography.questions import questions, ranked
from ncm.run import Run, open_run
from ncm.store.folder import check_replaceable, writing_run
from ncm.store.manifest import STALE, read_manifest, write_manifest
from ncm.store.parquet import write_table
from ncm.store.schema import FORMAT, MINED, file_name
from ncm.store.verdicts import AS_TEXT, stored_verdicts
from ncm.variants.review.questions import Question
from ncm.variants.review.verdicts import Verdicts, merged, verdict_table

_AFTER_ANSWERS = {"last_reviewed": None}  # the last sheet, if it is given again, is later than they are


def ask(run: Run, answer: Callable[[Question], str | int | None]) -> Review:
    """Put the questions of `run` to the function `answer`, those first where an answer is worth most.

    It returns one of the question's `choices`, or "s" to skip it, or None to stop. Each answer is in the run before the
    next question is asked. A run that is narrowed asks about its part.
    """
    check_replaceable(run.folder, keeps_added=True)
    whole, store = run.whole(), run.store
    taken: Verdicts = {}
    try:
        for question in questions(store, ranked(store)):
            if (question.source, question.target) in taken:
                continue
            if (reply := answer(question)) is None:
                break
            if verdicts := question.verdicts(str(reply)):
                (_keep if read_manifest(run.folder)["format"] == FORMAT else _write_anew)(whole, verdicts)
                taken = {**taken, **verdicts}
    finally:
        if read_manifest(run.folder).get(STALE):
            _write_anew(whole, {})
    return Review(open_run(run.folder), verdict_table(taken).assign(in_run=np.ones(len(taken), np.bool_)), None)


def _keep(run: Run, verdicts: Verdicts) -> None:
    """Store some verdicts at once. Drawing the tables anew takes too long for each answer, so they wait."""
    with writing_run(run.folder, keeps_added=True) as new:
        manifest, both = run.store.manifest, verdict_table(merged(stored_verdicts(run.folder), verdicts))
        write_table(new, "review", both)
        write_tsv(new / AS_TEXT, [both])
        same = {
            name: digest for name, digest in manifest["files"].items() if name not in (AS_TEXT, file_name("review"))
        }
        for name in same:
            if (run.folder / name).is_file():
                _link(run.folder / name, new / name)
        write_manifest(new, {**manifest, **_AFTER_ANSWERS, STALE: True}, same)


def _write_anew(run: Run, verdicts: Verdicts) -> None:
    with writing_run(run.folder, keeps_added=True) as new:
        store = run.store
        copy_tables(store, new, (*MINED, *["refit"] * store.is_refitted))
        finish_run(
            new, verdict_table(merged(stored_verdicts(run.folder), verdicts)), {**store.manifest, **_AFTER_ANSWERS}
        )


def _link(file: Path, place: Path) -> None:
    try:
        os.link(file, place)
    except OSError:  # some file systems have no links
        shutil.copyfile(file, place)
