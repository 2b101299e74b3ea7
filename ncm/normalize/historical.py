"""How likely a passage is to be in the old spelling at all, by naive Bayes. Modern text must pass through unharmed."""

import math
from collections.abc import Sequence

import numpy as np

from ncm.core.arrays import Floats, Ints
from ncm.lexicon.entries import entry_of
from ncm.normalize.ngrams import score_words, train_on_words
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import TrainingData


class PeriodModel:
    def __init__(self, training: TrainingData) -> None:
        self._old, self._new, self._language = training.source_counts, training.target_counts, training.writing.language
        self._size_ratio = sum(self._new.values()) / max(sum(self._old.values()), 1)
        self._old_letters, self._new_letters = train_on_words(self._old), train_on_words(self._new)

    def probabilities(self, words: Sequence[str], tokens: Ints, passages: Ints) -> Floats:
        """Give for each token, which is the number of one of the `words`, the probability that its passage is old."""
        by_letters = score_words(self._old_letters, words) - score_words(self._new_letters, words)
        odds = np.array([*map(self._log_odds, words, by_letters.tolist())], float)
        odds[odds < 0] *= NORMALIZE.modern_weight
        totals = NORMALIZE.historical_odds + np.bincount(passages, odds[tokens])
        return np.asarray(1 / (1 + np.exp(-totals.clip(-30, 30))))[passages]

    def _log_odds(self, word: str, by_letters: float) -> float:
        """Say how much likelier a word is in the old texts than in the target. Of an unseen word, its letters tell."""
        if not any(map(str.isalpha, word)):
            return 0.0
        old, new = self._old.get(word, 0), self._new.get(word, 0)
        ratio = (old * self._size_ratio + NORMALIZE.unseen_count) / (new + NORMALIZE.unseen_count)
        odds = math.log(ratio) if old or new else NORMALIZE.letter_weight * by_letters
        most = NORMALIZE.max_per_known_word if entry_of(word, self._language).is_vouched_for else NORMALIZE.max_per_word
        return min(max(odds, -NORMALIZE.max_per_word), most)
