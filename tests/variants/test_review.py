import openpyxl
import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH, cases, contents, variant_pairs, verse_pairs, write_table

PAIRS = ["haue/have", "euen/even", "buy/purchase", "begin/start", "thou/you"]


@pytest.fixture
def run(mine_words):
    return mine_words(PAIRS + PAIRS[2:4] * 5)


def review(run, *rows, header=("source", "target", "verdict")):
    return ncm.review(run, write_table(run.folder.parent / "sheet.tsv", header, rows)).run


def types(run):
    return dict(run.variants()[["source", "type"]].to_numpy())


def test_a_sheet_goes_out_and_comes_back(command, run, tmp_path):
    assert command("export", run.folder, "--format", "xlsx", "-o", tmp_path / "list.xlsx").status == 0
    book = openpyxl.load_workbook(tmp_path / "list.xlsx")
    header, *lines = book.active.rows
    rows = {line[0].value: dict(zip([cell.value for cell in header], line, strict=True)) for line in lines}
    rows["buy"]["verdict"].value, rows["haue"]["verdict"].value = "Rejected ", "accepted"
    rows["begin"]["class"].value, rows["thou"]["note"].value = "dialect", "see Gen.3.9"
    book.save(tmp_path / "list.xlsx")
    assert command("review", run.folder, tmp_path / "list.xlsx").status == 0
    listed = pd.read_csv(run.folder / "variants.tsv", sep="\t", keep_default_na=False).set_index("source")
    assert listed[["type", "verdict", "note"]].T.to_dict("list") == {
        "haue": ["letters", "accepted", ""],
        "euen": ["letters", "", ""],
        "begin": ["regional", "reclassified", ""],
        "thou": ["archaic-word", "", "see Gen.3.9"],
    }


def test_every_table_obeys_the_verdicts(run):
    run = review(run, ("buy", "purchase", "accepted"), ("begin", "start", "accepted"))
    assert (len(run.letter_rules()), len(run.spelling_clusters()), len(run.synonym_sets())) == (1, 2, 2)
    run = review(run, ("haue", "have", "rejected"), ("buy", "purchase", "rejected"), ("begin", "start", "letters"))
    assert run.letter_rules().empty
    assert run.synonym_sets().empty
    assert set(run.spelling_clusters()["members"]) == {"even, euen", "start, begin"}
    assert run.rules().set_index("source").at["begin", "class"] == "spelling"
    assert run.lookup("haue").empty


def test_a_verdict_reaches_the_places_where_a_spelling_was_in_doubt(tmp_path, monkeypatch):
    """Only a large text raises the evidence that a homograph needs, so here every spelling needs some."""
    monkeypatch.setattr("ncm.variants.candidates.least_evidence", lambda incidence, *_: 0 * incidence.uses + 0.7)
    run = ncm.mine_pairs(verse_pairs("tyndale", "kjv", 2), tmp_path / "run", ENGLISH)
    chosen = "op == 'substitute' and source == 'ye' and target == 'the'"
    assert set(run.edits().query(chosen)["type"]) == {"abbreviation", "other"}
    assert set(review(run, ("ye", "the", "inflection")).edits().query(chosen)["type"]) == {"inflection"}


def test_an_accepted_pair_enters_the_list(own_run):
    candidates = own_run.variants(ncm.Selection(min_confidence=0))
    pair = tuple(candidates.iloc[-1][["source", "target"]])
    assert pair not in variant_pairs(own_run)
    assert pair in variant_pairs(review(own_run, (*pair, "accepted")))


def test_mining_again_keeps_verdicts_even_of_pairs_that_are_absent_for_a_time(mine_words, run):
    review(run, ("Buy", "purchase", "rejected"), ("begin", "start", "regional"))
    assert len(mine_words(PAIRS[:2]).verdicts()) == 2
    again = types(mine_words(PAIRS))
    assert ("buy" in again, again["begin"]) == (False, "regional")


def test_a_later_verdict_replaces_or_withdraws_an_earlier_one_and_an_empty_cell_does_not(run):
    before = types(run)
    run = review(run, ("buy", "purchase", "rejected"), ("begin", "start", "rejected"), ("haue", "have", "rejected"))
    run = review(run, ("buy", "purchase", "accepted"), ("begin", "start", "withdrawn"), ("haue", "have", ""))
    assert types(run) == {word: type_ for word, type_ in before.items() if word != "haue"}


def test_a_list_that_was_edited_inside_the_run_is_kept_beside_it(run):
    path = run.folder / "variants.tsv"
    listed = pd.read_csv(path, sep="\t", keep_default_na=False)
    listed.assign(verdict="rejected", own="mine").to_csv(path, sep="\t", index=False)
    edited = path.read_bytes()
    done = ncm.review(run, path)
    assert done.kept_as.read_bytes() == edited
    assert done.run.variants().empty


def test_a_note_is_no_formula_in_the_list(run):
    run = review(run, ("buy", "purchase", "=1+1"), header=("source", "target", "note"))
    assert run.lookup("buy")["note"].tolist() == ["note: =1+1"]


@pytest.mark.parametrize("case", cases("bad_reviews"))
def test_a_faulty_sheet_changes_nothing(genesis_run, tmp_path, case):
    before = contents(genesis_run.folder)
    (tmp_path / "sheet.csv").write_text(case["sheet"], encoding="utf-8")
    with pytest.raises(ncm.NcmError, match=case["message"]):
        ncm.review(genesis_run, tmp_path / "sheet.csv")
    assert contents(genesis_run.folder) == before


def test_accepting_a_pair_keeps_its_new_type(run):
    run = review(review(run, ("begin", "start", "regional")), ("begin", "start", "accepted"))
    assert types(run)["begin"] == "regional"
    assert types(review(run, ("buy", "purchase", "accepted"), ("buy", "purchase", "other")))["buy"] == "other"


def test_one_sheet_may_be_marked_and_handed_back_again_and_again(run, tmp_path):
    sheet = run.variants().set_index("source")
    for new_type in ("regional", "other"):
        sheet.loc["begin", ["class", "type"]] = "", new_type
        sheet.to_csv(tmp_path / "list.csv")
        assert types(ncm.review(run, tmp_path / "list.csv").run)["begin"] == new_type


def test_a_sheet_that_is_handed_back_twice_says_the_same(run, tmp_path):
    sheet = review(run, ("begin", "start", "other")).variants().set_index("source")
    sheet.loc["begin", "class"] = "dialect"
    sheet.to_csv(tmp_path / "list.csv")
    assert [types(ncm.review(run, tmp_path / "list.csv").run)["begin"] for _ in range(2)] == ["regional"] * 2


def test_accepting_a_row_of_an_older_list_keeps_the_new_type(run):
    header = ("source", "target", "verdict", "type", "note", "comment", "decision")
    review(run, ("begin", "start", "regional"))
    review(run, ("begin", "start", "", "synonym", "sure", "see 1.1", "accepted"), header=header)
    assert run.verdicts().to_numpy().tolist() == [["begin", "start", "reclassified", "regional", "sure; see 1.1"]]


def test_a_refit_learns_from_the_verdicts_and_says_what_changed(command, own_run, tmp_path):
    before = own_run.variants()
    synonyms = before[(before["type"] == "synonym") & (before["type_probability"] < 0.9)]
    judged, rest = synonyms[::2], synonyms[1::2]
    rows = [(source, target, "other") for source, target in judged[["source", "target"]].to_numpy()]
    outcome = command(
        "review", own_run.folder, write_table(tmp_path / "sheet.tsv", ("source", "target", "verdict"), rows), "--refit"
    )
    after = ncm.open_run(own_run.folder).variants(ncm.Selection(min_confidence=0))
    retyped = rest.merge(after, on=["source", "target"], suffixes=("_before", ""))
    assert (retyped["type"] != "synonym").mean() > 0.5
    assert "synonym is now other" in outcome.out
    assert set(after[after["verdict"] != ""]["type"]) == {"other"}
    assert set(own_run.rules().merge(retyped[retyped["type"] == "other"][["source", "target"]])["type"]) == {"other"}

    # A later review keeps the refit, and a sheet from before it reclassifies nothing.
    sheet = before.assign(verdict=(before.index == 0).astype(int).astype(str)).replace(
        {"verdict": {"0": "", "1": "accepted"}}
    )
    sheet[~sheet.index.isin(judged.index)].to_csv(tmp_path / "old.csv", index=False)
    done = ncm.review(own_run, tmp_path / "old.csv")
    assert (len(done.verdicts), done.changes) == (1, None)
    assert (
        done.run.variants(ncm.Selection(min_confidence=0))["type"].value_counts().equals(after["type"].value_counts())
    )


def test_a_refit_needs_a_verdict(command, run):
    outcome = command("review", run.folder, "--refit")
    assert (outcome.status, "has no verdict to learn from" in outcome.err) == (1, True)
    assert command("review", run.folder).status == 2


def test_one_verdict_changes_little_and_a_refit_without_any_is_undone(own_run, tmp_path):
    before = own_run.variants()
    source, target = before[before["type"] == "other"].iloc[0][["source", "target"]]
    header = "source", "target", "verdict"
    rejected = write_table(tmp_path / "a.tsv", header, [(source, target, "rejected")])
    changes = ncm.review(own_run, rejected, refit=True).changes
    assert 0 < len(changes) < 0.02 * len(before)
    assert changes["count"].max() < 10
    withdrawn = write_table(tmp_path / "b.tsv", header, [(source, target, "withdrawn")])
    assert ncm.review(own_run, withdrawn, refit=True).run.variants().equals(before)


@pytest.fixture
def retyped(own_run, tmp_path):
    """The list of `own_run` as it was mined, and the rows that a refit has since retyped."""
    before = own_run.variants()
    synonyms = before[(before["type"] == "synonym") & (before["type_probability"] < 0.9)][::2]
    rows = [(source, target, "other") for source, target in synonyms[["source", "target"]].to_numpy()]
    ncm.review(own_run, write_table(tmp_path / "first.tsv", ("source", "target", "verdict"), rows), refit=True)
    after = own_run.variants()
    return before.merge(after[after["verdict"] == ""][["source", "target"]]), after[
        after["reason"].str.contains("refitted")
    ]


@pytest.mark.parametrize("columns", [["type"], ["class"], ["class", "type"]])
def test_a_sheet_from_before_a_refit_needs_no_reasons(own_run, retyped, tmp_path, columns):
    sheet = retyped[0][["source", "target", *columns]].assign(verdict="")
    sheet.loc[0, "verdict"] = "accepted"
    sheet.to_csv(tmp_path / "old.csv", index=False)
    assert len(ncm.review(own_run, tmp_path / "old.csv").verdicts) == 1


def test_a_sheet_from_a_refit_says_the_same_once_that_is_undone(own_run, retyped, tmp_path):
    own_run.verdicts().assign(verdict="withdrawn").to_csv(tmp_path / "undo.csv", index=False)
    ncm.review(own_run, tmp_path / "undo.csv", refit=True)
    sheet = retyped[1].head(3).assign(verdict=["accepted", "", ""]).reset_index(drop=True)
    sheet.loc[1, "type"] = "cohyponym"
    sheet.to_csv(tmp_path / "marked.csv", index=False)
    verdicts = ncm.review(own_run, tmp_path / "marked.csv").verdicts
    assert verdicts[["source", "type"]].equals(sheet[["source", "type"]].head(2))
