"""Find the units that quote others, however short or loose the quotation is and whatever stands around it.

A link's evidence is the mean of two measures in bits: what its best stretch earns, and what its units save each other,
which allows for another order of words. It gains if the neighbours of its units are linked too, and loses if other
sources fit as well. Decoys set the threshold: units pieced together from short runs of the targets' words, which have
their formulas but no quotation.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ncm.alignment.sparse import SparseModel
from ncm.bits.information import naming_bits
from ncm.bits.savings import Scorer
from ncm.bits.stretches import best_stretches, discounts
from ncm.core.arrays import Flags, Floats, Ints, distinct, offsets_of, owners, pack_all, ranges, unpack_all
from ncm.core.hashing import look_up_all, table_of
from ncm.core.workers import Workers
from ncm.match.features import features_of, select
from ncm.match.index import likely_pairs
from ncm.match.thresholds import MATCH
from ncm.match.units import PassageLinks, Units

PairTest = Callable[[Ints, Ints], Flags]

_NEXT = np.array([(1, 1), (0, 1), (1, 0)])  # a quotation may go on in the next unit of both sides, or of one


class Quotations(NamedTuple):
    links: PassageLinks  # with their evidence as scores
    saved: Floats  # the bits that their units save each other
    earned: Floats  # the bits of their best stretches
    boxes: Ints  # the words of those stretches

    def take(self, rows: Ints | Flags) -> "Quotations":
        return Quotations(self.links.take(rows), self.saved[rows], self.earned[rows], self.boxes[rows])

    def followed_by(self, more: "Quotations") -> "Quotations":
        links = PassageLinks._make(np.append(*both) for both in zip(self.links, more.links, strict=True))
        saved, earned = np.append(self.saved, more.saved), np.append(self.earned, more.earned)
        return Quotations(links, saved, earned, np.concatenate([self.boxes, more.boxes]))


class Search(NamedTuple):
    """Some units with the decoys after them, and what scores them."""

    units: Units
    first_decoy: int
    origins: Ints  # for each word, the unit that it stands in or was taken from
    scorer: Scorer
    discounts: Floats
    workers: Workers

    def measured(self, sources: Ints, targets: Ints, least: float = 0.0) -> Quotations:
        """Measure some links without their neighbours and rivals, if their best stretch earns the `least` bits."""
        spans = self.units.spans
        bits, boxes = best_stretches(self.scorer, self.discounts, spans(sources), spans(targets), self.workers)
        links = PassageLinks(sources, targets, bits).take(is_kept := bits > least)
        saved = self.scorer.saved(spans(links.sources), spans(links.targets), self.workers).mean(axis=0)
        return Quotations(links._replace(scores=(links.scores + saved) / 2), saved, links.scores, boxes[is_kept])


def prepare_search(units: Units, scorer: Scorer, workers: Workers) -> Search:
    """Add the decoys. Each is as long as some target, and there are as many, within bounds."""
    generator, lengths = np.random.default_rng(0), np.diff(units.offsets)[units.targets]
    sizes = generator.choice(lengths, np.clip(len(lengths), *MATCH.decoy_units))
    low, high = units.offsets[[units.targets.start, units.targets.stop]]
    starts = generator.integers(low, high, sizes.sum() // MATCH.decoy_run + 1)
    places = low + (ranges(starts, starts + MATCH.decoy_run)[: sizes.sum()] - low) % (high - low)
    words, less = np.append(units.words, units.words[places]), discounts(scorer, units.offsets)
    longer = units._replace(words=words, offsets=np.append(units.offsets[:-1], len(units.words) + offsets_of(sizes)))
    origins, less = (np.append(own, own[places]) for own in (owners(units.offsets), less))
    return Search(longer, len(units.offsets) - 1, origins, scorer._replace(words=words), less, workers)


def find_quotations(
    search: Search, model: SparseModel, is_allowed: PairTest, ngram: int = 1, density: float = 1.0
) -> Quotations:
    """Find all links that chance does not explain, among those that `is_allowed`. Within one collection, in both ways.

    Candidates share words and pairs of words, or n-grams of `ngram` words and of one more. See `select` for `density`.
    """
    units, decoys = search.units, np.arange(search.first_decoy, len(search.units.offsets) - 1)
    sources, targets = np.array(units.sources), np.append(units.targets, decoys)

    def measured(keys: Ints, least: float) -> Quotations:
        ends = unpack_all(keys)
        is_real = ends[1] < search.first_decoy
        is_kept = np.isin(ends[0], sources) & np.isin(ends[1], targets)
        is_kept[is_kept & is_real] = is_allowed(*(end[is_kept & is_real] for end in ends))
        found = search.measured(ends[0][is_kept], ends[1][is_kept], least)
        # A decoy must not find the text that it was made of.
        return found.take(is_allowed(found.links.sources, search.origins[found.boxes[:, 2:].sum(axis=1) // 2]))

    keys = []
    for length in (ngram, ngram + 1):
        features = select(features_of(units.words, units.offsets, length), density)
        keys.append(pack_all(*likely_pairs(features, sources, targets, model if length == 1 else None, search.workers)))
    found = measured(seen := distinct(np.concatenate(keys)), MATCH.least_stretch)
    strong = found.links.take(found.links.scores > MATCH.strong_stretch).units
    beside = np.concatenate([strong + way * step[:, None] for way in (1, -1) for step in _NEXT], axis=1).clip(0)
    more = measured(np.setdiff1d(pack_all(*beside), seen), 0.0)
    found = found.followed_by(more)
    links = found.links
    weighed = links._replace(scores=links.scores + _from_neighbours(links) - _from_rivals(links))
    is_real = links.targets < search.first_decoy
    is_sure = is_real & (weighed.scores > _threshold(weighed, is_real, len(units.targets) / len(decoys)))
    is_sure[is_real] |= _are_copies(search, found.take(is_real))
    return found._replace(links=weighed).take(is_sure | _fit_better(found, is_sure))


def _are_copies(search: Search, found: Quotations) -> Flags:
    """Tell the links that explain most of a unit. Where all targets are copies, so are the pieces of the decoys."""
    units, links = search.units, found.links
    shares = search.scorer.shares(units.spans(links.sources), units.spans(links.targets), found.saved, of_shorter=True)
    return (shares > MATCH.copied_share) & (
        found.saved > naming_bits(len(units.sources), len(units.targets)) + MATCH.topic_margin
    )


def _fit_better(found: Quotations, is_sure: Flags) -> Flags:
    """Tell the links whose stretch earns more than that of any sure link of their target, if it has one."""
    earned, targets = found.earned, found.links.targets
    best = np.zeros(targets.max(initial=0) + 1)
    np.maximum.at(best, targets[is_sure], earned[is_sure])
    return np.asarray((best[targets] > 0) & (earned > best[targets]))


def _from_neighbours(links: PassageLinks) -> Floats:
    """Let a link gain from those before and after it, but no more than it has itself."""
    table, gains = table_of(pack_all(links.sources, links.targets), links.scores), np.zeros(len(links.scores))
    for way in (1, -1):
        beside = [look_up_all(table, pack_all(*(links.units + way * step[:, None]))) for step in _NEXT]
        gains += (np.max(beside, axis=0) - MATCH.chance_stretch).clip(0)
    return np.asarray(np.minimum(MATCH.neighbour_share * gains.clip(max=MATCH.most_from_others), links.scores))


def _from_rivals(links: PassageLinks) -> Floats:
    """Charge each link for how well its target fits a source at some rank: the better, the commoner its words are."""
    order = np.lexsort((-links.scores, links.targets))
    rows = np.searchsorted(links.targets[order], links.targets) + MATCH.rival_rank
    has_rival = np.append(links.targets[order], -1)[rows.clip(max=len(order))] == links.targets
    rivals = np.where(has_rival, links.scores[order].take(rows, mode="clip"), 0)
    return np.asarray(MATCH.rival_share * rivals.clip(MATCH.chance_stretch, MATCH.most_from_others))


def _threshold(links: PassageLinks, is_real: Flags, weight: float) -> float:
    """Find the evidence above which decoys, each with a `weight`, are a small share of the targets that have a link."""
    best = np.full(links.targets.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, links.targets, links.scores)
    real, decoys = (np.sort(best[np.unique(links.targets[own])])[::-1] for own in (is_real, ~is_real))
    false = weight * np.searchsorted(-decoys, -real, "right")
    count = np.flatnonzero(false <= MATCH.false_quotations * np.arange(1, len(real) + 1)).max(initial=-1) + 1
    first_too_many = min(max(int(MATCH.false_quotations * count / weight), MATCH.stray_decoys), len(decoys))
    return max(float(np.append(decoys, 0)[first_too_many]), 0.0) + MATCH.topic_margin
