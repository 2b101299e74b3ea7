import pytest

import ncm
from tests.support import cases

PACK = """
[spelling]
skeleton = [["qu", "kw"]]
words = { zed = "zee" }

[archaic]
endings = [{ name = "-and", old = "and$", new = ["ing"] }]

[regional.words]
bairn = "child"

[synonyms]
firmament = "expanse"
"""


def reasons(run):
    return dict(run.variants()[["source", "reason"]].to_numpy())


def test_a_pack_adds_to_the_shipped_one(mine_words, tmp_path):
    (pack := tmp_path / "scots.toml").write_text(PACK, encoding="utf-8")
    pairs = ["kwarrel/quarrel", "zed/zee", "singand/singing", "bairn/child", "firmament/expanse", "thou/you"]
    assert reasons(mine_words(pairs, packs=(pack,))) == {
        "kwarrel": "spellings of quarrel",
        "zed": "listed as a spelling",
        "singand": "older ending -and",
        "bairn": "listed as regional",
        "firmament": "listed as synonyms",
        "thou": "older grammatical word",
    }
    assert reasons(mine_words(pairs))["firmament"] == "stands in the same slot"


def test_a_pack_serves_a_language_that_has_none(mine_words, tmp_path):
    (pack := tmp_path / "own.toml").write_text('[archaic.words]\nzhabo = "fen"\n', encoding="utf-8")
    assert mine_words(["zhabo/fen"], lang="qaa", packs=(pack,)).variants()["type"].tolist() == ["archaic-word"]


def test_words_in_one_line_of_a_list_are_synonyms(mine_words, tmp_path):
    (words := tmp_path / "words.txt").write_text("# animals\nBeast, livestock\ncamel\n", encoding="utf-8")
    run = mine_words(["beasts/livestock", "camel/livestock"], word_lists=(words,))
    assert dict(run.variants()[["source", "type"]].to_numpy()) == {"beasts": "synonym", "camel": "other"}


@pytest.mark.parametrize("case", cases("bad_packs"))
def test_a_faulty_pack_is_named_with_its_fault(mine_words, tmp_path, case):
    (pack := tmp_path / "own.toml").write_text(case["pack"], encoding="utf-8")
    with pytest.raises(ncm.NcmError) as error:
        mine_words(["sonne/son"], packs=(pack,))
    assert "own.toml" in str(error.value)
    assert case["message"] in str(error.value)


def test_folded_diacritics_are_no_variants_and_hide_no_lemma(mine_words):
    pairs = ["αρχη/ἀρχῇ", "λεγω/λέγει", "λεγω/λεγω", "λεγω/λέγω"]
    assert mine_words(pairs, lang="grc").lookup("αρχη")["type"].tolist() == ["diacritics"]
    folded = mine_words(pairs, lang="grc", fold_diacritics=True).variants()
    assert folded[["source", "target", "reason"]].to_numpy().tolist() == [["λεγω", "λεγει", "forms of λέγω"]]
