"""Renderings, places, look-up, the glossary and the concordance."""

import re
from collections import Counter

import pandas as pd
import pytest

import ncm
from ncm.variants.lemmas import find_lemmas
from tests.support import verses

TURNED = ncm.Selection(between=("new", "old"))


def plain(text):
    return re.sub("[`’]", "'", text.lower())


def rows(table, *columns):
    return table[[*columns]].to_numpy().tolist()


def test_a_word_is_kept_replaced_or_omitted(planted_run):
    assert sorted(rows(planted_run.renderings("ships"), "outcome", "target", "count", "share")) == [
        ["kept", "ships", 2, 0.1818],
        ["omitted", "", 1, 0.0909],
        ["replaced", "boats", 5, 0.4545],
        ["replaced", "vessels", 3, 0.2727],
    ]
    turned = planted_run.renderings("boat", TURNED)
    assert rows(turned, "source_version", "source", "target", "count") == [["new", "boats", "ships", 5]]


def test_look_up_leads_with_the_renderings_of_a_lemma(command, planted_run):
    assert command("lookup", planted_run.folder, "SHIP").out.splitlines()[:3] == [
        "ship: ships, ship",
        "  old → new, 11 times: kept 2, ‹boats› 5, ‹vessels› 3, omitted 1; 1 more where nothing was compared",
        "  new → old, 4 times: kept 2, ‹boat› 2",
    ]
    lines = command("lookup", planted_run.folder, "ships", "--places", "--within", "Jonah 1:6").out.splitlines()
    assert re.fullmatch(r"old Jonah.1.6 → new, omitted: .* saw \[ships\] near .* → .* saw \[\] near .*", lines[-1])


@pytest.mark.parametrize("between", [("tyndale", "web"), ("web", "kjv")])
def test_the_counts_add_up_to_the_words_of_the_text(genesis_run, between):
    written = Counter(re.findall(r"\w+(?:['-]\w+)*", plain(" ".join(verses(between[0], 12).values()))))
    table = genesis_run.renderings(selection=ncm.Selection(between=between))
    assert table.groupby("source")["count"].sum().to_dict() == written
    assert table.groupby("source")["share"].sum().between(0.99, 1.01).all()
    assert ((table["target"] == "") == (table["outcome"] == "omitted")).all()


def test_the_places_of_a_word_are_those_that_were_counted(genesis_run):
    places, keys = genesis_run.places("th*"), ["source_version", "target_version", "source", "target", "phrase"]
    assert places.groupby(keys).size().equals(genesis_run.renderings("th*").groupby(keys)["count"].sum())
    for row in places[places["outcome"].isin(["kept", "replaced"])].to_dict("records"):
        assert f"[{row['source']}]" in plain(row["source_context"])
        assert f"[{row['target']}]" in plain(row["target_context"])


def test_a_rejected_pair_renders_nothing(own_run, tmp_path):
    (tmp_path / "marks.csv").write_text("source,target,verdict\nfirmament,expanse,rejected\n")
    table = ncm.review(own_run, tmp_path / "marks.csv").run.renderings("firmament", ncm.Selection(between="kjv,web"))
    assert rows(table, "target", "outcome", "count") == [["…", "reworded", 9]]


@pytest.mark.parametrize(
    ("word", "found", "others"),
    [("say", {"sayd", "saidst"}, {"saw"}), ("said", {"sayd"}, {"saying"}), ("F*MENT", {"fyrmament"}, {"garment"})],
)
def test_look_up_finds_other_forms(genesis_run, word, found, others):
    forms = set(genesis_run.renderings(word)["source"])
    assert found <= forms & set(genesis_run.lookup(word)["source"])
    assert not forms & others


def test_unknown_forms_with_one_stem_and_one_rendering_are_one_lemma():
    pairs = [
        ("bigile", "deceive", "synonym", 1), ("bigilide", "deceived", "letters", 0.6),
        ("bigynne", "begin", "letters", 1), ("bigilynge", "deceiving", "other", 1),
        ("treche", "deceive", "other", 1), ("bigynneth", "begin", "other", 1),
    ]  # fmt: skip
    variants = pd.DataFrame(pairs, columns=["source", "target", "type", "class_probability"])
    variants = variants.assign(count=9, type_probability=1.0, **{"class": "paradigmatic"})
    lemmas = {"deceived": "deceive", "deceiving": "deceive", "bigilide": "deceive"}
    words = pd.DataFrame({"word": pd.unique(variants[["source", "target"]].to_numpy().ravel()), "count": 9})
    words = words.assign(
        known=words["word"].isin(variants["target"]), lemma=words["word"].replace(lemmas), role="content"
    )
    found = find_lemmas(variants, words)[variants["source"]]
    assert found.tolist() == ["bigile", "bigile", "begin", "bigile", "treche", "begin"]


def test_an_entry_has_both_directions_and_all_forms(planted_run):
    assert rows(planted_run.glossary(), "a", "b", "count", "a_to_b", "b_to_a", "forms") == [
        ["ship", "boat", 7, 5, 2, "ships → boats 5; boat → ship 2"],
        ["ship", "vessel", 3, 3, 0, "ships → vessels 3"],
    ]
    assert rows(planted_run.glossary(ncm.Selection(within="Jonah.2-3", min_count=3)), "a", "b") == [
        ["boat", "ship"],
        ["ship", "vessel"],
    ]


def test_an_entry_counts_a_place_once_and_is_no_spelling(genesis_run):
    glossary = genesis_run.glossary()
    entries = glossary.set_index(["a", "b"])
    assert entries.loc[("firmament", "expanse"), ["count", "versions"]].tolist() == [9, "tyndale, kjv > web"]
    assert len({*map(frozenset, entries.index)}) == len(entries) > 200
    assert set(glossary["class"]) == {"dialect", "paradigmatic"} and "inflection" not in set(glossary["type"])


def test_the_concordance_has_every_place_with_both_contexts(genesis_run):
    selection = ncm.Selection(between=("kjv", "web"))
    table, listed = genesis_run.concordance(selection), genesis_run.variants(selection)
    sizes = table.groupby(["source", "target"], sort=False).size().reset_index(name="count")
    assert rows(sizes, "source", "target", "count") == rows(listed, "source", "target", "count")
    for side, texts in (("source", verses("kjv")), ("target", verses("web"))):
        for word, ref, context in rows(table, side, f"{side}_id", f"{side}_context"):
            assert f"[{word.lower()}]" in plain(context) and re.sub(r"[][]", "", context) in texts[ref]
