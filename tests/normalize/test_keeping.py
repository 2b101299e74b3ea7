"""A normaliser is fitted once."""

from unittest.mock import Mock

import pytest

import ncm
from ncm.core.cache import cache_folder, kept
from ncm.normalize import loading
from tests.support import ENGLISH, write_table


def test_it_is_fitted_again_only_for_another_goal_or_other_verdicts(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "fit_model", fit := Mock(wraps=loading.fit_model))
    run = ncm.mine_pairs(
        [("he went vnto the kyng of Kent", "he went unto the king of Kent")], tmp_path / "run", ENGLISH
    )
    (lexicon := tmp_path / "words.txt").write_text("kyngdom\n", encoding="utf-8")

    def fits(run, **goal):
        before = fit.call_count
        ncm.load_normalizer(ncm.open_run(run.folder), ncm.Goal(**goal))
        return fit.call_count - before

    assert [fits(run), fits(run), fits(run, protect=("vnto",), min_confidence=0.9)] == [1, 0, 0]
    assert [fits(run, add=("archaic",)), fits(run, lexicons=(lexicon,)), fits(run, lexicons=(lexicon,))] == [1, 1, 0]
    lexicon.write_text("kyngly\n", encoding="utf-8")
    assert fits(run, lexicons=(lexicon,)) == 1
    sheet = write_table(tmp_path / "sheet.tsv", ("source", "target", "verdict"), [("vnto", "unto", "rejected")])
    assert fits(ncm.review(run, sheet).run) == 1


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: b"\0" * 4, lambda old: old[:-3] + b"xyz"])
def test_a_damaged_copy_is_made_anew(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert [kept("key", lambda: "first"), kept("key", lambda: "second")] == ["first", "first"]
    [path] = cache_folder("fitted").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [kept("key", lambda: "third"), kept("key", lambda: "fourth")] == ["third", "third"]


def test_without_a_cache_nothing_is_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert [kept("key", lambda: 1), kept("key", lambda: 2)] == [1, 2]


def test_the_oldest_copies_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("ncm.core.cache._MAX_BYTES", 2500)
    for key in range(5):
        kept(key, lambda: bytes(1000))
    assert len([*cache_folder("fitted").iterdir()]) == 2
