import pytest

import ncm
from tests.support import ENGLISH, mined_pairs, verse_pairs, write_table

COLUMNS = ("source_version", "target_version", "source", "target")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One large comparison and three small ones: each with its own book, and with one book for the small ones."""
    folder = tmp_path_factory.mktemp("books")
    rows = [
        ("tyndale", f"quoter {number % 3}" if number % 2 else "kjv", *pair)
        for number, pair in enumerate(verse_pairs("tyndale", "kjv", 20))
    ]
    table = write_table(folder / "pairs.tsv", COLUMNS, rows)
    own = ncm.mine_pairs(table, folder / "own", ENGLISH)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ncm.bits.pooling.MAX_CODEBOOKS", 1)
        return own, ncm.mine_pairs(table, folder / "shared", ENGLISH)


def test_only_the_largest_comparisons_have_their_own_rules(runs):
    own, shared = (run.rules() for run in runs)
    assert [*shared["target_version"].unique()] == ["kjv", "other targets"]
    assert shared["count"].sum() == own["count"].sum()
    assert len(shared) < len(own)


def test_sharing_shortens_the_code_of_small_comparisons_alone(runs):
    own, shared = (run.comparisons().set_index("target_version")["bits"] for run in runs)
    assert shared["kjv"] == own["kjv"]
    assert shared.sum() < own.sum()


def test_pairs_keep_their_versions_and_programs(runs):
    own, shared = (run.edits().drop(columns=["bits", "condition", "class", "type"]) for run in runs)
    assert shared.equals(own)
    assert all(ncm.replay(pair.source, pair.program) == pair.target for pair in mined_pairs(runs[1]))


def test_dictionary_and_audit_still_tell_the_versions_apart(runs, tmp_path):
    own, shared = (ncm.dictionary(run, ncm.Goal(to="quoter 1")).set_index("source") for run in runs)
    assert shared.loc["vnto", "count"] == own.loc["vnto", "count"]
    # Policies of letters rest on the types of their words, which differ with the book.
    own, shared = (ncm.audit(run).policies().query("scope == 'words'").reset_index(drop=True) for run in runs)
    own, shared = (table.drop(columns=["class", "type", "kind"]) for table in (own, shared))
    assert own["target_version"].nunique() > 1
    assert shared.equals(own)
    ncm.write_report(runs[1], tmp_path / "report.html")
