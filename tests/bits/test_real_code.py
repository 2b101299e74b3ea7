import pytest

import ncm
from ncm.text import corpus
from tests.bits.reference_code import decode, encode
from tests.support import ENGLISH, mined_pairs, verse_pairs, verses, version

ODD_PAIRS = [
    ("he said unto them", "unto them he said"),
    ("then the great kyng of Egypt spake these words", "these words then spake the great king of Egypt"),
    ("", "amen"),
    ("amen, amen", ""),
    (" in  the\tbeginning ", "in the\tbeginning\n"),
    ("to day (at noon)", "today ( at noon )"),
    ("起初神创造天地", "起初上帝创造天地 😀"),
    ("caf\xe9 ἀρχῇ", "cafe\u0301 αρχη"),
    ("holy holy holy", "holy holy holy holy"),
    (verses("kjv")["Gen.1.26"], verses("web")["Gen.41.48"]),
]


def check_code(run):
    """Each pair of versions has a code of its own, which must be as long as the run says."""
    mined = mined_pairs(run)
    for priced in run.comparisons().itertuples():
        names = priced.source_version, priced.target_version
        pairs = [pair for pair in mined if (pair.source_version, pair.target_version) == names and pair.status != "gap"]
        bits = encode(pairs)
        assert decode([pair.source for pair in pairs], bits) == [pair.target for pair in pairs]
        # Arithmetic coding rounds up to a whole bit, and the run's table to a thousandth.
        assert -0.01 < len(bits) - (priced.book_bits + priced.program_bits) < 1.01
        assert sum(pair.bits for pair in pairs) == pytest.approx(priced.program_bits, abs=0.01)


@pytest.mark.parametrize(
    "pairs",
    [ODD_PAIRS + verse_pairs("kjv", "web", 1), ODD_PAIRS[:1], [("amen", "amen")]],
    ids=["every-kind-of-edit", "one-move", "no-change"],
)
def test_prices_are_those_of_a_real_code(pairs, tmp_path):
    check_code(ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH))


def test_prices_hold_over_several_versions_and_shards(monkeypatch, tmp_path):
    monkeypatch.setattr(corpus, "SHARD_PAIRS", 20)
    texts = {name: verses(name, 1) for name in ("tyndale", "kjv", "web")}
    del texts["kjv"]["Gen.1.7"]
    texts["kjv"]["Ruth.1.1"] = "Now it came to pass"
    run = ncm.mine([version(name, text) for name, text in texts.items()], tmp_path / "run", ENGLISH)
    assert set(run.pairs()["status"]) >= {"paired", "missing", "gap"}
    check_code(run)


def test_a_frequent_rule_is_cheaper_than_a_rare_one(tmp_path):
    pairs = [("the kyng spake", "the king spake")] * 8 + [("the kyng spake", "the kinge spake")] * 2
    rules = ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH).rules()
    assert dict(zip(rules["target"], rules["bits"], strict=True)) == {"king": 0.322, "kinge": 2.322}
