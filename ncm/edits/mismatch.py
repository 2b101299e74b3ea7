"""Tell pairs whose sides say the same from pairs that only share an id."""

import numpy as np

from ncm.alignment.model import Model
from ncm.core.arrays import Flags, Floats, Ints

# Below this many bits of words, two sides cannot show that they do not match.
_MIN_INFORMATION = 45.0
# Chance links explain more where the versions are close, so the bar rises with the better pairs of the shard.
_LOWEST_BAR, _HIGHEST_BAR, _SHARE_OF_UPPER_QUARTILE = 0.16, 0.36, 0.4


def match_scores(words: Ints, texts: Ints, pmi: Floats, model: Model, by_content: Flags) -> tuple[Floats, Flags]:
    """For each pair the share of its words' information that their links explain, and whether that is too little.

    The arrays have an entry for each word: its number, the text that it stands in, and its link's pmi.
    A pair that was found `by_content` has its place among its neighbours to speak for it, and needs less.
    """
    pairs = len(by_content)
    information = -np.log2(np.where(texts % 2, model.forward.frequency[words], model.backward.frequency[words]))
    explained = np.bincount(texts // 2, np.clip(pmi, 0, information), pairs) / 2
    sides = np.bincount(texts, information, 2 * pairs).reshape(pairs, 2)
    scores = explained / np.maximum(np.sqrt(sides.prod(axis=1)), 1)
    bar = np.clip(_SHARE_OF_UPPER_QUARTILE * np.quantile(scores, 0.75), _LOWEST_BAR, _HIGHEST_BAR)
    is_long = sides.min(axis=1) > np.where(by_content, 2, 1) * _MIN_INFORMATION
    return scores, (scores < np.where(by_content, _LOWEST_BAR, bar)) & is_long
