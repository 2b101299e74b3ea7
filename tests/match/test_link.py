import random
from io import StringIO
from itertools import product

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ncm
from tests.support import ENGLISH, cases, verses, version, write_table

PLAIN = {"fold": ("case",), "feedback": False}


def sample(name, chapters, share=1.0):
    """Shuffled, and with only a share of its verses."""
    texts = verses(name, chapters)
    refs = random.Random(name).sample(list(texts), int(share * len(texts)))
    return version(name, {ref: texts[ref] for ref in refs})


def numbered(name, texts):
    return version(name, {f"n{number}": text for number, text in enumerate(texts)})


def id_pairs(links):
    return set(zip(links["source_id"], links["target_id"], strict=True))


def test_shuffled_verses_are_linked_one_to_one():
    texts = sample("tyndale", 20), sample("web", 20)
    links = ncm.link(*texts, settings=ENGLISH)
    assert links["source_id"].is_unique and links["target_id"].is_unique
    assert ncm.evaluate_links(links, texts=texts)["f1"][0] > 98


def test_verses_without_a_counterpart_stay_unlinked():
    texts = sample("tyndale", 50, 0.5), sample("web", 50, 0.5)
    scores = ncm.evaluate_links(ncm.link(*texts, settings=ENGLISH), texts=texts).iloc[0]
    assert scores["precision"] > 97 and scores["recall"] > 80


@pytest.mark.parametrize("choices", [{}, {"score": "resemblance", "threshold": 0.5}], ids=["bits", "resemblance"])
def test_feedback_finds_more(choices):
    texts = sample("tyndale", 25), sample("web", 25)
    without, with_feedback = (
        ncm.evaluate_links(ncm.link(*texts, ncm.Linking(fold=(), feedback=feedback, **choices), ENGLISH), texts=texts)
        for feedback in (False, True)
    )
    assert with_feedback["right"][0] > without["right"][0]


def test_repeated_verses_are_linked_in_their_order():
    texts = [text for own in verses("kjv", 1).values() for text in (own, "And the LORD spake unto Moses, saying")]
    links = ncm.link(numbered("a", texts), numbered("b", texts), settings=ENGLISH)
    assert list(links["source_id"]) == list(links["target_id"]) == [f"n{n}" for n in range(len(texts))]


@pytest.mark.parametrize("case", cases("linking"))
def test_each_choice(case):
    linking = ncm.Linking(**(PLAIN | case["choices"]))
    links = ncm.link(numbered("a", case["source"]), numbered("b", case["target"]), linking, ENGLISH)
    assert links[["source_id", "target_id", "score"]].to_numpy().tolist() == case["links"]


@settings(max_examples=40)
@given(
    st.lists(st.sets(st.sampled_from("abcdefgh"), min_size=1), min_size=1, max_size=8),
    st.sampled_from([("resemblance", 0.6), ("resemblance", 0.25), ("containment", 0.5), ("overlap", 3)]),
)
def test_the_index_finds_every_pair_that_passes(units, choice):
    score, threshold = choice
    sources, targets = [set("abc"), *units], [*units[::-1], set("abc")]
    wholes = {"resemblance": lambda a, b: len(a | b), "containment": lambda a, b: len(a), "overlap": lambda a, b: 1}
    pairs = product(enumerate(sources), enumerate(targets))
    right = {(f"n{i}", f"n{j}") for (i, a), (j, b) in pairs if len(a & b) / wholes[score](a, b) >= threshold}
    texts = [numbered("text", [" ".join(sorted(unit)) for unit in side]) for side in (sources, targets)]
    linking = ncm.Linking(score=score, threshold=threshold, all_links=True, **PLAIN)
    assert id_pairs(ncm.link(*texts, linking, ENGLISH, threads=1)) == right


def test_a_short_quotation_is_found_inside_a_long_passage_and_a_formula_is_not():
    own = [text for ref, text in verses("kjv").items() if ref.startswith(("Rom.7.", "Rom.8."))]
    own[3] += " As it is written, for dust thou art, and to dust thou shalt return. " + own.pop()
    own[9] += " And it came to pass, that he begat sons and daughters."
    links = ncm.link(version("kjv", verses("kjv", 12)), numbered("sermon", own), ncm.Linking(all_links=True), ENGLISH)
    assert id_pairs(links) == {("Gen.3.19", "n3")}


def test_all_links_keeps_each_quotation():
    kjv, filler = verses("kjv", 3), list(verses("web").values())[-40:]
    quoting = [f"{filler[0]} {kjv['Gen.2.24']}", kjv["Gen.2.24"].partition(":")[0], *filler[1:]]
    links = ncm.link(version("kjv", kjv), numbered("sermon", quoting), ncm.Linking(all_links=True), ENGLISH)
    assert id_pairs(links) == {("Gen.2.24", "n0"), ("Gen.2.24", "n1")}


def test_within_a_collection_each_link_stands_once_and_none_joins_a_unit_to_itself():
    texts = verses("kjv", 3) | {f"copy{n}": verses("web")[f"Gen.3.{n}"] for n in (6, 17)}
    links = id_pairs(ncm.link(version("collection", texts), settings=ENGLISH))
    assert {("Gen.3.6", "copy6"), ("Gen.3.17", "copy17")} <= links
    assert links.isdisjoint((target, source) for source, target in links)


def test_overlapping_windows_are_no_reuse():
    text = numbered("a", ["one two three four five six seven eight nine ten eleven two three four five"])
    linking = ncm.Linking(segment="window", window=4, score="resemblance", threshold=0.6, all_links=True, **PLAIN)
    links = id_pairs(ncm.link(text, linking=linking, settings=ENGLISH))
    assert ("n0:2", "n0:12") in links and ("n0:2", "n0:3") not in links


def test_the_dictionary_of_a_run_is_applied(genesis_run):
    linking = ncm.Linking(dictionary=genesis_run.folder, score="resemblance", threshold=1, **PLAIN)
    links = ncm.link(numbered("a", ["And the erth"]), numbered("b", ["and the earth"]), linking, ENGLISH)
    assert list(links["score"]) == [1]


@pytest.mark.parametrize("count", [3, 300])
def test_texts_with_nothing_in_common_get_a_message(count):
    sources, targets = list(verses("kjv").values())[:count], list(verses("web").values())[-count:]
    with pytest.raises(ncm.NcmError, match="nothing in common"):
        ncm.link(numbered("a", sources), numbered("b", targets), settings=ENGLISH)


@pytest.fixture
def files(tmp_path):
    return [write_table(tmp_path / f"{name}.tsv", ("ref", "text"), verses(name, 4).items()) for name in ("kjv", "web")]


def test_the_command_tells_its_rounds_and_writes_pairs_that_can_be_mined(command, files, tmp_path):
    outcome = command("link", *files, "--lang", "en", "-o", tmp_path / "links.tsv")
    assert outcome.status == 0 and "Round 1: " in outcome.err and "Round 2: 106 links" in outcome.err
    printed = StringIO(command("link", *files, "--lang", "en", "--threads", 1).out)
    assert pd.read_csv(printed, sep="\t").equals(pd.read_csv(tmp_path / "links.tsv", sep="\t"))
    pairs = ncm.mine_pairs(tmp_path / "links.tsv", tmp_path / "run", ENGLISH).pairs()
    assert list(pairs["source_id"]) == list(pairs["target_id"]) == list(verses("kjv", 4))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--density", 0], "density is above 0"),
        (["--threshold", 60], "at most 1"),
        (["--score", "overlap", "--threshold", 0.5], "1 or more"),
        (["--fold", "stems"], "no choice for fold"),
        (["--segment", "window", "--window", 2, "--ngram", 3], "a window holds 3"),
        (["--dictionary", "nowhere"], "nowhere"),
    ],
)
def test_bad_settings_get_one_line(options, message, command, files, tmp_path):
    outcome = command("link", *files, *options, "-o", tmp_path / "links.tsv")
    assert outcome.status == 1 and message in outcome.err and outcome.err.count("\n") == 1
    assert not (tmp_path / "links.tsv").exists()


def test_an_input_is_never_overwritten(command, files):
    assert command("link", *files, "-o", files[0]).status != 0
    assert list(pd.read_csv(files[0], sep="\t")) == ["ref", "text"]
