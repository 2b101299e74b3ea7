import openpyxl
import pandas as pd
import pytest

import ncm
from tests.support import cases, contents, variant_pairs, write_table

PAIRS = ["haue/have", "euen/even", "buy/purchase", "begin/start", "thou/you"]


@pytest.fixture
def run(mine_words):
    return mine_words(PAIRS)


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
    assert (len(run.letter_rules()), len(run.spelling_clusters()), len(run.synonym_sets())) == (1, 2, 2)
    run = review(run, ("haue", "have", "rejected"), ("buy", "purchase", "rejected"), ("begin", "start", "letters"))
    assert run.letter_rules().empty
    assert run.synonym_sets().empty
    assert set(run.spelling_clusters()["members"]) == {"even, euen", "start, begin"}
    assert run.rules().set_index("source").at["begin", "class"] == "spelling"
    assert run.lookup("haue").empty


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
