import pickle

import pytest

from ncm.lexicon.frequencies import Standing, general_words
from ncm.lexicon.language import load_language
from ncm.lexicon.pack import word_list_pack
from ncm.normalize.loading import word_lists_of


@pytest.mark.parametrize(("code", "common", "rare"), [("en", "house", "hovel"), ("fr", "maison", "masure")])
def test_a_language_knows_its_words_and_those_that_it_may_quote(code, common, rare):
    general, foreign = word_lists_of(load_language(code), trusted=False)
    shares, standings = general.frequencies.look_up([common, rare, "hxwse"])
    assert shares[0] > shares[1] > shares[2] == 0
    assert standings[0] == Standing.VOUCHED and standings[1] >= Standing.LISTED and standings[2] == Standing.NONE
    assert any(words.look_up(["quoniam"])[0][0] > 0 for words in foreign)


def test_a_word_list_adds_nothing_to_the_general_words():
    language = load_language("en", (word_list_pack("mine", [["hxwse", "house"]]),))
    assert pickle.dumps(general_words(language)) == pickle.dumps(general_words(load_language("en")))
