import pytest

import ncm
from tests.support import SENTENCE, version

# No language, so that no list can tell. The southern edition has missed one "tarumet".
WORDS = [
    *["tarumet/taroumet"] * 3, "tarumet/tarumet", "belumis/beloumis", "kasumen/kasoumen",
    *["zhabo/fennik"] * 3, "wegart/pilos", "wegart/wegart", "wegart/wegart", "dorrimal/dorimal",
]  # fmt: skip


def dialect(tmp_path, names, varieties):
    sides = [
        version(name, {str(n): SENTENCE.format(pair.split("/")[name == "south"]) for n, pair in enumerate(WORDS)})
        for name in names
    ]
    variants = ncm.mine(sides, tmp_path / "run", ncm.Settings(lang="qaa", varieties=varieties)).variants(
        ncm.Selection(min_confidence=0)
    )
    assert {"wegart", "dorrimal"} <= set(variants["source"])
    return dict(variants[variants["class"] == "dialect"][["source", "reason"]].to_numpy())


def test_what_regularly_divides_two_varieties_is_dialect(tmp_path):
    regular = "regular between the varieties: nothing → o"
    assert dialect(tmp_path, ["north", "south"], {"north": "N", "south": "S"}) == {
        **dict.fromkeys(["tarumet", "belumis", "kasumen"], regular),
        "zhabo": "each variety prefers its own word",
    }


@pytest.mark.parametrize("varieties", [{}, {"north": "N"}, {"north": "N", "south": "N"}])
def test_without_two_varieties_nothing_is(tmp_path, varieties):
    assert dialect(tmp_path, ["north", "south"], varieties) == {}


def test_what_also_divides_one_variety_is_no_dialect(tmp_path):
    assert dialect(tmp_path, ["north", "east", "south"], {"north": "N", "east": "S", "south": "S"}) == {}


def test_a_variety_of_no_version_is_refused(command, genesis_files, tmp_path):
    outcome = command("mine", *genesis_files[1:], "--variety", "kvj=old", "-o", tmp_path / "run")
    assert (outcome.status, "named 'kvj'; there are 'kjv', 'web'" in outcome.err) == (1, True)
