"""Find the programs of a corpus, a shard at a time."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ncm.alignment.links import UNLINKED, WordLinks
from ncm.alignment.model import Model
from ncm.alignment.spans import link_spans
from ncm.core.arrays import Floats, Ints, owners
from ncm.core.workers import Workers
from ncm.edits.features import EditFeatures, describe_edits
from ncm.edits.operations import Edits, Treatment, find_edits
from ncm.edits.order import TokenFeatures
from ncm.edits.published import passes_published_rule
from ncm.edits.thresholds import EDITS
from ncm.text.corpus import Corpus, Shard
from ncm.text.passages import Status
from ncm.text.vocabulary import FormTable

_TREATMENTS = {Status.PAIRED: Treatment.ALIGN, Status.GAP: Treatment.SKIP}


class Programs(NamedTuple):
    shard: Shard
    matches: Floats  # for each pair
    edits: Edits
    features: EditFeatures
    pairs: Ints  # for each edit
    origins: Ints  # for each target token, the source token that it copies
    partners: Ints  # for each token: its copy, its original, or else its partner by the aligner


def find_programs(
    corpus: Corpus, links: Iterable[WordLinks], matches: Floats, model: Model, method: str, workers: Workers
) -> Iterator[Programs]:
    """Grow the word links of each shard into spans, and turn those into edits.

    `matches` says how well the sides of each pair match. With the `method` "trusted", they are known to
    stand for each other as wholes.
    """
    shards = ((shard, own, matches[shard.rows]) for shard, own in zip(corpus.shards(), links, strict=True))
    shared = corpus.forms.table, model, method
    return workers.map("Finding programs", _programs_of, shards, shared, len(corpus.tokens))


def _programs_of(linked: tuple[Shard, WordLinks, Floats], shared: tuple[FormTable, Model, str]) -> Programs:
    (shard, links, matches), (table, model, method) = linked, shared
    spans, links = link_spans(shard.tokens, links, table, model)
    links.partners[(links.posteriors > 0) & (links.posteriors <= model.tuning.min_telling)] = UNLINKED
    stems, groups = model.features.stems, model.features.groups
    forms, texts = shard.tokens.forms, owners(shard.tokens.offsets)
    kinds, plains, keys, words = (column[forms] for column in table)
    tokens = TokenFeatures(forms, plains, keys, words, kinds, stems[words], groups[words], *links, EDITS)
    by_status = _TREATMENTS | {Status.PAIRED: Treatment.TRUST} if method == "trusted" else _TREATMENTS
    treatments = np.array([by_status.get(status, Treatment.REPLACE) for status in Status], np.int8)[
        shard.labels.statuses
    ]
    edits, origins = find_edits(tokens, spans, shard.tokens.offsets, treatments)
    features, pairs = describe_edits(tokens, edits), texts[edits.starts] // 2
    # The looser a paraphrase is, the less a shared slot says.
    closeness = np.minimum(matches[pairs] / EDITS.close_match, 1) ** EDITS.looseness_power
    features.evidence[:] *= closeness * (treatments[pairs] == Treatment.ALIGN)
    features.evidence[treatments[pairs] == Treatment.TRUST] = 1
    if method == "published":
        features.evidence[:] = passes_published_rule(tokens, texts, edits, features.shapes)
    partners, copies = links.partners.copy(), np.flatnonzero(origins != UNLINKED)
    partners[copies], partners[origins[copies]] = origins[copies], copies
    return Programs(shard, matches, edits, features, pairs, origins, partners)


def character_spans(programs: Programs) -> tuple[Ints, Ints, Ints, Ints]:
    """Locate the edits in their texts. An empty span stands at the start of the next token."""
    tokens, edits = programs.shard.tokens, programs.edits
    starts, ends, target_starts, target_ends = edits.starts, edits.ends, edits.target_starts, edits.target_ends
    return (
        tokens.starts[starts],
        np.where(ends > starts, tokens.ends[ends - 1], tokens.starts[starts]),
        tokens.starts[target_starts],
        np.where(target_ends > target_starts, tokens.ends[target_ends - 1], tokens.starts[target_starts]),
    )
