"""A folder with two editions, two sermons that quote them, boilerplate, and files that are of no use."""

import docx
import pytest

import ncm
from tests.support import ENGLISH, contents, verses

KJV, WEB = verses("kjv"), verses("web")
LICENCE = (
    "This file was made by the volunteers of the Example Text Archive, and may be copied for any purpose of study."
)
QUOTED = "the spirit of God moved upon the face of the waters"
LOOSE = "Cursed is the earth for thy sake; in sorrow shalt thou eat thereof all the days of thy life"
LAYOUTS = {
    "a-quoted-opening": (
        {"a": "Gen.1 Gen.4 Gen.8 Gen.24", "b": "Rom.7 Gen.1 Rom.12", "c": "John.2 Gen.1 John.21"},
        ["ab reuse", "ac reuse"],
    ),
    "an-epigraph": (
        {"a": "Gen.4 Gen.16 Gen.8 Gen.24", "b": "Gen.16 Rom.7", "c": "Gen.16 John.21", "d": "Gen.16 Matt.2"},
        ["ab reuse", "ac reuse", "ad reuse"],
    ),
    "a-long-licence": (
        {"a": "Rom.13 Gen.24", "b": "Rom.13 Gen.24", "c": "Gen.16 Gen.24", "d": "John.2 Gen.24"},
        ["ab edition"],
    ),
    "a-licence-on-its-own": (
        {"a": "Rom.13 Gen.24", "b": "Rom.13", "c": "Gen.16 Gen.24", "d": "John.2 Gen.24", "e": "Gen.24"},
        ["ab edition"],
    ),
}


def chapters(text, *names):
    return [verse for ref, verse in text.items() if ref.rpartition(".")[0] in names]


def write_collection(folder):
    (folder / "later").mkdir(parents=True)
    paragraphs = "".join(f"<p>{verse}</p>" for verse in chapters(KJV, "Gen.1", "Gen.2", "Gen.3"))
    header = '<teiHeader><fileDesc><publicationStmt><date when="2020"/></publicationStmt><sourceDesc><bibl>'
    header += '<date when="1769"/></bibl></sourceDesc></fileDesc></teiHeader>'
    (folder / "z.xml").write_text(f"<TEI>{header}<text><body>{paragraphs}</body></text></TEI>", encoding="utf-8")
    rows = "".join(f"{verse}\t2000\n" for verse in chapters(WEB, "Gen.1", "Gen.2", "Gen.3"))
    (folder / "later" / "a.tsv").write_text(f"text\tdate\n{rows}", encoding="utf-8")
    for name, year, own, quotation in (("first", 1800, "Rom.7", QUOTED), ("second", 1850, "Rom.12", LOOSE)):
        verses_ = chapters(KJV, own)
        texts = [LICENCE, *verses_[:9], f"We read, my friends, that “{quotation}”, and we tremble.", *verses_[9:15]]
        texts += [KJV["Gen.2.7"], *verses_[15:]]
        body = "".join(f"<p>{text}</p>" for text in texts)
        (folder / f"{name}.html").write_text(
            f'<html><meta name="DC.date" content="{year}">{body}</html>', encoding="utf-8"
        )
    document = docx.Document()
    for text in (LICENCE, *chapters(WEB, "John.21")):
        document.add_paragraph(text)
    document.save(folder / "alone.docx")
    (folder / "broken.xml").write_text("<TEI><text>")
    return folder


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = write_collection(tmp_path_factory.mktemp("collection") / "texts")
    return ncm.mine(folder, folder / "run", ENGLISH, threads=2)


def test_editions_and_quotations_lead_from_the_earliest(run):
    table = run.borrowings()
    assert table[["source_version", "target_version", "relation", "directed"]].to_numpy().tolist() == [
        ["z", "a", "edition", True],
        ["z", "first", "reuse", True],
        ["z", "second", "reuse", True],
    ]
    assert table["words"][1] == len(f"{QUOTED} {KJV['Gen.2.7']}".split())
    assert table["fidelity"][1] == 1 > table["fidelity"][2] > table["fidelity"][0] > 0.6


def test_quotations_are_cut_out_and_editions_are_whole(run):
    pairs = run.pairs()
    assert {QUOTED, LOOSE} <= set(pairs["target"][pairs["pairing"] == "reused"])
    written = " ".join(pairs["target"][pairs["target_version"] == "a"]).split()
    assert sorted(written) == sorted(" ".join(chapters(WEB, "Gen.1", "Gen.2", "Gen.3")).split())
    assert {"expanse", "earth"} <= {*run.lookup("firmament")["target"], *run.renderings("ground")["target"]}


def test_the_command_reports_what_it_passed_over_and_gives_the_same_bytes(run, command):
    """The first run lies in the folder, and is no document."""
    out = run.folder.parent.with_name("again")
    outcome = command("mine", run.folder.parent, "--lang", "en", "--threads", 1, "-o", out)
    assert outcome.status == 0 and contents(out) == contents(run.folder)
    assert "Unrelated: 1 with no passage in common with any other: alone." in outcome.out
    assert "Not read: broken.xml, line 1: " in outcome.out


@pytest.mark.parametrize(("layout", "rows"), LAYOUTS.values(), ids=LAYOUTS)
def test_boilerplate_is_told_from_quotation(tmp_path, layout, rows):
    for year, (name, parts) in enumerate(layout.items(), 1700):
        body = "".join(f"<p>{verse}</p>" for part in parts.split() for verse in chapters(KJV, part))
        (tmp_path / f"{name}.html").write_text(
            f'<html><meta name="date" content="{year}">{body}</html>', encoding="utf-8"
        )
    table = ncm.mine(tmp_path, tmp_path / "run", ENGLISH).borrowings().query("words > 100")
    assert sorted(table["source_version"] + table["target_version"] + " " + table["relation"]) == rows


def test_parallel_chapters_with_several_editions_each_are_two_works(tmp_path):
    shared = [f"Gen.{ref}" for ref in ("1", "2")]
    for name in ("kjv", "asv", "web"):
        for work, own in (("one", "Gen.4"), ("two", "Gen.8")):
            (tmp_path / f"{work}-{name}.txt").write_text(
                " ".join(chapters(verses(name), *shared, own)), encoding="utf-8"
            )
    table = ncm.mine(tmp_path, tmp_path / "run", ENGLISH).borrowings()
    is_one_work = table["source_version"].str[:3] == table["target_version"].str[:3]
    assert table["relation"][is_one_work].tolist() == ["edition"] * 6 and not table["directed"].any()
    assert set(table["relation"][~is_one_work]) == {"reuse"}


def test_the_books_of_a_bible_are_one_document_among_the_other_files(tmp_path):
    (folder := tmp_path / "bible").mkdir()
    for name, book, chapter in (("john", "JHN", "John.1"), ("_genesis", "GEN", "Gen.1")):
        body = "".join(f"\\v {number} {verse}\n" for number, verse in enumerate(chapters(KJV, chapter), 1))
        (folder / f"{name}.usfm").write_text(f"\\id {book}\n\\c 1\n\\p\n{body}", encoding="utf-8")
    (folder / "copy.txt").write_text(" ".join(chapters(KJV, "Gen.1", "John.1")), encoding="utf-8")
    run = ncm.mine(folder, tmp_path / "run", ENGLISH)
    assert sorted(run.versions()) == ["bible", "copy"] and "not read" not in str(run.manifest)
    assert run.pairs()["source"].tolist() == run.pairs()["target"].tolist()


@pytest.mark.parametrize(
    ("texts", "message"),
    [(["Gen.1"], "needs two documents, and this folder has 1"), (["Gen.1", "Rom.7"], "none of the 2 documents shares")],
)
def test_a_folder_without_pairs_is_refused(tmp_path, texts, message):
    for name in texts:
        (tmp_path / f"{name}.txt").write_text(" ".join(chapters(KJV, name)), encoding="utf-8")
    with pytest.raises(ncm.NcmError, match=message):
        ncm.mine(tmp_path, tmp_path / "run", ENGLISH)
