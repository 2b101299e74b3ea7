from unittest.mock import Mock

import pandas as pd
import pytest

import ncm


@pytest.mark.parametrize(
    ("name", "old", "new", "options"),
    [
        ("a.txt", "vnto vs\r\n\r\n  sayde he", "unto us\r\n\r\n  said he", {}),
        ("a.txt", "", "", {}),
        (
            "a.txt",
            "Text, my Lord, text.\nvnto vs, sayde he, vnto vs",
            "Text, my Lord, text.\nunto us, said he, unto us",
            {},
        ),
        ("a.txt", "<?> vnto vs", "<?> unto us", {}),
        ("a.txt", "id\ttext\nvnto\tvnto\n", "id\ttext\nvnto\tunto\n", {}),
        ("a.csv", "text,note\nvnto,<p>vnto</p>\n", "text,note\nunto,<p>vnto</p>\n", {}),
        ("a.txt", "vnto\n\n Sonne \n", "unto\n\n Son \n", {"word_per_line": True}),
        ("a.tsv", 'id\ttext\tnote\nvnto\t"vnto vs\tvnto\n', 'id\ttext\tnote\nvnto\t"unto us\tvnto\n', {}),
        ("a.csv", 'vnto\nID;Text\nvs;"vnto; ""vs""\nsayde"\n', 'vnto\nID;Text\nvs;"unto; ""us""\nsaid"\n', {}),
        ("a.csv", "text,Old Line\nvnto,vnto\n", "text,Old Line\nvnto,unto\n", {"column": "old line"}),
    ],
)
def test_only_the_words_of_the_text_change(normalizer, tmp_path, name, old, new, options):
    (tmp_path / name).write_bytes(old.encode())
    ncm.normalize_file(normalizer, tmp_path / name, tmp_path / "out", changes=tmp_path / "changes", **options)
    assert (tmp_path / "out").read_bytes() == new.encode()
    changes = pd.read_csv(tmp_path / "changes", sep="\t")
    assert len(changes) or not old
    for change in changes.itertuples():
        assert old[change.start : change.end] == change.old
        assert change.line == 1 + old[: change.start].count("\n")


def test_a_line_of_any_length_is_streamed(normalizer, tmp_path):
    (tmp_path / "a.txt").write_text("vnto the sonne " * 40_000, encoding="utf-8")
    out = Mock()
    ncm.normalize_file(normalizer, tmp_path / "a.txt", out)
    parts = [call.args[0] for call in out.write.call_args_list]
    assert len(parts) > 1
    assert b"".join(parts) == b"unto the son " * 40_000


def test_the_command_writes_text_and_changes(genesis_run, command, tmp_path):
    old, new, changes = (tmp_path / name for name in ("old.txt", "new.txt", "changes.tsv"))
    old.write_text("señor sayde vnto vs\n", encoding="utf-8")
    options = "--to", "kjv", "--protect", "vs,señor", "-o", new, "--changes", changes
    assert command("normalize", genesis_run.folder, old, *options).status == 0
    assert new.read_text(encoding="utf-8") == "señor said unto vs\n"
    table = pd.read_csv(changes, sep="\t")
    assert table[["start", "new", "reason"]].to_numpy().tolist() == [
        [6, "said", "letter rules"],
        [12, "unto", "dictionary"],
    ]


def test_the_command_never_writes_over_its_input(genesis_run, command, tmp_path):
    (old := tmp_path / "old.txt").write_text("vnto\n", encoding="utf-8")
    assert command("normalize", genesis_run.folder, old, "-o", old).status != 0
    assert old.read_text(encoding="utf-8") == "vnto\n"
