import gzip
import re
from collections import Counter

import pytest

import ncm
from tests.support import ENGLISH, verses, version

TEXT = version("web", verses("web", 12))
KNOWN = tuple(f"Gen.{chapter}." for chapter in (1, 3, 4, 7, 11))
LINES = {
    "plain": lambda ngram, count: f"{ngram}\t{count}",
    "spreadsheet": lambda ngram, count: f'"{ngram}";{count}',
    "google-2012": lambda ngram, count: f"{ngram}\t1900\t{count - 1}\t1\n{ngram}\t1901\t1\t1\n{ngram}_NOUN\t1900\t9\t1",
    "google-2020": lambda ngram, count: f"{ngram}\t1900,{count - 1},1\t1901,1,1\n{ngram} ,\t1900,9,1",
}


def found(path, line=LINES["plain"], lengths=range(1, 6)):
    texts = [re.findall(r"\w+(?:[’-]\w+)*", text) for ref, text in verses("kjv", 12).items() if ref.startswith(KNOWN)]
    counts = Counter(" ".join(own[at : at + n]) for own in texts for n in lengths for at in range(len(own) - n + 1))
    path.write_bytes(gzip.compress("\n".join(["n-gram\tcount", "", *map(line, counts, counts.values())]).encode()))
    return ncm.link(TEXT, None, ncm.Linking(ngrams=path), ENGLISH)


@pytest.mark.parametrize("lengths", [range(1, 6), [3]])
def test_the_passages_of_a_revision_are_found(tmp_path, lengths):
    is_right = found(tmp_path / "counts.gz", lengths=lengths)["target_id"].str.startswith(KNOWN)
    assert is_right.mean() > 0.85 and is_right.sum() > 0.75 * sum(own.id.startswith(KNOWN) for own in TEXT.passages)


def test_all_formats_give_the_same(tmp_path):
    first, *others = (found(tmp_path / "counts.gz", line, range(1, 3)) for line in LINES.values())
    assert len(first) and all(other.equals(first) for other in others)


def test_a_folder_gives_the_same_as_its_file(tmp_path):
    (tmp_path / "_SUCCESS").touch()  # as Spark leaves it
    alone = found(tmp_path / "_counts.gz", lengths=range(1, 3))
    assert len(alone) and ncm.link(TEXT, None, ncm.Linking(ngrams=tmp_path), ENGLISH).equals(alone)


def test_a_text_that_takes_nothing_gives_an_empty_table(command, tmp_path):
    (tmp_path / "counts.tsv").write_text("purple\t3\ncow\t2\npurple cow\t2\n")
    (tmp_path / "text.txt").write_text("In the beginning God created the heaven and the earth.")
    outcome = command("link", tmp_path / "text.txt", "--ngrams", tmp_path / "counts.tsv", "--lang", "en")
    assert (outcome.status, outcome.out) == (0, "target_id\tscore\ttarget\n")


@pytest.mark.parametrize(
    ("lines", "message"),
    [("the\t3\nthe earth\tmany\n", "line 2: this is no n-gram with a count"), ("the\n", "no line has an n-gram")],
)
def test_bad_counts_are_named(tmp_path, lines, message):
    (tmp_path / "counts.tsv").write_text(lines)
    with pytest.raises(ncm.NcmError, match=message):
        ncm.link(TEXT, None, ncm.Linking(ngrams=tmp_path / "counts.tsv"), ENGLISH)
