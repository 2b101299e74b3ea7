import random
from collections import defaultdict

import pytest

import ncm
from tests.support import ENGLISH, mined_pairs, variant_pairs, verses, version

LENGTH = 50_000


def prose():
    return [word for text in verses("kjv").values() for word in text.split() if word.isalpha()][:LENGTH]


def refrain():
    return ["holy", "is", "the", "lord", "of", "hosts", "for", "ever"] * (LENGTH // 8)


def one_word():
    return ["holy"] * LENGTH


def two_words():
    return random.Random(0).choices(["holy", "lord"], k=LENGTH)


@pytest.mark.parametrize("make_words", [prose, refrain, one_word, two_words])
def test_ten_edits_in_fifty_thousand_words(make_words, tmp_path):
    words = make_words()
    edited = list(words)
    # Each edit writes a new word, so that no shorter program exists, however the text repeats itself.
    for number, at in enumerate(range(LENGTH - 2_003, 0, -4_999)):
        edited[at : at + number % 2] = [f"zebra{number}"]
    source, target = " ".join(words), " ".join(edited)
    (pair,) = mined_pairs(ncm.mine_pairs([(source, target)], tmp_path / "run", ENGLISH))
    assert sorted(edit.target for edit in pair.program.edits) == [f"zebra{number}" for number in range(10)]
    assert ncm.replay(source, pair.program) == target


def by_chapter(passages):
    chapters = defaultdict(list)
    for ref, text in passages.items():
        chapters[ref.rpartition(".")[0]].append(text)
    return {chapter: " ".join(texts) for chapter, texts in chapters.items()}


def test_chapters_give_nearly_the_variants_of_their_verses(tmp_path):
    texts = {name: verses(name, 12) for name in ("tyndale", "web")}
    short = ncm.mine([version(name, text) for name, text in texts.items()], tmp_path / "verses", ENGLISH)
    long = ncm.mine([version(name, by_chapter(text)) for name, text in texts.items()], tmp_path / "chapters", ENGLISH)
    expected, found = variant_pairs(short), variant_pairs(long)
    assert len(expected) > 300
    assert len(expected & found) > 0.9 * max(len(expected), len(found))
