import json

import lz4.frame
import pandas as pd
import pytest

import ncm
from tests.readers.support import write_files
from tests.support import ENGLISH, cases

COLUMNS = ["source_version", "source_id", "source", "target_version", "target_id", "target"]


@pytest.mark.parametrize("case", cases("linked_pairs"))
def test_links_give_their_pairs(case, command, tmp_path):
    first, *links = write_files(case, tmp_path / "input")
    inputs = ["--corpus", first, "--links", *links] if links else ["--pairs", first]
    outcome = command("mine", *inputs, *case.get("options", []), "--lang", "und", "-o", tmp_path / "run")
    assert outcome.status == 0, outcome.err
    run = ncm.open_run(tmp_path / "run")
    assert run.pairs()[COLUMNS].to_numpy().tolist() == case["pairs"]
    assert run.manifest["directed"] == case.get("directed", True) == ("Undirected" not in outcome.out)


def test_passim_in_parquet_and_textpair_in_lz4(tmp_path):
    (tmp_path / "align.parquet").mkdir()
    row = {"id": "a", "id2": "b", "date": pd.Timestamp("1900-01-02"), "date2": pd.Timestamp("1900-01-01")}
    pd.DataFrame([row | {"s1": "king-", "s2": "kynge"}]).to_parquet(tmp_path / "align.parquet" / "part-0.parquet")
    alignment = {"source_passage": "kynge", "target_passage": "king", "source_year": 1500, "target_year": 1900}
    (tmp_path / "alignments.jsonl.lz4").write_bytes(lz4.frame.compress(json.dumps(alignment).encode()))
    for name in ("align.parquet", "alignments.jsonl.lz4"):
        run = ncm.mine_pairs(tmp_path / name, tmp_path / "run", ENGLISH)
        assert run.pairs()[["source", "target"]].to_numpy().tolist() == [["kynge", "king"]]
        assert run.manifest["directed"]


def test_a_link_to_a_passage_that_the_corpus_lacks_is_refused(tmp_path):
    files = write_files({"files": {"corpus.txt": "1\ta\n2\tb\n", "a.link": "1\t2\n2\t3\n"}}, tmp_path)
    with pytest.raises(ncm.NcmError, match=r"a.link, line 2: the id '3' is not in corpus.txt"):
        ncm.mine_corpus(*files, tmp_path / "run")


def test_word_pairs_follow_their_header(tmp_path):
    (tmp_path / "words.csv").write_text("count,new,old\n3,today,to\N{NO-BREAK SPACE}day\n", encoding="utf-8")
    run = ncm.mine_word_pairs(tmp_path / "words.csv", tmp_path / "run", ENGLISH)
    assert run.pairs()[["source", "target"]].to_numpy().tolist() == [["to day", "today"]]


def test_align_keeps_every_row_and_its_sides(command, tmp_path):
    rows = ["source,target,source_date,target_date", "amen,say amen,1900,1500", ",,,"]
    (tmp_path / "pairs.csv").write_text("\n".join([*rows, *rows]))
    lines = command("align", "--pairs", tmp_path / "pairs.csv", "--lang", "en").out.splitlines()
    assert (len(lines), lines[:2], lines[3:]) == (5, ["0-1", ""], ["0-1", ""])
