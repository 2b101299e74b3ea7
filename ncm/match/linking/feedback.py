"""Close the loop: link, mine the surest links, link again with the rules, and stop when that settles."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.alignment.sparse import SparseModel
from ncm.bits.information import naming_bits
from ncm.bits.savings import Scorer
from ncm.core.arrays import Flags, Floats, Ints, distinct, pack_all, unpack_all
from ncm.core.matrices import rows_of
from ncm.core.workers import Workers
from ncm.match.choosing import one_to_one, target_decoy, unrivalled
from ncm.match.features import features_of, select
from ncm.match.index import likely_pairs
from ncm.match.learning import link_and_learn
from ncm.match.linking.options import Linking
from ncm.match.linking.overlap import passing_pairs, set_scores
from ncm.match.linking.preprocessing import merged
from ncm.match.quotations import PairTest, find_quotations, prepare_search
from ncm.match.thresholds import MATCH
from ncm.match.units import PassageLinks, Units


class Round(NamedTuple):
    links: PassageLinks
    bits: Floats  # that each link saves
    rules: int  # the changes of a word that were known in this round


class _Search(NamedTuple):
    units: Units
    features: sparse.csr_array
    model: SparseModel
    scorer: Scorer
    choices: Linking
    is_trivial: PairTest | None
    workers: Workers


def link_in_rounds(
    units: Units, choices: Linking, workers: Workers, is_trivial: PairTest | None = None
) -> Iterator[Round]:
    """Yield the rounds, of which the last is the result. `is_trivial` rules out pairs such as overlapping windows."""

    def choose(model: SparseModel, scorer: Scorer) -> tuple[Round, Ints]:
        if choices.all_links and choices.score == "bits" and choices.threshold is None:
            return _link_quotations(units, model, scorer, choices, is_trivial, workers)
        rewritten = units if _asks_by_model(choices) else with_usual_changes(units, model)
        features = select(features_of(rewritten.words, units.offsets, choices.ngram), choices.density)
        return _link(_Search(units, features, model, scorer, choices, is_trivial, workers))

    return islice(link_and_learn(units, choose, workers), None if choices.feedback else 1)


def with_usual_changes(units: Units, model: SparseModel) -> Units:
    """Join each word with the one that it usually becomes."""
    return merged(units, *_changes(model.shares > MATCH.usual_change))


def _changes(cells: sparse.csr_array) -> tuple[Ints, Ints]:
    """List the sources and targets of those cells that change a word."""
    sources, targets = cells.nonzero()
    return sources[sources != targets], targets[sources != targets]


def _asks_by_model(choices: Linking) -> bool:
    """Can a query weigh every rule? Only one for words can; other features take the usual rules as preprocessing."""
    return choices.score == "bits" and choices.ngram == 1


def _link(search: _Search) -> tuple[Round, Ints]:
    """Link once, and also return those links that are sure enough to be mined."""
    units, choices = search.units, search.choices
    by_decoys = choices.threshold is None and not (choices.all_links or units.is_collection)
    candidates, bits = _likeliest(search) if choices.score == "bits" or by_decoys else _passing(search)
    if by_decoys:
        likely, kept = target_decoy(units, candidates, _shares(search, candidates.sources, candidates.targets, bits))
    else:
        # The search for another score finds only the links that pass.
        kept = _saves_enough(search, candidates, bits) if choices.score == "bits" else np.ones(len(bits), bool)
        if not choices.all_links:
            kept[kept] = one_to_one(units, candidates.take(kept))
        likely = kept
    found = Round(candidates.take(kept), bits[kept], _count_rules(search.model))
    return found, candidates.take(likely & unrivalled(units, candidates)).units


def _link_quotations(
    units: Units, model: SparseModel, scorer: Scorer, choices: Linking, is_trivial: PairTest | None, workers: Workers
) -> tuple[Round, Ints]:
    def is_allowed(sources: Ints, targets: Ints) -> Flags:
        return np.asarray((sources != targets) & ~(is_trivial(sources, targets) if is_trivial else np.False_))

    found = find_quotations(prepare_search(units, scorer, workers), model, is_allowed, choices.ngram, choices.density)
    sure = found.links.take(unrivalled(units, found.links)).units
    sources, targets = np.sort(found.links.units, axis=0)  # within one collection, either may have found the other
    rows = np.unique(pack_all(sources, targets), return_index=True)[1]
    sources, targets, bits = sources[rows], targets[rows], found.saved[rows]
    shares = scorer.shares(units.spans(sources), units.spans(targets), bits, of_shorter=True)
    return Round(PassageLinks(sources, targets, shares), bits, _count_rules(model)), sure


def _count_rules(model: SparseModel) -> int:
    return len(_changes(model.links > MATCH.rule_links)[0])


def _saves_enough(search: _Search, candidates: PassageLinks, bits: Floats) -> Flags:
    units, choices = search.units, search.choices
    if choices.threshold is not None:
        return candidates.scores >= choices.threshold
    naming = naming_bits(len(units.sources), len(units.targets))
    return np.asarray((candidates.scores >= MATCH.link_share) & (bits > naming))


def _likeliest(search: _Search) -> tuple[PassageLinks, Floats]:
    """Find and score the likely links. Units without a sure one ask again, where fewer others crowd theirs out."""
    units, choices = search.units, search.choices
    model = search.model if _asks_by_model(choices) else None
    sources, targets = np.array(units.sources), np.array(units.targets)
    keys, bits = np.empty(0, np.int64), np.empty(0)
    for _ in range(1 if choices.all_links else MATCH.searches):
        found = likely_pairs(search.features, sources, targets, model, search.workers)
        if units.is_collection:
            found = np.minimum(*found), np.maximum(*found)
        unseen = np.setdiff1d(distinct(pack_all(*found)), keys, assume_unique=True)
        is_kept, saved = _saved(search, *unpack_all(unseen))
        keys, bits = np.concatenate([keys, unseen[is_kept]]), np.concatenate([bits, saved])
        ends = unpack_all(keys)
        shares = _shares(search, *ends, bits)
        scores = shares if choices.score == "bits" else set_scores(rows_of(search.features), *ends, choices.score)
        links = PassageLinks(*ends, scores)
        sure = one_to_one(units, links) & (shares > np.where(unrivalled(units, links), 1, 2) * MATCH.sure_share)
        sources, targets = (np.setdiff1d(side, links.take(sure).units) for side in (sources, targets))
        if not (sure.any() and len(sources) and len(targets)):
            break
    return links.take(bits > 0), bits[bits > 0]


def _passing(search: _Search) -> tuple[PassageLinks, Floats]:
    """Find every link whose shared features pass the threshold."""
    score, threshold = search.choices.score, search.choices.threshold
    if threshold is None:
        sizes = np.diff(search.features.indptr)
        threshold = max(MATCH.set_score * float(np.median(sizes)), 1) if score == "overlap" else MATCH.set_score
    links = passing_pairs(search.units, search.features, score, threshold, search.workers)
    links = links if score == "containment" else links.take(links.sources < links.targets)
    is_kept, bits = _saved(search, links.sources, links.targets)
    return links.take(is_kept), bits


def _saved(search: _Search, sources: Ints, targets: Ints) -> tuple[Flags, Floats]:
    """Tell the pairs that are not trivial, and measure the bits that these save."""
    is_kept, spans = sources != targets, search.units.spans
    if search.is_trivial:
        is_kept &= ~search.is_trivial(sources, targets)
    return is_kept, search.scorer.saved(spans(sources[is_kept]), spans(targets[is_kept]), search.workers).mean(axis=0)


def _shares(search: _Search, sources: Ints, targets: Ints, bits: Floats) -> Floats:
    """Divide the bits saved by the cost of the longer unit. A quotation need only explain the shorter."""
    spans = search.units.spans
    return search.scorer.shares(spans(sources), spans(targets), bits, of_shorter=search.choices.all_links)
