"""What the user has chosen for mining holds for every later command."""

import shutil

import pytest

import ncm
from tests.support import ENGLISH, SENTENCE, verses, version, write_table

PACK = """
[files]
words = "words.txt"

[spelling]
skeleton = [["quh", "wh"]]

[spelling.words]
quhand = "hand"
quhome = "home"
quhope = "hope"
quhead = "head"
quhill = "hill"

[numbers]
yan = 1
tyan = 2
tethera = 3
"""


@pytest.fixture
def packed(tmp_path):
    """Mine some pairs with a pack that is gone afterwards."""

    def mine(pairs):
        (own := tmp_path / "own").mkdir()
        (own / "scots.toml").write_text(PACK, encoding="utf-8")
        (own / "words.txt").write_text("kirke\n", encoding="utf-8")
        ncm.mine_pairs(pairs, tmp_path / "run", ncm.Settings(lang="en", packs=own / "scots.toml"))
        shutil.rmtree(own)
        return ncm.open_run(tmp_path / "run")

    return mine


def test_folding_diacritics_takes_none_from_the_normalised_text(mine_words):
    run = mine_words(["vber/über", "Koenig/König", "schon/schön"] * 3, lang="de", fold_diacritics=True)
    assert ("vber", "uber") in {*run.variants()[["source", "target"]].itertuples(False)}
    assert ncm.load_normalizer(run)("vber Koenig") == "über König"
    assert {"über", "könig"} <= {*ncm.dictionary(run)["target"]}


def test_the_audit_knows_the_numbers_of_a_pack(packed):
    run = packed([(SENTENCE.format("tyan sheep"), SENTENCE.format("tethera sheep"))])
    assert ncm.audit(run).changes()[["kind", "source", "target"]].to_numpy().tolist() == [["number", "tyan", "tethera"]]


def test_the_normaliser_knows_the_spellings_and_words_of_a_pack(packed):
    words = [f"quh{rest}/wh{rest}" for rest in ("at", "en", "ile", "y", "ich")]
    words += [f"quh{rest}/h{rest}" for rest in ("ole", "ore", "ale", "ome", "ope", "and", "ead", "ill")]
    words += ["darke/dark", "worke/work", "marke/mark", "shirke/shirk", "kirk/kirk", *["heat/heat"] * 12]
    run = packed([tuple(map(SENTENCE.format, pair.split("/"))) for pair in words])
    # The pairs speak for "heat" and "kirk". Only the pack's skeleton and its list of words speak against them.
    assert ncm.load_normalizer(run)("quheat kirke darke") == "wheat kirke dark"


def test_a_lacuna_is_no_shared_word_in_linking(command, tmp_path):
    lost = " ".join(["LACUNA"] * 12)
    texts = verses("kjv", 1) | {"a": f"{lost} ships"}, verses("web", 1) | {"b": f"Rome {lost}"}
    files = [write_table(tmp_path / f"{n}.tsv", ("ref", "text"), text.items()) for n, text in enumerate(texts)]
    run = ncm.mine_pairs([("the kyng", "the king")], tmp_path / "run", ncm.Settings(lang="en", lacunae="LACUNA"))
    assert "\na\tb\t" in command("link", *files).out
    for options in (["--lacuna", "LACUNA"], ["--dictionary", run.folder]):
        links = command("link", *files, *options).out
        assert "Gen.1.1\tGen.1.1" in links and "LACUNA" not in links


def test_a_lacuna_is_no_shared_word_in_pairing(tmp_path):
    lost = " ".join(["LACUNA"] * 12)
    versions = [
        version("old", {"a": f"{lost} ships"} | verses("kjv", 1)),
        version("new", verses("web", 1) | {"b": lost}),
    ]
    pairs = ncm.mine(versions, tmp_path / "run", ncm.Settings(lang="en", ignore_ids=True, lacunae="LACUNA")).pairs()
    assert {*pairs["status"][(pairs["source_id"] == "a") | (pairs["target_id"] == "b")]} == {"missing"}


@pytest.mark.parametrize(
    ("works", "passage", "places"),
    [("ab cd ef", "1", 3), ("ab ac de", "1", 2), ("ab bc cd", "1", 1), ("ab cd ef", "Gen.1.1", 1)],
)
def test_pairs_with_one_id_are_one_place_only_in_one_work(works, passage, places, command, tmp_path):
    rows = [(*pair, passage, passage, "the kyng spake", "the king spake") for pair in works.split()]
    header = ("source_version", "target_version", "source_id", "target_id", "source", "target")
    run = ncm.mine_pairs(write_table(tmp_path / "pairs.tsv", header, rows), tmp_path / "run", ENGLISH)
    assert run.variants()["count"].tolist() == [places]
    assert ("┬" in command("show", run.folder, passage).out) == (places < 3)
