import gzip
import zipfile

import openpyxl
import pytest

import ncm
from ncm.readers import limits


def refusal(path):
    with pytest.raises(ncm.NcmError) as caught:
        ncm.read_versions(path)
    return str(caught.value)


@pytest.mark.parametrize(
    ("declaration", "outside"),
    [
        ('[<!ENTITY word SYSTEM "{}">]', "secret"),
        ('SYSTEM "{}"', '<!ENTITY word "secret">'),
        ('[<!ENTITY % more SYSTEM "{}"> %more;]', '<!ENTITY word "secret">'),
    ],
)
def test_xml_loads_nothing_from_outside(declaration, outside, tmp_path):
    (tmp_path / "outside").write_text(outside)
    doctype = f"<!DOCTYPE TEI {declaration.format((tmp_path / 'outside').as_uri())}>"
    (tmp_path / "a.xml").write_text(f"{doctype}<TEI><text><body><p>a &word;</p></body></text></TEI>")
    assert "entities are read only from the file itself" in refusal(tmp_path / "a.xml")


def test_a_dtd_that_is_not_needed_does_no_harm(tmp_path):
    (tmp_path / "a.xml").write_text('<!DOCTYPE TEI.2 SYSTEM "tei2.dtd"><TEI.2><body><p>a word</p></body></TEI.2>')
    assert ncm.read_versions(tmp_path / "a.xml")[0].passages[0].text == "a word"


def test_entities_that_multiply_are_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    (tmp_path / "a.xml").write_text(f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]><TEI><body>&e9;</body></TEI>')
    assert "expand past the limit" in refusal(tmp_path / "a.xml")


@pytest.mark.parametrize(
    ("outer", "opening", "closing"),
    [
        ("<TEI><body>{}</body></TEI>", "<hi><hi>", "</hi></hi>"),
        ("<TEI><body>{}</body></TEI>", "<app><rdg wit='A B'>", "</rdg></app>"),
        ("<osis><verse osisID='Gen.1.1'>{}</verse></osis>", "<hi><hi>", "</hi></hi>"),
    ],
)
def test_xml_may_nest_up_to_the_limit(outer, opening, closing, tmp_path):
    def nested(depth):
        (tmp_path / "a.xml").write_text(outer.format(opening * (depth // 2) + "deep" + closing * (depth // 2)))
        return tmp_path / "a.xml"

    assert ncm.read_versions(nested(limits.DEEPEST_XML - 2))[0].passages[0].text == "deep"
    assert "nested more than 256 deep" in refusal(nested(limits.DEEPEST_XML))


def test_json_that_nests_without_end_is_refused(tmp_path):
    (tmp_path / "a.json").write_text("[" * 200_000)
    assert "nested too deeply" in refusal(tmp_path / "a.json")


def test_a_passage_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.tsv").write_text(f"id\tsource\ttarget\nlong\tword\t{'a' * (limits.LONGEST_PASSAGE + 1)}\n")
    assert "'long' has more than 5,000,000 characters" in refusal(tmp_path / "a.tsv")
    with pytest.raises(ncm.NcmError, match="line 2: passage 'long' has more than"):
        ncm.mine_pairs(tmp_path / "a.tsv", tmp_path / "run")


def test_files_that_expand_too_far_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_FREE_BYTES", 1000)
    (tmp_path / "a.tsv.gz").write_bytes(gzip.compress(b"a" * 1_000_000))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "a" * 1_000_000)
    assert "expands to more than 200 times" in refusal(tmp_path / "a.tsv.gz")
    assert "expands to more than 200 times" in refusal(tmp_path / "a.xlsx")


def test_a_cell_in_the_far_corner_of_a_sheet_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "id", "stray"
    book.save(tmp_path / "a.xlsx")
    assert "column XFD and row 1048576" in refusal(tmp_path / "a.xlsx")


def test_an_endless_word_is_compared_in_pieces(tmp_path):
    word = "abcdefghij" * 4_000
    run = ncm.mine_pairs([(f"the {word} here", f"the {word[:-1]}x here")], tmp_path / "run", ncm.Settings(lang="en"))
    [pair] = run.passage("1")
    assert [len(edit.source) for edit in pair.program.edits] == [1_000]
    assert ncm.replay(pair.source, pair.program) == pair.target


def test_html_that_nests_too_deeply_is_refused_and_not_cut_short(tmp_path):
    (tmp_path / "a.html").write_text("<p>one</p>" + "<div>" * 300 + "two")
    assert "256 deep" in refusal(tmp_path / "a.html")
