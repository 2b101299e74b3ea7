"""The loop of matching: link passages, train the model of `ncm mine` on the links, and link again with it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ncm.alignment.model import Model
from ncm.alignment.sparse import SparseModel, sparse_view
from ncm.alignment.training import prior_model, train_once
from ncm.alignment.windows import cut_windows
from ncm.alignment.word_features import word_features
from ncm.bits.savings import Scorer, scorer_of
from ncm.core.arrays import Ints, batches, offsets_of, pack_all, ranges
from ncm.core.workers import Workers
from ncm.lexicon.analysis import build_lexicon
from ncm.lexicon.language import load_language
from ncm.lexicon.pack import UNDETERMINED
from ncm.match.index import spelled_alike
from ncm.match.thresholds import MATCH, MATCH_MODEL
from ncm.match.units import Units

Result = TypeVar("Result")

_BATCH_SIZE = 1000


def link_and_learn(
    units: Units,
    choose: Callable[[SparseModel, Scorer], tuple[Result, Ints]],
    workers: Workers,
    known: Ints | None = None,
) -> Iterator[Result]:
    """Yield what `choose` finds in each round, until few of its links are new.

    Beside its result, `choose` gives the links that are sure enough to learn from: a row of sources and one of targets.
    Links that are `known` beforehand are learned from in every round.
    """
    model, alike = _first_model(units), _likely_spellings(units, workers)
    sure = known = np.empty((2, 0), np.int64) if known is None else known
    middle, is_trained = None if units.is_collection else int(units.offsets[units.targets.start]), False
    for _ in range(MATCH.max_rounds):
        if sure.size:
            model, is_trained = _trained(model, units, sure, is_trained, workers), True
        view = sparse_view(model, alike)
        found, chosen = choose(view, scorer_of(units.words, middle, view))
        yield found
        earlier, sure = pack_all(*sure), np.concatenate([known, chosen], axis=1)
        if np.isin(pack_all(*chosen), earlier, invert=True).sum() <= MATCH.settled * sure.shape[1]:
            return


def _first_model(units: Units) -> Model:
    """Make a model that knows no language: what lemmas would tell, it learns from the links."""
    forms = units.forms()  # folding has been done as far as it is wanted, so each form is a word of its own
    forms = replace(forms, table=forms.table._replace(words=np.arange(len(units.names))), words=units.names)
    features = word_features(build_lexicon(forms, units.counts(), load_language(UNDETERMINED)))
    return prior_model(features, np.stack([units.counts(units.sources), units.counts(units.targets)]), MATCH_MODEL)


def _likely_spellings(units: Units, workers: Workers) -> Ints:
    """Pair each word that the other side hardly has, or any of a collection, with those that may be its spelling."""
    found = []
    for side, other in ((units.sources, units.targets), (units.targets, units.sources)):
        counts, other_counts = units.counts(side), units.counts(other)
        is_own = (counts * other_counts.sum() > MATCH.lopsided * other_counts * counts.sum()) | units.is_collection
        alike = spelled_alike(units.names, np.flatnonzero(is_own), np.flatnonzero(other_counts), workers).units
        found.append(pack_all(*(alike if side == units.sources else alike[::-1])))
    return np.concatenate(found)


def _trained(model: Model, units: Units, links: Ints, is_trained: bool, workers: Workers) -> Model:
    """Train the model further on some links. In one collection a link has no direction, so it counts both ways."""
    sides = (np.concatenate([links, links[::-1]], axis=1) if units.is_collection else links).T
    spans = (units.spans(sides[part].ravel()) for part in batches(len(sides), _BATCH_SIZE))
    shards = [cut_windows(units.words[ranges(*own)], offsets_of(own.ends - own.starts)) for own in spans]
    sample = shards[:: len(shards) // MATCH.first_shards + 1]
    for read in [shards] if is_trained else [sample, sample, shards]:
        model = train_once("Mining rules", model, read, len(read), workers)
    return model
