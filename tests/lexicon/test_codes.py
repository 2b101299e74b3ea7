import pytest

import ncm

SENTENCES = {
    "nb": "Jeg vet ikke hva han sa til meg etter at de gikk ut av huset, og det ble sent.",
    "nn": "Eg veit ikkje kva han sa til meg etter at dei gjekk ut av huset, og det vart seint.",
    "da": "Jeg ved ikke hvad han sagde til mig efter at de gik ud af huset, og det blev sent.",
    "hbs": "Ne znam što je rekao kad su izašli iz kuće, a bilo je kasno i on se vratio u grad.",
}
OLDER_BOKMAL = "Han sa til mig hvad han hadde tenkt, og det blev sent efter at de gikk ut."


@pytest.mark.parametrize(("given", "code"), [("no", "nb"), ("nob", "nb"), ("hr", "hbs"), ("sr-Latn", "hbs")])
def test_a_language_has_its_dictionary_under_any_of_its_codes(given, code, mine_words):
    language = mine_words(["hus/huset"], lang=given).manifest["language"]
    assert (language["code"], language["dictionary"]) == (code, True)


@pytest.mark.parametrize(("code", "sentence"), [*SENTENCES.items(), ("nb", OLDER_BOKMAL)])
def test_close_languages_are_told_apart(code, sentence, tmp_path):
    assert ncm.mine_pairs([(sentence, sentence)], tmp_path / "run").manifest["language"]["code"] == code
