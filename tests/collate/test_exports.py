import json

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ncm
from ncm.lexicon.edit_types import CLASS_TYPES
from tests.collate.tei import TEI, read_tei
from tests.support import ENGLISH, verses, version


def assert_rebuilt(passages, texts):
    """Passages that mining has joined come as one, with a space between them."""
    assert passages.keys() == texts.keys()
    for name, own in texts.items():
        assert [ref for refs, _ in passages[name] for ref in refs.split("+")] == [*own]
        assert passages[name] == [(refs, " ".join(map(own.get, refs.split("+")))) for refs, _ in passages[name]]


def readings(app):
    return app.get("type"), app.get("subtype"), [reading.text or "" for reading in app]


def test_each_witness_is_rebuilt_from_the_apparatus(genesis_run, tmp_path):
    tree, passages = read_tei(genesis_run, tmp_path / "out.xml")
    assert_rebuilt(passages, {name: verses(name, 12) for name in ("tyndale", "kjv", "web")})
    apps = [*tree.iter(f"{TEI}app")]
    assert all(app.get("subtype") in CLASS_TYPES[app.get("type")] for app in apps)
    assert readings(apps[0]) == ("spelling", "letters", ["begynnynge", "beginning"])


def test_markup_spaces_missing_verses_and_lacking_books_are_rebuilt(tmp_path):
    base = verses("kjv", 1) | {"Rom.1.1": "Paul, a servant"}
    odd = base | {"Gen.1.3": 'And  God said,\tLet there be bread & <wine> ]]>\x01 : and\r\nthere was "light".'}
    short = {ref: text for ref, text in base.items() if ref not in ("Gen.1.5", "Rom.1.1")}
    texts = {"1611": short, "w1": short | {"Gen.1.32": "Amen."}, "<b> & c": odd, "base": base}
    run = ncm.mine([version(*item) for item in texts.items()], tmp_path / "run", ENGLISH)
    tree, passages = read_tei(run, tmp_path / "out.xml")
    assert_rebuilt(passages, texts)
    outer = {block.get("n"): block[0].get("subtype") for block in tree.iter(f"{TEI}ab") if len(block)}
    assert (outer["Gen.1.5"], outer["Rom.1.1"]) == ("addition", "gap")


def test_lost_text_is_no_variant(tmp_path):
    run = ncm.mine_pairs([("in […] day", "in that day")], tmp_path / "run", ncm.Settings(lang="en", lacunae=("[…]",)))
    tree, _ = read_tei(run, tmp_path / "out.xml")
    assert [*map(readings, tree.iter(f"{TEI}app"))] == [("editorial", "lacuna", ["[…]", "that"])]
    assert ncm.audit(run).changes().empty


PIECES = st.sampled_from(
    ["the ", "king", " kyng", " and ", ", ", ".", "-", "’s", "  ", "é", "e\u0301", "王", "דָּבָר", " 1,0"]
)


@settings(max_examples=4, phases=[Phase.generate])
@given(st.lists(st.lists(st.lists(PIECES, max_size=5).map("".join), min_size=3, max_size=3), min_size=20, max_size=20))
def test_any_witnesses_are_rebuilt(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("any")
    texts = {
        name: {str(n): f"so it began {row[at]} and thus it ended" for n, row in enumerate(rows)}
        for at, name in enumerate("abc")
    }
    run = ncm.mine([version(*item) for item in texts.items()], folder / "run", ENGLISH)
    assert_rebuilt(read_tei(run, folder / "out.xml")[1], texts)


def test_the_collatex_table_has_a_row_for_each_position(genesis_run, tmp_path):
    ncm.export(genesis_run, "collatex", tmp_path / "out.json")
    written = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))
    cells = [["".join(token["t"] for token in cell) for cell in row] for row in written["table"]]
    assert written["witnesses"] == ["tyndale", "kjv", "web"]
    assert cells[:4] == [
        ["In the "] * 3,
        ["begynnynge ", "beginning ", "beginning "],
        ["God created "] * 3,
        ["", "the ", "the "],
    ]
    for name, column in zip(written["witnesses"], zip(*cells, strict=True), strict=True):
        assert " ".join("".join(column).splitlines()) == " ".join(verses(name, 12).values())


@pytest.mark.parametrize(
    ("source", "target", "tokens", "links"),
    [
        ("the sonne, of the kyng", "the son of the old king.", "the sonne , of the kyng", "0-0 1-1 3-2 4-3 5-5"),
        ("he sayd vnto them", "unto them he said", "he sayd vnto them", "0-2 1-3 2-0 3-1"),
        ("come to day", "come today", "come to day", "0-0 1-1 2-1"),
    ],
)
def test_pharaoh_links_come_with_their_tokens(source, target, tokens, links, tmp_path):
    ncm.export(ncm.mine_pairs([(source, target)], tmp_path / "run", ENGLISH), "pharaoh", tmp_path / "out.tsv")
    assert pd.read_csv(tmp_path / "out.tsv", sep="\t")[["source", "links"]].to_numpy().tolist() == [[tokens, links]]


def test_show_has_shared_words_once_and_variants_as_branches(command, genesis_run):
    lines = command("show", genesis_run.folder, "Gen.1.1").out.splitlines()
    assert lines[:5] == [
        "Gen.1.1",
        "  A tyndale  B kjv  C web",
        "",
        "  In the ┬ begynnynge A God created ┬ · A    ┬ heaven AB and ┬ · A    ┬ erth A   .",
        "         └ beginning BC             └ the BC └ heavens C     └ the BC └ earth BC",
    ]


def test_show_gives_a_lacuna_that_all_of_many_witnesses_have(command, tmp_path):
    versions = [version(f"w{at}", {"1": f"he went to the {'sea' if at else 'town'} […]"}) for at in range(13)]
    run = ncm.mine(versions, tmp_path / "run", ncm.Settings(lang="en", lacunae=("[…]",), base="w0"))
    assert command("show", run.folder, "1").out.splitlines()[1:] == ["  he went to the sea […]", "", "  sea] town (w0)"]
