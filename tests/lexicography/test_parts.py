"""Every count follows `between` and `within`."""

from itertools import product

import pandas as pd
import pyarrow as pa
import pytest

import ncm
from ncm.store import occurrences
from ncm.text.extents import lies_within

PAIR, VERSIONS = ["source", "target"], ["source_version", "target_version"]
IDS = [
    "Gen.1.1",
    "Gen.1.2+Gen.1.3",
    "Gen.2.1",
    "Gen.10.1",
    "Gen.11.4-5",
    "1John.1.1",
    "John.1.1",
    "L7:1",
    "L7:2",
    "L70",
]


@pytest.mark.parametrize(
    ("name", "rows"),
    {
        "Gen": "01234", "GENESIS 1": "01", "1. Mose 1,3": "1", "Gen.2-10": "23", "Gen 10 – 1 John": "3456", "John": "6",
        "Gen.11.4": "4", "l7": "78", "L7:2 – L70": "89", "Gen.2-1": "", "G.*": "", "": "", "-": "",
        "Gen 1:3-2:1": "12", "Gen.2-99": "234", "L1-69": "78", "1John-John": "", "Gen.1-Nowhere": "",
    }.items(),
)  # fmt: skip
def test_a_part_is_named_as_users_name_it(name, rows):
    pairs = pa.table({"comparison": [0] * 10, "place": range(10), "source_id": IDS, "target_id": IDS})
    assert "".join(map(str, lies_within(pairs, name).nonzero()[0])) == rows


def test_a_range_goes_by_the_ids_and_not_by_the_order_of_the_pairs():
    ids = ["Ps.3.1", "Ps.9.1", "", "Ps.1.1", "Ps.2.1"]
    pairs = pa.table({"comparison": [0] * 5, "place": range(5), "source_id": [*"abcde"], "target_id": ids})
    assert [lies_within(pairs, name).nonzero()[0].tolist() for name in ("Ps.1-3", "b-d")] == [[0, 3, 4], [1, 2, 3]]


def test_the_source_names_a_part_unless_only_the_target_can():
    ids = {"source_id": ["Ps.9.1", "Ps.10.1", "Isa.1.1", "P1"], "target_id": ["Ps.10.1", "Ps.11.1", "Matt.1.1", "P1"]}
    pairs = pa.table({"comparison": [0, 0, 0, 1], "place": [0, 1, 2, 1], **ids})
    assert [lies_within(pairs, name).nonzero()[0].tolist() for name in ("Ps.10", "Matt")] == [[1, 3], [2]]


def test_a_part_that_is_the_whole_has_what_mining_counted(genesis_run, monkeypatch):
    monkeypatch.setattr(occurrences, "_HEAP_SIZE", 4000)
    part = genesis_run.narrowed(ncm.Selection(within="Gen"))
    for name in ("variants", "rules", "comparisons", "spelling_clusters", "glossary"):
        own, whole = (getattr(run, name)().drop(columns="example", errors="ignore") for run in (part, genesis_run))
        pd.testing.assert_frame_equal(own, whole, atol=0.002)
    words = (run.store.words.set_index(["version", "word"])["count"].to_dict() for run in (part, genesis_run))
    assert next(words) == next(words)


def test_a_part_has_its_own_pairs_edits_rules_and_variants(genesis_run):
    part = genesis_run.narrowed(ncm.Selection(between=("WEB", "kjv"), within=("Gen 3", "Gen.5-6")))
    wanted = "source_version == 'kjv' and source_id.str.match('Gen.[356][.]')"
    edits = genesis_run.edits().query(wanted).reset_index(drop=True)
    assert part.versions() == ["kjv", "web"] and part.edits().equals(edits)
    assert part.comparisons()["paired"].item() == len(genesis_run.pairs().query(wanted)) == len(part.pairs()) == 78
    assert part.rules()["count"].sum() == len(edits)
    listed = part.variants(references=True).query("type != 'case'")
    edits = edits[edits["op"] == "substitute"]
    seen = edits.groupby([edits[side].str.lower().str.replace("[`’]", "'", regex=True) for side in PAIR]).size()
    assert listed["count"].tolist() == seen[pd.MultiIndex.from_frame(listed[PAIR])].tolist()
    assert set(listed["versions"]) == {"kjv > web"}
    assert listed["example"].str.match(r"Gen.[356]\.").all() and listed["references"].str.match(r"Gen.[356]\.").all()
    assert ncm.audit(part).changes()["source_id"].str.match(r"Gen.[356]\.").all()
    assert part.citation().endswith("Between web and kjv. Within Gen 3, Gen.5-6.")


def test_versions_names_just_the_pairs_of_versions_that_have_a_variant(genesis_run):
    seen = {pair: {*own.itertuples(False)} for pair, own in genesis_run.concordance().groupby(PAIR)[VERSIONS]}
    for source, target, versions in genesis_run.variants()[[*PAIR, "versions"]].to_numpy():
        groups = ([side.split(", ") for side in group.split(" > ")] for group in versions.split("; "))
        assert {both for group in groups for both in product(*group)} == seen[source, target]
    assert {("tyndale", "kjv"), ("kjv", "web")} in seen.values()


def test_exports_follow_the_part(command, planted_run, tmp_path):
    def exported(name, file):
        assert command("export", planted_run.folder, "--format", name, "--within", "Jonah.2", "-o", file).status == 0
        return file.read_text(encoding="utf-8")

    assert "old\tnew\tships\tvessels\t3\t0.6\t" in exported("renderings", tmp_path / "renderings.tsv")
    assert exported("concordance", tmp_path / "concordance.jsonl").count('"source":"ships"') == 5
    assert exported("tei", tmp_path / "apparatus.xml").count("<ab ") == 5


def test_a_part_without_variants_has_empty_tables(planted_run):
    part = planted_run.narrowed(ncm.Selection(within="Gen.1.1"))
    tables = (
        part.glossary(),
        part.concordance(),
        part.variants(references=True),
        part.places("ship"),
        part.synonym_sets(),
    )
    assert [table.empty and len(table.columns) > 5 for table in tables] == [True] * 5


def test_a_dictionary_is_learned_from_the_part(genesis_run):
    parts = (genesis_run.narrowed(ncm.Selection(between="tyndale,kjv", within=name)) for name in ("Gen.1", "Gen.6"))
    assert ["fyrmament" in set(ncm.dictionary(part)["source"]) for part in parts] == [True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--between kjv", "between takes two versions"),
        ("--between kjv,asv", "no version is named 'asv'; there are 'tyndale', 'kjv', 'web'"),
        ("--between kjv,kjv", "does not compare kjv with kjv"),
        ("--within Gen,Exod", "no passage lies within 'Exod'; the first is 'Gen.1.1'"),
    ],
)
def test_a_part_that_the_run_lacks_is_refused(command, genesis_run, options, message):
    outcome = command("lookup", genesis_run.folder, "earth", *options.split())
    assert (outcome.status, outcome.out, message in outcome.err) == (1, "", True)
