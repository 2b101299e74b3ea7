import shutil
import stat
from functools import partial
from itertools import product
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH, ROOT

COMMON = ncm.Selection(min_count=10)  # a short list, since openpyxl is slow


@pytest.fixture
def folder(genesis_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(genesis_files[1], "kjv.tsv")
    shutil.copy(genesis_files[0], "renamed.tsv")
    (tmp_path / "final.tsv").touch(0o444)
    (tmp_path / "link.tsv").symlink_to("kjv.tsv")
    (tmp_path / "names.txt").write_text("vnto\n")
    (tmp_path / "old.txt").write_text("he sayde vnto him\n")
    return tmp_path


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export --format pairs -o kjv.tsv", "was mined from"),
        ("export --format pairs -o link.tsv", "was mined from"),
        ("export --format pairs -o renamed.tsv", "was mined from"),
        ("export --format pairs -o final.tsv", "read-only"),
        ("normalize old.txt -o final.tsv", "read-only"),
        ("audit -o kjv.tsv", "was mined from"),
        ("normalize old.txt --changes kjv.tsv", "was mined from"),
        ("normalize old.txt --protect names.txt -o names.txt", "is an input"),
        ("normalize old.txt --lexicon names.txt --changes names.txt", "is an input"),
        ("export --format dictionary --protect names.txt -o names.txt", "is an input"),
        ("export --format csv -o list.xlsx", "end the name in .csv"),
        ("export --format xlsx -o list.CSV", "end the name in .xlsx"),
        ("export --format rules -o rules.parquet", "not written as .parquet"),
        ("export --format tei -o text.xlsx", "end the name in .xml"),
        ("export --format solr -o list.xlsx", "end the name in .txt"),
        ("audit -o report.xlsx", "end the name in .html"),
    ],
)
def test_a_harmful_or_misleading_name_is_refused(command, genesis_run, folder, line, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    name, *options = line.split()
    outcome = command(name, genesis_run.folder, *options)
    assert outcome.status == 1
    assert cause in outcome.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_another_file_with_the_name_of_an_input_is_replaced(command, genesis_run, folder):
    (folder / "kjv.tsv").write_text("an earlier output")
    arguments = "old.txt", "--protect", "names.txt", "-o", "kjv.tsv"
    assert command("normalize", genesis_run.folder, *arguments).status == 0
    assert (folder / "kjv.tsv").read_text() == "he said vnto him\n"


def test_an_input_that_was_edited_is_not_replaced_even_after_the_project_has_moved(genesis_files, tmp_path):
    data = shutil.copytree(genesis_files[0].parent, tmp_path / "project" / "data")
    ncm.mine([data / "kjv.tsv", data / "web.tsv"], tmp_path / "project" / "run", ENGLISH)
    moved = (tmp_path / "project").rename(tmp_path / "moved")
    (moved / "data" / "kjv.tsv").write_text("id\ttext\n1\tcorrected\n")
    shutil.copytree(moved / "data", moved / "renamed")
    (moved / "data" / "web.tsv").unlink()
    released = ncm.open_run(ROOT / "tests" / "released" / "format-1" / "run")
    for run, name in product((ncm.open_run(moved / "run"), released), ("data", "renamed")):
        with pytest.raises(ncm.NcmError, match="was mined from"):
            ncm.export(run, "pairs", moved / name / "kjv.tsv")


@pytest.mark.parametrize("name", ["variants.tsv", "store/words.parquet", "run.json"])
def test_a_file_of_another_run_is_not_replaced(command, genesis_run, genesis_files, own_run, name):
    for arguments in (("export", genesis_run.folder, "--format", "rules"), ("link", *genesis_files[:2])):
        assert "part of a run" in command(*arguments, "-o", own_run.folder / name).err


def test_a_file_that_is_replaced_keeps_its_mode(genesis_run, tmp_path):
    (tmp_path / "private.tsv").touch(0o600)
    ncm.export(genesis_run, "rules", tmp_path / "private.tsv")
    assert stat.S_IMODE((tmp_path / "private.tsv").stat().st_mode) == 0o600


def mark(path, column, value):
    """As a spreadsheet would, in the first row."""
    is_csv = path.suffix == ".csv"
    table = (pd.read_csv if is_csv else partial(pd.read_excel, engine="openpyxl"))(path, keep_default_na=False)
    table.loc[0, column] = value
    table.to_csv(path, sep=";", index=False, encoding="cp1252", errors="replace") if is_csv else table.to_excel(
        path, index=False
    )


@pytest.mark.parametrize("name", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("column", "value"),
    [("verdict", "rejected"), ("note", "-see Gen.1"), ("note", "Tyndale’s – größer"), ("type", "synonym")],
)
def test_a_marked_sheet_is_replaced_only_once_its_marks_are_taken_in(own_run, tmp_path, name, column, value):
    path = tmp_path / f"list.{name}"
    ncm.export(own_run, name, path, COMMON)
    mark(path, column, value)
    marked = path.read_bytes()
    with pytest.raises(ncm.NcmError, match="holds marks"):
        ncm.export(own_run, name, path, COMMON)
    assert path.read_bytes() == marked
    ncm.review(own_run, path, encoding="cp1252")
    for _ in range(2):
        ncm.export(own_run, name, path, COMMON)


@pytest.mark.parametrize(("column", "value"), [("verdict", "maybe"), ("checked by", "me"), ("comment", "see")])
def test_marks_that_no_review_can_take_are_kept_too(genesis_run, tmp_path, column, value):
    ncm.export(genesis_run, "csv", tmp_path / "list.csv", COMMON)
    mark(tmp_path / "list.csv", column, value)
    with pytest.raises(ncm.NcmError, match="holds marks"):
        ncm.export(genesis_run, "rules", tmp_path / "list.csv")


@pytest.mark.parametrize("name", ["variants", "rules", "pairs", "edits", "mappings", "review", "changes", "slips"])
def test_an_export_replaces_an_earlier_one(own_run, folder, name):
    Path("marks.csv").write_text("source,target,verdict,note\nerth,earth,synonym,größer\n", encoding="utf-8")
    ncm.review(own_run, "marks.csv")
    for _ in range(2):
        ncm.export(own_run, name, "out.tsv")


def test_a_marked_list_that_does_not_parse_is_kept(genesis_run, tmp_path):
    for name in ("csv", "jsonl", "xlsx"):
        path = tmp_path / f"list.{name}"
        ncm.export(genesis_run, name, path, COMMON)
        if name == "xlsx":
            book = openpyxl.load_workbook(path)
            book.create_sheet("Mine").append(["source", "target", "why"])
            book.save(path)
        else:
            path.write_bytes(path.read_bytes().replace(b"spelling", b'"sic" spelling', 1))
        with pytest.raises(ncm.NcmError, match="holds marks"):
            ncm.export(genesis_run, name, path, COMMON)


def test_python_keeps_the_normaliser_off_the_inputs_too(genesis_run, folder):
    with pytest.raises(ncm.NcmError, match="was mined from"):
        ncm.normalize_file(ncm.load_normalizer(genesis_run), "old.txt", "kjv.tsv")
