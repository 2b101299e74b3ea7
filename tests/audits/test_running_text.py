"""A text without ids, in which a stretch is rewritten, a paragraph cut and another moved."""

import docx
import pandas as pd
import pytest

import ncm
from tests.collate.tei import read_tei
from tests.support import ENGLISH, verses

PARAGRAPHS = [" ".join([*verses("kjv", 4).values()][at : at + 4]) for at in range(0, 104, 4)]
NEW = " ".join(text for ref, text in verses("kjv").items() if ref in ("Rom.7.7", "Rom.7.8", "Rom.7.9", "Rom.7.12"))
ORDER = (0, 1, 2, *range(4, 9), None, *range(11, 15), *range(16, 22), 3, *range(22, 26))
TEXTS = {
    "first": PARAGRAPHS,
    "second": [NEW if at is None else PARAGRAPHS[at] for at in ORDER],
    "third": [text.replace(". And", ", and") for text in PARAGRAPHS],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prose")
    for name, paragraphs in TEXTS.items():
        (folder / f"{name}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    return ncm.mine([folder / f"{name}.txt" for name in TEXTS], folder / "run", ENGLISH)


def test_the_revision_leads_and_the_cut_and_the_move_follow(run):
    audit = ncm.audit(run)
    changes = audit.changes().query("source_version == 'first' and target_version == 'second'").set_index("kind")
    assert changes.index[0] == "revision"
    heading, rows = changes["source_id"]["revision"], changes.reset_index()[["kind", "source", "target", "revision"]]
    assert {*rows.itertuples(False, None)} == {
        ("revision", " ".join(PARAGRAPHS[9:11]), NEW, heading),
        ("missing passage", " ".join(PARAGRAPHS[9:11]), "", heading),
        ("added passage", "", NEW, heading),
        ("missing passage", PARAGRAPHS[15], "", ""),
        ("moved passage", PARAGRAPHS[3], PARAGRAPHS[3], ""),
    }
    assert {"law", "sin"} <= set(changes["about"]["revision"].split(", "))
    dots = audit.dots().query("source_version == 'first' and target_version == 'second'")
    is_moved = dots["source_id"].str.match(r"L7\b")
    assert dots["target_position"][~is_moved].is_monotonic_increasing
    assert (dots["target_position"] - dots["source_position"])[is_moved].min() > 1000


def test_each_witness_is_rebuilt_in_its_own_order(run, tmp_path):
    _, passages = read_tei(run, tmp_path / "out.xml")
    rebuilt = {name: " ".join(text for _, text in own) for name, own in passages.items()}
    assert rebuilt == {name: " ".join(paragraphs) for name, paragraphs in TEXTS.items()}


def test_without_a_direction_nothing_is_added_or_omitted(command, tmp_path):
    kjv, asv = verses("kjv", 2), verses("asv", 2)
    rows = [{"id": ref, "id2": ref, "series": "one", "series2": "other", "s1": kjv[ref], "s2": asv[ref]} for ref in kjv]
    pd.DataFrame(rows).to_json(tmp_path / "pairs.json", orient="records", lines=True)
    run = ncm.mine_pairs(tmp_path / "pairs.json", tmp_path / "run", ENGLISH)
    audit, said = ncm.audit(run), command("audit", run.folder).out
    assert {"only in source", "only in target"} <= set(audit.changes()["kind"])
    assert set(audit.terms()["change"]) == {"more in source", "more in target"}
    ncm.export(run, "tei", tmp_path / "out.xml")
    written = said + (tmp_path / "out.xml").read_text(encoding="utf-8") + " ".join(audit.changes()["kind"])
    assert [word for word in ("addition", "omission", "Policies") if word in written] == []


@pytest.mark.parametrize("base", TEXTS)
def test_the_printed_text_is_the_base_however_its_comparisons_have_cut_it(base, run, tmp_path):
    ncm.export(run, "apparatus", tmp_path / "out.docx", base=base)
    paragraphs = [own for own in docx.Document(tmp_path / "out.docx").paragraphs if own.style.name == "Base Text"]
    assert " ".join(own.text.partition(" ")[2] for own in paragraphs) == " ".join(TEXTS[base])
