"""A run that a release wrote opens whole, and every command works on it."""

import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import ncm
from ncm.exports.registry import EXPORTS
from ncm.exports.run_tables import TABLES
from ncm.store.schema import FORMAT, SCHEMAS
from tests.support import ENGLISH, contents, mined_pairs, variant_pairs, verses, write_table


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def folder(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(request.param / "run", tmp_path / "run")


def read(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False)


def test_its_tables_are_those_that_the_release_wrote(folder):
    release = Path(__file__).with_name(f"format-{ncm.open_run(folder).manifest['format']}")
    drawn = tomllib.loads((release / "drawn.toml").read_text(encoding="utf-8"))
    for name in TABLES:
        ncm.export(ncm.open_run(folder), name, f"{name}.tsv")
        written = read(folder / f"{name}.tsv")
        if name in drawn:
            assert read(f"{name}.tsv")[[*drawn[name]]].to_dict("list") == drawn[name]
        elif name == "spelling_clusters":  # what the release called `usage` is the `frequency`
            assert dict(read(f"{name}.tsv")[["members", "frequency"]].values) == dict(
                written[["members", "usage"]].values
            )
        else:
            pd.testing.assert_frame_equal(read(f"{name}.tsv")[written.columns], written)


def test_its_texts_are_whole_and_its_programs_replay(folder):
    pairs = mined_pairs(ncm.open_run(folder))
    assert {pair.source_id: pair.source for pair in pairs if pair.source_version == "kjv"} == verses("kjv", 2)
    assert [ncm.replay(pair.source, pair.program) for pair in pairs] == [pair.target for pair in pairs]
    assert len(pairs) == 168


def test_the_users_pack_still_counts(folder):
    run = ncm.open_run(folder)
    assert run.lookup("expanse")["type"].tolist() == ["synonym", "synonym"]
    assert ncm.load_normalizer(run, ncm.Goal(to="kjv"))("the erth of Heuila") == "the earth of Heuila"


def test_its_words_are_followed_through_its_own_edits(folder):
    run = ncm.open_run(folder)
    edits = run.edits().query("source_version == 'kjv' and source == 'firmament'")["target"].value_counts()
    found = run.renderings("firmament", ncm.Selection(between=("kjv", "web")))
    assert dict(found[["target", "count"]].to_numpy()) == edits.to_dict() == {"expanse": 9}
    assert len(run.places("the")) == run.renderings("the")["count"].sum()
    assert len(ncm.audit(run.narrowed(ncm.Selection(between="kjv,web", within="Gen.1"))).distances()) == 1
    assert run.citation().startswith("ncm 0.1.0. Inputs: tyndale.tsv (SHA-256 ")


def test_every_command_that_reads_works_and_changes_nothing(folder, command):
    before = contents(folder)
    Path("old.txt").write_text("And God sayd vnto the erth\n")
    Path("gold.txt").write_text("erth\tearth\n")
    for name in ("tyndale", "kjv"):
        write_table(Path(f"{name}.tsv"), ("ref", "text"), verses(name, 1).items())
    for line, shown in {
        "show run Gen.1.1": "begynnynge",
        "lookup run erth": "erth → earth",
        "normalize run old.txt --to kjv": "And God said unto the earth",
        "evaluate normalization run gold.txt": "100.0",
        "link tyndale.tsv kjv.tsv --lang en --dictionary run": "Gen.1.31\tGen.1.31",
        "audit run": "Gen.2.24",
    }.items():
        outcome = command(*line.split())
        assert (outcome.status, shown in outcome.out) == (0, True), (line, outcome)
    for name, suffix in ((name, export.suffixes[0]) for name, export in EXPORTS.items()):
        assert command("export", "run", "--format", name, "-o", f"out-{name}.{suffix}").status == 0, name
        assert Path(f"out-{name}.{suffix}").stat().st_size
    assert contents(folder) == before


def test_review_and_mining_again_keep_its_verdicts(folder, command):
    earlier = ncm.open_run(folder).verdicts()
    assert earlier["verdict"].tolist() == ["reclassified", "rejected", "accepted", "", "accepted"]
    write_table(Path("sheet.tsv"), ("source", "target", "verdict"), [("daye", "day", "rejected")])
    assert command("review", "run", "sheet.tsv").status == 0
    assert variant_pairs(ncm.open_run(folder)).isdisjoint([("daye", "day"), ("in", "after")])
    again = ncm.mine_pairs([("the quene", "the queen")], folder, ENGLISH)
    pd.testing.assert_frame_equal(again.verdicts()[:-1], earlier)


def test_it_is_migrated_once_and_only_when_that_is_needed(folder, caplog, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache := tmp_path / "cache"))
    assert len(ncm.open_run(folder).variants()) and len(ncm.open_run(folder).edits()) and not cache.exists()
    first = ncm.audit(ncm.open_run(folder)).changes()
    assert ncm.audit(ncm.open_run(folder)).changes().equals(first) and len(caplog.records) == 1
    next(cache.rglob("tokens.parquet")).write_bytes(b"damaged")
    assert ncm.audit(ncm.open_run(folder)).changes().equals(first) and len(caplog.records) == 2


def test_it_opens_where_nothing_can_be_written(folder, monkeypatch, tmp_path):
    """A file stands where the cache would be made, which stops even root."""
    (tmp_path / "cache").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    before = contents(tmp_path)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o500)
    assert ncm.load_normalizer(ncm.open_run(folder), ncm.Goal(to="kjv"))("the erth") == "the earth"
    assert contents(tmp_path) == before


def test_a_review_writes_it_in_todays_format_with_all_that_it_had(folder):
    run = ncm.open_run(folder)
    edits, sets, changes = run.edits(), run.synonym_sets(), ncm.audit(run).changes()
    reviewed = ncm.review(
        run, write_table(Path("sheet.tsv"), ("source", "target", "note"), [("daye", "day", "seen")])
    ).run
    assert reviewed.manifest["format"] == FORMAT
    assert {path.stem for path in (folder / "store").iterdir()} == {*SCHEMAS} - {"refit"}
    sides = [reviewed.store.tables.frame(name, ["source", "target"]) for name in ("features", "candidates")]
    pd.testing.assert_frame_equal(*sides)
    for opened in (run, reviewed):
        assert opened.edits().equals(edits) and opened.synonym_sets().equals(sets)
        assert ncm.audit(opened).changes().equals(changes)
