"""TEI and CoNLL-U are normalised in place, and other markup is refused."""

import re
from xml.sax.saxutils import escape

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import ncm
from tests.support import cases

TEI = """<?xml version="1.0" encoding="{}"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>vnto vs</teiHeader><text><body>{}</body></text></TEI>"""
CHOICE = r'<choice><orig>\1</orig><reg resp="#ncm">\2</reg></choice>'


def normalized(normalizer, folder, name, text, encoding="utf-8", **options):
    (folder / name).write_bytes(text.encode(encoding))
    ncm.normalize_file(normalizer, folder / name, folder / "out", changes=folder / "changes", **options)
    for change in pd.read_csv(folder / "changes", sep="\t", keep_default_na=False).itertuples():
        assert text[change.start : change.end] == change.old
        assert change.line == 1 + text[: change.start].count("\n")
    return (folder / "out").read_bytes().decode(encoding)


@pytest.mark.parametrize("case", cases("normalizing_tei"))
def test_tei(case, normalizer, tmp_path):
    new = re.sub(r"\{([^|]*)\|([^}]*)\}", CHOICE, case.get("new", case["old"]))
    assert normalized(normalizer, tmp_path, "a.txt", TEI.format("UTF-8", case["old"])) == TEI.format("UTF-8", new)


def _elements(contents):
    return st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["hi", "note", "w", "c", "l", "del"]), contents)


_TEXT = st.sampled_from(["vnto", "sayde", "vn", "to", "-", " ", " ", "\n", "&", "him selfe"]).map(escape)
_LEAVES = _TEXT | st.sampled_from(["<lb/>", "<pb/>", '<lb break="no"/>', "<gap/>"])


@settings(max_examples=80)
@given(st.recursive(_LEAVES, lambda inner: st.lists(inner | _elements(inner), max_size=6).map("".join)))
def test_tei_stays_well_formed_and_gives_its_original_back(normalizer, tmp_path_factory, contents):
    old, folder = TEI.format("UTF-8", f"<p>he sayde, {contents}</p>"), tmp_path_factory.getbasetemp()
    new = normalized(normalizer, folder, "a.xml", old)
    assert not etree.fromstring(new.encode()).xpath("//*[local-name()='choice']//*[local-name()='choice']")
    assert re.sub(r'<choice><orig>|</orig><reg resp="#ncm">[^<]*</reg></choice>| reg="[^"]*"', "", new) == old != new


def test_tei_is_read_again_in_either_spelling_and_is_not_normalised_twice(normalizer, tmp_path):
    once = normalized(normalizer, tmp_path, "a.xml", TEI.format("UTF-8", "<p>he sayde vnto vs</p>"))
    assert normalized(normalizer, tmp_path, "b.xml", once) == once
    versions = (ncm.read_versions(tmp_path / "b.xml", ncm.Settings(regularized=choice)) for choice in (False, True))
    assert [version.passages[0].text for [version] in versions] == ["he sayde vnto vs", "he said unto us"]


@pytest.mark.parametrize(
    ("encoding", "name"), [("utf-16", "UTF-16"), ("utf-8-sig", "UTF-8"), ("latin-1", "ISO-8859-1")]
)
def test_tei_keeps_its_encoding(normalizer, tmp_path, encoding, name):
    (path := tmp_path / "a.xml").write_bytes(TEI.format(name, "<p>vnto Ibáñez, &#x17F;eñor</p>").encode(encoding))
    ncm.normalize_file(normalizer, path, tmp_path / "out", encoding=encoding)
    root = etree.parse(tmp_path / "out").getroot()
    assert "".join(root[1].itertext()) == "vntounto Ibáñez, ſeñorseñor"
    assert (tmp_path / "out").read_bytes()[:50] == path.read_bytes()[:50]


def test_tei_with_a_prefix_and_entities(normalizer, tmp_path):
    old = '<!DOCTYPE t:TEI [<!ENTITY s "ſ"> <!-- \' -->]><t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:p>{}</t:p></t:TEI>'
    new = '<t:choice><t:orig>&s;ayde</t:orig><t:reg resp="#ncm">said</t:reg></t:choice>'
    assert normalized(normalizer, tmp_path, "a.xml", old.format("&s;ayde")) == old.format(new)


def test_conllu_gets_modern_forms(normalizer, tmp_path):
    rows = [
        ("1", "Vnto", "_", "_", "ModernForm=Unto"),
        ("2-3", "shalbe", "_", "SpaceAfter=No", "SpaceAfter=No|ModernForm=shall be"),
        ("2", "shal", "_", "_", "_"),
        ("3", "be", "_", "_", "_"),
        ("3.1", "sayde", "_", "_", "_"),
        ("4", "sonne", "Foreign=Yes", "_", "_"),
        ("5", "vs", "_", "ModernForm=we", "ModernForm=we"),
    ]

    def file(column):
        lines = (f"{row[0]}\t{row[1]}\tvnto\tX\t_\t{row[2]}\t0\troot\t_\t{row[column]}\r\n" for row in rows)
        return f"# text = Vnto shalbe\r\n{''.join(lines)}\r\n" * 2

    assert normalized(normalizer, tmp_path, "a.txt", file(3)) == file(4)
    with pytest.raises(ncm.NcmError, match=r"a\.conllu, line 2: .* ten columns"):
        normalized(normalizer, tmp_path, "a.conllu", "# one\n1\tvnto\n")


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("a.html", "vnto", "html"),
        ("a.txt", "<!DOCTYPE html><p>vnto", "html"),
        ("a.txt", 'he sayde <a href="vnto">vnto</a>', "XML"),
        ("a.txt", "<letter><p>vnto</p></letter>", "XML"),
        ("a.txt", "\\id GEN\n\\v 1 vnto", "usfm"),
        ("a.txt", '{"text": "vnto"}', "JSON"),
        ("a.txt", "\\begin{verse} vnto", "LaTeX"),
        ("a.vrt", '<text id="a">\nvnto\tvnto\n</text>', "vertical"),
        ("a.txt", "1\tsayde\tsaye\n2\tvnto\tvnto\n", "no column is named text"),
        ("a.md", "vnto", "Markdown"),
        ("a.xml", '<div xmlns="http://www.w3.org/1999/xhtml"><p>vnto</p></div>', "not TEI"),
        ("a.xml", "<TEI.2><text><p>vnto</p></text></TEI.2>", "P4"),
        ("a.xml", "<TEI>\n<p>vnto</TEI>", "line 2: not readable XML"),
    ],
)
def test_other_markup_is_refused(normalizer, tmp_path, name, text, says):
    with pytest.raises(ncm.NcmError, match=says):
        normalized(normalizer, tmp_path, name, text)
    assert not (tmp_path / "out").exists()


def test_tei_keeps_its_order_of_bytes(normalizer, tmp_path):
    old = "\ufeff" + TEI.format("UTF-16", "<w>vnto</w>")
    (tmp_path / "a.xml").write_bytes(old.encode("utf-16-be"))
    ncm.normalize_file(normalizer, tmp_path / "a.xml", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == old.replace("<w>", '<w reg="unto">').encode("utf-16-be")
