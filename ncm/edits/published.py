"""Büchler's rule for extracting variants (2013, section 5.5)."""

import numpy as np

from ncm.core.arrays import Flags, Ints, pack_all
from ncm.edits.features import Shape
from ncm.edits.operations import Edits
from ncm.edits.order import TokenFeatures
from ncm.edits.thresholds import EDITS
from ncm.text.keys import Kind


def passes_published_rule(tokens: TokenFeatures, texts: Ints, edits: Edits, shapes: Ints) -> Flags:
    """Tell the edits that put one word for another, between two shared words, in a pair that shares most words."""
    places, pairs, edited = np.flatnonzero(tokens.kinds <= Kind.CHARACTER), texts[-1] // 2 + 1, texts[edits.starts] // 2
    keys, texts = tokens.keys[places], texts[places]
    in_texts = np.unique(pack_all(texts, keys))
    in_pairs, sides = np.unique(pack_all(in_texts >> 33, in_texts & 0xFFFFFFFF), return_counts=True)
    resemblance = np.bincount(in_pairs >> 32, sides == 2, pairs) / np.bincount(in_pairs >> 32, None, pairs).clip(1)

    passes = (shapes == Shape.WORD) & (resemblance[edited] >= EDITS.min_resemblance)
    source, target = (np.searchsorted(places, starts[passes]) for starts in (edits.starts, edits.target_starts))
    keys, texts = np.append(keys, -1), np.append(texts, -1)  # what lies beyond either end
    passes[passes] = np.logical_and.reduce(
        [
            (keys[source + step] == keys[target + step])
            & (texts[source + step] == texts[source])
            & (texts[target + step] == texts[target])
            for step in (-1, 1)
        ]
    )
    return np.asarray(passes)
