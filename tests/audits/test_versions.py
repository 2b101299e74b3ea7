"""Findings that need several versions, and the audit as files."""

import re

import pandas as pd

import ncm
from ncm.audits.findings import FINDINGS
from tests.support import ENGLISH, contents, verses, version, write_table


def test_the_tree_joins_a_copy_to_its_source_and_shared_errors_betray_it(tmp_path):
    kjv = verses("kjv", 3)
    copied = kjv | {"Gen.2.11": kjv["Gen.2.11"].replace("Havilah", "Hazilath")}
    recopied = {ref: text.replace("unto", "to") for ref, text in copied.items()}
    texts = {"web": verses("web", 3), "copy": copied, "asv": verses("asv", 3), "second copy": recopied}
    audit = ncm.audit(ncm.mine([version(*item) for item in texts.items()], tmp_path / "run", ENGLISH))
    assert re.fullmatch(
        r"\(web:0,\(asv:\d+,\(copy:0,'second copy':0\)100:\d+\):\d+\);", audit.tree()["newick"].iloc[-1]
    )
    shared = audit.shared_readings().set_index("reading").loc["Hazilath"]
    assert shared[["source_version", "target_version", "source_id", "others"]].tolist() == [
        "copy",
        "second copy",
        "Gen.2.11",
        "Havilah",
    ]


def test_a_verse_in_another_place_has_moved_but_one_with_another_number_has_not(tmp_path):
    old = verses("kjv", 3)
    texts = [text for ref, text in old.items() if ref != "Gen.2.10"]
    texts.insert(45, old["Gen.2.10"])
    run = ncm.mine([version("old", old), version("new", dict(zip(old, texts, strict=True)))], tmp_path / "run", ENGLISH)
    changes = ncm.audit(run).changes()
    assert changes[["kind", "source_id", "target_id"]].to_numpy().tolist() == [
        ["moved passage", "Gen.2.10", "Gen.2.15"]
    ]


def test_among_many_works_the_audit_says_who_quotes_most_faithfully(command, tmp_path):
    kjv, quoted = verses("kjv", 3), {name: verses(name, 3) for name in ("kjv", "asv", "web")}
    rows = [
        ("bible", f"{name} {number}", ref, f"p{number}", kjv[ref], quoted[name][ref])
        for name in quoted
        for number, ref in enumerate(kjv)
    ]
    header = "source_version", "target_version", "source_id", "target_id", "source", "target"
    run = ncm.mine_pairs(write_table(tmp_path / "pairs.tsv", header, rows), tmp_path / "run", ENGLISH)
    audit = ncm.audit(run)
    fidelity = audit.fidelity()
    means = fidelity.groupby(fidelity["version"].str[:3])[["verbatim", "bits_per_word"]].mean()
    assert len(fidelity) == len(rows)
    assert 1 == means["verbatim"]["kjv"] > means["verbatim"]["asv"] > means["verbatim"]["web"]
    assert 0 == means["bits_per_word"]["kjv"] < means["bits_per_word"]["asv"] < means["bits_per_word"]["web"]
    assert audit.tree().empty and "quotations" in audit.tree_note()
    assert "Most faithful" in command("audit", run.folder).out


def test_a_finding_is_exported_as_its_table(genesis_run, tmp_path):
    ncm.export(genesis_run, "policies", tmp_path / "out.tsv")
    written = pd.read_csv(tmp_path / "out.tsv", sep="\t", keep_default_na=False)
    pd.testing.assert_frame_equal(written, ncm.audit(genesis_run).policies(), check_dtype=False)
    assert len(written)


def test_each_table_has_its_method_and_is_named_in_the_help(command):
    listed = command("export", "--help").out
    assert [name for name in FINDINGS if name not in listed or not hasattr(ncm.Audit, name)] == []


def test_the_report_stands_beside_the_run_and_replaces_nothing_else(command, tmp_path):
    run = ncm.mine_pairs([("the sonne of the kyng", "the son of the king")], tmp_path / "run", ENGLISH)
    before, report = contents(run.folder), tmp_path / "run-audit.html"
    report.write_text("my notes")
    for options in ((), ("-o", run.folder / "variants.tsv"), ("-o", tmp_path / "no" / "such.html")):
        outcome = command("audit", run.folder, *options)
        assert (outcome.status, outcome.out, len(outcome.err.splitlines())) == (1, "", 1)
    assert report.read_text() == "my notes"
    report.unlink()
    first = ncm.write_report(run).read_bytes()
    assert command("audit", run.folder).status == 0
    assert report.read_bytes() == first
    assert contents(run.folder) == before
