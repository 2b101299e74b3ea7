"""Align pairs word by word."""

from collections.abc import Generator
from typing import Unpack

import numpy as np

from ncm.alignment.links import UNLINKED
from ncm.alignment.model import Model
from ncm.alignment.punctuation import link_tokens
from ncm.api.inputs import Pairs, linked_pairs
from ncm.core.arrays import owners
from ncm.core.workers import Execution, start_workers
from ncm.pipeline import learn
from ncm.settings import Settings
from ncm.text.corpus import Shard, shard_pairs
from ncm.text.vocabulary import FormTable

TokenLinks = list[tuple[int, int]]


def align(
    pairs: Pairs,
    settings: Settings | None = None,
    *,
    tokenized: bool = False,
    **execution: Unpack[Execution],
) -> Generator[TokenLinks, None, None]:
    """For each pair its links: (source token, target token), counted from 0. This is the aligner of `mine`.

    Windows and signs are tokens; with `tokenized`, whatever spaces separate is.
    """
    settings = settings or Settings()
    tokenizer = settings.tokenizer(at_spaces=tokenized)
    rows = linked_pairs(pairs, settings)
    with start_workers(**execution) as workers, shard_pairs(rows, tokenizer, workers) as corpus:
        knowledge = learn(corpus, tokenizer, settings, workers)
        shared = knowledge.forms.table, knowledge.model
        for links in workers.map("Aligning", _link_shard, corpus.shards, shared, len(corpus.shards)):
            yield from links


def _link_shard(shard: Shard, shared: tuple[FormTable, Model]) -> list[TokenLinks]:
    offsets, partners = shard.tokens.offsets, link_tokens(shard.tokens, *shared).partners
    linked = np.flatnonzero(partners != UNLINKED)
    sources, targets = np.unique(np.sort(np.stack([linked, partners[linked]]), axis=0), axis=1)
    texts = owners(offsets)[sources]
    links = list(zip((sources - offsets[texts]).tolist(), (targets - offsets[texts + 1]).tolist(), strict=True))
    bounds = np.searchsorted(sources, offsets[::2]).tolist()
    return [links[bounds[pair] : bounds[pair + 1]] for pair in range(len(shard.places))]
