import pytest

import ncm
from tests.support import ENGLISH, SENTENCE, variant_pairs, verses, version


def test_true_pairs_are_listed_even_if_seen_once(genesis_run):
    counts = genesis_run.variants().set_index(["source", "target"])["count"]
    assert {("vnto", "unto"), ("lord", "yahweh"), ("begat", "became the father of")} <= variant_pairs(genesis_run)
    assert counts["whalles", "whales"] == 1


def test_pieces_of_phrases_and_words_of_other_slots_are_not(genesis_run):
    seen = set(zip(genesis_run.store.candidates["source"], genesis_run.store.candidates["target"], strict=True))
    noise = {("and", "he"), ("not", "didn't")}
    assert noise <= seen
    assert not (noise | {("the", "yahweh"), ("begat", "father"), ("begat", "became")}) & variant_pairs(genesis_run)


def test_a_phrase_is_listed_whole(tmp_path):
    versions = [version(name, verses(name, 3) | {"Gen.34.19": verses(name)["Gen.34.19"]}) for name in ("kjv", "web")]
    found = ncm.mine(versions, tmp_path / "run", ENGLISH).lookup("deferred")
    assert found[["source", "target", "type"]].to_numpy().tolist() == [["deferred not", "didn't wait", "phrase"]]


def test_a_copy_is_no_second_witness(tmp_path):
    def confidence(third):
        texts = {"kjv": verses("kjv", 1), "web": verses("web", 1), "third": verses(third, 1)}
        old, new = SENTENCE.format("owls"), SENTENCE.format("little lanterns")
        versions = [version(name, text | {"X.1": old if name == "kjv" else new}) for name, text in texts.items()]
        variants = ncm.mine(versions, tmp_path / third, ENGLISH).variants(ncm.Selection(min_confidence=0))
        row = variants[variants["source"].str.contains("owls")].iloc[0]
        assert (row["count"], row["versions"]) == (1, "kjv > web, third")
        return row["confidence"]

    assert confidence("web") < confidence("tyndale")


def test_shifted_verses_add_nothing(tmp_path):
    old, new = verses("kjv", 6), verses("web", 6)
    refs = [ref for ref in new if ref.startswith("Gen.3.")]
    shifted = new | dict(zip(refs, [new[ref] for ref in refs[7:] + refs[:7]], strict=True))
    run = ncm.mine_pairs([(old[ref], shifted[ref]) for ref in old], tmp_path / "run", ENGLISH)
    in_shift = {str(number) for number, ref in enumerate(old, 1) if ref in refs}
    cited = set(run.variants(references=True)["references"].str.split("; ").explode())
    assert run.comparisons()["mismatched"].item() == len(refs)
    assert len(cited) > 100
    assert not cited & in_shift


@pytest.mark.parametrize("pair", ["λέγει καὶ/λέγει καί", "ἄγγελος/ἄγγελός"])
def test_a_greek_accent_that_follows_from_the_next_word_is_no_variant(mine_words, pair):
    assert variant_pairs(mine_words([pair, "θλῖψις/θλίψις"], lang="grc")) == {("θλῖψις", "θλίψις")}


def test_the_published_rule_takes_one_word_between_shared_words_in_close_passages(tmp_path):
    rest = "near Mount Sinai while all our tired people rested beside green trees and cool springs on that long day"
    pairs = [
        (f"we saw ships {rest}", f"we saw boats {rest}"),
        (f"Lads saw us {rest}", f"Boys saw us {rest}"),
        (f"we saw little lambs {rest}", f"we saw small sheep {rest}"),
        ("we saw asses there", "we saw donkeys there"),
    ]
    published, full = (
        variant_pairs(ncm.mine_pairs(pairs, tmp_path / method, ncm.Settings(lang="en", method=method)))
        for method in ("published", "full")
    )
    assert published == {("ships", "boats")}
    assert full >= {("ships", "boats"), ("lads", "boys"), ("asses", "donkeys")}


def test_coverage_leaves_out_the_commonest_words(genesis_run):
    words, variants = genesis_run.store.words, genesis_run.variants()
    rarer = words[words["version"] == "kjv"].sort_values("count", ascending=False, kind="stable").iloc[200:]
    synonyms = variants[variants["type"].isin(["synonym", "archaic-synonym"])]
    covered = rarer["count"][rarer["word"].isin([*synonyms["source"], *synonyms["target"]])].sum()
    share = genesis_run.coverage().set_index("version").at["kjv", "synonym"]
    assert 0 < share == round(covered / rarer["count"].sum(), 3)


def test_look_up_gives_whole_words_before_phrases_whatever_their_case_and_accents(mine_words):
    run = mine_words(["Cæsar/Caesar", "to day/today", "day/morning", "daylight/sunshine"])
    assert run.lookup("DAY")["source"].tolist() == ["day", "to day"]
    assert run.lookup("cäesar")["source"].tolist() == ["cæsar"]


def test_look_up_prints_a_pair_in_context(command, genesis_run):
    lines = command("lookup", genesis_run.folder, "firmament").out.splitlines()
    at = next(number for number, line in enumerate(lines) if line.startswith("firmament → expanse"))
    assert "places, confidence" in lines[at]
    assert lines[at + 1].strip().startswith("paradigmatic")
    assert "[firmament]" in lines[at + 2]
    assert command("lookup", genesis_run.folder, "zebra").out == "No variant of 'zebra' is listed.\n"
