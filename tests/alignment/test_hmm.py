"""The aligner's forward-backward pass against a sum over every alignment."""

from itertools import product

import numpy as np
import pytest

from ncm.alignment.hmm import FREE, Side, forward_backward, new_trellis
from ncm.alignment.model import LONGEST_JUMP, Direction

WORDS = 5


def brute_force(direction, given, made, emissions):
    """Each free word comes from a free word or from nothing. A jump starts at the last word that has an origin."""
    posteriors, total = np.zeros((len(made.free), len(given.free))), 0.0

    def jump(start, end):
        return direction.jumps[np.clip(end - start, -LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP]

    for origins in product([None, *range(len(given.free))], repeat=len(made.free)):
        weight, last, rows = 1.0, -1, iter(enumerate(origins))
        for word, anchor in zip(made.words, made.anchors, strict=True):
            if anchor != FREE:
                weight, last = weight * jump(last, anchor), anchor
                continue
            row, origin = next(rows)
            if origin is None:
                weight *= direction.unlinked[word]
            else:
                place = given.free[origin]
                step = direction.stays[given.words[place]] if place == last else jump(last, place)
                weight, last = weight * step * emissions[row, origin], place
        weight *= jump(last, len(given.words))
        total += weight
        for row, origin in enumerate(origins):
            if origin is not None:
                posteriors[row, origin] += weight
    return posteriors / total


def side(random, length, anchored, partners):
    anchors = np.full(length, FREE, np.int32)
    anchors[anchored] = partners
    return Side(
        random.integers(WORDS, size=length, dtype=np.int32),
        anchors,
        np.flatnonzero(anchors == FREE).astype(np.int32),
        0,
    )


@pytest.mark.parametrize("seed", range(30))
def test_posteriors_are_those_of_all_alignments(seed):
    random = np.random.default_rng(seed)
    anchors = random.integers(0, 3) if seed % 3 else 9  # with nine, jumps are longer than the longest
    lengths = anchors + random.integers(1, 5, 2)
    places = [random.permutation(length)[:anchors] for length in lengths]
    given, made = side(random, lengths[0], *places), side(random, lengths[1], *places[::-1])
    direction = Direction(*random.uniform(0.05, 1, (5, WORDS)), random.uniform(0.05, 1, 2 * LONGEST_JUMP + 1))
    emissions, found = random.uniform(0.05, 1, (2, len(made.free), len(given.free)))
    forward_backward(direction, given, made, emissions, new_trellis(), found)
    np.testing.assert_allclose(found, brute_force(direction, given, made, emissions), atol=1e-5)
