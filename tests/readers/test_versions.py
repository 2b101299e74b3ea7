import bz2
import gzip
import lzma
import os
import random
import re
import threading
from xml.sax.saxutils import escape

import lz4.frame
import openpyxl
import pandas as pd
import pytest

import ncm
from tests.readers.support import VERSION_CASES, texts, write_files
from tests.support import ENGLISH, verses, version

PASSAGES = {"1.10": "Größe, señor’s café", "007": "NA", "3": "schön und müde"}
TSV = "id\ttext\n" + "".join(f"{name}\t{text}\n" for name, text in PASSAGES.items())


def read(path):
    (version,) = ncm.read_versions(path)
    return texts(version)


@pytest.mark.parametrize("case", VERSION_CASES)
def test_a_file_gives_its_passages(case, tmp_path):
    path = write_files(case, tmp_path / "bible")[0]
    versions = ncm.read_versions(path, ncm.Settings(**case.get("settings", {})))
    expected = case.get("versions") or {path.stem: case["passages"]}
    assert [(version.name, [*texts(version).items()]) for version in versions] == [
        (name, [*passages.items()]) for name, passages in expected.items()
    ]
    assert {version.has_ids for version in versions} == {case.get("has_ids", True)}
    assert "left_out" not in case or dict(versions[0].left_out) == case["left_out"]
    assert case.get("remark", "") in " ".join(versions[0].remarks)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("lz4", lz4.frame)])
def test_a_compressed_file_is_named_and_read_as_the_plain_one(suffix, module, tmp_path):
    (tmp_path / f"kjv.tsv.{suffix}").write_bytes(module.compress(TSV.encode()))
    (version,) = ncm.read_versions(tmp_path / f"kjv.tsv.{suffix}")
    assert (version.name, texts(version)) == ("kjv", PASSAGES)


def test_parquet(tmp_path):
    pd.DataFrame({"id": [1, 2, None], "text": ["one", "two", None]}).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == {"1": "one", "2": "two"}


def test_a_workbook_gives_the_visible_sheet_that_has_the_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this edition"])
    for title, rows in {"draft": [[1, "old"]], "final": [[1, "one"], ["007", 1611]]}.items():
        sheet = book.create_sheet(title)
        for row in [["A title"], ["id", "text"], *rows]:
            sheet.append(row)
    book["draft"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == {"1": "one", "007": "1611"}


@pytest.fixture
def pipe(tmp_path):
    def fill(content):
        os.mkfifo(tmp_path / "pipe")
        threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content.encode()], daemon=True).start()
        return tmp_path / "pipe"

    return fill


def test_a_pipe_is_mined_and_hashed_like_a_file(pipe, tmp_path):
    (tmp_path / "file.tsv").write_text(TSV, encoding="utf-8")
    run = ncm.mine([tmp_path / "file.tsv", pipe(TSV)], tmp_path / "run", ncm.Settings(lang="und"))
    assert list(run.pairs()["target"]) == [*PASSAGES.values()]
    assert len({file["sha256"] for file in run.manifest["inputs"]}) == 1


def test_an_error_in_a_pipe_names_the_pipe(pipe, tmp_path):
    with pytest.raises(ncm.NcmError, match=f"^{tmp_path}/pipe, line 5: 3 cells"):
        read(pipe(f"{TSV}4\tone\ttoo many\n"))


def test_two_versions_in_one_folder_are_refused(tmp_path):
    for name in ("kjv.usfm", "web.usfm"):
        (tmp_path / name).write_text(r"\id GEN \c 1 \v 1 In the beginning")
    with pytest.raises(ncm.NcmError, match=r"Gen.1.1 is in kjv.usfm too"):
        read(tmp_path)


def test_only_a_hidden_file_of_a_folder_is_passed_over_in_silence(tmp_path):
    for name, book in (("_genesis", "GEN"), (".mark", "MRK"), ("john", "JHN")):
        (tmp_path / f"{name}.usfm").write_text(rf"\id {book} \c 1 \v 1 In the beginning")
    [version] = ncm.read_versions(tmp_path)
    assert [passage.id for passage in version.passages] == ["Gen.1.1", "John.1.1"]


def test_a_column_that_is_named_must_be_there(tmp_path):
    (tmp_path / "a.tsv").write_text(TSV, encoding="utf-8")
    with pytest.raises(ncm.NcmError, match="no text column among 'id', 'text'; name it normalised"):
        ncm.read_versions(tmp_path / "a.tsv", ncm.Settings(columns={"text": "normalised"}))


def test_usfm_mines_against_usx_as_the_tables_do(tmp_path):
    old, new = verses("tyndale", 1), verses("web", 1)
    usfm = "".join(f"\\v {ref.rpartition('.')[2]} {text}\n" for ref, text in old.items())
    usx = "".join(f"<verse number='{ref.rpartition('.')[2]}'/>{escape(text)}" for ref, text in new.items())
    (tmp_path / "old.usfm").write_text(f"\\id GEN\n\\c 1\n\\p\n{usfm}", encoding="utf-8")
    (tmp_path / "new.usx").write_text(f"<usx><book code='GEN'/><chapter number='1'/>{usx}</usx>", encoding="utf-8")
    marked_up = ncm.mine([tmp_path / "old.usfm", tmp_path / "new.usx"], tmp_path / "marked-up", ENGLISH)
    plain = ncm.mine([version("old", old), version("new", new)], tmp_path / "plain", ENGLISH)
    assert len(plain.edits()) > 100
    assert marked_up.edits().equals(plain.edits())


def test_a_corpus_beside_another_file_is_one_version_unless_its_texts_are_editions(tmp_path):
    def versions_with(*bodies):
        members = "".join(f"<TEI><text><body><p>{body}</p></body></text></TEI>" for body in bodies)
        (tmp_path / "corpus.xml").write_text(f"<teiCorpus>{members}</teiCorpus>", encoding="utf-8")
        (tmp_path / "other.txt").write_text(verses("web")["Gen.1.2"], encoding="utf-8")
        return ncm.mine([tmp_path / "corpus.xml", tmp_path / "other.txt"], tmp_path / "run", ENGLISH).versions()

    old, new = verses("tyndale"), verses("kjv")
    assert versions_with(old["Gen.1.2"], new["Gen.1.2"]) == ["corpus-1", "corpus-2", "other"]
    assert versions_with(new["Gen.1.2"], new["Gen.2.8"]) == ["corpus", "other"]


def test_a_pack_names_the_books_of_its_language(tmp_path):
    (tmp_path / "fi.toml").write_text('[books]\nRev = "Ilmestyskirja, Ilm"', encoding="utf-8")
    (tmp_path / "a.txt").write_text("Ilm. 1:1 Jeesuksen\nIlmestyskirja 1:2 joka\n", encoding="utf-8")
    (version,) = ncm.read_versions(tmp_path / "a.txt", ncm.Settings(packs=tmp_path / "fi.toml"))
    assert texts(version) == {"Rev.1.1": "Jeesuksen", "Rev.1.2": "joka"}


def test_a_table_of_words_is_cut_where_its_witnesses_agree_and_a_lacuna_yields_no_rule(tmp_path):
    words = " ".join(verses("kjv", 1).values()).split()[:90]
    rows = [
        [word, word.replace("earth", "erth"), "#LACUNA#" if 10 < at < 70 else word] for at, word in enumerate(words)
    ]
    pd.DataFrame(rows, columns=["A", "B", "C"]).to_csv(tmp_path / "a.csv", index=False)
    run = ncm.mine(tmp_path / "a.csv", tmp_path / "run", ENGLISH)
    assert set(zip(run.rules()["source"], run.rules()["target"], strict=True)) == {("earth", "erth"), ("erth", "earth")}
    assert (run.manifest["directed"], run.comparisons()["gap"].tolist()) == (False, [0, 2, 2])


def test_the_summary_counts_what_was_left_out(command, tmp_path):
    for name, word in (("a", "kyng"), ("b", "king")):
        play = (
            f"<front><p>To the reader</p></front><body><sp><speaker>Ham.</speaker><l n='1'>the {word}</l></sp></body>"
        )
        (tmp_path / f"{name}.xml").write_text(f"<TEI><text>{play}</text></TEI>")
    arguments = "mine", tmp_path / "a.xml", tmp_path / "b.xml", "--lang", "en", "-o", tmp_path / "run"
    assert "a, b: Words left out: front matter (3), speakers (1)." in command(*arguments).out
    assert "left out" not in command(*arguments, "--keep", "front,speakers").out
    assert ncm.open_run(tmp_path / "run").pairs()["target"].tolist() == ["To the reader", "Ham. the king"]


def test_line_breaks_make_no_edit(tmp_path):
    chance, lines = random.Random(1), [*verses("kjv", 1).values()]
    for name in ("a", "b"):
        broken = (
            re.sub(
                r"(?<=[a-z]{2})(?=[a-z]{2})| ",
                lambda at: (chance.random() < 0.05) * f"{at[0] or '-'}<lb/>\n" or at[0],
                line,
            )
            for line in lines
        )
        (tmp_path / f"{name}.xml").write_text(f"<TEI><body><l>{'</l><l>'.join(broken)}</l></body></TEI>")
    run = ncm.mine([tmp_path / "a.xml", tmp_path / "b.xml"], tmp_path / "run", ENGLISH)
    assert (run.pairs()["target"].tolist(), len(run.edits())) == (lines, 0)
