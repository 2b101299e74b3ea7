"""Score normalised words against the right ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from ncm.text.keys import phrase_key


def score_words(old: Sequence[str], new: Sequence[str], gold: Sequence[str], is_seen: Sequence[bool]) -> pd.DataFrame:
    """Score in per cent, without regard to case. `untouched` is the accuracy of leaving every word as it is."""
    old, new, gold = ([phrase_key(word) for word in words] for words in (old, new, gold))
    errors, lengths = cpdist(new, gold, scorer=Levenshtein.distance), np.array([*map(len, gold)])
    is_right_already, seen = np.array([a == b for a, b in zip(old, gold, strict=True)]), np.array(is_seen)
    scores = [
        {
            "words": name,
            "count": int(rows.sum()),
            "accuracy": 100 * (errors[rows] == 0).mean(),
            "character_error_rate": 100 * errors[rows].sum() / max(lengths[rows].sum(), 1),
            "untouched": 100 * is_right_already[rows].mean(),
        }
        for name, rows in (("all", seen | ~seen), ("seen", seen), ("unseen", ~seen))
        if rows.any()
    ]
    return pd.DataFrame(scores).round(2)
