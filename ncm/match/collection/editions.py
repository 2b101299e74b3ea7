"""Sort documents into works, and pair the editions of each.

A sample of each document's units asks one index for their like. That teaches a model of how the collection's words
vary, and names the documents that may be editions. Those are paired whole, and are editions if that leaves little over.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.alignment.sparse import SparseModel
from ncm.bits.information import naming_bits
from ncm.bits.savings import Scorer
from ncm.core.arrays import Flags, Floats, Ints, distinct, offsets_of, owners, pack_all, ranges, unpack_all
from ncm.core.hashing import tally
from ncm.core.workers import Workers, start_workers
from ncm.match.collection.documents import Documents
from ncm.match.features import features_of, tf_idf
from ncm.match.index import nearest_in_groups, nearest_units
from ncm.match.learning import link_and_learn
from ncm.match.linking.feedback import with_usual_changes
from ncm.match.pairing.by_content import Hints, choose_seeds, grow_blocks
from ncm.match.thresholds import MATCH
from ncm.match.units import Units

_BATCH_WORDS = 1_000_000

Comparison = tuple[int, int]  # two documents, the source first


class Survey(NamedTuple):
    model: SparseModel
    scorer: Scorer
    alike: list[Comparison]  # the documents that may be editions


class Editions(NamedTuple):
    works: Ints  # for each document
    blocks: dict[Comparison, Ints]  # of the editions that are compared: rows of units, counted in the whole collection


def survey(documents: Documents, is_frame: Flags, workers: Workers) -> Survey:
    """Link a sample of the units outside the frames, learn from that, and link again.

    A document that has not found its like by its sample asks with all its units in the next round.
    """
    units, holders = documents.units, documents.owners
    asked, bodies = np.flatnonzero(documents.lengths > 0), np.flatnonzero((documents.lengths > 0) & ~is_frame)
    counts = np.bincount(holders[bodies], None, len(documents.works))
    strides = (counts // MATCH.sampled_units).clip(1, MATCH.widest_stride)
    features = features_of(units.words, units.offsets)
    ranks = np.arange(len(bodies)) - offsets_of(counts)[holders[bodies]]

    def choose(model: SparseModel, scorer: Scorer) -> tuple[Survey, Ints]:
        asking = bodies[ranks % strides[holders[bodies]] == 0]
        links = np.stack(nearest_units(features, asking, asked, model.probabilities[0], workers))
        links = links[:, holders[links[0]] != holders[links[1]]]
        spans = units.spans(links[0]), units.spans(links[1])
        bits = scorer.saved(*spans, workers).mean(axis=0)
        is_strong = (scorer.shares(*spans, bits, of_shorter=True) > MATCH.voting_share) & (bits > np.log2(len(asked)))
        alike, is_alone = _voted(holders, links[:, is_strong], np.bincount(holders[asking], None, len(counts)))
        strides[is_alone] = 1
        # Copies teach little, and the loose links of documents that are alike teach most.
        shares = scorer.shares(*spans, bits)
        is_held = np.isin(pack_all(*np.sort(holders[links], axis=0)), alike) & (shares > MATCH.seed_share)
        sure = links[:, is_strong & is_held & (shares < MATCH.copy_share)]
        found = Survey(model, scorer, [*zip(*(own.tolist() for own in unpack_all(alike)), strict=True)])
        return found, sure[:, :: sure.shape[1] // MATCH.learned_links + 1]

    *_, last = islice(link_and_learn(units, choose, workers), MATCH.survey_rounds)
    return last


def _voted(holders: Ints, links: Ints, voters: Ints) -> tuple[Ints, Flags]:
    """Find the packed pairs of documents that enough linked units vote for, and the documents that are in none.

    Those may be free versions, and are paired with the few that they share most votes with.
    """
    units, others = unpack_all(distinct(pack_all(links[0], holders[links[1]])))
    keys, votes = np.unique(pack_all(holders[units], others), return_counts=True)
    sides = np.stack(unpack_all(keys))
    alike = sides[:, votes >= MATCH.votes * voters[sides[0]]]
    is_alone = np.bincount(alike.ravel(), None, len(voters)) == 0
    keys, both_ways = tally(np.append(keys, pack_all(*sides[::-1])), np.tile(votes, 2).astype(float))
    best = np.stack(unpack_all(keys[np.lexsort((keys, -both_ways, keys >> 32))]))
    is_tried = is_alone[best[0]] & (np.arange(len(keys)) - np.searchsorted(best[0], best[0]) < MATCH.best_voted)
    return distinct(pack_all(*np.sort(np.concatenate([alike, best[:, is_tried]], axis=1), axis=0))), is_alone


def find_editions(documents: Documents, found: Survey, is_frame: Flags, workers: Workers) -> Editions:
    """Join the documents that are editions into works, and pair those of each work that are to be compared."""
    vectors = tf_idf(features_of(with_usual_changes(documents.units, found.model).words, documents.units.offsets))

    def paired(comparisons: Sequence[Comparison], alone: float) -> dict[Comparison, Ints]:
        own = _pair_whole(documents, comparisons, vectors, found.scorer, alone, workers)
        return dict(zip(comparisons, own, strict=True))

    blocks = paired([_in_order(documents, *both) for both in found.alike], MATCH.alone)
    before = offsets_of(documents.lengths * ~is_frame)  # documents are judged by their bodies
    shares = {both: _shares(own, both, documents.bounds, before) for both, own in blocks.items()}
    works = _works(shares, len(documents.works))
    wanted = [*_comparisons(documents, works)]
    # Two free versions may be one work by way of a third. That known, any seed in its place will do.
    weak = [both for both in wanted if both not in shares or (np.sort(shares[both]) < MATCH.edition_shares).any()]
    blocks |= paired(weak, MATCH.seed_share)
    return Editions(works, {both: blocks[both] for both in wanted if len(blocks[both])})


def _shares(blocks: Ints, both: Comparison, bounds: Ints, before: Ints) -> Floats:
    """Measure how much of each of two documents their blocks hold. `before` counts the words before each unit."""
    sizes = before[bounds[np.add(both, 1)]] - before[bounds[[*both]]]
    return np.asarray((before[blocks[:, 1::2]] - before[blocks[:, ::2]]).sum(axis=0) / sizes.clip(1))


def _works(shares: Mapping[Comparison, Floats], count: int) -> Ints:
    """Join groups of documents, the closest first, by the mean `shares` of their words that are paired.

    Two groups of several are one work only if one holds the other nearly whole and has little besides. So most
    parallel chapters stay apart, though a single edition may add much to another.
    """
    neighbours: dict[int, dict[int, Floats]] = defaultdict(dict)
    for (source, target), own in shares.items():
        neighbours[source][target], neighbours[target][source] = own, own[::-1]
    groups = [[document] for document in range(count)]
    for source, target in sorted(shares, key=lambda both: -shares[both].min()):
        fewer, more = sorted((groups[source], groups[target]), key=len)
        if fewer is more:
            continue
        means = np.mean([own for at in fewer for other, own in neighbours[at].items() if groups[other] is more], axis=0)
        least = MATCH.edition_shares if len(fewer) < MATCH.several_editions else MATCH.group_shares
        if (np.sort(means) >= least).all():
            more += fewer
            for document in fewer:
                groups[document] = more
    return np.unique([group[0] for group in groups], return_inverse=True)[1]


def _in_order(documents: Documents, first: int, second: int) -> Comparison:
    return (second, first) if documents.is_earlier(first, second) is False else (first, second)


def _comparisons(documents: Documents, works: Ints) -> Iterator[Comparison]:
    """Compare each two editions of a work; of very many, each with the oldest and with the longest."""
    order = np.argsort(works, kind="stable")
    for start, end in pairwise(offsets_of(np.bincount(works)).tolist()):
        members = order[start:end].tolist()
        if len(members) <= MATCH.all_pairs:
            found = [*combinations(members, 2)]
        else:
            oldest = min(members, key=lambda member: documents.directions.rank(documents.works[member]))
            hubs = {oldest, max(members, key=documents.sizes.__getitem__)}
            found = sorted({(min(hub, own), max(hub, own)) for hub in hubs for own in members if own != hub})
        yield from (_in_order(documents, *both) for both in found)


def _pair_whole(
    documents: Documents,
    comparisons: Sequence[Comparison],
    vectors: sparse.csr_array,
    scorer: Scorer,
    alone: float,
    workers: Workers,
) -> Iterator[Ints]:
    """Give the blocks of each comparison. Many are paired at once, as if their sources were one text."""
    sides = np.array(comparisons, np.int64).reshape(-1, 2)
    numbers = np.cumsum(np.array(documents.sizes)[sides].sum(axis=1)) // _BATCH_WORDS
    parts = np.split(sides, np.flatnonzero(np.diff(numbers)) + 1) if len(sides) else []
    shared = documents.units, documents.bounds, vectors, scorer, alone
    for found in workers.map("Pairing editions", _pair_part, parts, shared, len(parts)):
        yield from found


def _pair_part(sides: Ints, shared: tuple[Units, Ints, sparse.csr_array, Scorer, float]) -> list[Ints]:
    whole, bounds, vectors, scorer, alone = shared
    starts, ends = bounds[sides.T.ravel()], bounds[sides.T.ravel() + 1]
    rows, offsets = ranges(starts, ends), offsets_of(ends - starts)
    (units, places), middle = whole.take(rows), int(offsets[len(sides)])
    units, scorer = units._replace(sources=range(middle), targets=range(middle, len(rows))), scorer.take(places)
    naming = naming_bits(middle // len(sides), (len(rows) - middle) // len(sides))
    hints = Hints(closed=offsets[1:] - 1, alone=alone, naming=naming)
    with start_workers(threads=1) as workers:
        likely = nearest_in_groups(vectors[rows], middle, owners(offsets) % len(sides), workers)
        blocks = grow_blocks(units, hints, choose_seeds(units, hints, likely, scorer, workers), scorer, workers)
    cuts = np.searchsorted(blocks[:, 0], offsets[1 : len(sides)])
    return np.split(rows[blocks], cuts)  # a block ends at the empty unit at the latest, so its end has a row too
