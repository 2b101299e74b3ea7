"""A real scheduler and real worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import ncm
from ncm.core.workers import Silence
from tests.support import ENGLISH, ROOT, contents, run_python, verses, version


@pytest.fixture
def cluster(tmp_path, size):
    """The scheduler's address, its `size` workers, and its own process."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", str(tmp_path / "scheduler.json")]
            process = stack.enter_context(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", 0)
        options = "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path
        workers = [start("worker", *options) for _ in range(size)]
        while not (tmp_path / "scheduler.json").exists() or not (tmp_path / "scheduler.json").read_text().endswith("}"):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        with pytest.importorskip("distributed").Client(address) as client:
            client.wait_for_workers(size, 120)
        yield address, workers, scheduler


class Killer(Silence):
    """Kills a worker once the first shard of the second round is back."""

    def __init__(self, worker):
        self.worker = worker

    def step(self, stage, done, total):
        if stage.endswith("round 2") and done == 1 < total:
            self.worker.kill()


@pytest.mark.parametrize("size", [2])
def test_a_cluster_that_loses_a_worker_writes_the_same_bytes(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("ncm.text.corpus.SHARD_PAIRS", 60)
    address, workers, _ = cluster
    versions = [version(name, verses(name, 10)) for name in ("tyndale", "kjv", "web")]
    ncm.mine(versions, tmp_path / "threads", ENGLISH)
    ncm.mine(versions, tmp_path / "cluster", ENGLISH, scheduler=address, progress=Killer(workers[0]))
    assert [worker.poll() is None for worker in workers] == [False, True]
    assert contents(tmp_path / "cluster") == contents(tmp_path / "threads")


@pytest.mark.parametrize("size", [1])
def test_a_scheduler_that_dies_gives_one_line(cluster, genesis_files, tmp_path):
    address, _, scheduler = cluster
    script = """
import os, sys
from ncm.cli import main, terminal
terminal.ProgressBars.step = lambda _, stage, done, total: stage.endswith("round 2") and os.kill(victim, 9)
victim = int(sys.argv.pop())
main.main()
"""
    options = "--lang", "en", "-o", tmp_path / "run", "--scheduler", address
    process = run_python("-c", script, "mine", *genesis_files, *options, scheduler.pid)
    assert process.stderr.decode().splitlines() == [f"ncm: the scheduler at {address} has stopped"]
    assert not (tmp_path / "run").exists()


def test_a_scheduler_that_is_not_there_is_named(command, genesis_files, tmp_path, monkeypatch):
    monkeypatch.setattr("ncm.core.cluster._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        status, _, err = command("mine", *genesis_files, "-o", tmp_path / "run", "--scheduler", address)
    assert status == 1
    assert f"no Dask scheduler answers at {address}" in err
    assert not any(tmp_path.iterdir())


def test_by_default_no_socket_is_opened(genesis_files, tmp_path, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert len(ncm.mine(genesis_files[:2], tmp_path / "run", ENGLISH).variants())
