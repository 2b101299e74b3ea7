import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ncm
from tests.support import ENGLISH, cases, verses


@pytest.mark.parametrize("case", cases("normalizing"))
def test_case(case, normalizer, tyndale_run):
    if "protect" in case:
        normalizer = ncm.load_normalizer(tyndale_run, ncm.Goal(protect=tuple(case["protect"])))
    assert normalizer(case["old"]) == case["new"]


def test_it_maps_over_a_column_with_missing_values(normalizer):
    column = pd.Series(["vnto vs", None]).map(normalizer)
    assert column[0] == "unto us"
    assert pd.isna(column[1])


def test_a_text_gives_the_same_alone_and_among_others(normalizer):
    texts = [*verses("tyndale", 1).values(), *verses("web", 1).values()]
    assert normalizer.changes(texts) == [normalizer.changes([text])[0] for text in texts]


def test_a_version_that_was_never_seen_is_hardly_touched(normalizer):
    texts = [*verses("web", 20).values()]
    assert sum(map(len, normalizer.changes(texts))) < 0.002 * sum(len(text.split()) for text in texts)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["vnto", "LORDE", "to daye", " ", "\n", "then"]) | st.text(max_size=5)).map("".join))
def test_changes_are_ordered_spans_of_the_text(normalizer, text):
    [changes] = normalizer.changes([text])
    assert [text[change.start : change.end] for change in changes] == [change.old for change in changes]
    edges = [edge for change in changes for edge in (change.start, change.end)]
    assert edges == sorted(edges)
    assert all(change.new != change.old and 0.5 < change.confidence <= 1 for change in changes)
    assert normalizer(text).count("\n") == text.count("\n")


def test_word_pairs_are_trusted_whatever_their_class_and_never_chained(tmp_path):
    pairs = [("yee", "ye"), ("ye", "the"), ("kyng", "ruler"), ("to daye", "today"), ("shalbe", "shall be")] * 5
    normalizer = ncm.load_normalizer(ncm.mine_word_pairs(pairs, tmp_path / "run", ENGLISH))
    assert normalizer("Yee, ye kyng shalbe to daye") == "Ye, the ruler shall be today"


def test_a_lexicon_of_the_target_keeps_its_words(tyndale_run, normalizer, tmp_path):
    (tmp_path / "words.txt").write_text("vnlocked\nsonne\n", encoding="utf-8")
    with_lexicon = ncm.load_normalizer(tyndale_run, ncm.Goal(lexicons=(tmp_path / "words.txt",)))
    assert normalizer("he sayde it was vnlocked") == "he said it was unlocked"
    assert with_lexicon("he sayde it was vnlocked") == "he said it was vnlocked"
    assert with_lexicon("he sayde vnto his sonne") == "he said unto his sonne"


def test_the_marks_that_the_target_is_written_with_stay(tmp_path):
    pairs = [
        (f"καὶ εἶπεν Δαυὶδ τοῖς {word}", f"καὶ εἶπεν Δαυεὶδ τοῖς {word}") for word in ("ὄχλοις", "δούλοις", "φίλοις")
    ]
    normalizer = ncm.load_normalizer(ncm.mine_pairs(pairs * 3, tmp_path / "run", ncm.Settings(lang="grc")))
    assert normalizer("Δαυὶδ τὰς πηγὰς τῶν τράγων") == "Δαυεὶδ τὰς πηγὰς τῶν τράγων"


def test_the_bar_of_confidence_can_be_set(tyndale_run, command, tmp_path):
    text = " ".join(verses("tyndale", 1).values())
    found = {
        least: ncm.load_normalizer(tyndale_run, ncm.Goal(min_confidence=least)).changes([text])[0]
        for least in (0.5, 0.95)
    }
    assert 0 < len(found[0.95]) < len(found[0.5])
    assert min(change.confidence for change in found[0.95]) >= 0.95
    (path := tmp_path / "a.txt").write_text("vnto ſo", encoding="utf-8")
    assert command("normalize", tyndale_run.folder, path, "--min-confidence", "1").out == "vnto so"
    with pytest.raises(ncm.NcmError, match="between 0 and 1"):
        ncm.Goal(min_confidence=80)


def test_a_shape_that_the_target_has_stays(tmp_path):
    normalizer = ncm.load_normalizer(ncm.mine_word_pairs([("vſe", "uſe"), ("ſo", "ſo")] * 3, tmp_path / "run", ENGLISH))
    assert normalizer("vſe ſo ﬁne") == "uſe ſo fine"
