"""Mine links for the rules by which words of the source become words of the target."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.alignment.aligner import link_words
from ncm.alignment.model import Model
from ncm.alignment.training import prior_model, train_once
from ncm.alignment.windows import Windows, windows_of
from ncm.alignment.word_features import CONTENT, GRAMMATICAL, WordClasses, word_features
from ncm.bits.savings import Gains, Scorer
from ncm.core.arrays import Floats, Ints, Spans, batches, offsets_of, ranges
from ncm.core.hashing import Tally, add_tallies, tally, unpack_all
from ncm.core.matrices import rows_of
from ncm.core.workers import Workers
from ncm.match.linking.preprocessing import spelled_alike
from ncm.match.units import Units
from ncm.text.vocabulary import FormTable, Tokens

_BATCH_SIZE = 1000
_SHARDS_TO_TRAIN = 6
_GRAMMATICAL_SHARE = 0.003
_DISCOUNT = 0.9  # taken from each count, so that a wrong link cannot vouch for itself
_PRIOR = 3  # the number of observations that similarity is worth
_SAME, _ALIKE, _MIN_DICE = 0.6, 0.4, 0.5
_MIN_GAIN, _MIN_UNEXPLAINED = 0.5, 0.02
_LOPSIDED, _USUAL = 4, 0.4
_UNSEEN_WORDS = 1000


class Rules(NamedTuple):
    """Matrices have a row for each word of the source, and a column for each of the target."""

    similarity: sparse.csr_array  # the chance of a rule before any link is known
    counts: sparse.csr_array  # discounted
    seen: Floats  # by side and word: how often it stood in a mined link
    model: Model | None


def first_rules(units: Units, workers: Workers) -> Rules:
    """A word stays as it is. One that the other side hardly has may be spelled differently there."""
    size = len(units.names)
    similarity = sparse.eye_array(size, format="csr") * _SAME
    for side, other in ((units.sources, units.targets), (units.targets, units.sources)):
        counts, other_counts = units.counts(side), units.counts(other)
        is_own = counts * other_counts.sum() > _LOPSIDED * other_counts * counts.sum()
        words, others, dice = spelled_alike(units.names, np.flatnonzero(is_own), np.flatnonzero(other_counts), workers)
        cells = (words, others) if side == units.sources else (others, words)
        similarity = similarity.maximum(sparse.csr_array((_ALIKE * dice**3 * (dice >= _MIN_DICE), cells), (size, size)))
    return Rules(similarity, sparse.csr_array((size, size)), np.zeros((2, size)), None)


def mine_rules(units: Units, rules: Rules, sources: Spans, targets: Spans, workers: Workers) -> Rules:
    """Align the pairs with the model of `ncm mine`, which goes on learning from call to call."""
    size = len(units.names)
    spans = np.stack([*sources, *targets], axis=1)
    shards = [_shard(units, spans[part]) for part in batches(len(spans), _BATCH_SIZE)]
    model, sample = rules.model or _first_model(units), shards[:: len(shards) // _SHARDS_TO_TRAIN + 1]
    for _ in range(1 if rules.model else 2):
        model = train_once("Mining rules", model, sample, len(sample), workers)
    keys, sums = add_tallies(workers.map("Mining rules", _count_links, shards, model, len(shards)))
    kept = sums > _DISCOUNT
    counts = sparse.csr_array((sums[kept] - _DISCOUNT, unpack_all(keys[kept])), (size, size))
    seen = np.stack([np.bincount(units.words[ranges(*side)], None, size) for side in (sources, targets)], dtype=float)
    if units.is_collection:  # in one collection a link has no direction
        counts, seen = (counts + counts.T).tocsr(), seen + seen[::-1]
    return Rules(rules.similarity, counts, seen, model)


def probabilities_of(rules: Rules, side: int) -> sparse.csr_array:
    """For each word of one side, the chance that it brings forth each word of the other."""
    counts, similarity = (matrix.T.tocsr() if side else matrix for matrix in (rules.counts, rules.similarity))
    similarity = sparse.diags_array(1 / np.maximum(similarity.sum(axis=1) / (2 * _SAME), 1)) @ similarity
    return sparse.csr_array(sparse.diags_array(1 / (rules.seen[side] + _PRIOR)) @ (counts + _PRIOR * similarity))


def scorer_of(units: Units, rules: Rules) -> Scorer:
    bits = np.zeros(len(units.words) + 1)
    for side in (units.sources, units.targets):
        start, end = units.offsets[[side.start, side.stop]]
        bits[start + 1 : end + 1] = -np.log2(_frequencies(units, side))[units.words[start:end]]
    bits_before = np.cumsum(np.round(bits * 1024)) / 1024  # exact, so that equal units tie wherever they stand
    return Scorer(units.words, _code(units, rules, 0), _code(units, rules, 1), bits_before)


def usual_changes(rules: Rules) -> tuple[Ints, Ints]:
    """The rules that most of a word's occurrences follow, on either side."""
    sources, targets, counts = sparse.find(rules.counts)
    is_usual = counts > _USUAL * np.minimum(rules.seen[0, sources], rules.seen[1, targets])
    return sources[is_usual & (sources != targets)], targets[is_usual & (sources != targets)]


def count_changes(rules: Rules) -> int:
    """The rules that change a word and were seen more than once."""
    sources, targets, counts = sparse.find(rules.counts)
    return int(((sources != targets) & (counts > 1.5 - _DISCOUNT)).sum())


def _code(units: Units, rules: Rules, side: int) -> Gains:
    frequencies = _frequencies(units, units.sources if side else units.targets)
    gains, seen = probabilities_of(rules, side), rules.seen[1 - side]
    gains.data /= frequencies[gains.indices]
    gains.data[gains.data < _MIN_GAIN] = 0
    gains.eliminate_zeros()
    counts = rules.counts.T if side else rules.counts
    explained = counts.multiply(gains > 0).sum(axis=0)
    unexplained = np.clip((seen - explained + _PRIOR * (1 - _SAME)) / (seen + _PRIOR), _MIN_UNEXPLAINED, 1)
    return Gains(rows_of(gains), unexplained)


def _frequencies(units: Units, side: range) -> Floats:
    counts = units.counts(side)
    return np.asarray((counts + 0.5) / (counts.sum() + _UNSEEN_WORDS))


def _first_model(units: Units) -> Model:
    counts = np.stack([units.counts(units.sources), units.counts(units.targets)])
    groups = np.where(counts.sum(axis=0) > max(20, _GRAMMATICAL_SHARE * counts.sum()), GRAMMATICAL, CONTENT)
    stems = np.arange(len(groups), dtype=np.int32)
    classes = WordClasses(stems, groups.astype(np.int32), np.empty((0, 2), np.int64), np.empty(0))
    return prior_model(word_features(units.names, classes), counts)


def _shard(units: Units, spans: Ints) -> Windows:
    starts, ends = spans[:, ::2].ravel(), spans[:, 1::2].ravel()
    words, numbers = units.words[ranges(starts, ends)], np.arange(len(units.names), dtype=np.int32)
    tokens = Tokens(words, words[:0], words[:0], words[:0], offsets_of(ends - starts))
    return windows_of(tokens, FormTable(np.zeros(len(numbers), np.int8), numbers, numbers, numbers))


def _count_links(shard: Windows, model: Model) -> Tally:
    return tally(*link_words(shard, model)[1])
