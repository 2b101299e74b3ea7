"""The bits that one text saves when another is encoded.

Alone, a word costs the logarithm of its frequency. Given a source, it may instead come from a source word by a link,
most likely from the one after the last that was used; or it stands in a stretch that owes the source nothing. The
saving sums over all these ways. Only the pairs of words that the model knows are visited, so that a candidate costs a
small part of what aligning it would.
"""

from typing import NamedTuple

import numpy as np

from ncm.alignment.sparse import SparseModel
from ncm.alignment.training import frequencies
from ncm.bits.information import Information, information_of
from ncm.bits.thresholds import BITS, BitsThresholds
from ncm.core.arrays import Floats, Ints, Spans, batches
from ncm.core.kernels import kernel
from ncm.core.matrices import Rows, rows_of
from ncm.core.workers import Workers

_BACK, _AHEAD = 2, 4  # the longest steps that have a probability of their own
_BATCH_SIZE = 50_000


class Gains(NamedTuple):
    """How the words of one side are encoded, given the other."""

    factors: Rows  # for a given word: how many times likelier than by chance it makes each word
    unexplained: Floats  # for a word: its probability of coming from no word


class Scorer(NamedTuple):
    """All that is needed to score a span of the source against one of the target."""

    words: Ints
    forward: Gains
    backward: Gains
    information: Information  # of `words`

    def saved(self, sources: Spans, targets: Spans, workers: Workers) -> Floats:
        """Give a row for the bits that each source saves its target, and one for the reverse."""
        forward = _saved_bits(self.words, sources, targets, self.forward, workers)
        return np.stack([forward, _saved_bits(self.words, targets, sources, self.backward, workers)])

    def take(self, places: Ints) -> "Scorer":
        """Give the scorer of a text that is made of the words at some places."""
        before = self.information.bits_before
        information = Information(np.append(0, np.cumsum(before[places + 1] - before[places])))
        return self._replace(words=self.words[places], information=information)

    def shares(self, sources: Spans, targets: Spans, saved: Floats, of_shorter: bool = False) -> Floats:
        whole = (np.minimum if of_shorter else np.maximum)(self.information.of(sources), self.information.of(targets))
        return np.asarray(np.clip(saved / (whole + BITS.padding), 0, 1))


def scorer_of(words: Ints, middle: int | None, model: SparseModel) -> Scorer:
    """Prepare to score spans of `words`. Those of the targets begin at `middle`; without one, all are both."""
    sides = [words] if middle is None else np.split(words, [middle])
    shares = [frequencies(np.bincount(side, None, model.links.shape[0]).astype(float)) for side in sides]
    information = information_of(np.concatenate([own[side] for own, side in zip(shares, sides, strict=True)]))
    return Scorer(words, _gains(model, 0, shares[-1]), _gains(model, 1, shares[0]), information)


def _gains(model: SparseModel, side: int, shares: Floats) -> Gains:
    gains = model.probabilities[side].copy()
    gains.data /= shares[gains.indices]
    gains.data[gains.data < BITS.min_gain] = 0
    gains.eliminate_zeros()
    return Gains(rows_of(gains), model.unexplained[side].clip(BITS.min_unexplained, 1))


def _saved_bits(words: Ints, given: Spans, made: Spans, gains: Gains, workers: Workers) -> Floats:
    order = np.lexsort(given[::-1])
    spans = np.stack([*given, *made], axis=1)[order].astype(np.int64)
    parts = (spans[part] for part in batches(len(spans), _BATCH_SIZE))
    saved = np.empty(len(spans))
    saved[order] = np.concatenate([np.empty(0), *workers.map("Scoring", _save_part, parts, (words, gains))])
    return saved


def _save_part(spans: Ints, shared: tuple[Ints, Gains]) -> Floats:
    words, gains = shared
    longest = int((spans[:, 1] - spans[:, 0]).max())
    low, high = spans[:, 0].min(), spans[:, 1].max()
    entries = np.concatenate([[0], np.cumsum(np.diff(gains.factors.offsets)[words[low:high]])])
    return _save(words, spans, gains, longest, (entries[spans[:, 1] - low] - entries[spans[:, 0] - low]).max(), BITS)


@kernel
def _save(words: Ints, spans: Ints, gains: Gains, longest: int, most_entries: int, tuning: BitsThresholds) -> Floats:
    offsets, columns, values = gains.factors
    saved = np.zeros(len(spans))
    # For each word, a linked list of the places in the given text that can bring it forth.
    heads, following = np.full(len(gains.unexplained), -1, np.int32), np.empty(most_entries, np.int32)
    places, entries = np.empty(most_entries, np.int32), np.empty(most_entries, np.int32)
    weights, added = np.zeros(longest + _BACK + _AHEAD), np.empty(most_entries)
    start = end = count = 0
    for pair in range(len(spans)):
        if spans[pair, 0] != start or spans[pair, 1] != end:
            for entry in range(count):
                heads[columns[entries[entry]]] = -1
            start, end, count = spans[pair, 0], spans[pair, 1], 0
            for at in range(start, end):
                for cell in range(offsets[words[at]], offsets[words[at] + 1]):
                    places[count], entries[count] = at - start + _AHEAD, cell
                    following[count], heads[columns[cell]] = heads[columns[cell]], count
                    count += 1
        size = end - start + _BACK + _AHEAD
        for place in range(size):
            weights[place] = 0
        # Weights in the last place used count `scale` times, so that a word that comes from none need not touch them.
        weights[_AHEAD - 1], scale, inside, outside = 1.0, 1 - tuning.leave, 1 - tuning.leave, tuning.leave
        for at in range(spans[pair, 2], spans[pair, 3]):
            word, returning = words[at], tuning.resume * outside
            anywhere = (tuning.anywhere * inside * (1 - tuning.leave) + returning) / max(end - start, 1)
            outside, inside = outside - returning + tuning.leave * inside, inside * (1 - tuning.leave) + returning
            scale *= 1 - tuning.leave
            explained, entry = 0.0, heads[word]
            while entry >= 0:
                near = 0.0
                for step in range(len(tuning.steps)):
                    near += tuning.steps[step] * weights[places[entry] + _BACK - step]
                added[entry] = (near * scale + anywhere) * values[entries[entry]]
                explained += added[entry]
                entry = following[entry]
            scale *= gains.unexplained[word]
            inside, entry = inside * gains.unexplained[word] + explained, heads[word]
            while entry >= 0:
                weights[places[entry]] += added[entry] / scale
                entry = following[entry]
            total = inside + outside
            saved[pair] += np.log2(total)
            scale, inside, outside = scale / total, inside / total, outside / total
            if scale < 1e-200:
                for place in range(size):
                    weights[place] *= scale
                scale = 1.0
    return saved
