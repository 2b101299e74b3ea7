import pytest

import ncm
from tests.support import verses, version

FRAME = "Then {} told Aaron: we saw {}near Mount Sinai yesterday evening."
NAMES = ["Moses", "Miriam", "Joshua", "Caleb", "Jethro", "Nadab", "Abihu"]
# What the later version has for "ships" in chapter 1, and in chapter 2.
FATES = [["boats"] * 4 + ["ships", "", "[…]"], ["boats", "vessels", "vessels", "vessels", "Ships"]]


@pytest.fixture(scope="session")
def planted_run(tmp_path_factory):
    """Besides FATES, the later version has "ship" twice where the earlier has "boat"."""
    old, new = verses("kjv", 1), verses("kjv", 1)
    rows = [(f"Jonah.{n}.{at}", "ships", fate) for n, fates in enumerate(FATES, 1) for at, fate in enumerate(fates, 1)]
    for (ref, *words), name in zip(
        [*rows, *[(f"Jonah.3.{n}", "boat", "ship") for n in (1, 2)]], NAMES * 2, strict=True
    ):
        old[ref], new[ref] = (FRAME.format(name, f"{word} ".lstrip()) for word in words)
    settings = ncm.Settings(lang="en", lacunae="[…]")
    return ncm.mine([version("old", old), version("new", new)], tmp_path_factory.mktemp("planted") / "run", settings)
