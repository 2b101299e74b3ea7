import random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ncm
from ncm.edits.segments import segments
from tests.support import ENGLISH, mined_pairs, verses

# What tokenisers and tables trip over. Arbitrary characters alone would seldom put two of these side by side.
AWKWARD = [
    *" \t\n\r\x00\x1c\x85\xa0\u2028\u3000\ufeff\u200b\u200d\xad\u0301\u05b8\u0e49'’`-.,\"([İßſς神ฟ𝔄😀",
    *("the ", "not ", "king", "kyng", "to day", "today", "12", "[…]", "ἀρχῇ", "e\u0301", "\xe9"),
]
PIECES = st.sampled_from(AWKWARD) | st.text(max_size=4)


@st.composite
def related_pairs(draw):
    """Pieces of text, and the same cut, mixed with new ones and reordered."""
    pieces = draw(st.lists(PIECES, max_size=12))
    cut = draw(st.integers(0, len(pieces)))
    changed = draw(st.permutations([pieces[:cut], pieces[cut + 1 :], draw(st.lists(PIECES, max_size=3))]))
    joint = draw(st.sampled_from(["", " "]))
    return joint.join(pieces), joint.join(piece for part in changed for piece in part)


def check_program(pair):
    edits = pair.program.edits
    assert ncm.replay(pair.source, pair.program) == pair.target
    for edit in edits:
        assert pair.source[edit.source_start : edit.source_end] == edit.source
        assert pair.target[edit.target_start : edit.target_end] == edit.target
    laid_out = segments(pair.source, pair.target, edits)
    assert "".join(segment.source for segment in laid_out) == pair.source
    assert "".join(segment.target for segment in laid_out) == pair.target
    for segment in laid_out:
        assert segment.edit or "".join(segment.source.split()) == "".join(segment.target.split())


# Shrinking would mine hundreds of runs, and the assertion already shows the pair at fault.
@settings(max_examples=12, phases=[Phase.generate])
@given(pairs=st.lists(related_pairs() | st.tuples(st.text(), st.text()), min_size=50, max_size=60), fold=st.booleans())
def test_programs_replay_on_arbitrary_unicode(pairs, fold, tmp_path_factory):
    pairs = [*pairs, *[("amen", "amen")] * 20]  # mining refuses a corpus in which hardly anything matches
    choices = ncm.Settings(lang="en", lacunae=("[…]",), fold_diacritics=fold)
    mined = mined_pairs(ncm.mine_pairs(pairs, tmp_path_factory.mktemp("unicode") / "run", choices))
    assert [(pair.source, pair.target) for pair in mined] == [pair for pair in pairs if "".join(pair).strip()]
    for pair in mined:
        check_program(pair)


def test_programs_of_real_versions_replay(genesis_run):
    pairs = mined_pairs(genesis_run)
    assert {edit.op for pair in pairs for edit in pair.program.edits} == {"substitute", "insert", "delete", "move"}
    for pair in pairs:
        check_program(pair)


@pytest.mark.parametrize("block", [1, 3])
def test_programs_with_many_moves_replay(block, tmp_path):
    chance, targets, pairs = random.Random(block), verses("web", 6), []
    for ref, source in verses("kjv", 6).items():
        words = targets[ref].split()
        blocks = [" ".join(words[at : at + block]) for at in range(0, len(words), block)]
        pairs.append((source, " ".join(chance.sample(blocks, len(blocks)))))
    mined = mined_pairs(ncm.mine_pairs(pairs, tmp_path / "run", ENGLISH))
    assert sum(len(pair.program.landings) for pair in mined) > len(pairs)
    for pair in mined:
        check_program(pair)
