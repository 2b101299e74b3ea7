"""Spell words that were never seen: weigh the transducer's proposals against the words of the target.

The weights are learned anew for each run. Some rare words are held back, and the weights are those
under which the other words predict them best. That also makes the probabilities honest enough to act on.
"""

import math
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, offsets_of
from ncm.core.loglinear import fit_weights, softmax
from ncm.lexicon.entries import entry_of
from ncm.lexicon.language import Language
from ncm.normalize.ngrams import NgramModel, score_words, train_on_words
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.transducer import Transducer, propose, train_transducer
from ncm.resources import shipped_weights


class Target(NamedTuple):
    """What is known of the words that a spelling should be one of."""

    counts: Mapping[str, int]
    names: Set[str]  # the words of both sides that nearly always begin with a capital
    language: Language


class OldWord(NamedTuple):
    key: str
    is_capital: bool


@dataclass(frozen=True, slots=True)
class Speller:
    transducer: Transducer
    letters: NgramModel
    target: Target
    weights: Floats


def train_speller(pairs: Mapping[tuple[str, str], int], capitals: Set[str], target: Target) -> Speller:
    """`pairs` counts (old, new), unchanged words too. `capitals` are the old words that begin with one."""
    usable = sorted(
        (pair for pair in pairs if max(map(len, pair)) <= NORMALIZE.longest_word),
        key=lambda pair: zlib.crc32(pair[0].encode()),
    )
    usable = usable[: NORMALIZE.max_pairs]
    uses: Counter[str] = Counter()
    for old, new in usable:
        uses[old] += pairs[old, new]
    held_back = [pair for pair in usable if uses[pair[0]] == 1][
        : min(NORMALIZE.max_held_back, len(usable) // NORMALIZE.pairs_per_held)
    ]
    others, held = Counter(target.counts), set(held_back)
    others.subtract(word for _, new in held_back for word in new.split())
    trial = _build([pair for pair in usable if pair not in held], target._replace(counts=+others))
    weights = _fit(trial, [(OldWord(old, old in capitals), new) for old, new in held_back])
    return replace(_build(usable, target), weights=weights)


def spell(speller: Speller, word: OldWord) -> list[tuple[str, float]]:
    """Spellings with their probabilities, the likeliest first. The rest of the probability is that none is right."""
    if len(word.key) > NORMALIZE.longest_word:
        return []
    texts, features = _describe(speller, word)
    probabilities = softmax(features @ speller.weights, np.array([0, len(features)]))
    return sorted(zip(texts, probabilities.tolist(), strict=False), key=lambda spelling: -spelling[1])


def beyond_target(speller: Speller) -> Speller:
    """For a word whose spelling the target is known to lack: the target's words are no likelier than others."""
    return replace(speller, target=speller.target._replace(counts={}))


def _build(pairs: Sequence[tuple[str, str]], target: Target) -> Speller:
    return Speller(
        train_transducer(pairs), train_on_words(target.counts), target, np.array([*shipped_weights("speller").values()])
    )


def _describe(speller: Speller, word: OldWord) -> tuple[list[str], Floats]:
    """A row of features for each proposal, and a last one for "none of these"."""
    (key, is_capital), (counts, names, language) = word, speller.target
    proposals = propose(speller.transducer, key, NORMALIZE.proposals)
    texts = [proposal.text for proposal in proposals]
    letters = score_words(speller.letters, texts).tolist()
    skeleton = language.skeleton(key)
    rows: list[Sequence[float]] = []
    for (text, forward, backward), letter_score in zip(proposals, letters, strict=True):
        parts, best = text.split(), proposals[0]
        count = min(counts.get(part, 0) for part in parts)
        is_name = text in names if count else is_capital and entry_of(text, language).is_dictionary_name
        in_lexicon = text.count("-") <= key.count("-") and all(entry_of(part, language).is_current for part in parts)
        in_lexicon |= is_capital and is_name
        is_word = in_lexicon or count > 0
        rows.append(
            (
                *(forward - best.forward, backward - best.backward, letter_score - letters[0], len(text) - len(key)),
                *(count > 0, math.log1p(count), in_lexicon, in_lexicon and count > 0),
                *(
                    is_word and is_capital != is_name,
                    count > 0 and is_capital,
                    is_word and language.skeleton(text) == skeleton,
                ),
                *(text == key, text == key and is_word, len(parts) > 1, 0),
            )
        )
    return texts, np.array([*rows, [0] * (len(shipped_weights("speller")) - 1) + [1]], float)


def _fit(speller: Speller, examples: Sequence[tuple[OldWord, str]]) -> Floats:
    """Softmax regression by Newton's method, drawn towards the speller's own weights."""
    if not examples:
        return speller.weights
    described = [_describe(speller, old) for old, _ in examples]
    features, bounds = np.concatenate([rows for _, rows in described]), offsets_of([len(rows) for _, rows in described])
    ranks = [[*texts, new].index(new) for (texts, _), (_, new) in zip(described, examples, strict=True)]
    right = bounds[:-1] + np.array(ranks, np.int64)
    return fit_weights(features, bounds, right, speller.weights, NORMALIZE.prior_strength)
