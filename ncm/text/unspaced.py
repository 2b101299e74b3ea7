"""Divide a script without spaces into words: those whose scores add up to the most, by Viterbi's algorithm.

So two texts that both have a boundary at each end of a shared stretch divide it alike.
"""

from collections.abc import Mapping

import numpy as np

from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import Table, look_up, mix, span_hashes, table_of
from ncm.core.kernels import leaf
from ncm.core.strings import code_points, text_bounds
from ncm.text.character_classes import CHARACTER, MARK, Classes


def join_characters(codes: Ints, classes: Classes, bounds: Ints, words: Mapping[str, float]) -> None:
    """Give the class of a mark to each character that goes on with a word. A lone character scores 0."""
    edges = text_bounds([*words])
    keys = span_hashes(code_points("".join(words)), edges[:-1], edges[1:])
    table, longest = table_of(keys, np.fromiter(words.values(), float)), int(np.diff(edges).max())
    _join(codes, classes, bounds, table, longest, np.zeros(len(codes) + 1), np.zeros(len(codes) + 1, np.int64))


@leaf
def _join(codes: Ints, classes: Classes, bounds: Ints, words: Table, longest: int, best: Floats, ends: Ints) -> None:
    for text in range(len(bounds) - 1):
        first, limit = bounds[text], bounds[text + 1]
        for start in range(limit - 1, first - 1, -1):  # backwards, so that the best rest is known
            best[start], ends[start], key = best[start + 1], start + 1, 0
            for at in range(start, min(start + longest, limit) if classes[start] == CHARACTER else start):
                if classes[at] != CHARACTER and classes[at] != MARK:
                    break
                key = mix(mix(0, key), codes[at])
                score = look_up(words, key)
                if score and score + best[at + 1] > best[start] and (at + 1 == limit or classes[at + 1] != MARK):
                    best[start], ends[start] = score + best[at + 1], at + 1
            if classes[start] != CHARACTER and classes[start] != MARK:
                best[start] = 0
        while first < limit:
            classes[first + 1 : ends[first]] = MARK
            first = ends[first]
