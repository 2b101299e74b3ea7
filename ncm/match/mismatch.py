"""Decide which pairs do not match, and whether two versions have anything to do with each other.

Pairing only searches; this judges what it has found, by the share of a pair's information that its word links explain.
Each comparison sets its own bar.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.alignment.links import WordLinks
from ncm.alignment.model import Model
from ncm.core.arrays import Flags, Floats, Ints, owners
from ncm.core.workers import Workers
from ncm.errors import NcmError
from ncm.match.thresholds import MATCH
from ncm.text.corpus import PAIRING_CODES, STATUS_CODES, Corpus
from ncm.text.passages import Pairing, Status
from ncm.text.vocabulary import Tokens


class MatchScores(NamedTuple):
    """How well the sides of each pair match."""

    scores: Floats  # the share of its words' information that their links explain
    information: Floats  # the bits of its words: a column for each side


def measure_matches(corpus: Corpus, links: Iterable[WordLinks], model: Model, workers: Workers) -> MatchScores:
    """Score each pair by the pointwise mutual information of its word links."""
    forms = corpus.forms.table
    bits = [-np.log2(side.frequency[forms.words]) * forms.is_word for side in (model.backward, model.forward)]
    shards = zip(corpus.tokens, (own.pmi * (own.posteriors > model.tuning.min_telling) for own in links), strict=True)
    parts = workers.map("Checking pairs", _measure, shards, np.stack(bits), len(corpus.tokens))
    return MatchScores._make(map(np.concatenate, zip(*parts, strict=True)))


def _measure(shard: tuple[Tokens, Floats], form_bits: Floats) -> MatchScores:
    tokens, pmi = shard
    information = form_bits[owners(tokens.offsets) % 2, tokens.forms]
    explained = np.add.reduceat(pmi.clip(0, information), tokens.offsets[:-1:2]) / 2
    sides = np.add.reduceat(information, tokens.offsets[:-1]).reshape(-1, 2)
    return MatchScores(explained / np.maximum(np.sqrt(sides.prod(axis=1)), 1), sides)


def mark_mismatches(corpus: Corpus, matches: MatchScores) -> Corpus:
    """Give the status `mismatched` to the pairs that deserve it. In unrelated versions, only a sure match escapes."""
    labels, paired, mismatched = corpus.labels, STATUS_CODES[Status.PAIRED], STATUS_CODES[Status.MISMATCHED]
    rows = np.flatnonzero(np.isin(labels.statuses, (paired, mismatched)))
    fails = _fails(corpus, matches, rows)
    is_unrelated = _in_unrelated_versions(corpus, labels.comparisons[rows], fails)
    statuses = labels.statuses.copy()
    statuses[rows] = np.where(fails | (is_unrelated & (matches.scores[rows] < MATCH.sure_match)), mismatched, paired)
    return replace(corpus, labels=labels._replace(statuses=statuses))


def _fails(corpus: Corpus, matches: MatchScores, rows: Ints) -> Flags:
    """Tell which of some pairs are long enough to judge, and stay below their bar.

    Chance links explain more where two versions are close, so the bar rises with the better pairs of the comparison.
    A pair that was found by content has its neighbours to speak for it, and needs less. One that pairing has doubted
    must match beyond doubt, or as well as the poorest that it was sure of.
    """
    scores, bits = matches.scores[rows], matches.information[rows]
    by_content = corpus.labels.pairings[rows] != PAIRING_CODES[Pairing.GIVEN]
    is_doubted = corpus.labels.statuses[rows] == STATUS_CODES[Status.MISMATCHED]
    comparisons, undoubted = corpus.labels.comparisons[rows], pd.Series(scores).mask(is_doubted)
    quartiles = pd.Series(scores).groupby(comparisons).transform("quantile", 0.75).to_numpy()
    poorest = undoubted.groupby(comparisons).transform("quantile", MATCH.poorest).fillna(1).to_numpy()
    bars = np.where(by_content, 0, MATCH.quartile_share * quartiles).clip(MATCH.lowest_bar, MATCH.highest_bar)
    needed = np.where(by_content, 2, 1) * MATCH.min_information
    can_tell = np.where(is_doubted, bits.max(axis=1), bits.min(axis=1)) > needed
    return np.asarray(
        can_tell & (scores < np.where(is_doubted, poorest.clip(MATCH.lowest_bar, MATCH.sure_match), bars))
    )


def _in_unrelated_versions(corpus: Corpus, comparisons: Ints, fails: Flags) -> Flags:
    """Tell the pairs of those comparisons in which too few match, and refuse a corpus that has mostly such pairs."""
    failed, totals = np.bincount(comparisons, fails), np.bincount(comparisons)
    is_unrelated = (failed > 1) & (totals - failed < MATCH.min_matching * totals)
    if 2 * totals[is_unrelated].sum() > len(comparisons):
        worst = int(np.argmax(failed * is_unrelated))
        names = " and ".join(corpus.comparisons[worst])
        counts = f"{failed[worst]:,.0f} of their {totals[worst]:,} pairs have next to nothing in common"
        raise NcmError(f"{names} do not match: {counts}; `ncm link` finds shared passages")
    if fails.sum() > max(1, (1 - MATCH.min_matching) * len(fails)):  # each comparison may be too small to tell
        raise NcmError(
            f"the passages do not match: {fails.sum():,} of {len(fails):,} pairs have next to nothing in common"
        )
    return np.asarray(is_unrelated[comparisons])
