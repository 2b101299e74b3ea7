import bz2
import gzip
import lzma
import os
import threading
from xml.sax.saxutils import escape

import lz4.frame
import openpyxl
import pandas as pd
import pytest

import ncm
from tests.formats.support import texts, write_files
from tests.support import ENGLISH, cases, verses, version

PASSAGES = {"1.10": "Größe, señor’s café", "007": "NA", "3": "schön und müde"}
TSV = "id\ttext\n" + "".join(f"{name}\t{text}\n" for name, text in PASSAGES.items())


def read(path):
    (version,) = ncm.read_versions(path)
    return texts(version)


@pytest.mark.parametrize("case", cases("versions"))
def test_a_file_gives_its_passages(case, tmp_path):
    path = write_files(case, tmp_path / "bible")[0]
    versions = ncm.read_versions(path, ncm.Settings(**case.get("settings", {})))
    expected = case.get("versions") or {path.stem: case["passages"]}
    assert [(version.name, [*texts(version).items()]) for version in versions] == [
        (name, [*passages.items()]) for name, passages in expected.items()
    ]
    assert {version.has_ids for version in versions} == {case.get("has_ids", True)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end, tmp_path):
    (tmp_path / "a.tsv").write_text(TSV, encoding=encoding, newline=line_end)
    assert read(tmp_path / "a.tsv") == PASSAGES


def test_one_damaged_byte_does_not_make_utf8_another_encoding(tmp_path):
    (tmp_path / "a.tsv").write_bytes(TSV.encode().replace(b"NA", b"N\xe4"))
    with pytest.raises(ncm.NcmError, match=r"a.tsv, line 3: .* not valid UTF-8"):
        read(tmp_path / "a.tsv")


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
    with pytest.raises(ncm.NcmError, match=f"^{tmp_path}/pipe, line 5: duplicate"):
        read(pipe(f"{TSV}3\tagain\n"))


def test_two_versions_in_one_folder_are_refused(tmp_path):
    for name in ("kjv.usfm", "web.usfm"):
        (tmp_path / name).write_text(r"\id GEN \c 1 \v 1 In the beginning")
    with pytest.raises(ncm.NcmError, match=r"Gen.1.1 is in kjv.usfm too"):
        read(tmp_path)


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
