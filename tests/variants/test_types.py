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
    changed = [pair for pairs in (*corpus["types"].values(), corpus.get("around", [])) for pair in pairs]
    kept = [f"{word}/{word}" for word in corpus.get("both_use", "").split()]
    times = {pair: corpus.get("times", {}).get(pair, corpus.get("repeat", 1)) for pair in changed + kept}
    return [tuple(map(str.format, frames, pair.split("/"))) for pair, count in times.items() for _ in range(count)]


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
        ("loveth", "older ending -eth"),
        ("heaven", "forms of heaven"),
        ("create", "same WordNet synset"),
        ("honour", "regional pattern -our/-or"),
        ("xij", "both stand for 12"),
    ],
)
def test_a_type_has_its_reason(mined, word, reason):
    assert mined("english").lookup(word)["reason"].iloc[-1] == reason


def test_what_is_not_shown_to_be_one_word_says_so_and_stays_out_of_the_dictionary(mined):
    run = mined("a_play")
    [row] = run.lookup("solid").to_dict("records")
    assert (row["reason"], row["class"]) == ("alike, but not shown to be one word", "paradigmatic")
    assert row["type_probability"] <= row["class_probability"] < 0.9
    assert ncm.load_normalizer(run)("the solid sonne") == "the solid son"


def test_names_are_marked(mined):
    variants = mined("english").variants().set_index("source")["name"]
    assert (variants["booz"], variants["heaven"]) == (True, False)


def test_a_word_is_judged_at_each_place(tmp_path):
    article = [
        (f"He {verb} ye {noun}.", f"He {verb} the {noun}.")
        for verb in ("saw", "left", "took", "found")
        for noun in ("city", "king", "sea", "hill", "ox")
    ]
    pronoun = [("But ye shall eat the bread.", "But ye shall eat the bread.")] * 540
    stray = [("Seke ye God, and live.", "Seek the LORD, and live.")]

    def types(pairs, name):
        edits = ncm.mine_pairs(pairs, tmp_path / name, ncm.Settings(lang="en")).edits()
        return edits[(edits["source"] == "ye") & (edits["target"] == "the")]["type"].tolist()

    assert types(pronoun + stray, "pronoun") == ["other"]
    loose = [("Then go ye forth hence.", "Then came the men of Moab.")]
    assert types(article + pronoun + loose, "both") == ["abbreviation"] * 20 + ["other"]


def test_an_elided_form_is_no_word_of_its_own(tmp_path):
    same = ["ἦλθεν ἐπὶ αὐτόν.", "ἦλθεν ἐπ' αὐτόν."] * 100
    pairs = [*zip(same, same, strict=True), ("ἔπεσεν ἐπὶ αὐτὴν φόβος.", "ἔπεσεν ἐπ' αὐτὴν φόβος.")]
    assert ncm.mine_pairs(pairs, tmp_path / "run", ncm.Settings(lang="grc")).edits()["type"].tolist() == [
        "abbreviation"
    ]


def test_the_order_of_the_versions_does_not_change_a_spelling(tmp_path):
    pairs = [pair[::-1] for pair in passages(CORPORA["old_english_spelling"])]
    types = (
        ncm.mine_pairs(pairs, tmp_path / "run", ncm.Settings(lang="en"))
        .variants()
        .set_index(["source", "target"])["type"]
    )
    assert {types["than", "then"], types["through", "thorow"]} == {"letters"}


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
    for column in ("confidence", "class_probability", "type_probability"):
        assert run.store.candidates[column].between(0, 1).all()
    assert run.store.candidates["type"].isin(CLASS_OF_TYPE).all()
