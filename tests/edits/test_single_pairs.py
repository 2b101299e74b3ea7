import math
import unicodedata

import pytest

import ncm
from tests.support import cases, mined_pairs, variant_pairs


@pytest.mark.parametrize("case", cases("programs", "words"))
def test_program_of_a_single_pair(case, tmp_path):
    settings = ncm.Settings(**{"lang": "en"} | case.get("settings", {}))
    run = ncm.mine_pairs([(case["source"], case["target"])], tmp_path / "run", settings)
    (pair,), edits = mined_pairs(run), run.edits()

    assert (pair.source, pair.target) == (case["source"], case["target"])
    assert ncm.replay(pair.source, pair.program) == pair.target
    assert all(0 <= bits < math.inf for bits in [pair.bits, *edits["bits"], *run.comparisons()["bits"]])
    assert run.rules()["count"].sum() == len(edits)
    if "edits" in case:
        written = [f"{edit.op}: {edit.source} > {edit.target} ({edit.type})" for edit in edits.itertuples()]
        assert len(written) == len(case["edits"]), written
        for found, expected in zip(written, case["edits"], strict=True):
            assert expected in (found, found.rpartition(" (")[0])
    if "ops" in case:
        assert list(edits["op"]) == case["ops"]
    if "kept" in case:
        changes = edits[edits["op"] != "move"]
        assert not set(case["kept"]) & set(" ".join([*changes["source"], *changes["target"]]).split())
    if "variants" in case:
        listed = sorted(f"{source} > {target}" for source, target in variant_pairs(run))
        assert listed == [unicodedata.normalize("NFC", pair) for pair in case["variants"]]
