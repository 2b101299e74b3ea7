import shutil

import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH, mined_pairs, variant_pairs, verses, write_table

VERSIONS = ["source_version", "target_version"]


def read_tsv(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False)


def test_a_run_that_was_moved_loads_with_the_same_programs_and_bits(genesis_run, own_run):
    assert mined_pairs(own_run) == mined_pairs(genesis_run)
    for name in ("variants", "rules", "comparisons"):
        written = read_tsv(genesis_run.folder / f"{name}.tsv")
        pd.testing.assert_frame_equal(getattr(own_run, name)(), written, check_dtype=False, atol=1e-3)


def test_a_run_needs_its_inputs_no_more(tmp_path):
    (tmp_path / "in").mkdir()
    pairs = write_table(tmp_path / "in" / "pairs.tsv", ("id", "source", "target"), [("a", "the kyng", "the king")])
    ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH)
    shutil.rmtree(tmp_path / "in")
    (pair,) = ncm.open_run(tmp_path / "run").passage("a")
    assert ncm.replay(pair.source, pair.program) == "the king"


def test_well_known_variants_are_found(genesis_run):
    assert {("vnto", "unto"), ("erth", "earth"), ("unto", "to"), ("thy", "your")} <= variant_pairs(genesis_run)


def side_text(texts, ids):
    return " ".join(texts.get(name, "") for name in ids.split("+"))


def test_exported_pairs_hold_each_text_once_for_each_pair_of_versions(genesis_run, tmp_path):
    ncm.export(genesis_run, "pairs", tmp_path / "pairs.tsv")
    comparisons = read_tsv(tmp_path / "pairs.tsv").groupby(VERSIONS, sort=False)
    assert list(comparisons.groups) == [("tyndale", "kjv"), ("tyndale", "web"), ("kjv", "web")]
    for names, pairs in comparisons:
        for side, name in zip(("source", "target"), names, strict=True):
            held = pairs[pairs[side] != ""]
            assert sorted("+".join(held[f"{side}_id"]).split("+")) == sorted(verses(name, 12))
            assert list(held[side]) == [side_text(verses(name), ids) for ids in held[f"{side}_id"]]


def test_exported_edits_point_into_the_texts_and_add_up_to_the_rules(genesis_run, tmp_path):
    ncm.export(genesis_run, "edits", tmp_path / "edits.tsv")
    edits = read_tsv(tmp_path / "edits.tsv")
    texts = {name: verses(name, 12) for name in ("tyndale", "kjv", "web")}
    for edit in edits.itertuples():
        assert side_text(texts[edit.source_version], edit.source_id)[edit.source_start : edit.source_end] == edit.source
        assert side_text(texts[edit.target_version], edit.target_id)[edit.target_start : edit.target_end] == edit.target
    rules = genesis_run.rules()
    assert rules["count"].sum() == len(edits)
    assert (rules["count"] * rules["bits"]).sum() == pytest.approx(edits["bits"].sum(), rel=1e-4)


def test_pairs_from_thousands_of_works_are_compared_only_where_they_are_linked(tmp_path):
    rows = [(f"work{number}", f"work{number + 1}", "the kyng spake", "the king spake") for number in range(3000)]
    table = write_table(tmp_path / "pairs.tsv", (*VERSIONS, "source", "target"), rows)
    run = ncm.mine_pairs(table, tmp_path / "run", ENGLISH)
    assert len(run.comparisons()) == run.rules()["count"].sum() == len(rows)
    assert len(run.rules()) == 501
    assert run.variants()[["source", "target", "count"]].to_numpy().tolist() == [["kyng", "king", len(rows)]]
