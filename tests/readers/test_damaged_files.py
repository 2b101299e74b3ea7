"""Whatever has happened to a file, it gives a result or one line that names it."""

import gzip
import io
import random
import re
import zipfile
from datetime import datetime
from functools import partial

import docx
import lz4.frame
import pandas as pd
import pytest

import ncm
from ncm.api.inputs import linked_pairs
from ncm.readers.layout import Layout
from ncm.readers.pairs.tracer import read_tracer
from ncm.readers.word_pairs import read_word_pairs
from tests.readers.support import VERSION_CASES, write_files
from tests.support import cases

ROUNDS = 25
STRAYS = [
    *(b"\0", b"\xff", b"\xc3", b"\r", b"\n", b"\t", b'"', b"\\", b"<", b"&", b"|", b",", b"-", b"+", b" ", b""),
    *(b"null", b"[]", b"{}", b"true", b"-1", b"1e999", b"9" * 5000, "²".encode(), b"\\ud800", b"\\v ", b"\\c "),
]
TABLE = pd.DataFrame({"id": ["1", "2"], "source": ["the kyng", "señor"], "target": ["the king", "sir"]})


def damaged(content, chance):
    """Cut short, or with some words or bytes lost, doubled or replaced. Whole words often leave the syntax sound."""
    for _ in range(chance.randint(1, 3)):
        words = [match.span() for match in re.finditer(rb'"[^"]*"|<[^<>]*>|\w+|\[[^][]*\]', content)] or [(0, 0)]
        start = chance.randrange(len(content) + 1)
        start, end = chance.choice([chance.choice(words), (start, start + chance.choice([0, 1, 9, len(content)]))])
        other = content[slice(*chance.choice(words))]
        content = (
            content[:start] + chance.choice([chance.choice(STRAYS), other, b"", chance.randbytes(1)]) + content[end:]
        )
    return content


def check_survives(path, read, damage=damaged):
    sound = path.read_bytes()
    chance = random.Random(sound)
    for _ in range(ROUNDS):
        path.write_bytes(damage(sound, chance))
        try:
            for text in read():
                text.encode()
        except ncm.NcmError as error:
            (line,) = str(error).splitlines()
            assert line.startswith(str(path.parent))
    path.write_bytes(sound)


def version_texts(path, settings=None):
    versions = ncm.read_versions(path, settings)
    assert versions
    return [version.name + passage.id + passage.text for version in versions for passage in version.passages]


def pair_texts(path):
    return [passage.id + passage.text for pair in linked_pairs(path) for passage in pair.source + pair.target]


def link_texts(corpus, links):
    return [link.source.text + link.target.text for link in read_tracer(corpus, links, Layout())]


@pytest.mark.parametrize("case", VERSION_CASES)
def test_damaged_versions(case, tmp_path):
    read = partial(version_texts, write_files(case, tmp_path)[0], ncm.Settings(**case.get("settings", {})))
    for name in case["files"]:
        check_survives(tmp_path / name, read)


@pytest.mark.parametrize("case", cases("linked_pairs"))
def test_damaged_pairs(case, tmp_path):
    paths = write_files(case, tmp_path)
    for name in case["files"]:
        check_survives(tmp_path / name, partial(link_texts if len(paths) == 2 else pair_texts, *paths))


def test_damaged_word_pairs(tmp_path):
    (tmp_path / "words.txt").write_text("vnto\tunto\nto day\ttoday\nſchön\tschön\n", encoding="utf-8")
    check_survives(tmp_path / "words.txt", lambda: map("".join, read_word_pairs(tmp_path / "words.txt")))


def damaged_inside(content, chance):
    """A sound archive with one damaged part."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        victim = chance.choice(
            [name for name in old.namelist() if re.search("sheet1|workbook|Strings|document|styles|Types", name)]
        )
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), chance) if name == victim else old.read(name))
    return result.getvalue()


def write_workbook(path):
    with pd.ExcelWriter(path, engine="xlsxwriter") as writer:
        writer.book.set_properties({"created": datetime(2000, 1, 1)})  # the same bytes each time
        TABLE.to_excel(writer, index=False)


@pytest.mark.parametrize(
    ("name", "write", "damage"),
    [
        ("a.xlsx", write_workbook, damaged),
        ("b.xlsx", write_workbook, damaged_inside),
        ("a.parquet", TABLE.to_parquet, damaged),
        ("a.csv.gz", lambda path: path.write_bytes(gzip.compress(TABLE.to_csv().encode(), mtime=0)), damaged),
        ("a.csv.lz4", lambda path: path.write_bytes(lz4.frame.compress(TABLE.to_csv().encode())), damaged),
    ],
)
def test_damaged_binary_files(name, write, damage, tmp_path):
    write(tmp_path / name)
    for read in (version_texts, pair_texts):
        check_survives(tmp_path / name, partial(read, tmp_path / name), damage)


@pytest.mark.parametrize("damage", [damaged, damaged_inside])
def test_damaged_word_documents(damage, tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1e9)  # the same bytes each time
    document = docx.Document()
    document.add_paragraph("the kyng")
    document.save(tmp_path / "a.docx")
    check_survives(tmp_path / "a.docx", partial(version_texts, tmp_path / "a.docx"), damage)
