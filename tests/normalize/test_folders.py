import gzip

import pandas as pd
import pytest

import ncm


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "old" / "letters").mkdir(parents=True)
    (folder / "a.txt").write_text("he sayde vnto vs\n", encoding="utf-8")
    (folder / "b.xml").write_text("<TEI><p>vnto</TEI>", encoding="utf-8")
    (folder / ".hidden").write_text("vnto", encoding="utf-8")
    (folder.parent / "z.tsv.gz").write_bytes(gzip.compress(b"id\ttext\nvnto\tvnto vs\n"))
    return folder.parent


def assert_normalised(out):
    assert sorted(path.name for path in out.rglob("*")) == ["a.txt", "letters", "z.tsv.gz"]
    assert (out / "letters" / "a.txt").read_text(encoding="utf-8") == "he said unto us\n"
    assert gzip.decompress((out / "z.tsv.gz").read_bytes()) == b"id\ttext\nvnto\tunto us\n"


def test_a_bad_file_is_reported_and_stops_nothing(tyndale_run, corpus, command, tmp_path):
    status, _, err = command(
        "normalize", tyndale_run.folder, corpus, "-o", tmp_path / "new", "--changes", tmp_path / "c"
    )
    assert status == 1
    assert "b.xml, line 1: not readable XML" in err
    assert "1 file could not be normalised" in err
    assert_normalised(tmp_path / "new")
    assert pd.read_csv(tmp_path / "c", sep="\t")["file"].tolist() == ["letters/a.txt"] * 3 + ["z.tsv.gz"] * 2


def test_processes_give_the_same(normalizer, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("ncm.api.normalizing._BYTES_FOR_A_PROCESS", 1)
    assert [*ncm.normalize_folder(normalizer, corpus, tmp_path / "new", threads=2)] == ["letters/b.xml"]
    assert_normalised(tmp_path / "new")


def test_a_linked_folder_is_named(normalizer, corpus, tmp_path):
    (corpus / "more").symlink_to(corpus / "letters")
    assert "this is a folder" in ncm.normalize_folder(normalizer, corpus, tmp_path / "new")["more"]


def test_no_input_is_replaced(normalizer, corpus, tmp_path):
    for out in (corpus, corpus / "new"):
        with pytest.raises(ncm.NcmError, match="part of the input"):
            ncm.normalize_folder(normalizer, corpus, out)
    (corpus / "old" / "letters").mkdir(parents=True)
    (corpus / "old" / "letters" / "a.txt").write_text("sonne", encoding="utf-8")
    assert "this is an input" in ncm.normalize_folder(normalizer, corpus, tmp_path)["old/letters/a.txt"]
    assert (corpus / "letters" / "a.txt").read_text(encoding="utf-8") == "he sayde vnto vs\n"
