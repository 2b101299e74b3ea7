import textwrap

import pytest

import ncm
from tests.support import verses

VERSES = list(verses("kjv", 2).values())
PARAGRAPHS = [" ".join(VERSES[start : start + 7]) for start in range(0, len(VERSES), 7)]
LAYOUTS = {
    "a line each": "\n".join(PARAGRAPHS),
    "blank lines": "\n\n\n".join(PARAGRAPHS),
    "wrapped": "\n \n".join(textwrap.fill(text, 70) for text in PARAGRAPHS).replace("\n", "\r\n"),
    "wrapped and indented": "\n".join(textwrap.fill(text, 60, initial_indent="  ") for text in PARAGRAPHS),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_paragraphs_are_found_and_named_by_their_first_line(layout, tmp_path):
    path = tmp_path / "novel.txt"
    path.write_bytes(LAYOUTS[layout].encode())
    passages, lines = ncm.read_versions(path)[0].passages, LAYOUTS[layout].splitlines()
    assert [passage.text.split() for passage in passages] == [text.split() for text in PARAGRAPHS]
    assert all(passage.text.startswith(lines[int(passage.id[1:]) - 1].strip()) for passage in passages)


def test_a_file_of_white_space_is_refused(tmp_path):
    (tmp_path / "blank.txt").write_text(" \n\n", "utf-8-sig")
    with pytest.raises(ncm.NcmError, match="empty"):
        ncm.read_versions(tmp_path / "blank.txt")
