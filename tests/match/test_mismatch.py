"""Pairs are judged within their own comparison."""

import pandas as pd

import ncm
from tests.support import ENGLISH, verse_pairs, verses


def mine(folder, **comparisons):
    rows = [(f"{name} 1", f"{name} 2", *pair) for name, pairs in comparisons.items() for pair in pairs]
    table = pd.DataFrame(rows, columns=["source_version", "target_version", "source", "target"])
    return ncm.mine_pairs(table, folder, ENGLISH).pairs().groupby("source_version")["status"].agg(list)


def test_close_versions_elsewhere_do_not_raise_the_bar_for_loose_ones(tmp_path):
    texts = [text.split() for text in verses("web", 3).values()]
    other = " ".join(reversed(verses("tyndale").values())).split()
    # Each target keeps a third of its source.
    loose = [
        (" ".join(w), " ".join(w[: len(w) // 3] + other[40 * n :][: len(w) * 2 // 3])) for n, w in enumerate(texts)
    ]
    statuses = mine(tmp_path / "run", loose=loose, close=verse_pairs("kjv", "asv", 14))
    assert statuses["loose 1"].count("paired") > 0.9 * len(loose)


def test_unrelated_versions_yield_nothing_and_stop_no_others(tmp_path):
    unrelated = [
        *zip(verses("kjv", 1).values(), reversed(verses("web").values()), strict=False),
        ("And so on.", "Amen."),
    ]
    statuses = mine(tmp_path / "run", related=verse_pairs("kjv", "web", 3), unrelated=unrelated)
    assert (set(statuses["related 1"]), set(statuses["unrelated 1"])) == ({"paired"}, {"mismatched"})
