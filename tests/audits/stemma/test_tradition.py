"""Copies of Genesis 1 to 3, whose descent is known."""

import random
import re

import pytest

import ncm
from tests.support import ENGLISH, verses, version, write_table

TEXT = verses("kjv", 3)
STOCK = sorted({word for text in verses("kjv", 9).values() for word in re.findall("[a-z]{5,}", text)})


def copy(text, seed, slips=12):
    """Replace one word in each of some verses."""
    rng, copied = random.Random(seed), dict(text)
    for ref in rng.sample([*text], slips):
        old = rng.choice(re.findall("[a-z]{3,}", text[ref]))
        copied[ref] = re.sub(rf"\b{old}\b", rng.choice(STOCK), text[ref], count=1)
    return copied


def respelt(text):
    return {
        ref: re.sub(r"\Bv\B", "u", own).replace("ing ", "yng ").replace("unto", "vnto") for ref, own in text.items()
    }


def families(newick):
    found, stack = set(), [set()]
    for token in re.findall(r"[()]|[a-z]\w*", newick):
        if token == "(":
            stack.append(set())
        elif token == ")":
            found.add(" ".join(sorted(inner := stack.pop())))
            stack[-1] |= inner
        else:
            stack[-1].add(token)
    return found


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Spelling cuts across the families, two fragments have no verse in common, and mixed draws on two."""
    north, south = copy(TEXT, 1, 30), copy(TEXT, 2, 60)
    north["Gen.2.11"] = north["Gen.2.11"].replace("Havilah", "Egypt")
    texts = {"old": TEXT, "n1": respelt(copy(north, 3)), "n2": copy(north, 4), "s1": copy(south, 5, 40)}
    texts |= {"s2": respelt(copy(south, 6)), "w": copy(TEXT, 7, 60)}
    texts |= {"head": dict([*copy(north, 8).items()][:45]), "tail": dict([*copy(south, 9).items()][45:])}
    texts["mixed"] = {ref: texts["w" if at % 3 else "s1"][ref] for at, ref in enumerate(TEXT)}
    return ncm.mine([version(*item) for item in texts.items()], tmp_path_factory.mktemp("copies") / "run", ENGLISH)


@pytest.fixture(scope="module")
def audit(run):
    return ncm.audit(run)


def test_the_tree_follows_descent_and_not_spelling(audit):
    tree = audit.tree()
    assert {"head n1 n2", "s1 s2 tail", "mixed w"} <= families(tree["newick"].iloc[-1])
    assert tree["newick"].iloc[-1].startswith("(old:0,")
    assert tree.set_index("members")["support"]["n1, n2, head"] > 0.9
    assert tree["rooted"].all() and "Rooted at old" in audit.tree_note()


def test_a_branch_lists_its_readings(audit):
    row = audit.branch_readings().set_index("reading").loc["Egypt"]
    assert row[["members", "id", "others", "lacking", "also_in"]].tolist() == [
        "n1, n2, head",
        "Gen.2.11",
        "Havilah",
        "",
        "",
    ]
    counts = audit.branch_readings().groupby("step").size()
    assert counts.to_dict() == audit.tree().query("readings > 0").set_index("step")["readings"].to_dict()


def test_only_the_witness_with_two_sources_is_pointed_out(audit):
    assert audit.contamination()[["version", "stands_with", "draws_on"]].to_numpy().tolist() == [["mixed", "w", "s1"]]


def test_nexus_has_a_row_for_each_witness_and_a_fragment_is_unknown_beyond_its_end(run, audit, tmp_path):
    ncm.export(run, "nexus", tmp_path / "out.nex")
    text = (tmp_path / "out.nex").read_text(encoding="utf-8")
    rows = dict(line.split() for line in text.partition("MATRIX\n")[2].partition(";")[0].strip().splitlines())
    labels = re.findall(r"^ +\d+ '(\S+) #\d+' / (.*)[,;]$", text, re.M)
    assert {*rows} == {*run.versions()}
    assert {*map(len, rows.values())} == {len(labels)} == {int(re.search(r"NCHAR=(\d+)", text)[1])}
    site = labels.index(("Gen.2.11", "Havilah Egypt"))
    assert {name: rows[name][site] for name in ("old", "n1", "head", "tail")} == {
        "old": "0",
        "n1": "1",
        "head": "1",
        "tail": "?",
    }
    assert {state for state, (ref, _) in zip(rows["head"], labels, strict=True) if ref.startswith("Gen.3")} == {"?"}
    assert f"[&R] {audit.tree()['newick'].iloc[-1]}" in text


def test_many_witnesses_are_compared_with_one_and_get_a_tree_without_a_root(command, tmp_path):
    short = dict([*TEXT.items()][:8])
    parents = {name: copy(short, name, 5) for name in "abcd"}
    texts = {f"{name}{at}": copy(text, f"{name}{at}", 1) for name, text in parents.items() for at in range(9)}
    rows = [(ref, name, own) for name, text in texts.items() for ref, own in text.items()]
    run = ncm.mine(write_table(tmp_path / "all.tsv", ("id", "witness", "text"), rows), tmp_path / "run", ENGLISH)
    assert len(run.comparisons()) == len(texts) - 1
    audit = ncm.audit(run)
    found = {frozenset(family.split()) for family in families(audit.tree()["newick"].iloc[-1])}
    for name in parents:
        family = {own for own in texts if own[0] == name}
        assert family in found or texts.keys() - family in found
    assert not audit.tree()["rooted"].any() and "Unrooted" in audit.tree_note()
    lines = command("show", run.folder, "Gen.1.1").out.splitlines()
    assert lines[:2] == ["Gen.1.1: what most of 36 witnesses read", f"  {short['Gen.1.1']}"]
    assert 3 < len(lines) < 15


@pytest.mark.parametrize(
    ("texts", "cause"), [([TEXT, copy(TEXT, 1)], "the run has 2"), ([TEXT, TEXT, respelt(TEXT)], "only in accidentals")]
)
def test_where_there_is_no_tree_the_exports_say_why(texts, cause, command, tmp_path):
    run = ncm.mine([version(f"v{at}", text) for at, text in enumerate(texts)], tmp_path / "run", ENGLISH)
    assert cause in command("export", run.folder, "--format", "tree", "-o", tmp_path / "tree.tsv").err
    with pytest.raises(ncm.NcmError, match=cause):
        ncm.export(run, "nexus", tmp_path / "out.nex")


def test_a_moved_paragraph_makes_a_family_and_dates_give_the_root(tmp_path):
    paragraphs = [" ".join([*TEXT.values()][at : at + 3]) for at in range(0, 36, 3)]
    moved = [*paragraphs[:2], *paragraphs[3:10], paragraphs[2], *paragraphs[10:]]
    texts = {"a": (moved, "1500"), "b": (paragraphs, "1400"), "c": (moved, "1450"), "d": (paragraphs, "c. 1200")}
    rows = [(name, date, text) for name, (own, date) in texts.items() for text in own]
    run = ncm.mine(write_table(tmp_path / "all.tsv", ("witness", "date", "text"), rows), tmp_path / "run", ENGLISH)
    assert ncm.audit(run).tree()["newick"].iloc[-1] == "(d:0,(a:0,c:0)100:1,b:0);"
    ncm.export(run, "apparatus", tmp_path / "out.tex")
    assert r"\term{transp. post} was so (L47:3) \sigla{a c}" in (tmp_path / "out.tex").read_text(encoding="utf-8")
