import pytest

import ncm
from tests.support import ENGLISH, verses, version


@pytest.fixture(scope="session")
def tyndale_run(tmp_path_factory):
    versions = [version(name, verses(name)) for name in ("tyndale", "kjv")]
    return ncm.mine(versions, tmp_path_factory.mktemp("tyndale") / "run", ENGLISH)


@pytest.fixture(scope="session")
def normalizer(tyndale_run):
    return ncm.load_normalizer(tyndale_run)
