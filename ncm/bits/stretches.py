"""The stretch of two texts that agrees best, by local alignment after Smith and Waterman.

A word gains the bits by which the word opposite makes it likelier. Where the words before it foretell it anyway, as in
a formula, it gains only what is left.
"""

from typing import NamedTuple

import numpy as np

from ncm.bits.savings import Scorer
from ncm.bits.thresholds import BITS, BitsThresholds
from ncm.core.arrays import Floats, Ints, Spans, batches, owners, pack_all
from ncm.core.hashing import number_keys
from ncm.core.kernels import kernel
from ncm.core.matrices import Rows
from ncm.core.workers import Workers

_BATCH_SIZE = 20_000


class Stretches(NamedTuple):
    bits: Floats
    boxes: Ints  # a row for each: the start and the end of its words in the source, and in the target


def discounts(scorer: Scorer, offsets: Ints) -> Floats:
    """Give for each word the bits that its agreement does not earn: what an n-gram model saves, and all beyond a cap.

    The model leaves out the first few uses of each n-gram, so that a passage is not foretold by its own quotations.
    """
    words, alone = scorer.words.astype(np.int64), np.diff(scorer.information.bits_before)
    probabilities, ngrams, places = np.exp2(-alone), words, np.arange(len(words))
    words_before = places - offsets[owners(offsets)]
    for length in range(1, BITS.formula_words):
        contexts = number_keys(np.where(words_before >= length, np.roll(ngrams, 1), -2 - places))[0]
        ngrams = number_keys(pack_all(contexts, words))[0].astype(np.int64)
        counts, totals = np.bincount(ngrams)[ngrams], np.bincount(contexts)[contexts]
        left = np.bincount(contexts, np.minimum(counts, BITS.formula_uses) / counts)[contexts]
        probabilities = ((counts - BITS.formula_uses).clip(0) + left * probabilities) / totals
    return np.asarray(alone - np.minimum(-np.log2(probabilities), BITS.word_cap), np.float32)


def best_stretches(scorer: Scorer, less: Floats, sources: Spans, targets: Spans, workers: Workers) -> Stretches:
    """Align each of some sources with its target. `less` has the `discounts` of the scorer's words."""
    spans, factors = np.stack([*sources, *targets], axis=1).astype(np.int64), scorer.forward.factors
    shared = scorer.words, factors._replace(values=np.log2(factors.values)), less
    parts = workers.map("Aligning", _align_part, (spans[part] for part in batches(len(spans), _BATCH_SIZE)), shared)
    bits, boxes = zip((np.empty(0), spans[:0]), *parts, strict=True)
    return Stretches(np.concatenate(bits), np.concatenate(boxes))


def _align_part(spans: Ints, shared: tuple[Ints, Rows, Floats]) -> tuple[Floats, Ints]:
    words, gains, less = shared
    return _align(words, spans, gains, less, int((spans[:, 3] - spans[:, 2]).max()), BITS)


@kernel
def _align(
    words: Ints, spans: Ints, gains: Rows, less: Floats, longest: int, tuning: BitsThresholds
) -> tuple[Floats, Ints]:
    """Fill the table row by row. Each cell also knows where its alignment began, as the number of a cell."""
    bits, boxes = np.zeros(len(spans)), np.zeros((len(spans), 4), np.int64)
    row_gains = np.full(len(gains.offsets), -np.inf, np.float32)
    scores, origins = np.empty(longest + 1), np.empty(longest + 1, np.int64)
    for pair in range(len(spans)):
        start, first, width = spans[pair, 0], spans[pair, 2], spans[pair, 3] - spans[pair, 2]
        best_origin = best_cell = 0
        for column in range(width + 1):
            scores[column] = origins[column] = 0
        for row in range(spans[pair, 1] - start):
            low, high = gains.offsets[words[start + row]], gains.offsets[words[start + row] + 1]
            for entry in range(low, high):
                row_gains[gains.columns[entry]] = gains.values[entry]
            diagonal, diagonal_origin = 0.0, 0
            for column in range(width):
                score = diagonal + max(row_gains[words[first + column]] - less[first + column], -tuning.other_word)
                origin = diagonal_origin if diagonal > 0 else row * width + column
                if score > bits[pair]:
                    bits[pair], best_origin, best_cell = score, origin, row * width + column
                diagonal, diagonal_origin = scores[column + 1], origins[column + 1]
                if diagonal - tuning.extra_word > score:
                    score, origin = diagonal - tuning.extra_word, diagonal_origin
                if scores[column] - tuning.extra_word > score:
                    score, origin = scores[column] - tuning.extra_word, origins[column]
                scores[column + 1], origins[column + 1] = max(score, 0.0), origin
            for entry in range(low, high):
                row_gains[gains.columns[entry]] = -np.inf
        if bits[pair] > 0:
            boxes[pair, 0], boxes[pair, 1] = start + best_origin // width, start + best_cell // width + 1
            boxes[pair, 2], boxes[pair, 3] = first + best_origin % width, first + best_cell % width + 1
    return bits, boxes
