"""Büchler's rule for extracting variants (2013, section 5.5)."""

import numpy as np

from ncm.core.arrays import Flags, owners
from ncm.core.hashing import pack_all
from ncm.edits.features import Shape
from ncm.edits.programs import Programs
from ncm.text.keys import Kind
from ncm.text.vocabulary import FormTable

MIN_RESEMBLANCE = 0.8


def passes_published_rule(programs: Programs, forms: FormTable) -> Flags:
    """For each edit: is it one word for another, between two shared words, in a pair that shares most words?"""
    tokens, edits = programs.shard.tokens, programs.edits
    places = np.flatnonzero(forms.kinds[tokens.forms] <= Kind.CHARACTER)
    keys, texts = forms.keys[tokens.forms[places]], owners(tokens.offsets)[places]
    in_texts = np.unique(pack_all(texts, keys))
    in_pairs, sides = np.unique(pack_all(in_texts >> 33, in_texts & 0xFFFFFFFF), return_counts=True)
    pairs = len(programs.matches)
    resemblance = np.bincount(in_pairs >> 32, sides == 2, pairs) / np.bincount(in_pairs >> 32, None, pairs).clip(1)

    passes = (programs.features.shapes == Shape.WORD) & (resemblance[programs.pairs] >= MIN_RESEMBLANCE)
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
