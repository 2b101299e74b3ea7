"""Find the units that come from a text of which only the counts of n-grams are known.

An n-gram is a trial if the table has both its shorter parts. Any unit may pass a trial by chance: the likelier, the
oftener those parts lead one to expect the n-gram, and the oftener the text itself has it. A re-used unit also passes if
the n-gram has survived in it. Expectation and maximisation fit both, and how many units are re-used, without labels.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ncm.core.arrays import Flags, Floats, Ints, distinct, owners
from ncm.core.hashing import span_hashes, text_hashes
from ncm.match.thresholds import MATCH
from ncm.match.units import Units

LONGEST = 5  # words of an n-gram


class _Trials(NamedTuple):
    units: Ints
    lengths: Ints  # less one
    is_passed: Flags
    features: Floats  # a flag for each length, and the logarithms of the expected and of the text's own count


def reuse_probabilities(units: Units, table: Iterable[tuple[Units, Floats]]) -> Floats:
    """Give each unit the probability that it is re-used. The `table` comes in parts: n-grams as units, and counts."""
    words, places = text_hashes(units.names)[units.words], np.arange(len(units.words))
    holders = owners(units.offsets)
    room = units.offsets[1:][holders] - places
    ngrams = [span_hashes(words, places, places + room.clip(max=length)) for length in range(1, LONGEST + 1)]
    counts, total = _look_up(ngrams, table)
    expected = [np.zeros(len(words))]
    for length in range(1, len(counts)):
        middles = np.roll(counts[length - 2], -1) if length > 1 else total
        expected.append(counts[length - 1] * np.roll(counts[length - 1], -1) / np.maximum(middles, 1))
    parts = []
    for length, (own, found, chance) in enumerate(zip(ngrams, counts, expected, strict=False)):
        _, kinds, uses = np.unique(own, return_inverse=True, return_counts=True)
        chance = chance if length else uses[kinds] * total / len(words)
        rows = np.flatnonzero((room > length) & (chance > 0) & (chance < MATCH.sure_ngram))
        logs = np.log([chance[rows], uses[kinds[rows]] if length else np.ones(len(rows))])
        features = np.column_stack([np.eye(LONGEST)[np.full(len(rows), length)], *logs, logs[1] > 0])
        parts.append((holders[rows], np.full(len(rows), length), found[rows] > 0, features))
    return _fit_mixture(_Trials(*map(np.concatenate, zip(*parts, strict=True))), len(units.offsets) - 1)


def _look_up(ngrams: list[Ints], table: Iterable[tuple[Units, Floats]]) -> tuple[list[Floats], float]:
    """Count the n-grams of each length in the table, up to its longest, and all its words.

    A length that it lacks is counted by the beginnings of the next longer ones.
    """
    wanted = distinct(np.concatenate(ngrams))
    counts, totals = np.zeros((LONGEST, len(wanted)), np.float32), np.zeros(LONGEST)
    for entries, weights in table:
        words, starts, sizes = text_hashes(entries.names)[entries.words], entries.offsets[:-1], np.diff(entries.offsets)
        for length in range(1, LONGEST + 1):
            rows = np.flatnonzero(sizes >= length)
            keys, sizes_of = span_hashes(words, starts[rows], starts[rows] + length), sizes[rows].clip(max=LONGEST) - 1
            at = np.searchsorted(wanted, keys).clip(max=len(wanted) - 1)
            np.add.at(counts, (sizes_of, at), weights[rows] * (wanted[at] == keys))
        totals += np.bincount(sizes[sizes > 0].clip(max=LONGEST) - 1, weights[sizes > 0], LONGEST)
    # A length of which there are only a few comes from words that ncm divides, as l'homme.
    lengths = np.flatnonzero(totals >= MATCH.whole_order * totals.max())
    sources = lengths[np.searchsorted(lengths, np.arange(lengths[-1] + 1))]
    found = [
        counts[source, np.searchsorted(wanted, own)].astype(float) for source, own in zip(sources, ngrams, strict=False)
    ]
    return found, float(totals[lengths[0]])


def _fit_mixture(trials: _Trials, count: int) -> Floats:
    units, lengths, is_passed, features = trials
    prior, survival, share = np.array(MATCH.chance_weights), np.full(LONGEST, np.mean(MATCH.survival)), 0.5
    weights, precision = prior, MATCH.chance_strength * np.eye(len(prior))
    few, many = MATCH.rare_reuse
    for _ in range(MATCH.mixture_steps):
        chance = expit(features @ weights)
        either = chance + (1 - chance) * survival[lengths]
        odds = np.bincount(units, np.log(np.where(is_passed, either / chance, 1 - survival[lengths])), count)
        reused = expit(MATCH.overlap_share * odds + logit(share)) * (np.bincount(units, is_passed, count) > 0)
        share, survived = (reused.sum() + few) / (count + many), reused[units] * is_passed * survival[lengths] / either
        kept, tried = (np.bincount(lengths, own, LONGEST) for own in (survived, reused[units]))
        survival = np.clip((kept + 1) / (tried + 2), *MATCH.survival)
        # Half a step of Newton's method, for the trials that were left to chance.
        gradient = features.T @ ((1 - survived) * (is_passed - chance)) - precision @ (weights - prior)
        curvature = features.T @ (features * ((1 - survived) * chance * (1 - chance))[:, None]) + precision
        weights = (weights + np.linalg.solve(curvature, gradient) / 2).round(6)
    return np.asarray(reused)
