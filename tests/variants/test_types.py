import random
from functools import cache

import pytest

import ncm
from ncm.lexicon.edit_types import CLASS_OF_TYPE
from tests.support import cases

CORPORA = {case.id: case.values[0] for case in cases("classes")}
EXPECTED = [
    (name, pair, type_)
    for name, corpus in CORPORA.items()
    for type_, pairs in corpus["types"].items()
    for pair in pairs
]


def passages(corpus):
    frames = (corpus["frame"].split("/") * 2)[:2]
    changed = [pair.split("/") for pairs in corpus["types"].values() for pair in pairs]
    kept = [[word, word] for word in corpus.get("both_use", "").split()]
    return [tuple(map(str.format, frames, words)) for words in (changed + kept) * corpus.get("repeat", 1)]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    @cache
    def mine(name):
        settings = ncm.Settings(lang=CORPORA[name]["lang"])
        return ncm.mine_pairs(passages(CORPORA[name]), tmp_path_factory.mktemp(name) / "run", settings)

    return mine


@pytest.fixture(scope="module")
def types_found(mined):
    @cache
    def types(name):
        return {f"{rule.source}/{rule.target}": rule.type for rule in mined(name).rules().itertuples()}

    return types


@pytest.mark.parametrize(("name", "pair", "type_"), EXPECTED)
def test_type(types_found, name, pair, type_):
    if type_ == "transposition":
        assert type_ in [
            found for rule, found in types_found(name).items() if rule.partition("/")[0] in pair.split("/")[0]
        ]
    else:
        assert types_found(name).get(pair) == type_


def test_the_cases_cover_every_type_of_directed_pairs():
    assert {type_ for _, _, type_ in EXPECTED} == CLASS_OF_TYPE.keys() - {"one-sided"}


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("geueth", "older ending -eth"),
        ("create", "same WordNet synset"),
        ("honour", "regional pattern -our/-or"),
        ("xij", "both stand for 12"),
    ],
)
def test_a_verdict_gives_its_reason(mined, word, reason):
    assert mined("english").lookup(word)["reason"].tolist() == [reason]


def test_a_form_is_judged_by_the_word_that_it_usually_spells(mine_words):
    run = mine_words(["saile/sail"] * 3 + ["saile/fail"])
    assert dict(run.lookup("saile")[["target", "class"]].to_numpy()) == {"sail": "spelling", "fail": "paradigmatic"}


@pytest.mark.parametrize(
    ("lang", "letters"),
    [("en", "aeghtsxiv'-&1"), ("de", "ehäßtn'"), ("la", "hhæa"), ("grc", "ανὰῷς'"), ("zh", "的是人")],
)
def test_any_two_words_get_a_type_and_a_confidence(mine_words, lang, letters):
    """A pack's rules may leave nothing of a word, as Latin's do of "h"."""
    draw = random.Random(0)
    words = ["".join(draw.choices(letters, k=draw.randint(1, 5))) for _ in range(600)]
    run = mine_words([f"{a}/{b}" for a, b in zip(words[::2], words[1::2], strict=True)], lang=lang)
    assert len(run.store.candidates) > 10
    assert run.store.candidates["confidence"].between(0, 1).all()
    assert run.store.candidates["type"].isin(CLASS_OF_TYPE).all()
