"""Align pairs word by word."""

from collections.abc import Generator
from itertools import pairwise
from typing import Unpack

import numpy as np

from ncm.alignment.links import UNLINKED, WordLinks
from ncm.alignment.model import Model
from ncm.alignment.phrases import learn_phrases
from ncm.alignment.shards import align_corpus
from ncm.alignment.spans import link_spans
from ncm.api.inputs import Pairs, linked_pairs
from ncm.core.arrays import owners
from ncm.core.spool import Spool
from ncm.core.workers import Execution, start_workers
from ncm.pipeline import learn, read_words
from ncm.settings import Settings
from ncm.text.vocabulary import FormTable, Tokens

TokenLinks = list[tuple[int, int]]


def align(
    pairs: Pairs, settings: Settings | None = None, *, tokenized: bool = False, **execution: Unpack[Execution]
) -> Generator[TokenLinks, None, None]:
    """Yield the links of each of the `pairs`, by the aligner of `mine`: (source token, target token), counted from 0.

    Words and signs are tokens; with `tokenized`, whatever spaces separate is. The rest is as for `mine_pairs`.
    """
    settings = settings or Settings()
    linked, packs = linked_pairs(pairs, settings), settings.own_packs()
    tokenizer = settings.tokenizer(packs, tokenized)
    with start_workers(**execution) as workers, read_words(linked, tokenizer, settings.lang, packs, workers) as read:
        corpus, language = read
        _, model = learn(corpus, language, workers)
        with Spool[WordLinks]() as words:
            words.extend(align_corpus(corpus, model, workers))
            shared = corpus.forms.table, learn_phrases(corpus, words, model, workers)
            shards = zip(corpus.tokens, words, strict=True)
            for part in workers.map("Linking spans", _token_links, shards, shared, len(words)):
                yield from part


def _token_links(shard: tuple[Tokens, WordLinks], shared: tuple[FormTable, Model]) -> list[TokenLinks]:
    offsets, partners = shard[0].offsets, link_spans(*shard, *shared)[1].partners
    linked = np.flatnonzero(partners != UNLINKED)
    sources, targets = np.unique(np.sort(np.stack([linked, partners[linked]]), axis=0), axis=1)
    texts = owners(offsets)[sources]
    links = list(zip((sources - offsets[texts]).tolist(), (targets - offsets[texts + 1]).tolist(), strict=True))
    bounds = np.searchsorted(sources, offsets[::2]).tolist()
    return [links[start:end] for start, end in pairwise(bounds)]
