import json

import pytest

import ncm
from tests.support import ENGLISH, version, write_table

TEXTS = {"a": "and the kyng said", "b": "the king said", "c": "the king said so"}
APPARATUS = """<TEI><teiHeader><listWit>
<witness n="late"><origDate when="900"/></witness><witness n="undated"/>
<witness n="early"><origDate notBefore="300" notAfter="400"/></witness>
</listWit></teiHeader><text><body>
<l n="1">the <app><rdg wit="early">kyng</rdg><rdg wit="late">king</rdg></app> said
<app><rdg wit="early undated"/><rdg wit="late">so</rdg></app></l>
<app n="2"><rdg wit="early">amen</rdg><rdg wit="late"/></app></body></text></TEI>"""


def compared(run):
    return run.comparisons()[["source_version", "target_version", "directed"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("choices", "expected"),
    [({}, ["ab", "ac", "bc"]), ({"base": "b"}, ["ab", "bc"]), ({"order": ("c", "a")}, ["ca"])],
)
def test_the_columns_of_one_table_are_versions(choices, expected, tmp_path):
    table = write_table(tmp_path / "all.tsv", ("id", *TEXTS), [("1", *TEXTS.values())])
    run = ncm.mine(table, tmp_path / "run", ncm.Settings(lang="en", **choices))
    assert compared(run) == [[*names, True] for names in expected]


@pytest.mark.parametrize("choices", [{"base": "d"}, {"order": ("a", "d")}])
def test_an_unknown_name_is_refused(choices, tmp_path):
    settings = ncm.Settings(**choices)
    with pytest.raises(ncm.NcmError, match="no version is named 'd'; there are 'a', 'b', 'c'"):
        ncm.mine([version(name, {"1": text}) for name, text in TEXTS.items()], tmp_path / "run", settings)
    table = write_table(tmp_path / "p.tsv", ("source_version", "target_version", "source", "target"), ["abxy"])
    with pytest.raises(ncm.NcmError, match="no version is named 'd'; there are 'a', 'b'"):
        ncm.mine_pairs(table, tmp_path / "run", settings)


def test_an_undirected_run_calls_nothing_an_addition_or_an_omission(command, tmp_path):
    witnesses = [{"id": name, "content": text} for name, text in TEXTS.items()]
    (tmp_path / "all.json").write_text(json.dumps({"witnesses": witnesses}))
    printed = command("mine", tmp_path / "all.json", "--lang", "en", "-o", tmp_path / "run").out
    printed += command("show", tmp_path / "run", "1").out
    run = ncm.open_run(tmp_path / "run")
    everything = printed + run.edits().to_csv() + "".join(path.read_text() for path in run.folder.glob("*.tsv"))
    assert "addition" not in everything
    assert "omission" not in everything
    assert set(run.rules().query("op != 'substitute'")["type"]) == {"one-sided"}
    assert run.manifest["directed"] is False


def test_witnesses_follow_their_dates_and_are_unknown_where_not_cited(tmp_path):
    (tmp_path / "edition.xml").write_text(APPARATUS)
    run = ncm.mine(tmp_path / "edition.xml", tmp_path / "run", ENGLISH)
    assert compared(run) == [["late", "undated", False], ["early", "late", True], ["undated", "early", False]]
    assert run.edits()[["source_version", "source", "target", "type"]].to_numpy().tolist() == [
        ["late", "so", "", "one-sided"],
        ["early", "kyng", "king", "letters"],
        ["early", "", "so", "addition"],
        ["early", "amen", "", "omission"],
    ]


def test_a_base_is_the_source_of_every_witness(tmp_path):
    (tmp_path / "edition.xml").write_text(APPARATUS)
    run = ncm.mine(tmp_path / "edition.xml", tmp_path / "run", ncm.Settings(lang="en", base="late"))
    assert compared(run) == [["late", "undated", True], ["late", "early", True]]


def test_files_of_one_name_are_told_apart(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        write_table(tmp_path / name / "john.tsv", ("id", "text"), [("1", TEXTS[name])])
    run = ncm.mine([tmp_path / "a" / "john.tsv", tmp_path / "b" / "john.tsv"], tmp_path / "run", ENGLISH)
    assert run.versions() == ["a/john", "b/john"]
