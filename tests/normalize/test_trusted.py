"""Sentences beside their normalised forms."""

from itertools import product

import pytest

import ncm
from tests.support import write_table

NOUNS = ["horse", "boat", "field", "letter", "window", "garden", "bridge", "candle"]
FRAMES = [
    ("the wee {} is bonnie", "the little {} is pretty"),
    ("we dinnae ken the {}", "we do not know the {}"),
    ("the {} was no there", "the {} was not there"),
    ("there is no {} here", "there is no {} here"),
    ("any one saw the {}", "anyone saw the {}"),
    ("take any one {} of them", "take any one {} of them"),
    ("the {} in glesca / he said", "the {} in Glasgow , he said"),
]


@pytest.fixture(scope="module")
def pairs():
    return [(old.format(noun), new.format(noun)) for noun, (old, new) in product(NOUNS, FRAMES)]


@pytest.fixture(scope="module")
def trusted_run(pairs, tmp_path_factory):
    return ncm.mine_pairs(pairs, tmp_path_factory.mktemp("trusted") / "run", ncm.Settings(lang="en", trusted=True))


@pytest.mark.parametrize(("old", "new"), FRAMES)
def test_every_change_is_learned_with_its_context(trusted_run, old, new):
    assert ncm.load_normalizer(trusted_run)(old.format("river")) == new.format("river")


def test_only_trusted_pairs_teach_other_words_and_a_verdict_still_counts(pairs, command, tmp_path):
    table, run, text = (
        write_table(tmp_path / "pairs.tsv", ("source", "target"), pairs),
        tmp_path / "run",
        tmp_path / "a",
    )
    text.write_text("the wee dog is bonnie\n", encoding="utf-8")
    assert command("mine", "--pairs", table, "--lang", "en", "-o", run).status == 0
    assert command("normalize", run, text).out == "the wee dog is bonnie\n"
    assert command("mine", "--pairs", table, "--lang", "en", "--trusted", "-o", run).status == 0
    assert command("normalize", run, text).out == "the little dog is pretty\n"
    sheet = write_table(tmp_path / "sheet.tsv", ("source", "target", "verdict"), [("wee", "little", "rejected")])
    assert command("review", run, sheet).status == 0
    assert command("normalize", run, text).out == "the wee dog is pretty\n"


def test_shares_are_counted(trusted_run):
    outcomes = ncm.load_normalizer(trusted_run).outcomes.set_index(["source", "target"])
    assert outcomes.loc["no", ["count", "share"]].to_numpy().tolist() == [[len(NOUNS), 0.5]] * 2
