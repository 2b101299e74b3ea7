import re
from math import log2

import numpy as np
import pytest

import ncm
from ncm.bits.thresholds import BITS
from ncm.conditions.features import FEATURES
from ncm.conditions.search import find_conditions
from ncm.lexicon.word_classes import class_names
from ncm.text import corpus
from tests.bits.reference_code import decode, encode
from tests.bits.reference_conditions import WINDOWS, Condition, Knowledge, split_case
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
    ("McDonald said 'go' to the LORD", "MCDONALD said “Go,” to the Lord"),
    ("holy holy holy", "holy holy holy holy"),
    (verses("kjv")["Gen.1.26"], verses("web")["Gen.41.48"]),
]


def knowledge(run):
    forms, language = run.store.tables.frame("forms"), run.store.language()
    classes = {split_case(form)[0]: class_ for form, class_ in zip(forms["form"], forms["word_class"], strict=True)}
    return Knowledge(classes, class_names(language), language.pack.vowels, language.pack.glides)


def stored_conditions(run, comparison, sections):
    """The conditions of a comparison: those on its steps, and those on its letters."""
    steps, letters, names = [], [], list(dict.fromkeys(filter(None, sections)))
    for row in run.store.tables.frame("conditions").query("comparison == @comparison").itertuples():
        values = tuple(names[names.index(row.value) :][: row.width]) if row.feature == "section" else (row.value,)
        if row.asks == "letter":
            letters.append(Condition(row.context, row.feature, values))
        else:
            steps.append(Condition((row.asks, row.context), row.feature, values))
    return steps, letters


def check_code(run, section_of=lambda pair: None):
    """Each pair of versions has a code of its own, which must be as long as the run says."""
    mined, known = mined_pairs(run), knowledge(run)
    for priced in run.comparisons().itertuples():
        names = priced.source_version, priced.target_version
        pairs = [pair for pair in mined if (pair.source_version, pair.target_version) == names and pair.status != "gap"]
        sections = [*map(section_of, pairs)]
        bits = encode(pairs, sections, known, stored_conditions(run, priced.Index, sections))
        assert decode([pair.source for pair in pairs], sections, known, bits) == [pair.target for pair in pairs]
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


def test_conditions_of_every_kind_are_decoded(monkeypatch, tmp_path):
    """The search is paid for conditions, has a few features for each context, and sees only a part of the pairs."""

    def find_freely(choices, costs, widths, most):
        contexts, features = np.indices(costs.shape)
        return find_conditions(choices, 0 * costs - 9, widths * ((contexts + features) % 9 == 0), 2)

    for module in ("lists", "spelling"):
        monkeypatch.setattr(f"ncm.bits.{module}.find_conditions", find_freely)
    monkeypatch.setattr("ncm.bits.lists.BITS", BITS._replace(searched_tokens=2_000))
    run = ncm.mine([version(name, verses(name, 4)) for name in ("tyndale", "web")], tmp_path / "run", ENGLISH)
    conditions = run.store.tables.frame("conditions")
    assert set(conditions["feature"]) == {*(feature.name for feature in FEATURES), *WINDOWS, "class", "syllable"}
    assert conditions["width"].max() > 1 and conditions["asks"].nunique() == 5
    check_code(run, lambda pair: pair.source_id.rpartition(".")[0])


def test_a_frequent_rule_is_cheaper_than_a_rare_one(tmp_path):
    pairs = [("the kyng spake", "the king spake")] * 8 + [("the kyng spake", "the kinge spake")] * 2
    rules = ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH).rules()
    assert dict(zip(rules["target"], rules["bits"], strict=True)) == {"king": 0.322, "kinge": 2.322}


def test_a_general_rule_is_paid_once_and_a_single_change_costs_little_more_than_its_word(tmp_path):
    old = verses("kjv", 6)

    def bits(change):
        new = {ref: change(text) for ref, text in old.items()}
        return ncm.mine([version("a", old), version("b", new)], tmp_path / "run", ENGLISH).comparisons()["bits"][0]

    unchanged, words = bits(str), re.findall(r"\w+", " ".join(old.values()))
    respelt = {word.lower() for word in words if "v" in word}
    assert len(respelt) > 30 and bits(lambda text: text.replace("v", "u")) - unchanged < 3 * len(respelt)
    once = bits(lambda text: text.replace("gopher wood", "gopher stone"))
    twice = bits(lambda text: text.replace("gopher wood", "gopher stone").replace("living soul", "living dust"))
    # It takes a place and a word of the source, and a few bits for the kind of edit.
    assert 0 < twice - once < log2(len(words)) + log2(len(set(words))) + 8
