from pathlib import Path

import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH

OLD, NEW = "the sonne of the kyng", "the son of the king"


@pytest.mark.parametrize(
    ("record", "field", "value"),
    [
        (ncm.Goal, "protect", "vnto"),
        (ncm.Goal, "add", "archaic"),
        (ncm.Goal, "lexicons", Path("names.txt")),
        (ncm.Settings, "lacunae", "[...]"),
        (ncm.Settings, "packs", "mine.toml"),
        (ncm.Selection, "classes", "dialect"),
        (ncm.Linking, "fold", "case"),
    ],
)
def test_one_value_or_a_list_is_a_tuple(record, field, value):
    assert getattr(record(**{field: value}), field) == getattr(record(**{field: [value]}), field) == (value,)
    with pytest.raises(ncm.NcmError, match=f"{field} takes a string or several, not 1"):
        record(**{field: 1})


def test_a_normalizer_takes_lists_and_columns(genesis_run):
    normalizer = ncm.load_normalizer(genesis_run, ncm.Goal(protect="vnto"))
    old = pd.Series(["he sayde vnto him", None], [7, 0], name="text")
    new = pd.Series(["he said vnto him", None], [7, 0], name="text")
    pd.testing.assert_series_equal(normalizer(old), new)
    pd.testing.assert_series_equal(old.map(normalizer), new)
    assert normalizer([old[7], None]) == [new[7], None]
    assert [[change.old for change in found] for found in normalizer.changes(old)] == [["sayde"], []]
    for call, wrong in ((normalizer.changes, old[7]), (normalizer, old.to_frame()), (normalizer, b"sayde")):
        with pytest.raises(ncm.NcmError, match="a list or"):
            call(wrong)


def test_a_dataframe_is_read_as_its_file_is(tmp_path):
    columns = {"id": ["a", "b", "c"], "Source": [OLD, OLD, None], "target": [NEW, None, None], "source_version": "old"}
    frame = pd.DataFrame(columns).convert_dtypes().set_index("id")
    frame.to_csv(tmp_path / "pairs.csv")
    pairs = ncm.mine_pairs(frame, tmp_path / "a", ENGLISH).pairs()
    assert pairs.iloc[0][["source_version", "source_id", "source"]].tolist() == ["old", "a", OLD]
    pd.testing.assert_frame_equal(pairs, ncm.mine_pairs(tmp_path / "pairs.csv", tmp_path / "b", ENGLISH).pairs())
    assert [len(links) for links in ncm.align(frame, ENGLISH)] == [5, 0, 0]


@pytest.mark.parametrize("columns", [["old", "new"], ["en", "us"]])
def test_word_pairs_in_a_dataframe(tmp_path, columns):
    run = ncm.mine_word_pairs(pd.DataFrame([["vnto", "unto"]], columns=columns), tmp_path / "run", ENGLISH)
    assert run.pairs()[["source", "target"]].to_numpy().tolist() == [["vnto", "unto"]]


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        (pd.DataFrame({"en": [OLD], "de": [NEW]}), "no source column among 'en', 'de'"),
        (["ab"], "pair 1 is not two strings"),
        ([(OLD, NEW), (OLD, float("nan"))], "pair 2 is not two strings"),
        ([{"source": OLD, "target": NEW}], "pair 1 is not two strings"),
    ],
)
def test_what_is_no_pair_is_refused(tmp_path, pairs, message):
    with pytest.raises(ncm.NcmError, match=message):
        ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH)


def test_versions_may_have_numbers_as_ids_and_missing_texts(tmp_path):
    old = ncm.Version("old", [ncm.Passage(1, OLD), ncm.Passage(2, float("nan"))])
    new = ncm.Version("new", [ncm.Passage("1", NEW)])
    pairs = ncm.mine([old, new], tmp_path / "run", ENGLISH).pairs()
    assert pairs[["source_id", "target_id", "source"]].to_numpy().tolist() == [["1", "1", OLD]]
    with pytest.raises(ncm.NcmError, match="item 1 of bad is no Passage"):
        ncm.link(ncm.Version("bad", [OLD]), new)
    with pytest.raises(ncm.NcmError, match="empty has no text"):
        ncm.mine([ncm.Version("empty", ()), ncm.Version("full", (ncm.Passage("1", "a word"),))], tmp_path / "run")
    with pytest.raises(ncm.NcmError, match="not DataFrame"):
        ncm.mine(pairs, tmp_path / "run")
