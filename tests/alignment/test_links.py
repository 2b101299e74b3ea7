import pytest

import ncm
from tests.support import ENGLISH, cases, verse_pairs


@pytest.mark.parametrize("case", cases("links"))
def test_links_of_a_single_pair(case):
    (links,) = ncm.align([(case["source"], case["target"])], ENGLISH)
    written = [f"{source}-{target}" for source, target in links]
    if "links" in case:
        assert written == case["links"].split()
    else:
        assert set(case["includes"].split()) <= set(written)


def test_the_corpus_teaches_links_that_letters_and_order_do_not_show():
    lessons = [(f"{word} blip", f"{word} quonk") for word in ("one", "red", "old", "good", "tall", "wise")] * 3
    question = ("blip stood beside rivers", "stood beside rivers quonk")
    (untaught,) = ncm.align([question], ENGLISH)
    *_, taught = ncm.align([*lessons, question], ENGLISH)
    assert (0, 3) in set(taught) - set(untaught)


def test_links_stay_inside_their_own_pair():
    pairs = [("", ""), *verse_pairs("kjv", "web", 1), ("...", ""), ("", "amen")]
    aligned = list(ncm.align(pairs, ENGLISH, tokenized=True))
    for (source, target), links in zip(pairs, aligned, strict=True):
        assert bool(links) == bool(source and target)
        assert all(0 <= i < len(source.split()) and 0 <= j < len(target.split()) for i, j in links)
