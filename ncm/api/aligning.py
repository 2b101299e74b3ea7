"""Align pairs word by word."""

from collections.abc import Generator
from itertools import pairwise
from typing import Unpack

import numpy as np

from ncm.alignment.links import UNLINKED
from ncm.alignment.shards import align_corpus
from ncm.api.inputs import Pairs, linked_pairs
from ncm.core.arrays import Ints, owners
from ncm.core.workers import Execution, start_workers
from ncm.pipeline import learn
from ncm.settings import Settings
from ncm.text.corpus import in_shards, read_corpus

TokenLinks = list[tuple[int, int]]


def align(
    pairs: Pairs, settings: Settings | None = None, *, tokenized: bool = False, **execution: Unpack[Execution]
) -> Generator[TokenLinks, None, None]:
    """Yield the links of each of the `pairs`, by the aligner of `mine`: (source token, target token), counted from 0.

    Words and signs are tokens; with `tokenized`, whatever spaces separate is. The rest is as for `mine_pairs`.
    """
    settings = settings or Settings()
    shards, packs = in_shards(linked_pairs(pairs, settings)), settings.own_packs()
    with start_workers(**execution) as workers, read_corpus(shards, settings.tokenizer(tokenized), workers) as corpus:
        _, model = learn(corpus, settings.lang, packs, workers)
        for tokens, links in zip(corpus.tokens, align_corpus(corpus, model, workers), strict=True):
            yield from _by_pair(tokens.offsets, links.partners)


def _by_pair(offsets: Ints, partners: Ints) -> list[TokenLinks]:
    linked = np.flatnonzero(partners != UNLINKED)
    sources, targets = np.unique(np.sort(np.stack([linked, partners[linked]]), axis=0), axis=1)
    texts = owners(offsets)[sources]
    links = list(zip((sources - offsets[texts]).tolist(), (targets - offsets[texts + 1]).tolist(), strict=True))
    bounds = np.searchsorted(sources, offsets[::2]).tolist()
    return [links[start:end] for start, end in pairwise(bounds)]
