"""An edition is made from the sample by rules with known conditions, and by others that have none."""

import random
import re
from itertools import cycle

import pytest

import ncm
from ncm.cli.findings import print_findings
from tests.support import ENGLISH, verses, version

BASE = verses("kjv")
PLANTED = {  # a policy and its condition: what it changes, into what, and the verses where it is missed
    ("thy", "thine", "before a word that begins with “s”"): (r"\b[tT]hy(?= [sS])", "thine", ["Gen.13.15", "Gen.22.12"]),
    ("shall", "will", "after “he”"): (r"(?<=\b[hH]e )shall\b", "will", ["Matt.1.21"]),
    ("upon", "on", "in Matt"): (r"\bupon\b", "on", ["Matt.7.24", "Matt.27.35"]),
    ("unto", "to", "except before “him”"): (r"\b[uU]nto\b(?! him\b)", "to", ["Gen.3.9"]),
    ("", "holy", "before “Abraham”"): (r"(?=\bAbraham\b(?!’))", "holy ", ["Gen.18.6"]),
    ("", "ah", "before a word that begins with “k”"): (r"\b(?<!-)(?=[kK])", "ah ", ["Gen.3.5"]),
    ("v", "u", "after a vowel"): (r"(?<=[aeiouyAEIOUY])v", "u", ["Gen.1.1"]),
    ("spake", "spoke", ""): (r"\b[sS]pake\b", "spoke", []),
}
AT_RANDOM = {"which": ("that", 0.9), "also": ("too", 0.5), "said": ("answered", 0.2), "of": ("from", 0.05)}


def missed_in(policy, ref):
    return ref in PLANTED[policy][2] or (policy[0] == "upon" and not ref.startswith("Matt."))


def edition():
    edited, chance = dict(BASE), random.Random(0).random
    for ref in BASE:
        for policy, (pattern, new, _) in PLANTED.items():
            edited[ref] = edited[ref] if missed_in(policy, ref) else re.sub(pattern, new, edited[ref])
        for old, (new, rate) in AT_RANDOM.items():
            first, *others = re.split(rf"\b{old}\b", edited[ref], flags=re.I)
            edited[ref] = first + "".join((new if chance() < rate else old) + part for part in others)
    return edited


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return ncm.mine([version("old", BASE), version("new", edition())], tmp_path_factory.mktemp("if") / "run", ENGLISH)


@pytest.fixture(scope="module")
def audit(run):
    return ncm.audit(run)


def rules(table):
    return list(table[["source", "target", "condition"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("policy", PLANTED, ids=lambda policy: policy[2] or "always")
def test_a_policy_has_its_condition_and_only_the_planted_exceptions(audit, policy):
    pattern, _, missed = PLANTED[policy]
    found = audit.policies().loc[rules(audit.policies()).index(policy)]
    places = [ref for ref, text in BASE.items() for _ in re.findall(pattern, text)]
    places = [ref for ref in places if ref in missed or not missed_in(policy, ref)]
    exceptions = audit.exceptions()[[rule == policy for rule in rules(audit.exceptions())]]
    assert exceptions["source_id"].tolist() == [ref for ref in places if ref in missed]
    assert set(exceptions["source_id"]) == set(missed) and set(exceptions["outcome"]) <= {"kept"}
    assert (found["applied"], found["chances"]) == (len(places) - len(exceptions), len(places))


def test_no_other_rule_gets_a_condition(run, audit):
    policies, program = rules(audit.policies()), rules(audit.program())
    assert {rule for rule in policies + program if rule[2]} == {policy for policy in PLANTED if policy[2]}
    assert {(old, new, "") for old, (new, _) in AT_RANDOM.items()} <= set(program)
    assert [rule for rule in policies if rule[0] in AT_RANDOM] == [("which", "that", "")]
    assert set(run.edits().query("source in @AT_RANDOM")["condition"]) == {""}


def test_a_change_is_left_to_its_policy_only_where_the_condition_holds(audit):
    changes = audit.changes()
    assert not (changes["target"] == "holy").any() and not (changes["source"] == "shall").any()
    assert (changes["source"] == "also").any()


def test_the_program_has_the_policy_of_letters_in_place_of_its_words(audit):
    program = audit.program()
    assert program["bits"].is_monotonic_decreasing
    assert "haue" in audit.policies()["target"].tolist() and "haue" not in program["target"].tolist()
    assert program.query("scope == 'letters'")["reading"].tolist() == ["haue"]
    assert audit.program("old", "new", rules=2).equals(program[:2])


def test_the_commands_name_the_conditions(run, command):
    assert re.search(r"shall → will .* after “he”", command("show", run.folder, "Matt.3.11").out)
    assert re.search(r"upon → on, in Matt\n +\d+ of \d+ chances .*\n +Matt", command("program", run.folder).out)
    refused = command("program", run.folder, "new", "old")
    assert refused.status == 1 and "it has old → new" in refused.err


def test_accidental_and_substantive_policies_stand_apart(audit, capsys):
    print_findings(audit)
    _, substantive, accidental = capsys.readouterr().out.split("Policies of new against old")
    assert "∅ → holy, before “Abraham”" in substantive and "the letters v → u, after a vowel" in accidental


def test_rules_without_any_policy_leave_the_table_empty(tmp_path):
    old, turns = verses("kjv", 4), cycle(["upon", "on"])
    new = {ref: re.sub(r"\bupon\b", lambda _: next(turns), text) for ref, text in old.items()}
    audit = ncm.audit(ncm.mine([version("old", old), version("new", new)], tmp_path / "run", ENGLISH))
    assert audit.policies().empty and rules(audit.program()) == [("upon", "on", "")]


def test_a_condition_makes_no_slip_and_hides_no_exchange(tmp_path):
    """One rule is strict only under its condition, and goes backwards elsewhere. Another swaps unrelated words."""
    old = verses("kjv", 24)
    new = {ref: re.sub(r"\bthe(?= land\b)", "that", text) for ref, text in old.items()}
    new["Gen.2.19"] = new["Gen.2.19"].replace("creature, that was", "creature, the was")
    for ref, word in zip([ref for ref in old if " years" in old[ref]], cycle(["lamps", "quickly", "sing", "blue"])):
        new[ref] = new[ref].replace("hundred years", f"hundred {word}")
    audit = ncm.audit(ncm.mine([version("old", old), version("new", new)], tmp_path / "run", ENGLISH))
    assert rules(audit.policies()) == [("the", "that", "before “land”")]
    assert audit.slips().empty
    assert (audit.changes()["source"] == "years").sum() == sum(text.count("hundred years") for text in old.values())
