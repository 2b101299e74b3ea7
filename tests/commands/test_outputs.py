import shutil

import pytest


@pytest.fixture
def folder(genesis_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(genesis_files[1], "kjv.tsv")
    (tmp_path / "link.tsv").symlink_to("kjv.tsv")
    (tmp_path / "names.txt").write_text("vnto\n")
    (tmp_path / "old.txt").write_text("he sayde vnto him\n")
    return tmp_path


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export --format pairs -o kjv.tsv", "was mined from"),
        ("export --format pairs -o link.tsv", "was mined from"),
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
