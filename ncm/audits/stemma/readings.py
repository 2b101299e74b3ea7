"""Put departures from a base into one form, so that witnesses with the same reading are seen to agree."""

import numpy as np
import pandas as pd

from ncm.audits.departures import Departures
from ncm.audits.stemma.thresholds import STEMMA
from ncm.audits.substance import word_hashes
from ncm.audits.whole_texts import WholeTexts
from ncm.core.arrays import Flags, Ints

_MOVED, _ADDED_PASSAGE = -1, -2  # in place of the hash of a reading


def list_readings(
    whole: WholeTexts, words: Ints, changed: Departures, moved: Departures, passages: Departures
) -> pd.DataFrame:
    """List the departures as spans of words, each with the hash of its reading, and in the order of their bases."""
    found = Departures.of(changed, moved, passages)
    kinds = np.repeat([0, _MOVED, _ADDED_PASSAGE], [len(part.pairs) for part in (changed, moved, passages)])
    starts, ends, own_starts, own_ends = _in_words(whole, words, found, kinds == 0)
    hashes = np.where((kinds == 0) | (own_starts == own_ends), word_hashes(words, own_starts, own_ends), kinds)
    # An addition stands before the next word of its base, or else at the closing token.
    positions = whole.word_or_end(starts, found.starts)
    table = pd.DataFrame({"witness": found.witnesses, "pair": found.pairs, "position": positions, "hash": hashes})
    table = table.assign(base_start=starts, base_end=ends, start=own_starts, end=own_ends, is_move=kinds == _MOVED)
    return table[(starts < ends) | (own_starts < own_ends)].sort_values(["position", "base_end"], kind="stable")


def _in_words(whole: WholeTexts, words: Ints, found: Departures, is_change: Flags) -> tuple[Ints, Ints, Ints, Ints]:
    """Turn departures into spans of words, in one form however they were aligned: as short and as early as may be."""
    starts, ends, own_starts, own_ends = (whole.words_before[edge] for edge in (*found.base, *found.own))
    for _ in range(STEMMA.trimmed_words):
        for first, other, step in ((starts, own_starts, 1), (ends - 1, own_ends - 1, -1)):
            rows = np.flatnonzero(is_change & (starts < ends) & (own_starts < own_ends))
            rows = rows[words[first[rows]] == words[other[rows]]]
            for edge in (starts, own_starts) if step > 0 else (ends, own_ends):
                edge[rows] += step
    floors = [whole.words_before[whole.bounds[whole.version_at(edge)]] for edge in (found.starts, found.own_starts)]
    rows = np.flatnonzero(is_change & ((starts == ends) != (own_starts == own_ends)))
    for _ in range(STEMMA.trimmed_words):
        rows = rows[(starts[rows] > floors[0][rows]) & (own_starts[rows] > floors[1][rows])]
        rows = rows[
            (words[ends[rows] - 1] == words[own_ends[rows] - 1])
            & (words[starts[rows] - 1] == words[own_starts[rows] - 1])
        ]
        for edge in (starts, ends, own_starts, own_ends):
            edge[rows] -= 1
    return starts, ends, own_starts, own_ends
