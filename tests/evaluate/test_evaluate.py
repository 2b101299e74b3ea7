import io

import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH, write_table


def test_normalization_is_scored_on_seen_and_unseen_words(command, tmp_path):
    ncm.mine_word_pairs([("vnto", "unto"), ("sonne", "son")] * 4, tmp_path / "run", ENGLISH)
    (tmp_path / "gold.txt").write_text("Vnto\tunto\nsonne\tsun\n12\t12\nvnto\tunto\n", encoding="utf-8")
    out = command("evaluate", "normalization", tmp_path / "run", tmp_path / "gold.txt").out
    assert pd.read_csv(io.StringIO(out), sep="\t").to_numpy().tolist() == [
        ["all", 4, 75, 7.69, 25],
        ["seen", 3, 66.67, 9.09, 0],
        ["unseen", 1, 100, 0, 100],
    ]


@pytest.mark.parametrize(("partial", "precision"), [(False, 60), (True, 75)])
def test_alignment_is_scored_on_sure_and_possible_links(tmp_path, partial, precision):
    row = "the son of the king", "the sonne of the kyng", "0-0 1-1 2-3 3-2 3?3"
    gold = write_table(tmp_path / "gold.tsv", ("source", "target", "sure"), [row])
    scores = ncm.evaluate_alignment(gold, ENGLISH, partial=partial).set_index("links")
    assert scores.loc["all", ["precision", "recall"]].tolist() == [precision, 50]
    assert scores.loc["changed words", "recall"] == 33.33


@pytest.mark.parametrize(("links", "says"), [("0-9", "line 2: the link 0-9 points past"), ("0:0", "'0:0' is no link")])
def test_a_bad_link_is_named(command, tmp_path, links, says):
    gold = write_table(tmp_path / "gold.tsv", ("source", "target", "sure"), [("a b", "a c", links)])
    status, _, err = command("evaluate", "alignment", gold)
    assert status == 1
    assert says in err
