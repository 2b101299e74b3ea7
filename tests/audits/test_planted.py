"""An edition is made from the sample by known changes, and the audit must find each of them."""

import re

import pytest

import ncm
from ncm.audits.findings import FINDINGS
from tests.support import ENGLISH, verses, version

BASE = verses("kjv", 24)
REFS = list(BASE)
MISSED = ["Gen.3.9", "Gen.17.9"]  # unto → to
BREAK = REFS.index("Gen.13.1")  # upon → on from here
PLANTED = {
    "Gen.2.17": ("thou shalt not eat of it", "thou shalt eat of it"),
    "Gen.7.6": ("six hundred", "five hundred"),
    "Gen.10.8": ("Nimrod", "Ishmael"),
    "Gen.2.8": (" eastward in Eden", ""),
    "Gen.6.8": ("in the eyes of the LORD", "in the eyes of the LORD and of his holy angels"),
    "Gen.8.13": ("the covering of the ark", "the covering of the akr"),
    "Gen.4.8": ("Cain rose up against Abel his brother", "against Abel his brother Cain rose up"),
    "Gen.12.5": ("to go into", "unto go into"),
}


def edition():
    edited = {}
    for number, (ref, text) in enumerate(BASE.items()):
        text = text if ref in MISSED else re.sub(r"\bunto\b", "to", text).replace("Unto", "To")
        text = re.sub(r"\bupon\b", "on", text) if number >= BREAK else text
        text = text.replace("camels", "horses") if ref.startswith("Gen.24.") and number % 2 else text
        old, new = PLANTED.get(ref, ("", ""))
        assert old in text
        edited[ref] = text.replace(old, new, 1)
    del edited["Gen.5.24"]
    return edited


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return ncm.mine(
        [version("old", BASE), version("new", edition())], tmp_path_factory.mktemp("planted") / "run", ENGLISH
    )


@pytest.fixture(scope="module")
def audit(run):
    return ncm.audit(run)


def rows(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


def test_the_policy_has_its_rate_and_its_exceptions(audit):
    chances = sum(len(re.findall(r"\b[Uu]nto\b", text)) for text in BASE.values())
    missed = [ref for ref in MISSED for _ in re.findall(r"\bunto\b", BASE[ref])]
    later = sum(len(re.findall(r"\bupon\b", BASE[ref])) for ref in REFS[BREAK:])
    assert rows(audit.policies(), "source", "target", "applied", "chances") == [
        ("unto", "to", chances - len(missed), chances),
        ("upon", "on", later, later),
    ]
    assert rows(audit.exceptions(), "source_id", "outcome", "reading") == [(ref, "kept", "unto") for ref in missed]


def test_each_substantive_change_is_found_under_its_kind(audit):
    changes = audit.changes()
    changes = changes[~changes["source"].isin(["camels", "upon"])]
    assert sorted(rows(changes, "kind", "source_id", "source", "target")) == [
        ("addition", "Gen.6.8", "", "and of his holy angels"),
        ("missing passage", "Gen.5.24", BASE["Gen.5.24"], ""),
        ("move", "Gen.4.8", "Cain rose up", "Cain rose up"),
        ("name", "Gen.10.8", "Nimrod", "Ishmael"),
        ("negation", "Gen.2.17", "not", ""),
        ("number", "Gen.7.6", "six hundred", "five hundred"),
        ("omission", "Gen.2.8", "eastward in Eden", ""),
        ("rewording", "Gen.8.13", "ark", "akr"),
    ]
    assert changes["score"].is_monotonic_decreasing
    assert changes["kind"].iloc[0] == "missing passage"


def test_the_break_is_found_at_the_first_chance_after_it(audit):
    first = next(ref for ref in REFS[BREAK:] if " upon " in BASE[ref])
    assert rows(audit.breaks(), "source", "target", "source_id", "rate_before", "rate_after") == [
        ("upon", "on", first, 0, 1)
    ]


def test_slips_are_the_missed_and_reversed_policy_and_the_non_word(audit):
    assert sorted(rows(audit.slips(), "kind", "version", "id", "reading", "expected")) == [
        ("missed", "new", "Gen.17.9", "unto", "to"),
        ("missed", "new", "Gen.3.9", "unto", "to"),
        ("non-word", "new", "Gen.8.13", "akr", "ark"),
        ("reversed", "new", "Gen.12.5", "unto", "to"),
    ]


def test_the_section_gains_and_loses_its_terms(audit):
    assert rows(audit.terms(), "section", "change", "term") == [
        ("Gen.5", "lost", "god"),
        ("Gen.24", "gained", "horse"),
        ("Gen.24", "lost", "camel"),
    ]


def test_the_policy_tells_the_versions_apart_on_held_out_chapters(audit):
    assert ("new", "unto", "to") in rows(audit.fingerprints(), "version", "source", "target")
    telltales = audit.telltales()
    assert {*telltales["source"], *telltales["target"]} == {"unto", "to"}
    assert telltales["right"].iloc[0] >= 0.9 * telltales["held_out"].iloc[0] > 0


def test_the_command_prints_the_findings_with_their_places(command, run, tmp_path):
    outcome = command("audit", run.folder, "-o", tmp_path / "report.html")
    assert outcome.status == 0
    places = "unto → to", *MISSED, "Gen.2.17", "Gen.5.24", "Gen.7.6", "Gen.10.8", "Gen.2.8", "Gen.8.13", "upon → on"
    assert [place for place in places if place not in outcome.out] == []


def test_the_distance_is_the_same_whichever_version_comes_first(audit, tmp_path):
    backwards = ncm.audit(ncm.mine([version("new", edition()), version("old", BASE)], tmp_path / "run", ENGLISH))
    one, other = (found.distances().iloc[0] for found in (audit, backwards))
    assert one["bits_per_word"] == pytest.approx(other["bits_per_word"], rel=0.02)
    assert one["bits_per_word"] == pytest.approx(
        one[["spelling", "dialect", "paradigmatic", "editorial"]].sum(), abs=0.003
    )
    assert one["passages"] == len(BASE) - 1


def test_equal_texts_give_no_finding_and_a_lacking_book_is_only_a_gap(command, tmp_path):
    genesis = verses("kjv", 4)
    romans = {ref: text for ref, text in verses("kjv").items() if ref.startswith("Rom.1.")}
    run = ncm.mine([version("a", genesis | romans), version("b", genesis)], tmp_path / "run", ENGLISH)
    audit = ncm.audit(run)
    assert {name for name in FINDINGS if len(audit.table(name))} == {"distances", "fidelity", "heat", "gaps"}
    assert audit.distances()["bits_per_word"].tolist() == [0]
    assert rows(audit.gaps(), "lacking", "passages", "count") == [("b", "Rom.1.1 – Rom.1.32", 32)]
    assert "No findings" in command("audit", run.folder).out


def test_swapped_names_and_changed_small_words_are_listed(tmp_path):
    source = verses("kjv", 8)
    planted = {
        "Gen.1.7": ("under", "above"),
        "Gen.3.16": ("he said", "she said"),
        "Gen.4.8": ("Cain rose up against Abel", "Abel rose up against Cain"),
        "Gen.4.9": ("my", "thy"),
    }
    target = source | {ref: source[ref].replace(*change) for ref, change in planted.items()}
    changes = ncm.audit(ncm.mine([version("a", source), version("b", target)], tmp_path / "run", ENGLISH)).changes()
    assert sorted(rows(changes, "kind", "source_id", "source", "target")) == [
        ("name", "Gen.4.8", "Abel", "Cain"),
        ("name", "Gen.4.8", "Cain", "Abel"),
        ("rewording", "Gen.1.7", "under", "above"),
        ("rewording", "Gen.3.16", "he", "she"),
        ("rewording", "Gen.4.9", "my", "thy"),
    ]


def test_a_roman_numeral_is_no_name(tmp_path):
    versions = [
        version(name, verses("kjv", 4) | {"Gen.4.27": f"Here ends chapter {numeral} of the book."})
        for name, numeral in (("a", "VII"), ("b", "XXIV"))
    ]
    changes = ncm.audit(ncm.mine(versions, tmp_path / "run", ENGLISH)).changes()
    assert rows(changes, "kind", "source", "target") == [("rewording", "VII", "XXIV")]


def test_a_moved_passage_alone_is_a_finding(command, tmp_path):
    source = verses("kjv", 4)
    target = source | {"Gen.3.14": source["Gen.3.15"], "Gen.3.15": source["Gen.3.14"]}
    out = command("audit", ncm.mine([version("a", source), version("b", target)], tmp_path / "run", ENGLISH).folder).out
    assert "moved passage" in out and "No findings" not in out


def test_both_passages_have_moved_if_another_stands_between_them(tmp_path):
    source = verses("kjv", 4)
    target = source | {"Gen.3.14": source["Gen.3.16"], "Gen.3.16": source["Gen.3.14"]}
    changes = ncm.audit(ncm.mine([version("a", source), version("b", target)], tmp_path / "run", ENGLISH)).changes()
    assert sorted(rows(changes, "kind", "source_id")) == [("moved passage", "Gen.3.14"), ("moved passage", "Gen.3.16")]
