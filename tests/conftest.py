import gc
import os
import shutil
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import ncm
from ncm.cli.main import main
from tests.support import ENGLISH, SENTENCE, verses, write_table

# The same examples on every machine, and no deadline, since a first call may compile.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # with the dictionaries in memory, each full collection is slow


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def genesis_files(tmp_path_factory):
    """Genesis 1 to 12 in three versions, oldest first."""
    folder = tmp_path_factory.mktemp("genesis")
    names = ("tyndale", "kjv", "web")
    return [write_table(folder / f"{name}.tsv", ("ref", "text"), verses(name, 12).items()) for name in names]


@pytest.fixture(scope="session")
def genesis_run(genesis_files, tmp_path_factory):
    """Shared by all tests, so only for reading; `own_run` is a copy to change."""
    return ncm.mine(genesis_files, tmp_path_factory.mktemp("mined") / "run", ENGLISH)


@pytest.fixture
def own_run(genesis_run, tmp_path):
    return ncm.open_run(shutil.copytree(genesis_run.folder, tmp_path / "run"))


@pytest.fixture
def command(monkeypatch, capsys):
    """Call `ncm` in this process. It goes through `main`, which CliRunner would skip, because errors end there."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["ncm", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        code = ending.value.code
        return Outcome(1, out, f"{err}{code}\n") if isinstance(code, str) else Outcome(code or 0, out, err)

    thresholds, handler = gc.get_threshold(), signal.getsignal(signal.SIGTERM)
    yield call
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def mine_words(tmp_path):
    """Mine pairs such as "sonne/son", each in a sentence that is otherwise the same on both sides."""

    def mine(pairs, **settings):
        return ncm.mine_pairs(
            [tuple(map(SENTENCE.format, pair.split("/"))) for pair in pairs],
            tmp_path / "run",
            ncm.Settings(**{"lang": "en", **settings}),
        )

    return mine


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """One for all processes of a test run, so that each language's words are gathered once."""
    base = tmp_path_factory.getbasetemp()
    folder = (
        os.environ.get("NCM_TEST_CACHE") or (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        yield
