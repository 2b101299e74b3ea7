"""Spell words that were never seen: weigh the transducer's proposals against the words of the target.

The weights are learned anew for each run. Some rare words are held back, and the weights are those
under which the other words predict them best. That also makes the chances honest enough to act on.
"""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ncm.arrays.kernels import Floats, Ints, offsets_of, owners
from ncm.normalizing.ngrams import NgramModel, score_sequences, train_ngrams
from ncm.normalizing.transducer import LONGEST_WORD, Transducer, propose, train_transducer
from ncm.text.tokens import code_points

_PROPOSALS = 24
_MOST_HELD_BACK, _MOST_PAIRS = 1500, 60_000
_FEATURES = {
    # name: weight before any evidence
    "forward": 0.5,
    "backward": 0.5,
    "letters of the target": 0.0,
    "length": 0.0,
    "in the target": 2.0,
    "log count in the target": 0.2,
    "in the lexicon": 2.0,
    "in both": -1.0,
    "unchanged": 0.0,
    "unchanged and known": 1.0,
    "several words": 0.0,
    "none of these": -6.0,
}
_PRIOR_STRENGTH = 2.0


@dataclass(frozen=True, slots=True)
class Speller:
    transducer: Transducer
    target_letters: NgramModel
    target_counts: Mapping[str, int]
    is_known: Callable[[str], bool]
    weights: Floats


def train_speller(
    pairs: Mapping[tuple[str, str], int], target_counts: Mapping[str, int], is_known: Callable[[str], bool]
) -> Speller:
    """`pairs` counts (old, new), unchanged words too."""
    usable = sorted(
        (pair for pair in pairs if max(map(len, pair)) <= LONGEST_WORD), key=lambda pair: zlib.crc32(pair[0].encode())
    )
    usable = usable[:_MOST_PAIRS]
    uses: Counter[str] = Counter()
    for old, new in usable:
        uses[old] += pairs[old, new]
    held_back = [pair for pair in usable if uses[pair[0]] == 1][: min(_MOST_HELD_BACK, len(usable) // 6)]
    others, held = Counter(target_counts), set(held_back)
    others.subtract(word for _, new in held_back for word in new.split())
    prior = np.array([*_FEATURES.values()])
    trial = _build([pair for pair in usable if pair not in held], +others, is_known, prior)
    return replace(_build(usable, target_counts, is_known, prior), weights=_fit(trial, held_back))


def spell(speller: Speller, word: str) -> list[tuple[str, float]]:
    """Spellings with their chances, the likeliest first. The rest of the chance is that none is right."""
    if len(word) > LONGEST_WORD:
        return []
    texts, features = _describe(speller, word)
    chances = _softmax(features @ speller.weights, np.array([0, len(features)]))
    return sorted(zip(texts, chances.tolist(), strict=False), key=lambda spelling: -spelling[1])


def _build(
    pairs: Sequence[tuple[str, str]], target_counts: Mapping[str, int], is_known: Callable[[str], bool], weights: Floats
) -> Speller:
    letters = train_ngrams([[*map(ord, word)] for word in target_counts])._replace(floor=0.01)
    return Speller(train_transducer(pairs), letters, target_counts, is_known, weights)


def _describe(speller: Speller, word: str) -> tuple[list[str], Floats]:
    """A row of features for each proposal, and a last one for "none of these"."""
    proposals = propose(speller.transducer, word, _PROPOSALS)
    texts = [proposal.text for proposal in proposals]
    letters = score_sequences(
        speller.target_letters, code_points("".join(texts)), offsets_of([*map(len, texts)])
    ).tolist()
    rows: list[Sequence[float]] = []
    for (text, forward, backward), letter_score in zip(proposals, letters, strict=True):
        parts, best = text.split(), proposals[0]
        count, known = min(speller.target_counts.get(part, 0) for part in parts), all(map(speller.is_known, parts))
        rows.append(
            (
                *(forward - best.forward, backward - best.backward, letter_score - letters[0], len(text) - len(word)),
                *(count > 0, math.log1p(count), known, known and count > 0),
                *(text == word, text == word and (known or count > 0), len(parts) > 1, 0),
            )
        )
    return texts, np.array([*rows, [0] * (len(_FEATURES) - 1) + [1]], float)


def _softmax(scores: Floats, bounds: Ints) -> Floats:
    groups = owners(bounds)
    weights = np.exp(scores - np.maximum.reduceat(scores, bounds[:-1])[groups])
    return np.asarray(weights / np.bincount(groups, weights)[groups])


def _fit(speller: Speller, examples: Sequence[tuple[str, str]]) -> Floats:
    """Softmax regression by Newton's method, drawn towards the speller's own weights."""
    if not examples:
        return speller.weights
    described = [_describe(speller, old) for old, _ in examples]
    features, bounds = np.concatenate([rows for _, rows in described]), offsets_of([len(rows) for _, rows in described])
    ranks = [[*texts, new].index(new) for (texts, _), (_, new) in zip(described, examples, strict=True)]
    right = bounds[:-1] + np.array(ranks, np.int64)

    def loss(weights: Floats) -> float:
        fit = -np.log(_softmax(features @ weights, bounds)[right] + 1e-300).sum()
        return float(fit + _PRIOR_STRENGTH / 2 * np.square(weights - speller.weights).sum())

    weights = speller.weights
    for _ in range(12):
        weighted = features * _softmax(features @ weights, bounds)[:, None]
        means = np.add.reduceat(weighted, bounds[:-1])
        gradient = means.sum(axis=0) - features[right].sum(axis=0) + _PRIOR_STRENGTH * (weights - speller.weights)
        curvature = features.T @ weighted - means.T @ means + _PRIOR_STRENGTH * np.eye(len(weights))
        step = np.linalg.solve(curvature, gradient)
        weights = min((weights - size * step for size in (0, 0.05, 0.25, 1)), key=loss)
    return weights.round(6)
