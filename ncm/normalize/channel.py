"""The noisy channel: how likely an old text is to spell a new word in some way, letter by letter.

Each letter of the new word is written as a few letters or as none, depending on the two letters on each side of it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import mix, text_hashes
from ncm.core.kernels import kernel, leaf
from ncm.core.strings import code_points, text_bounds
from ncm.normalize.ngrams import EDGE, ORDER, NgramModel, find_contexts, log_probability, train_on_histories
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.transducer import START, Graphone

_ITSELF = "\1"  # stands for the letter in what it is written as, so that all letters learn from each other
_CONTEXT = (0, 1, -1, 2, -2)  # the letters that count, the most telling first
_SAME = ord(_ITSELF)


def train_channel(aligned: Sequence[Sequence[Graphone]]) -> NgramModel:
    letters, outputs = [], []
    for graphones in aligned:
        for letter, output in _turned(graphones):
            letters.append(letter)
            outputs.append(output.replace(letter, _ITSELF))
        letters.append(START * 2)
    codes = code_points("".join(letters))
    places = text_bounds(letters)[:-1][np.array([len(letter) == 1 for letter in letters], bool)]
    histories = [codes.take(places + distance, mode="wrap").astype(np.int64) for distance in _CONTEXT]
    return train_on_histories(histories, text_hashes(outputs), NORMALIZE.channel_floor)


def _turned(graphones: Sequence[Graphone]) -> Iterator[Graphone]:
    """Give each new letter with the old ones that stand for it."""
    new, old = START, ""
    for letter, output in graphones:
        bearer = max(output.find(letter), 0)
        for at, following in enumerate(output):
            yield new, old
            new, old = following, letter.strip(START) * (at == bearer)
        old += "" if output else letter.strip(START)
    yield new, old


def score_spellings(channel: NgramModel, olds: Sequence[str], news: Sequence[str]) -> Floats:
    """Compute the log probability that each of `news` is spelt as its counterpart in `olds`."""
    old, new = ((code_points("".join(side)), text_bounds(side)) for side in (olds, news))
    return _score_all(channel, *old, *new, NORMALIZE.longest_output, NORMALIZE.alignment_width)


@kernel
def _score_all(
    channel: NgramModel, olds: Ints, old_bounds: Ints, news: Ints, new_bounds: Ints, longest: int, width: int
) -> Floats:
    scores, rows = np.empty(len(old_bounds) - 1), np.empty((2, len(olds) + 1))
    history, contexts, masses = np.zeros(ORDER, np.int64), np.empty(ORDER, np.int64), np.empty(ORDER)
    for pair in range(len(scores)):
        old, new = olds[old_bounds[pair] : old_bounds[pair + 1]], news[new_bounds[pair] : new_bounds[pair + 1]]
        scores[pair] = _score(channel, old, new, longest, width, rows, history, contexts, masses)
    return scores


@leaf
def _score(
    channel: NgramModel,
    old: Ints,
    new: Ints,
    longest: int,
    width: int,
    rows: Floats,
    history: Ints,
    contexts: Ints,
    masses: Floats,
) -> float:
    """Find the likeliest alignment. A row has the score for each number of old letters that are used up."""
    before, after, best = rows[0], rows[1], 0.0
    for used in range(len(old) + 1):
        before[used] = -np.inf if used else 0.0
    for at in range(-1, len(new)):
        for kind, distance in enumerate(_CONTEXT):
            history[kind] = new[at + distance] if 0 <= at + distance < len(new) else EDGE
        known, least, best = find_contexts(channel, history, contexts, masses), best - width, -np.inf
        for used in range(len(old) + 1):
            after[used] = -np.inf
        for start in range(len(old) + 1):
            if before[start] < least:
                continue
            output = 0
            for end in range(start, min(start + longest, len(old)) + 1):
                after[end] = max(after[end], before[start] + log_probability(channel, contexts, masses, known, output))
                best = max(best, after[end])
                if end < len(old):
                    output = mix(output, _SAME if old[end] == history[0] else old[end])
        before, after = after, before
    return float(max(before[len(old)], best - 2 * width - len(old)))  # the beam may have lost every alignment
