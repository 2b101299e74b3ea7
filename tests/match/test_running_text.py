import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ncm
from ncm.core.workers import start_workers
from ncm.match.pairing.versions import pair_passages
from ncm.text.tokenizer import Tokenizer
from tests.support import ENGLISH, verses


def paragraphs(name, first, last):
    texts = list(verses(name).values())[first:last]
    return [" ".join(texts[start : start + 5]) for start in range(0, len(texts), 5)]


def mine(folder, source, target, width=10**6):
    for name, text in (("old", source), ("new", target)):
        wrapped = (textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in text)
        (folder / f"{name}.txt").write_text("\n\n".join(wrapped), encoding="utf-8")
    run = ncm.mine([folder / "old.txt", folder / "new.txt"], folder / "run", ENGLISH)
    pairs = run.pairs()
    assert sorted(" ".join(pairs["source"]).split()) == sorted(" ".join(source).split())
    assert sorted(" ".join(pairs["target"]).split()) == sorted(" ".join(target).split())
    return run, pairs


def test_added_cut_and_moved_paragraphs(tmp_path):
    source, added = paragraphs("kjv", 0, 200), paragraphs("kjv", -150, None)
    target = [*source[:3], *source[4:10], *added, *source[10:20], *source[21:30], source[3], *source[30:]]
    run, pairs = mine(tmp_path, source, target)
    assert set(pairs["status"]) == {"paired", "missing"}
    assert " ".join(pairs["source"][pairs["pairing"] == "moved"]) == source[3]
    edits = run.edits()
    assert list(edits["target"][edits["op"] == "insert"]) == added
    assert list(edits["source"][edits["op"] != "insert"]) == [source[20]]


def test_split_and_merged_sentences_leave_only_punctuation_and_case(tmp_path):
    source = paragraphs("web", 0, 100)
    run, pairs = mine(tmp_path, source, [text.replace(". ", "; ", 2).replace(", and ", ". And ") for text in source])
    assert pairs["source_id"].str.contains("+", regex=False).any() and pairs["target_id"].str.contains(r"\+").any()
    assert set(run.edits()["type"]) == {"punctuation", "case"}


def test_in_wrapped_text_an_id_names_the_line_where_its_passage_begins(tmp_path):
    run, pairs = mine(tmp_path, paragraphs("kjv", 0, 100), paragraphs("web", 0, 100), width=60)
    lines = (tmp_path / "old.txt").read_text("utf-8").splitlines()
    for ids, text in pairs.loc[pairs["source_id"] != "", ["source_id", "source"]].itertuples(False):
        line = int(ids.split("+")[0].split(":")[0][1:]) - 1
        assert 0 <= " ".join(lines[line : line + 3]).find(text[:30]) < len(lines[line])
    assert (pairs["status"] == "paired").mean() > 0.95 and not pairs["source"].str.contains("\n").any()
    assert ("unto", "to") in set(run.variants()[["source", "target"]].itertuples(False))


def test_a_short_sentence_is_paired_by_its_place(tmp_path):
    around = paragraphs("kjv", 0, 30)
    texts = ([*around[:3], middle, *around[3:]] for middle in ("Alas, my poor brother William!", "Oh, my dear father!"))
    _, pairs = mine(tmp_path, *texts)
    assert set(pairs["status"]) == {"paired"}


def test_a_reused_passage_is_mined_alone(command, tmp_path):
    quoted, other = verses("kjv")["Gen.3.6"], paragraphs("web", -200, None)
    changed = quoted.replace("pleasant", "pleasaunt")
    other[7] += f" My teacher Gamaliel used to say: {changed[:-1]}; which nobody believed."
    run, pairs = mine(tmp_path, paragraphs("kjv", 0, 150), other)
    reused = pairs[pairs["status"] != "gap"]
    assert list(reused["source"]) == [quoted] and list(reused["target"]) == [changed[:-1] + ";"]
    assert list(run.edits()["target"]) == ["pleasaunt", ";"]
    assert "Re-used: 1 " in command("mine", tmp_path / "old.txt", tmp_path / "new.txt", "-o", tmp_path / "again").out


def test_a_passage_is_found_in_another_spelling_too(tmp_path):
    quoted, other = verses("tyndale")["Gen.2.23"].partition(". ")[2], paragraphs("web", -200, None)
    other[7] += " " + quoted
    _, pairs = mine(tmp_path, paragraphs("kjv", 0, 150), other)
    assert " ".join(pairs["target"][pairs["status"] == "paired"]) == quoted


def test_unrelated_prose_is_refused(tmp_path):
    with pytest.raises(ncm.NcmError, match="no passage in common"):
        mine(tmp_path, paragraphs("kjv", 0, 100), paragraphs("web", -100, None))


PIECES = [*list(verses("kjv", 1).values())[:8], "Yes.", "* * *", "天地玄黃。宇宙洪荒。", "word " * 150, "hy-\nphen"]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=5)


@settings(max_examples=30)
@given(TEXTS, TEXTS)
def test_each_text_is_there_once_under_distinct_ids(source, target):
    texts = [
        ncm.Version(name, tuple(ncm.Passage(f"L{9 * n + 1}", text) for n, text in enumerate(own)), has_ids=False)
        for name, own in (("old", source), ("new", [*target, *source[::-1]]))
    ]
    with start_workers(1) as workers:
        try:
            pairs = list(pair_passages([texts], False, Tokenizer(), workers))
        except ncm.NcmError:
            return
    for side, text in zip(("source", "target"), texts, strict=True):
        pieces = [passage for pair in pairs for passage in getattr(pair, side)]
        assert len({piece.id for piece in pieces}) == len(pieces)
        letters = (sorted("".join("".join(piece.text for piece in own).split())) for own in (pieces, text.passages))
        assert next(letters) == next(letters)


@pytest.mark.parametrize(
    ("old", "new"), [("Lorde haue mercy vpon vs.", "Lord have mercy upon us."), ("Amen.", "Amen.")]
)
def test_a_litany_is_mined(old, new, tmp_path):
    for name, line in (("old", old), ("new", new)):
        (tmp_path / f"{name}.txt").write_text(f"{line}\n\n" * 200)
    pairs = ncm.mine([tmp_path / "old.txt", tmp_path / "new.txt"], tmp_path / "run", ENGLISH).pairs()
    assert pairs["source_id"].tolist() == pairs["target_id"].tolist() == [f"L{line}" for line in range(1, 400, 2)]
