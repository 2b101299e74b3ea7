"""Commands that are stopped, run out of room, or lose their reader."""

import os
import resource
import subprocess
import sys
import time

import pandas as pd
import pytest

import ncm
from tests.support import ROOT, contents, run_python, version, write_table


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, ROOT / "cli.py", *arguments], stderr=subprocess.PIPE, text=True, **options)


def test_a_process_that_is_stopped_leaves_the_earlier_run(own_run, genesis_files, tmp_path):
    before = contents(tmp_path)
    process = start("mine", *reversed(genesis_files), "--lang", "en", "-o", own_run.folder)
    while process.poll() is None and not (tmp_path / ".run.partial" / "new").exists():
        time.sleep(0.002)
    process.terminate()
    assert (process.communicate()[1].split(), process.returncode) == (["Aborted!"], 1)
    assert contents(tmp_path) == before


def test_a_full_disk_gives_one_line_and_leaves_the_earlier_run(command, own_run, genesis_files, tmp_path):
    before, limits = contents(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        outcome = command("mine", *genesis_files, "--lang", "en", "-o", own_run.folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    (line,) = outcome.err.splitlines()
    assert "no room to write the run" in line
    assert contents(tmp_path) == before


def test_a_closed_pipe_ends_quietly(tmp_path):
    pairs = write_table(tmp_path / "pairs.tsv", ("source", "target"), [("kyng", "king")])
    reader, writer = os.pipe()
    os.close(reader)
    process = start("align", "--pairs", pairs, "--lang", "und", stdout=writer)
    os.close(writer)
    assert process.communicate()[1] == ""


@pytest.mark.parametrize("room", [2_000, 100_000])
def test_a_full_disk_during_an_export_gives_one_line_and_leaves_the_earlier_file(genesis_run, tmp_path, room):
    (tmp_path / "list.xlsx").write_text("earlier")
    process = start(
        *("export", genesis_run.folder, "--format", "xlsx", "-o", tmp_path / "list.xlsx"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    (line,) = process.communicate()[1].splitlines()
    assert "list.xlsx: it could not be written" in line
    assert contents(tmp_path) == {"list.xlsx": b"earlier"}


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    """A file stands where each folder would be made, which stops even root."""
    (tmp_path / "__pycache__").touch()
    (tmp_path / "one.py").write_text("from ncm.core.kernels import kernel\nprint(kernel(lambda: 6 * 7)())")
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "__pycache__" / "home"))
    process = run_python(tmp_path / "one.py", **nowhere)
    assert (process.stdout, process.stderr) == (b"42\n", b"")


def test_half_a_character_or_an_unknown_table_is_an_error_of_ncm(genesis_run, tmp_path):
    half = "the \ud83d king"
    for call in (
        lambda: ncm.mine_pairs([(half, "the king")], tmp_path / "run"),
        lambda: ncm.mine_pairs(pd.DataFrame({"source": [half], "target": "a"}, dtype=object), tmp_path / "run"),
        lambda: ncm.mine([version("a", {"1": half}), version("b", {"1": "the king"})], tmp_path / "run"),
        lambda: ncm.load_normalizer(genesis_run)(half),
        lambda: genesis_run.lookup(half),
        lambda: genesis_run.passage(half),
    ):
        with pytest.raises(ncm.NcmError, match="half a character"):
            call()
    with pytest.raises(ncm.NcmError, match="no table 'nope'; there are distances"):
        ncm.audit(genesis_run).table("nope")
