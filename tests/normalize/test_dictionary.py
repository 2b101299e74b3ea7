import pandas as pd
import pytest

import ncm
from tests.support import ENGLISH, verses, version, write_table


def entries(run, **goal):
    table = ncm.dictionary(run, ncm.Goal(**goal))
    assert table["source"].is_unique
    return dict(zip(table["source"], table["target"], strict=True))


def test_by_default_it_loses_no_information(genesis_run):
    found = entries(genesis_run)
    assert found["sonnes"] == "sons"
    assert found["vnto"] == "unto"
    assert found.keys().isdisjoint({"thou", "hast", "hath", "unto", "lord"})


def test_a_spelling_that_the_target_lacks_is_made_by_letter_rules(tmp_path):
    run = ncm.mine([version(name, verses(name)) for name in ("tyndale", "web")], tmp_path / "run", ENGLISH)
    normalizer = ncm.load_normalizer(run)
    assert normalizer("thou hast sayde that he loueth vs") == "thou hast said that he loveth us"
    assert normalizer.dictionary.set_index("source").loc["vnto", ["target", "basis"]].tolist() == [
        "unto",
        "letter rules",
    ]


def test_a_run_without_spellings_has_an_empty_dictionary(tmp_path):
    run = ncm.mine_pairs([("The army lost 1,000 men.", "The army lost 7,000 men.")], tmp_path / "run", ENGLISH)
    assert entries(run) == {}
    assert ncm.load_normalizer(run)("The armie lost 1,000 men.") == "The armie lost 1,000 men."


def test_archaic_forms_can_be_added(genesis_run):
    found = entries(genesis_run, add=("archaic",))
    assert (found["thou"], found["thy"]) == ("you", "your")


def test_it_maps_onto_any_version(genesis_run):
    assert entries(genesis_run, to="kjv")["vnto"] == "unto"
    assert entries(genesis_run, to="tyndale", sources=("kjv",))["unto"] == "vnto"


def test_a_rare_fate_is_no_entry(tyndale_run):
    variants, found = tyndale_run.variants(), entries(tyndale_run)
    assert ((variants["source"] == "ye") & (variants["target"] == "the")).any()
    assert found.keys().isdisjoint({"me", "then", "ye"})


def test_a_share_is_counted_or_empty(tyndale_run):
    table = ncm.dictionary(tyndale_run)
    assert table.loc[table["basis"] == "pairs", "share"].between(0.5, 1).all()
    assert table.loc[table["basis"] == "letter rules", "share"].isna().agg(["all", "size"]).all()


def test_nothing_is_contracted_or_abbreviated(tmp_path):
    old, new = "he cannot come and they do not know vnto whom {}", "he can't come & they don't know unto whom {}"
    pairs = [(old.format(number), new.format(number)) for number in range(20)]
    assert entries(ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH)) == {"vnto": "unto"}


def test_dictionary_and_normaliser_obey_the_review(own_run, tmp_path):
    goal = ncm.Goal(to="kjv")
    assert ncm.load_normalizer(own_run, goal)("vnto his sonnes") == "unto his sons"
    sheet = write_table(tmp_path / "sheet.tsv", ("source", "target", "verdict"), [("vnto", "unto", "rejected")])
    reviewed = ncm.review(own_run, sheet).run
    assert "vnto" not in entries(reviewed, to="kjv")
    assert ncm.load_normalizer(reviewed, goal)("vnto his sonnes") == "vnto his sons"


@pytest.mark.parametrize(("goal", "says"), [({"to": "niv"}, "no version 'niv'"), ({"add": ("slang",)}, "'slang'")])
def test_a_bad_goal_is_named(genesis_run, goal, says):
    with pytest.raises(ncm.NcmError, match=says):
        entries(genesis_run, **goal)


@pytest.fixture(scope="module")
def odd_run(tmp_path_factory):
    pairs = [("vnto", "unto"), ("vntoo", "unto"), ("vnto", "unto"), ("&", "and"), ("to daye", "today"), ("he", "he")]
    pairs += [("a,b", "ab"), ("#x", "x"), ("c=>d", "c\\d")]
    return ncm.mine_word_pairs(pairs, tmp_path_factory.mktemp("odd") / "run", ENGLISH)


@pytest.mark.parametrize(
    ("name", "lines", "left_out"),
    [
        ("dictionary", ["vnto\tunto", "to daye\ttoday", "&\tand"], False),
        ("solr", ["vnto, vntoo => unto", "to daye => today", r"a\,b => ab", r"\#x => x", r"c\=>d => c\\d"], True),
        ("norma-training", ["vnto\tunto", "vnto\tunto", "he\the"], True),
        ("norma-mapper", ["vnto\tunto\t2", "he\the\t1"], True),
    ],
)
def test_formats_of_other_tools(odd_run, command, tmp_path, name, lines, left_out):
    status, _, err = command("export", odd_run.folder, "--format", name, "-o", tmp_path / "out")
    text = (tmp_path / "out").read_text(encoding="utf-8")
    assert status == 0
    assert text.endswith("\n")
    assert [text.splitlines().count(line) for line in lines] == [lines.count(line) for line in lines]
    assert ("Left out 1 " in err) == left_out


def test_tracer_lists(genesis_run, tmp_path):
    def rows(name):
        ncm.export(genesis_run, name, tmp_path / name)
        return {tuple(line.split("\t")) for line in (tmp_path / name).read_text(encoding="utf-8").splitlines()}

    lemmas, synonyms = rows("tracer-lemmas"), rows("tracer-synonyms")
    assert ("sonnes", "son", "n") in lemmas
    assert {len(row) for row in lemmas} == {3}
    assert synonyms
    assert synonyms == {(b, a) for a, b in synonyms}


def test_mappings_are_the_dictionary_with_its_counts(genesis_run, tmp_path):
    ncm.export(genesis_run, "mappings", tmp_path / "out.tsv", ncm.Selection(min_count=5), goal=ncm.Goal(to="kjv"))
    table = pd.read_csv(tmp_path / "out.tsv", sep="\t", keep_default_na=False)
    assert table["count"].min() == 5
    assert table.set_index("source").loc["vnto", "target"] == "unto"


def test_what_is_added_changes_a_text_in_modern_spelling(genesis_run):
    normalizer = ncm.load_normalizer(genesis_run, ncm.Goal(add=("archaic",)))
    assert normalizer("and then they gave it unto thy friends") == "and then they gave it to your friends"


def test_the_spellings_of_a_region_change_though_they_are_words_of_today(mine_words):
    run = mine_words(["colour/color", "honour/honor", "labour/labor", "neighbour/neighbor", "favour/favor"] * 2)
    text = "Our neighbour liked the colour and the flavour of four."
    assert ncm.load_normalizer(run)(text) == "Our neighbor liked the color and the flavor of four."


def test_the_words_of_a_region_are_synonyms(mine_words):
    run = mine_words(["bub/junge", "jänner/januar"] * 8, lang="de")
    assert {*run.variants()["type"]} == {"regional"}
    assert entries(run) == {"jänner": "januar"}
    assert entries(run, add=("synonyms",))["bub"] == "junge"
