import csv

import openpyxl
import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH, SENTENCE, version

READERS = {
    "csv": lambda path: pd.read_csv(path, keep_default_na=False),
    "xlsx": lambda path: pd.read_excel(path, engine="openpyxl", keep_default_na=False),
    "jsonl": lambda path: pd.read_json(path, lines=True),
}
FORMULAS = ["=1+1", "+1 camel", "-1 camel", "@SUM(A1)", "<r>&</r>"]


@pytest.fixture(scope="module")
def risky_run(tmp_path_factory):
    texts = dict(zip(FORMULAS, FORMULAS, strict=True))
    versions = [
        version(name, {"=A1": SENTENCE.format(word)} | texts) for name, word in (("=old", "sonne"), ("@new", "son"))
    ]
    return ncm.mine(versions, tmp_path_factory.mktemp("risky") / "run", ENGLISH)


@pytest.mark.parametrize("kind", READERS)
def test_an_export_holds_the_chosen_rows(command, genesis_run, tmp_path, kind):
    choice = "--class", "spelling,dialect", "--type", "letters", "--min-count", 5, "--min-confidence", 0.99
    assert command("export", genesis_run.folder, "--format", kind, *choice, "-o", tmp_path / "list").status == 0
    wanted = genesis_run.variants().query("type == 'letters' and count >= 5 and confidence >= 0.99")
    columns = ["source", "target", "count", "example"]
    assert len(wanted) > 20
    assert READERS[kind](tmp_path / "list")[columns].to_numpy().tolist() == wanted[columns].to_numpy().tolist()


def test_references_name_every_place(genesis_run):
    listed = genesis_run.variants(references=True).set_index(["source", "target"])
    edits = genesis_run.edits().query("source == 'firmament' and target == 'expanse'")
    assert listed.at[("firmament", "expanse"), "references"].split("; ") == edits["source_id"].unique().tolist()
    assert (listed["references"].str.count("; ") + 1).between(1, listed["count"]).all()


def test_an_unknown_class_is_refused(command, genesis_run, tmp_path):
    outcome = command("export", genesis_run.folder, "--format", "csv", "--class", "typo", "-o", tmp_path / "list.csv")
    assert (outcome.status, "'typo' is no class" in outcome.err, [*tmp_path.iterdir()]) == (1, True, [])


def test_text_stays_text_in_xlsx(risky_run, tmp_path):
    ncm.export(risky_run, "pairs", tmp_path / "pairs.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "pairs.xlsx").active.rows for cell in row]
    assert {*FORMULAS, "=old"} <= {cell.value for cell in cells}
    assert {cell.data_type for cell in cells} == {"s", "n"}


def test_no_cell_of_csv_or_of_the_variant_list_begins_a_formula(risky_run, tmp_path):
    ncm.export(risky_run, "pairs", tmp_path / "pairs.csv")
    tables = (tmp_path / "pairs.csv", ","), (risky_run.folder / "variants.tsv", "\t")
    lines = ((path.read_text(encoding="utf-8").splitlines(), delimiter) for path, delimiter in tables)
    cells = {cell for rows, delimiter in lines for row in csv.reader(rows, delimiter=delimiter) for cell in row}
    assert {"'=1+1", "in =old > @new"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_the_sheet_to_review_has_filters_and_offers_the_verdicts(risky_run, tmp_path):
    ncm.export(risky_run, "xlsx", tmp_path / "list.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "list.xlsx").active
    [offer] = sheet.data_validations.dataValidation
    column = next(cell.column_letter for cell in sheet[1] if cell.value == "verdict")
    assert (sheet.auto_filter.ref, str(offer.sqref)) == (sheet.dimensions, f"{column}2")
    assert offer.formula1.startswith('"accepted,rejected,')


def test_references_that_overflow_a_cell_go_on_in_the_next(tmp_path):
    ids = [f"{'folio ' * 300}{number}" for number in range(40)]
    versions = [version(word, dict.fromkeys(ids, SENTENCE.format(word))) for word in ("sonne", "son")]
    run, path = ncm.mine(versions, tmp_path / "run", ENGLISH), tmp_path / "list.xlsx"
    for _ in range(2):  # the further columns are no work of the user's, so the file may be replaced
        ncm.export(run, "xlsx", path, references=True)
    book = openpyxl.load_workbook(path)
    cells = dict(zip((cell.value for cell in book.active[1]), book.active[2], strict=True))
    assert "; ".join(cells[name].value for name in ("references", "references 2", "references 3")).split("; ") == ids
    cells["verdict"].value = "rejected"
    book.save(path)
    assert ncm.review(run, path).run.variants().empty
