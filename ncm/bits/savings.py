"""The bits that one text saves when another is encoded.

Alone, a word costs the logarithm of its frequency. Given a source, it may instead come from a source word by a rule,
most likely from the one after the last that was used; or it stands in a stretch that owes the source nothing. The
saving sums over all these ways. Only the pairs of words that have a rule are visited, so that a candidate costs a
small part of what aligning it would.
"""

from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints, Spans, batches
from ncm.core.kernels import kernel
from ncm.core.matrices import Rows
from ncm.core.workers import Workers

# The probabilities of a step of -2 to 4 words in the source, and of a step to anywhere.
_STEPS = (0.02, 0.03, 0.02, 0.45, 0.13, 0.06, 0.03)
_BACK, _AHEAD, _ANYWHERE = 2, 4, 0.26
_LEAVE, _RETURN = 0.01, 0.15  # to and from a stretch of new text
_PADDING = 10.0  # bits added to a cost, so that two words that agree by chance do not score highly
_BATCH_SIZE = 50_000


class Gains(NamedTuple):
    """How the words of one side are encoded, given the other."""

    gains: Rows  # for a given word: how many times likelier than by chance it makes each word
    unexplained: Floats  # for a word: its probability of coming by no rule


class Scorer(NamedTuple):
    """All that is needed to score a span of the source against one of the target."""

    words: Ints
    forward: Gains
    backward: Gains
    bits_before: Floats  # for each place in `words`: the cost of all words before it, each alone

    def saved(self, sources: Spans, targets: Spans, workers: Workers) -> Floats:
        """A row for what the source saves the target, and one for the reverse."""
        forward = _saved_bits(self.words, sources, targets, self.forward, workers)
        return np.stack([forward, _saved_bits(self.words, targets, sources, self.backward, workers)])

    def shares(self, sources: Spans, targets: Spans, saved: Floats, of_shorter: bool = False) -> Floats:
        whole = (np.minimum if of_shorter else np.maximum)(self.cost(sources), self.cost(targets))
        return np.asarray(np.clip(saved / (whole + _PADDING), 0, 1))

    def cost(self, spans: Spans) -> Floats:
        return self.bits_before[spans.ends] - self.bits_before[spans.starts]


def _saved_bits(words: Ints, given: Spans, made: Spans, code: Gains, workers: Workers) -> Floats:
    order = np.lexsort(given[::-1])
    spans = np.stack([*given, *made], axis=1)[order].astype(np.int64)
    parts = (spans[part] for part in batches(len(spans), _BATCH_SIZE))
    saved = np.empty(len(spans))
    saved[order] = np.concatenate([np.empty(0), *workers.map("Scoring", _save_part, parts, (words, code))])
    return saved


def _save_part(spans: Ints, shared: tuple[Ints, Gains]) -> Floats:
    words, code = shared
    longest = int((spans[:, 1] - spans[:, 0]).max())
    low, high = spans[:, 0].min(), spans[:, 1].max()
    rules = np.concatenate([[0], np.cumsum(np.diff(code.gains.offsets)[words[low:high]])])
    return _save(words, spans, code, longest, int((rules[spans[:, 1] - low] - rules[spans[:, 0] - low]).max()))


@kernel
def _save(words: Ints, spans: Ints, code: Gains, longest: int, most_rules: int) -> Floats:
    offsets, columns, values = code.gains
    saved = np.zeros(len(spans))
    # For each word, a linked list of the places in the given text that can bring it forth.
    heads, following = np.full(len(code.unexplained), -1, np.int32), np.empty(most_rules, np.int32)
    places, rules = np.empty(most_rules, np.int32), np.empty(most_rules, np.int32)
    weights, added = np.zeros(longest + _BACK + _AHEAD), np.empty(most_rules)
    start = end = count = 0
    for pair in range(len(spans)):
        if spans[pair, 0] != start or spans[pair, 1] != end:
            for entry in range(count):
                heads[columns[rules[entry]]] = -1
            start, end, count = spans[pair, 0], spans[pair, 1], 0
            for at in range(start, end):
                for rule in range(offsets[words[at]], offsets[words[at] + 1]):
                    places[count], rules[count] = at - start + _AHEAD, rule
                    following[count], heads[columns[rule]] = heads[columns[rule]], count
                    count += 1
        size = end - start + _BACK + _AHEAD
        for place in range(size):
            weights[place] = 0
        # Weights in the last place used count `scale` times, so that a word that has no rule need not touch them.
        weights[_AHEAD - 1], scale, inside, outside = 1.0, 1 - _LEAVE, 1 - _LEAVE, _LEAVE
        for at in range(spans[pair, 2], spans[pair, 3]):
            word, returning = words[at], _RETURN * outside
            anywhere = (_ANYWHERE * inside * (1 - _LEAVE) + returning) / max(end - start, 1)
            outside, inside = outside - returning + _LEAVE * inside, inside * (1 - _LEAVE) + returning
            scale *= 1 - _LEAVE
            explained, entry = 0.0, heads[word]
            while entry >= 0:
                near = 0.0
                for step in range(len(_STEPS)):
                    near += _STEPS[step] * weights[places[entry] + _BACK - step]
                added[entry] = (near * scale + anywhere) * values[rules[entry]]
                explained += added[entry]
                entry = following[entry]
            scale *= code.unexplained[word]
            inside, entry = inside * code.unexplained[word] + explained, heads[word]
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
