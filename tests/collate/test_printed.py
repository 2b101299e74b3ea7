"""The printed apparatus, and TEI with a base and filters."""

import re

import docx
import pytest

import ncm
from tests.collate.tei import TEI, read_tei
from tests.support import verses, version

BASE = dict([*verses("kjv", 1).items()][:12])
MARKUP = r"<b> & 50% #1 $x_y^z~ \input{f}"


def changed(**changes):
    texts = dict(BASE)
    for verse, (old, new) in changes.items():
        texts[f"Gen.1.{verse[1:]}"] = BASE[f"Gen.1.{verse[1:]}"].replace(old, new, 1)
    return texts


TEXTS = {
    "A": BASE | {"Gen.1.12": f"{BASE['Gen.1.12']} {MARKUP}"},
    "B": changed(
        v1=("created", "builded"),
        v2=("the waters", "waters"),
        v3=("And God", "Then And God"),
        v5=("evening", "euening"),
    ),
    "C": changed(v1=("created", "buylded"), v4=("the light,", "the great light,"), v6=("in the midst", "[…]")),
    "D": {
        ref: text for ref, text in changed(v1=("created", "formed")).items() if int(ref[6:]) < 10 and ref != "Gen.1.8"
    },
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    settings = ncm.Settings(lang="en", lacunae=("[…]",))
    return ncm.mine([version(*item) for item in TEXTS.items()], tmp_path_factory.mktemp("printed") / "run", settings)


def printed(run, path, selection=None, **choices):
    """The text and the entries of a .docx."""
    ncm.export(run, "apparatus", path, selection, **choices)
    paragraphs = docx.Document(path).paragraphs[2:]
    notes = "  ".join(own.text for own in paragraphs if own.style.name == "Apparatus")
    entries = [entry.strip() for entry in re.split(r"\||  +", notes) if entry.strip()]
    return [own.text for own in paragraphs if own.style.name == "Base Text"], entries


def test_word_has_the_base_and_its_substantive_variants(run, tmp_path):
    text, entries = printed(run, tmp_path / "out.docx")
    assert text == [f"{ref} {own}" for ref, own in TEXTS["A"].items()]
    assert entries[:-1] == [
        "Gen.1.1 created] builded B C; formed D",
        "Gen.1.2 the6] om. B",
        "Gen.1.3 And] praem. Then B",
        "Gen.1.4 the1] add. great C",
        "Gen.1.6 in the midst] lac. C",
        "Gen.1.8 And God … second day] om. D",
        r"Gen.1.10 And God … z~ \input{f} (Gen.1.12)] deest D",
    ]


def test_filters_and_another_base_choose_other_entries(run, tmp_path):
    _, entries = printed(run, tmp_path / "out.docx", ncm.Selection(classes=("spelling",)), base="B")
    assert [entry for entry in entries if not re.search("lac.|deest", entry)] == [
        "Gen.1.1 builded] buylded C",
        "Gen.1.5 euening] evening A C D",
    ]
    with pytest.raises(ncm.NcmError, match="no version is named 'E'"):
        ncm.export(run, "apparatus", tmp_path / "out.tex", base="E")


def test_latex_has_each_entry_at_its_lemma_and_no_command_from_the_text(run, tmp_path):
    ncm.export(run, "apparatus", tmp_path / "out.tex")
    text = (tmp_path / "out.tex").read_text(encoding="utf-8")
    assert r"God \edtext{created}{\lemma{created}\Afootnote{builded \sigla{B C}; formed \sigla{D}}} the" in text
    body = text.partition(r"\beginnumbering")[2]
    assert r"\input" not in body
    assert not re.search(r"(?<!\\)[%#$&_^~]", body)
    for line in re.sub(r"\\[{}]", "", body).splitlines():
        assert line.count("{") == line.count("}")


def test_tei_has_a_lemma_where_there_is_a_base_and_takes_filters(run, tmp_path):
    assert not [*read_tei(run, tmp_path / "out.xml")[0].iter(f"{TEI}lem")]
    tree, passages = read_tei(run, tmp_path / "out.xml", base="B")
    assert all(app[0].tag == f"{TEI}lem" and "#B" in app[0].get("wit") for app in tree.iter(f"{TEI}app"))
    assert {name: dict(own) for name, own in passages.items()} == TEXTS
    tree, passages = read_tei(run, tmp_path / "out.xml", ncm.Selection(classes=("paradigmatic",)))
    inner = [app for app in tree.iter(f"{TEI}app") if app.get("type") != "editorial"]
    assert [[own.text for own in app] for app in inner] == [["created", "builded", "buylded", "formed"]]
    assert dict(passages["A"]) == TEXTS["A"]


def test_the_base_of_mining_is_the_lemma(tmp_path):
    run = ncm.mine([version(name, TEXTS[name]) for name in "AB"], tmp_path / "run", ncm.Settings(lang="en", base="B"))
    assert next(read_tei(run, tmp_path / "out.xml")[0].iter(f"{TEI}lem")).text == "builded"


def test_what_stands_for_a_lacuna_or_beside_one_is_entered(tmp_path):
    texts = {"A": changed(v1=("created", "[…]")), "B": changed(v4=("divided", "di[…]")), "C": BASE}
    run = ncm.mine(
        [version(*item) for item in texts.items()], tmp_path / "run", ncm.Settings(lang="en", lacunae=("[…]",))
    )
    assert printed(run, tmp_path / "out.docx")[1] == ["Gen.1.1 […]] created B C", "Gen.1.4 divided] di[…] B"]
    assert ncm.audit(run).tree().empty
