"""Spell words that were never seen: weigh the transducer's proposals against the words of the target.

The weights are learned anew for each run. Some rare words are held back, and the weights are those
under which the other words predict them best. That also makes the probabilities honest enough to act on.
"""

import math
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, offsets_of
from ncm.core.loglinear import fit_weights, softmax
from ncm.lexicon.entries import entry_of
from ncm.normalize.ngrams import NgramModel, score_words, train_on_words
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import Writing
from ncm.normalize.transducer import Transducer, propose, train_transducer
from ncm.resources import shipped_weights


class OldWord(NamedTuple):
    key: str
    is_capital: bool


class Speller(NamedTuple):
    transducer: Transducer
    letters: NgramModel  # of the target's words
    counts: Mapping[str, int]  # of the target's words
    writing: Writing
    weights: Floats


def train_speller(pairs: Mapping[tuple[str, str], int], counts: Mapping[str, int], writing: Writing) -> Speller:
    """Train on the counts of (old, new) `pairs`, unchanged words too, and on the `counts` of the target's words."""
    short = [pair for pair in pairs if max(map(len, pair)) <= NORMALIZE.longest_word]
    usable = sorted(short, key=lambda pair: zlib.crc32(pair[0].encode()))[: NORMALIZE.max_pairs]
    uses: Counter[str] = Counter()
    for old, new in usable:
        uses[old] += pairs[old, new]
    rare = [(old, new) for old, new in usable if uses[old] == 1]
    held_back = rare[: min(NORMALIZE.max_held_back, len(usable) // NORMALIZE.pairs_per_held)]
    held, others = set(held_back), Counter(counts) - Counter(word for _, new in held_back for word in new.split())
    prior = np.array([*shipped_weights("speller").values()])
    trial = train_transducer([pair for pair in usable if pair not in held])
    weights = _fit(Speller(trial, train_on_words(others), others, writing, prior), held_back)
    return Speller(train_transducer(usable), train_on_words(counts), counts, writing, weights)


def spell(speller: Speller, word: OldWord) -> list[tuple[str, float]]:
    """List spellings with their probabilities, the likeliest first. The rest is the probability that none is right."""
    if len(word.key) > NORMALIZE.longest_word:
        return []
    texts, features = _describe(speller, word)
    probabilities = softmax(features @ speller.weights, np.array([0, len(features)]))
    return sorted(zip(texts, probabilities.tolist(), strict=False), key=lambda spelling: -spelling[1])


def _describe(speller: Speller, word: OldWord) -> tuple[list[str], Floats]:
    """Give each proposal a row of the features in rules/weights/speller.toml, and a last row to "none of these"."""
    (key, is_capital), language = word, speller.writing.language
    proposals = propose(speller.transducer, key)
    texts = [proposal.text for proposal in proposals]
    letters = score_words(speller.letters, texts).tolist()
    skeleton = language.skeleton(key)
    rows: list[Sequence[float]] = []
    for (text, forward, backward), letter_score in zip(proposals, letters, strict=True):
        parts, best = text.split(), proposals[0]
        count = min(speller.counts.get(part, 0) for part in parts)
        is_name = text in speller.writing.names if count else is_capital and entry_of(text, language).is_dictionary_name
        in_lexicon = text.count("-") <= key.count("-") and all(entry_of(part, language).is_current for part in parts)
        in_lexicon |= is_capital and is_name
        is_word = in_lexicon or count > 0
        by_letters = forward - best.forward, backward - best.backward, letter_score - letters[0], len(text) - len(key)
        by_words = count > 0, math.log1p(count), in_lexicon, in_lexicon and count > 0
        by_case = is_word and is_capital != is_name, count > 0 and is_capital
        by_likeness = is_word and language.skeleton(text) == skeleton, text == key, text == key and is_word
        rows.append((*by_letters, *by_words, *by_case, *by_likeness, len(parts) > 1, 0))
    return texts, np.array([*rows, [0] * (len(speller.weights) - 1) + [1]], float)


def _fit(speller: Speller, examples: Sequence[tuple[str, str]]) -> Floats:
    """Fit weights to some (old, new) pairs by softmax regression, drawn towards the speller's own."""
    if not examples:
        return speller.weights
    described = [_describe(speller, OldWord(old, old in speller.writing.capitals)) for old, _ in examples]
    features, bounds = np.concatenate([rows for _, rows in described]), offsets_of([len(rows) for _, rows in described])
    ranks = [[*texts, new].index(new) for (texts, _), (_, new) in zip(described, examples, strict=True)]
    right = bounds[:-1] + np.array(ranks, np.int64)
    return fit_weights(features, bounds, right, speller.weights, NORMALIZE.prior_strength)
