"""How likely a passage is to be in the old spelling at all. Modern text must pass through unharmed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ncm.core.arrays import Floats, Ints
from ncm.lexicon.entries import entry_of
from ncm.lexicon.language import Language
from ncm.normalize.ngrams import NgramModel, score_words, train_on_words
from ncm.normalize.thresholds import NORMALIZE


@dataclass(frozen=True, slots=True)
class PeriodModel:
    old_counts: Mapping[str, int]
    new_counts: Mapping[str, int]
    size_ratio: float
    old_letters: NgramModel
    new_letters: NgramModel


def learn_periods(old_counts: Mapping[str, int], new_counts: Mapping[str, int]) -> PeriodModel:
    ratio = sum(new_counts.values()) / max(sum(old_counts.values()), 1)
    return PeriodModel(old_counts, new_counts, ratio, train_on_words(old_counts), train_on_words(new_counts))


def historical_odds(periods: PeriodModel, words: Sequence[str], language: Language) -> Floats:
    """How much likelier each word is in the old texts than in the target. Of an unseen word, its letters tell."""
    by_letters = NORMALIZE.letter_weight * (
        score_words(periods.old_letters, words) - score_words(periods.new_letters, words)
    )
    counts = ((periods.old_counts.get(word, 0), periods.new_counts.get(word, 0)) for word in words)
    odds = [
        0
        if not any(map(str.isalpha, word))
        else math.log((old * periods.size_ratio + NORMALIZE.unseen_count) / (new + NORMALIZE.unseen_count))
        if old or new
        else guess
        for word, (old, new), guess in zip(words, counts, by_letters.tolist(), strict=True)
    ]
    most = [
        NORMALIZE.max_per_known_word if entry_of(word, language).is_vouched_for else NORMALIZE.max_per_word
        for word in words
    ]
    return np.asarray(np.clip(np.array(odds, float), -NORMALIZE.max_per_word, most))


def probability_historical(token_odds: Floats, passages: Ints) -> Floats:
    """For each token, that its passage is old. An old text has many modern words, and a modern one hardly an old."""
    odds = NORMALIZE.historical_odds + np.bincount(passages, np.where(token_odds < 0, token_odds / 2, token_odds))
    return np.asarray(1 / (1 + np.exp(-odds.clip(-30, 30))))[passages]
