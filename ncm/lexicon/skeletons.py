"""Find the words that differ from a form only in what its language's pack has as mere spelling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Ints
from ncm.core.hashing import text_hashes
from ncm.core.strings import text_bounds
from ncm.lexicon.pack import Pack


class SkeletonIndex(NamedTuple):
    hashes: Ints  # of the skeletons, in order
    words: str  # end to end
    bounds: Ints

    def look_up(self, skeletons: Sequence[str]) -> list[list[str]]:
        hashes = text_hashes(skeletons)
        starts, ends = np.searchsorted(self.hashes, [hashes, hashes + 1]).tolist()
        return [
            [self.words[self.bounds[row] : self.bounds[row + 1]] for row in range(start, end)]
            for start, end in zip(starts, ends, strict=True)
        ]


def index_skeletons(words: Sequence[str], pack: Pack) -> SkeletonIndex:
    hashes = text_hashes([*map(pack.skeleton, words)])
    ordered = [words[row] for row in np.argsort(hashes, kind="stable").tolist()]
    return SkeletonIndex(np.sort(hashes), "".join(ordered), text_bounds(ordered))
