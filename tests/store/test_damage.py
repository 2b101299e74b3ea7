"""Whatever happens to a run's folder, no result is silently wrong and no verdict is lost."""

import os
import random
import shutil
import stat
from pathlib import Path

import pytest

import ncm
from ncm.store import folder as run_folder
from ncm.store.schema import SCHEMAS
from tests.support import ENGLISH, contents, write_table

PAIRS = [("the kyng", "the king")]


@pytest.fixture
def sheet(tmp_path_factory):
    rows = [("erth", "earth", "rejected", 'a "note", here'), ("NA", "null", "accepted", "")]
    return write_table(tmp_path_factory.mktemp("own") / "marks.tsv", ("source", "target", "verdict", "note"), rows)


def read_all(folder):
    run = ncm.open_run(folder)
    return run.variants(), run.edits(), run.coverage(), run.rules(), [run.store.tables.read(name) for name in SCHEMAS]


def test_a_flipped_bit_is_named(own_run, sheet):
    chance = random.Random(1)
    for path in sorted((own_run.folder / "store").iterdir()):
        whole = path.read_bytes()
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(ncm.NcmError, match=f"{path.name}: .* damaged"):
            read_all(own_run.folder)
        if path.stem != "review":  # which a review mends
            with pytest.raises(ncm.NcmError, match=path.name):
                ncm.review(ncm.open_run(own_run.folder), sheet)
        path.write_bytes(whole)


@pytest.mark.parametrize("name", ["store/review.parquet", "review.tsv"])
@pytest.mark.parametrize("content", [None, b"damaged"])
def test_verdicts_survive_while_one_copy_is_whole(own_run, sheet, name, content):
    verdicts, path = ncm.review(own_run, sheet).run.verdicts(), own_run.folder / name
    path.unlink() if content is None else path.write_bytes(content)
    if content and name == "review.tsv":  # it may be the user's work
        with pytest.raises(ncm.NcmError, match="move it out"):
            ncm.mine_pairs(PAIRS, own_run.folder, ENGLISH)
        path.unlink()
    assert ncm.mine_pairs(PAIRS, own_run.folder, ENGLISH).verdicts().equals(verdicts)


def test_verdicts_that_no_copy_has_whole_are_not_dropped_in_silence(own_run, sheet):
    ncm.review(own_run, sheet)
    (own_run.folder / "review.tsv").unlink()
    (own_run.folder / "store" / "review.parquet").write_bytes(b"damaged")
    with pytest.raises(ncm.NcmError, match="your verdicts are damaged"):
        ncm.mine_pairs(PAIRS, own_run.folder, ENGLISH)


def test_an_open_run_follows_a_review_and_refuses_another_mining(own_run, sheet):
    assert len(own_run.lookup("erth"))
    ncm.review(ncm.open_run(own_run.folder), sheet)
    assert "earth" not in own_run.lookup("erth")["target"].tolist()
    ncm.mine_pairs(PAIRS, own_run.folder, ENGLISH)
    for read in (own_run.edits, own_run.variants, lambda: own_run.passage("1"), lambda: ncm.audit(own_run)):
        with pytest.raises(ncm.NcmError, match="mined again"):
            read()


def test_commands_work_from_inside_the_run_and_move_nothing(own_run, sheet, command, genesis_files, monkeypatch):
    monkeypatch.chdir(own_run.folder)
    assert command("mine", *genesis_files[:2], "--lang", "en", "-o", ".").status == 0
    shutil.copy(sheet, "my.tsv")
    assert command("review", ".", "my.tsv").status == 0
    assert (len(ncm.open_run(".").verdicts()), Path("my.tsv").read_bytes()) == (2, sheet.read_bytes())
    assert list(own_run.folder.parent.iterdir()) == [own_run.folder]


def test_a_run_keeps_its_modes(own_run, sheet):
    modes = {own_run.folder: 0o700, own_run.folder / "store": 0o750, own_run.folder / "variants.tsv": 0o600}
    for path, mode in modes.items():
        path.chmod(mode)
    ncm.review(own_run, sheet)
    ncm.mine_pairs(PAIRS, own_run.folder, ENGLISH)
    assert {path: stat.S_IMODE(path.stat().st_mode) for path in modes} == modes


def test_a_table_that_is_held_open_leaves_both_runs_whole(own_run, monkeypatch):
    def rename(path, target, rename=Path.rename):
        if path == own_run.folder / "variants.tsv":
            raise PermissionError(13, "used by another process")
        return rename(path, target)

    before, kept = contents(own_run.folder), own_run.folder.with_name("run-new-1")
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(ncm.NcmError, match=f"kept in {kept}"):
        ncm.mine_pairs(PAIRS, own_run.folder, ENGLISH)
    assert contents(own_run.folder) == before
    assert ncm.open_run(kept).pairs()["target"].tolist() == ["the king"]


@pytest.mark.parametrize("moves", [1, 9, 17, 25, 31])
def test_a_run_comes_back_after_a_process_was_killed_while_it_exchanged_the_files(
    own_run, tmp_path, monkeypatch, moves
):
    def move(*arguments, move=run_folder._move, done=iter(range(99))):  # noqa: B008
        if next(done) == moves:
            shutil.copytree(tmp_path / "live", tmp_path / "killed")
        move(*arguments)

    before = contents(own_run.folder)
    shutil.copytree(own_run.folder, tmp_path / "live" / "run")
    monkeypatch.setattr(run_folder, "_move", move)
    ncm.mine_pairs(PAIRS, tmp_path / "live" / "run", ENGLISH)
    with pytest.raises(ncm.NcmError, match="no such file"):
        ncm.mine_pairs(tmp_path / "absent.tsv", tmp_path / "killed" / "run", ENGLISH)
    assert contents(tmp_path / "killed") == {f"run/{name}": content for name, content in before.items()}


@pytest.mark.parametrize(("old", "new"), [('"code": "en"', '"code": "el"'), ('"lacunae"', '"lacunad"'), ("}", "")])
def test_a_damaged_manifest_is_named(own_run, old, new):
    path = own_run.folder / "run.json"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ncm.NcmError, match=r"run.json: this file is damaged; .* review.tsv"):
        ncm.open_run(own_run.folder)


def test_the_findings_of_another_run_make_no_report(genesis_run, tmp_path):
    run = ncm.mine_pairs(PAIRS, tmp_path / os.fsdecode(b"l\xf6"), ENGLISH)
    assert ncm.write_report(run).exists()
    with pytest.raises(ncm.NcmError, match="another run"):
        ncm.write_report(run, findings=ncm.audit(genesis_run))
