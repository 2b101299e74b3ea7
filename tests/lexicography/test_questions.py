import io
import shutil
from itertools import islice

import pytest

import ncm
from ncm.lexicography.questions import questions, ranked
from tests.support import contents

SAME = ncm.Question("yaf", "gave", "letters", 9, False, "a 1", "b 1", "he [yaf]", "he [gave]")
GAP = ncm.Question("fro", "out of", "phrase", 9, True, "a 1", "b 1", "[fro] it", "[____] it", ("at", "of", "out of"))


@pytest.mark.parametrize(
    ("question", "answer", "verdicts"),
    [
        (SAME, " Yes", {"gave": ("accepted", "")}),
        (SAME, "o", {"gave": ("reclassified", "archaic-inflection")}),
        (SAME, "n", {"gave": ("reclassified", "synonym")}),
        (SAME, "x", {"gave": ("rejected", "")}),
        (SAME, "s", {}),
        (GAP, "2, 3", {"of": ("accepted", ""), "out of": ("accepted", "")}),
        (GAP, "2", {"of": ("accepted", ""), "out of": ("rejected", "")}),
        (GAP, "n", {"out of": ("rejected", "")}),
    ],
)
def test_what_an_answer_means(question, answer, verdicts):
    assert {target: own[:2] for (_, target), own in question.verdicts(answer).items()} == verdicts


@pytest.mark.parametrize(("question", "answer"), [(SAME, "y n"), (SAME, ""), (GAP, "4"), (GAP, "1 n"), (GAP, "y")])
def test_what_is_no_answer(question, answer):
    with pytest.raises(ncm.NcmError, match="is no answer"):
        question.verdicts(answer)


def test_each_answer_is_in_the_run_before_the_next_question(own_run, tmp_path):
    asked = []

    def answer(question):
        assert len(ncm.open_run(own_run.folder).verdicts()) == len(asked)
        if len(asked) == 2:
            shutil.copytree(own_run.folder, tmp_path / "killed")
            raise KeyboardInterrupt
        asked.append(question)
        return "n"

    with pytest.raises(KeyboardInterrupt):
        ncm.ask(own_run, answer)
    assert own_run.verdicts()["source"].tolist() == [question.source for question in asked]
    assert "Verdicts: 2 (review.tsv" in own_run.citation()
    # The tables of a process that was killed are drawn the next time, which goes on with other pairs.
    assert contents(tmp_path / "killed") != contents(own_run.folder)
    ncm.ask(ncm.open_run(tmp_path / "killed"), asked.append)
    assert contents(tmp_path / "killed") == contents(own_run.folder) and len({*asked}) == 3


def test_a_sheet_that_was_read_before_takes_a_later_answer_back(own_run, tmp_path):
    first = ranked(own_run.store).iloc[0]
    (tmp_path / "undo.csv").write_text(f"source,target,verdict\n{first['source']},{first['target']},withdrawn\n")
    ncm.review(own_run, tmp_path / "undo.csv")
    answers = iter(["n", None])
    assert len(ncm.ask(own_run, lambda _: next(answers)).run.verdicts()) == 1
    assert ncm.review(own_run, tmp_path / "undo.csv").run.verdicts().empty


def test_the_terminal_asks_again_and_stops_at_the_end_of_its_input(command, own_run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("what\ns\nn\n"))
    outcome = command("review", own_run.folder, "--ask")
    assert (outcome.status, outcome.out.count("'what' is no answer"), len(own_run.verdicts())) == (0, 1, 1)
    assert "Took 1 " in outcome.out


def test_doubt_places_and_the_weight_of_a_concept_each_bring_a_question_forward(genesis_run):
    pairs = ranked(genesis_run.store)
    roles = pairs[["source", "target"]].map(genesis_run.store.lexicon["role"].get)
    grammatical, content = (pairs[(roles == role).all(axis=1)] for role in ("grammatical", "content"))
    assert pairs["worth"].is_monotonic_decreasing and min(len(grammatical), len(content)) > 50
    assert all(own["doubt"].round(9).is_monotonic_decreasing for _, own in grammatical.groupby("count"))
    for_doubt = [(own["worth"] / own["doubt"]).groupby(own["count"]) for own in (grammatical, content)]
    assert for_doubt[0].max().is_monotonic_increasing and for_doubt[0].max()[1] < for_doubt[1].median()[1]
    asked = [*islice(questions(genesis_run.store, pairs), 50)]
    assert {bool(question.readings) for question in asked} == {True, False}
    assert all(("[____]" in own.target_context) == (own.target in own.readings) for own in asked)
