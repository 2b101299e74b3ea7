import pytest

import ncm
from tests.support import ENGLISH, verses, version, write_table

THREE = {"1": "In the beginning", "2": "And the earth was void", "3": "Let there be light"}
TWO = {"3": THREE["3"], "1": THREE["1"]}


@pytest.mark.parametrize(("source", "target", "op"), [(THREE, TWO, "delete"), (TWO, THREE, "insert")])
def test_a_passage_that_one_version_lacks_is_missing_and_one_edit(source, target, op, tmp_path):
    run = ncm.mine([version("old", source), version("new", target)], tmp_path / "run", ENGLISH)
    statuses = {pair.source_id or pair.target_id: pair.status for pair in run.pairs().itertuples()}
    assert statuses == {"1": "paired", "2": "missing", "3": "paired"}
    assert [(edit.op, edit.source + edit.target) for edit in run.edits().itertuples()] == [(op, THREE["2"])]
    assert list(run.comparisons()["missing"]) == [1]


def test_a_book_that_one_version_lacks_is_a_gap_and_no_edit(tmp_path):
    short = {"Gen.1.1": "In the beginning"}
    full = short | {"Ruth.1.1": "Now it came to pass", "Ruth.1.2": "And the name of the man"}
    run = ncm.mine([version("short", short), version("full", full)], tmp_path / "run", ENGLISH)
    assert list(run.pairs()["status"]) == ["paired", "gap", "gap"]
    assert run.edits().empty


def test_unrelated_texts_under_the_same_ids_are_refused(tmp_path):
    genesis = verses("kjv", 3)
    other = dict(zip(genesis, reversed(verses("web").values()), strict=False))
    with pytest.raises(ncm.NcmError, match="do not match"):
        ncm.mine([version("genesis", genesis), version("other", other)], tmp_path / "run", ENGLISH)
    assert not list(tmp_path.iterdir())


def test_one_stray_passage_yields_no_variants(tmp_path):
    source = verses("kjv", 2)
    target = source | {"Gen.1.26": verses("web")["Gen.41.48"]}
    run = ncm.mine([version("old", source), version("new", target)], tmp_path / "run", ENGLISH)
    assert [pair.status for pair in run.passage("Gen.1.26")] == ["mismatched"]
    assert run.variants().empty


def test_bridges_are_joined_with_the_verses_that_they_cover(tmp_path):
    usfm = r"\id JHN \c 1 \v 1-2 In the begynnynge was the worde \v 3 and the worde \v 4a was \v 4b with God \v 5 Amen"
    (tmp_path / "old.usfm").write_text(usfm)
    new = {"John 1:1": "In the beginning", "John 1:2-3": "was the word and the word", "John 1:4": "was with God"}
    run = ncm.mine([tmp_path / "old.usfm", version("new", new)], tmp_path / "run", ENGLISH)
    assert run.pairs()[["source_id", "target_id", "status"]].to_numpy().tolist() == [
        ["John.1.1-2+John.1.3", "John.1.1+John.1.2-3", "paired"],
        ["John.1.4a+John.1.4b", "John.1.4", "paired"],
        ["John.1.5", "", "missing"],
    ]
    assert [pair.target for pair in run.passage("JHN 1:2")] == ["In the beginning was the word and the word"]


def test_unrelated_texts_are_refused_as_linked_pairs_too(tmp_path):
    pairs = zip(verses("kjv", 3).values(), reversed(verses("web").values()), strict=False)
    with pytest.raises(ncm.NcmError, match="do not match"):
        ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH)


def test_unrelated_pairs_are_refused_when_each_has_works_of_its_own(tmp_path):
    pairs = zip(verses("kjv", 3).values(), reversed(verses("web").values()), strict=False)
    rows = [(f"a{number}", f"b{number}", *pair) for number, pair in enumerate(pairs)]
    path = write_table(tmp_path / "pairs.tsv", ("source_version", "target_version", "source", "target"), rows)
    with pytest.raises(ncm.NcmError, match="do not match"):
        ncm.mine_pairs(path, tmp_path / "run", ENGLISH)
