import pytest

import ncm
from ncm.text import corpus
from tests.support import contents, run_python

# Small shards, so that a small input has many of them to finish out of order.
SHARD_CHARACTERS = 20_000
MINE = f"""
import sys, ncm, ncm.text.corpus
ncm.text.corpus.SHARD_CHARACTERS = {SHARD_CHARACTERS}
ncm.mine(sys.argv[2:], sys.argv[1], ncm.Settings(lang="en"), threads=2)
"""


def mine_in_small_shards(files, out, threads):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "SHARD_CHARACTERS", SHARD_CHARACTERS)
        return ncm.mine(files, out, ncm.Settings(lang="en"), threads=threads)


@pytest.fixture(scope="module")
def one_thread(genesis_files, tmp_path_factory):
    run = mine_in_small_shards(genesis_files, tmp_path_factory.mktemp("one-thread") / "run", 1)
    assert len(list(run.store.shards())) > 8
    return contents(run.folder)


@pytest.mark.parametrize("threads", [2, 7])
def test_any_number_of_threads_gives_the_same_bytes(threads, one_thread, genesis_files, tmp_path):
    assert contents(mine_in_small_shards(genesis_files, tmp_path / "run", threads).folder) == one_thread


@pytest.mark.parametrize("seed", ["1", "2"])
def test_any_hash_seed_gives_the_same_bytes(seed, one_thread, genesis_files, tmp_path):
    process = run_python("-c", MINE, tmp_path / "run", *genesis_files, PYTHONHASHSEED=seed)
    assert process.returncode == 0, process.stderr
    assert contents(tmp_path / "run") == one_thread
