import json

import pytest

import ncm
from ncm.store.folder import writing_run
from tests.support import ENGLISH, contents

PAIRS = [("the kyng", "the king")]


def check_refused(out, message):
    before = contents(out.parent)
    with pytest.raises(ncm.NcmError, match=message):
        ncm.mine_pairs(PAIRS, out, ENGLISH)
    assert contents(out.parent) == before


def test_an_untouched_run_is_replaced(own_run, tmp_path):
    (own_run.folder / ".DS_Store").write_text("left by a file manager")
    assert list(ncm.mine_pairs(PAIRS, own_run.folder, ENGLISH).pairs()["target"]) == ["the king"]
    assert list(tmp_path.iterdir()) == [own_run.folder]


@pytest.mark.parametrize("name", ["thesis.txt", "run.json"])
def test_a_folder_that_is_no_run_is_left_alone(name, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / name).write_text('{"by": "somebody else"}')
    check_refused(tmp_path / "mine", "not a run")


def test_a_file_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    check_refused(tmp_path / "thesis.txt", "not a run")


@pytest.mark.parametrize(
    ("name", "cause"), [("variants.tsv", "changed"), ("notes.txt", "added"), ("store/notes.txt", "added")]
)
def test_a_run_with_work_of_the_user_is_left_alone(name, cause, own_run):
    with (own_run.folder / name).open("a") as file:
        file.write("my note\n")
    check_refused(own_run.folder, f"{name}: this file was {cause}")


@pytest.mark.parametrize("points_to", [".", "nowhere"])
def test_a_link_that_the_user_added_is_left_alone(points_to, own_run, tmp_path_factory):
    (own_run.folder / "sources").symlink_to(tmp_path_factory.mktemp("elsewhere") / points_to)
    check_refused(own_run.folder, "sources: this file was added")


def test_a_run_of_a_later_format_is_left_alone(own_run):
    (own_run.folder / "run.json").write_text(json.dumps(own_run.manifest | {"format": 99}))
    check_refused(own_run.folder, "upgrade")


def test_an_interrupted_run_leaves_the_earlier_one(own_run, tmp_path):
    def interrupted():
        yield from PAIRS
        raise KeyboardInterrupt

    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        ncm.mine_pairs(interrupted(), own_run.folder, ENGLISH)
    assert contents(tmp_path) == before


def test_a_file_added_while_mining_is_kept(own_run):
    def adding():
        (own_run.folder / "notes.txt").write_text("my note")
        yield from PAIRS

    with pytest.raises(ncm.NcmError, match="added"):
        ncm.mine_pairs(adding(), own_run.folder, ENGLISH)
    assert (own_run.folder / "notes.txt").read_text() == "my note"


def test_a_second_writer_is_refused(tmp_path):
    with writing_run(tmp_path / "run"):
        check_refused(tmp_path / "run", "another process")


def test_a_run_that_a_killed_process_had_set_aside_comes_back(own_run, tmp_path):
    before = contents(tmp_path)
    (tmp_path / ".run.partial").mkdir()
    own_run.folder.rename(tmp_path / ".run.partial" / "old")
    with pytest.raises(ncm.NcmError, match="no such file"):
        ncm.mine_pairs(tmp_path / "absent.tsv", own_run.folder, ENGLISH)
    assert contents(tmp_path) == before
