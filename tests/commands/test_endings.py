"""Commands that are stopped, run out of room, or lose their reader."""

import os
import resource
import subprocess
import sys
import time

from tests.support import ROOT, contents, write_table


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
