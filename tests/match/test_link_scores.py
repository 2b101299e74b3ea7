import math

import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH, verses, version, write_table

HEADER = ("source_id", "target_id")
PUBLISHED = ncm.Linking(fold=("case",), density=0.8, score="resemblance", threshold=0.6, all_links=True, feedback=False)


def test_links_against_a_gold_file(command, tmp_path):
    links = write_table(tmp_path / "links.tsv", HEADER, [("a", "x"), ("b", "z"), ("a", "x")])
    gold = write_table(tmp_path / "gold.tsv", HEADER, [("a", "x"), ("b", "y"), ("c", "z"), ("d", "w")])
    assert command("evaluate", "links", links, "--gold", gold).out.split()[6:] == [
        "2",
        "4",
        "1",
        "50.0",
        "25.0",
        "33.33",
    ]
    assert "either a gold file" in command("evaluate", "links", links).err


def test_against_ids_a_sentence_stands_for_its_passage():
    texts = version("a", {"x": "One. Two.", "y": "Three."}), version("b", {"x": "One. Two.", "z": "Four."})
    links = pd.DataFrame([("x:1", "x:1"), ("x:2", "x:2"), ("y", "z")], columns=HEADER)
    assert ncm.evaluate_links(links, texts=texts).iloc[0].tolist() == [2, 1, 1, 50, 100, 66.67]
    with pytest.raises(ncm.NcmError, match="source first"):
        ncm.evaluate_links(links, texts=texts[::-1])


def test_mining_ability_shows_both_counts_and_follows_its_seed():
    texts = version("kjv", verses("kjv", 12)), version("asv", verses("asv", 12))
    table = ncm.mining_ability(*texts, PUBLISHED, ENGLISH).set_index("randomizer")
    assert list(table.index) == ["T1", "T2", "T3", "T4", "T5"]
    assert set(table["links"]) == {len(ncm.link(*texts, PUBLISHED, ENGLISH))}
    assert table["random_links"]["T2"] == 0 and (table["random_links"] < table["links"] / 5).all()
    assert table["decibels"]["T2"] == round(10 * math.log10(table["links"]["T2"]), 1)
    loose = ncm.Linking(score="overlap", threshold=4, all_links=True, feedback=False)
    counts = [
        ncm.mining_ability(*texts, loose, ENGLISH, randomizers=["T4"], seed=seed).iloc[0, 2] for seed in (1, 1, 2)
    ]
    assert counts[0] == counts[1] != counts[2]


def test_compression_is_the_mean_score_of_all_pairs(command, tmp_path):
    source = write_table(tmp_path / "a.tsv", ("id", "text"), [("1", "a b c d"), ("2", "e f")])
    target = write_table(tmp_path / "b.tsv", ("id", "text"), [("1", "a b c"), ("2", "e f"), ("3", "x"), ("4", "y")])
    outcome = command("evaluate", "compression", source, target, "--score", "resemblance", "--threshold", 0.6)
    assert outcome.out.split()[5:] == ["2", "4", "2", "1.75", "0.2188"]
