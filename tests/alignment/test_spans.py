import random

import numpy as np
import pytest

import ncm
from ncm.alignment.phrases import learn_phrases
from ncm.alignment.shards import align_corpus
from ncm.alignment.spans import link_spans
from ncm.api.inputs import linked_pairs
from ncm.core.workers import start_workers
from ncm.pipeline import learn, read_words
from tests.support import ENGLISH, variant_pairs, verse_pairs, version

NAMES = ["Moses", "Aaron", "Miriam", "Joshua", "Caleb", "Hur", "Jethro", "Korah", "Dathan", "Balaam", "Eldad", "Medad"]


def told(count, old, new):
    """Pairs in which one phrase becomes another, each between other names."""
    names = [random.Random(seed).sample(NAMES, 6) for seed in range(count)]
    return [tuple(f"{a} {b} {c} {words} {d} {e} {f}." for words in (old, new)) for a, b, c, d, e, f in names]


def substitutions(run):
    edits = run.edits().query("op == 'substitute'")
    return set(zip(edits["source"], edits["target"], strict=True))


def test_words_that_regularly_come_with_a_link_join_it(tmp_path):
    often = ncm.mine_pairs(told(8, "hastened", "did hasten away"), tmp_path / "often", ENGLISH)
    assert substitutions(often) == variant_pairs(often) == {("hastened", "did hasten away")}
    once = ncm.mine_pairs(
        told(1, "hastened", "did hasten away") + told(7, "hastened", "hasten"), tmp_path / "once", ENGLISH
    )
    assert substitutions(once) == {("hastened", "hasten")}


def test_several_words_stand_for_several(tmp_path):
    run = ncm.mine_pairs(told(16, "gave up the ghost", "breathed his last"), tmp_path / "run", ENGLISH)
    assert substitutions(run) == variant_pairs(run) == {("gave up the ghost", "breathed his last")}


def test_one_place_makes_no_phrase_however_many_versions_have_it(tmp_path):
    [(old, new)] = told(1, "hastened", "did hasten away")
    versions = [version(f"v{number}", {"1": old if number < 3 else new}) for number in range(6)]
    assert substitutions(ncm.mine(versions, tmp_path / "run", ENGLISH)) == {("hastened", "hasten")}


def test_a_piece_of_a_phrase_is_not_listed(tmp_path):
    pairs = told(12, "testified", "bore witness") + told(2, "testified Korah", "bore Korah witness")
    assert variant_pairs(ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH)) == {("testified", "bore witness")}


@pytest.mark.parametrize("names", [("tyndale", "web"), ("web", "kjv")])
def test_spans_are_short_runs_of_words_in_order_and_never_overlap(names):
    pairs = linked_pairs(verse_pairs(*names, 25), ENGLISH)
    with start_workers() as workers, read_words(pairs, ENGLISH.tokenizer(()), "en", (), workers) as (corpus, language):
        _, model = learn(corpus, language, workers)
        [links], [tokens] = [*align_corpus(corpus, model, workers)], corpus.tokens
        spans, _ = link_spans(tokens, links, corpus.forms.table, learn_phrases(corpus, [links], model, workers))
    sides = [(spans.starts, spans.ends), (spans.target_starts, spans.target_ends)]
    runs = [range(start, end) for starts, ends in sides for start, end in zip(starts, ends, strict=True)]
    taken = [token for run in runs for token in run]
    assert len(taken) == len(set(taken)) and (np.diff(spans.starts) > 0).all()
    assert all(corpus.forms.table.is_word[tokens.forms[run]].all() for run in runs if len(run) > 1)
    assert {*map(len, runs)} == {1, 2, 3, 4}
    texts = [np.searchsorted(tokens.offsets, starts, "right") for starts, _ in sides]
    assert (texts[0] + 1 == texts[1]).all()
