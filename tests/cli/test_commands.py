import pytest

import ncm
from tests.support import cases, contents, run_python, write_table


def test_mine_writes_what_the_function_does_and_says_what_to_open(command, genesis_files, genesis_run, tmp_path):
    outcome = command("mine", *genesis_files, "--lang", "en", "-o", tmp_path / "run")
    assert outcome.status == 0
    assert "variants.tsv" in outcome.out
    assert contents(tmp_path / "run") == contents(genesis_run.folder)


def test_mine_passes_on_its_settings(command, tmp_path):
    pairs = write_table(tmp_path / "pairs.tsv", ("source", "target"), [("ἐν […] ἀρχῇ", "ἐν τῇ αρχη")])
    options = "--lang", "grc", "--lacuna", "[…]", "--fold-diacritics"
    assert command("mine", "--pairs", pairs, *options, "-o", tmp_path / "run").status == 0
    run = ncm.open_run(tmp_path / "run")
    assert list(run.rules()["source"]) == ["ἀρχῇ"]
    assert run.variants().empty


def test_align_prints_a_line_for_each_row(command, tmp_path):
    rows = [("the son , he", "the sonne , he"), ("", "amen"), ("king's, men", "kyng's, men")]
    pairs = write_table(tmp_path / "pairs.tsv", ("source", "target"), rows)
    outcome = command("align", "--pairs", pairs, "--tokenized", "--lang", "en")
    assert (outcome.status, outcome.out) == (0, "0-0 1-1 2-2 3-3\n\n0-0 1-1\n")


def test_show_prints_a_passage_in_all_versions(command, genesis_run):
    outcome = command("show", genesis_run.folder, "Gen.1.1")
    assert outcome.status == 0
    assert all(word in outcome.out for word in ("tyndale", "kjv", "web", "begynnynge", "heavens", "bits"))


@pytest.mark.parametrize("case", cases("bad_input"))
def test_bad_input_gives_one_line_and_leaves_the_earlier_run(case, command, genesis_files, own_run, tmp_path):
    bad = tmp_path / case.get("name", "bad.tsv")
    if "content" in case:
        bad.write_bytes(case["content"].encode())
    before = contents(tmp_path)
    outcome = command("mine", case.get("option", genesis_files[0]), bad, "-o", own_run.folder)
    (line,) = outcome.err.splitlines()
    assert (outcome.status, outcome.out) == (1, "")
    assert [part for part in case["says"] if part not in line.replace(str(tmp_path), "")] == []
    assert contents(tmp_path) == before


def test_an_unknown_id_or_format_gives_one_line(command, genesis_run, tmp_path):
    for unknown, arguments in {
        "'Gen.99.1'": ("show", genesis_run.folder, "Gen.99.1"),
        "'scroll'": ("export", genesis_run.folder, "--format", "scroll", "-o", tmp_path / "out"),
    }.items():
        outcome = command(*arguments)
        (line,) = outcome.err.splitlines()
        assert outcome.status == 1
        assert unknown in line


def test_text_is_intact_under_a_locale_that_is_not_utf8(tmp_path):
    pairs = write_table(tmp_path / "pairs.tsv", ("source", "target"), [("el sennor dijo", "el señor dijo")])
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = run_python("cli.py", "mine", "--pairs", pairs, "--lang", "es", "-o", tmp_path / "run", **ascii_locale)
    assert process.returncode == 0, process.stderr
    assert "señor".encode() in process.stdout
    assert "señor".encode() in (tmp_path / "run" / "variants.tsv").read_bytes()
