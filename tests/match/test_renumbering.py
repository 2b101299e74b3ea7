import pytest

import ncm
from tests.support import ENGLISH, verses, version, write_table


def mined(source, target, folder, settings=ENGLISH):
    return ncm.mine([version("old", source), version("new", target)], folder / "run", settings).pairs()


def renumbered(pairs):
    return list(pairs.loc[pairs["pairing"] == "renumbered", ["source_id", "target_id"]].itertuples(False))


def test_a_title_that_counts_as_a_verse_shifts_its_chapter(command, tmp_path):
    source, web = verses("tyndale", 6), verses("web", 6)
    target = {}
    for ref, text in web.items():
        if ref == "Gen.3.1":
            target[ref] = "A tale of a snake, for the chief musician."
        target[f"Gen.3.{int(ref[6:]) + 1}" if ref.startswith("Gen.3.") else ref] = text
    files = [write_table(tmp_path / f"{n}.tsv", ("ref", "text"), v.items()) for n, v in (("a", source), ("b", target))]
    outcome = command("mine", *files, "--lang", "en", "-o", tmp_path / "run")
    assert "Renumbered: 24 pairs" in outcome.out and "Gen.3.1 with Gen.3.2" in outcome.out
    pairs = ncm.open_run(tmp_path / "run").pairs()
    assert renumbered(pairs) == [(f"Gen.3.{verse}", f"Gen.3.{verse + 1}") for verse in range(1, 25)]
    assert list(pairs["target_id"][pairs["status"] != "paired"]) == ["Gen.3.1"]


def test_verses_that_are_merged_swapped_or_divided_elsewhere(tmp_path):
    source, target = verses("kjv", 4), verses("web", 4)
    target["Gen.2.9"] += " " + target.pop("Gen.2.10")
    target["Gen.3.6"], target["Gen.3.7"] = target["Gen.3.7"], target["Gen.3.6"]
    words = target["Gen.4.14"].split()
    target["Gen.4.13"], target["Gen.4.14"] = " ".join([target["Gen.4.13"], *words[:20]]), " ".join(words[20:])
    assert renumbered(mined(source, target, tmp_path)) == [
        ("Gen.2.9+Gen.2.10", "Gen.2.9"),
        ("Gen.3.6", "Gen.3.7"),
        ("Gen.3.7", "Gen.3.6"),
        ("Gen.4.13+Gen.4.14", "Gen.4.13+Gen.4.14"),
    ]


def test_ids_that_are_right_are_left_alone(genesis_run):
    assert set(renumbered(genesis_run.pairs())) == {("Gen.9.28", "Gen.9.28+Gen.9.29")}  # one verse in Tyndale


def test_row_numbers_that_are_out_of_step(tmp_path):
    source, target = list(verses("kjv", 5).values()), list(verses("web", 5).values())[7:]
    pairs = mined(*({str(row): text for row, text in enumerate(side)} for side in (source, target)), tmp_path)
    assert renumbered(pairs) == [(str(row + 7), str(row)) for row in range(len(target))]


def test_without_an_id_in_common_the_error_names_the_way_out(tmp_path):
    source, target = verses("kjv", 2), {f"row {ref}": text for ref, text in verses("web", 2).items()}
    with pytest.raises(ncm.NcmError, match=r"no id in common.*--ignore-ids"):
        mined(source, target, tmp_path)
    pairs = mined(source, target, tmp_path, ncm.Settings(lang="en", ignore_ids=True))
    assert list("row " + pairs["source_id"]) == list(pairs["target_id"]) == list(target)


def test_a_refrain_keeps_its_ids(tmp_path):
    source = {str(row): "For his mercy endureth for ever and ever" for row in range(20)}
    assert not renumbered(mined(source, source | {"17": "For his mercy endureth"}, tmp_path))


@pytest.mark.parametrize("name", ["kjv", "web"])
@pytest.mark.parametrize(
    "ring", [("Gen.3.14", "Gen.3.16"), ("Gen.3.14", "Gen.7.3"), ("Gen.1.14", "Gen.4.8", "Gen.6.4")], ids="-".join
)
def test_verses_that_have_changed_places_far_apart(name, ring, tmp_path):
    target, moves = verses(name, 8), list(zip(ring, ring[1:] + ring[:1], strict=True))
    pairs = mined(verses("kjv", 8), target | {new: target[old] for old, new in moves}, tmp_path)
    assert renumbered(pairs) == moves
    assert set(pairs["status"]) == {"paired"}


def test_a_verse_that_has_taken_the_place_of_another(tmp_path):
    source = verses("kjv", 8)
    target = source | {"Gen.7.3": source["Gen.3.14"], "Gen.3.14": "Quite another sentence stands here, about ships."}
    pairs = mined(source, target, tmp_path)
    assert renumbered(pairs[pairs["status"] == "paired"]) == [("Gen.3.14", "Gen.7.3")]
    assert sorted(filter(None, pairs["source_id"])) == sorted(filter(None, pairs["target_id"])) == sorted(source)


def test_swapped_neighbours_that_begin_alike_are_paired_crosswise(tmp_path):
    source, target = (
        {r: text for r, text in verses(name).items() if r.startswith("Matt.2")} for name in ("kjv", "web")
    )
    assert renumbered(mined(source, target, tmp_path)) == [("Matt.23.13", "Matt.23.14"), ("Matt.23.14", "Matt.23.13")]
