"""Mine links for the rules by which words of the source become words of the target."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.arrays.kernels import Floats, Ints, offsets_of, ranges
from ncm.arrays.tables import Tally, add_tallies, tally, unpack_all
from ncm.channel.aligner import link_words
from ncm.channel.lexicon import CONTENT, GRAMMATICAL, Traits, build_lexicon
from ncm.channel.model import Channel
from ncm.channel.training import prior_channel, train_once
from ncm.channel.windows import Words, words_of
from ncm.linking.index import batches, rows_of
from ncm.linking.preprocessing import spelled_alike
from ncm.linking.savings import Code, Measure
from ncm.linking.units import Units, UnitSpans
from ncm.shards.workers import Workers
from ncm.text.vocabulary import FormTable, Tokens

_PAIRS_AT_ONCE = 1000
_SHARDS_TO_TRAIN = 6
_GRAMMATICAL_SHARE = 0.003
_DISCOUNT = 0.9  # taken from each count, so that a wrong link cannot vouch for itself
_PRIOR = 3  # the number of observations that likeness is worth
_SAME, _ALIKE, _LEAST_DICE = 0.6, 0.4, 0.5
_LEAST_GAIN, _LEAST_UNEXPLAINED = 0.5, 0.02
_LOPSIDED, _USUAL = 4, 0.4
_UNSEEN_WORDS = 1000


class Rules(NamedTuple):
    """Matrices have a row for each word of the source, and a column for each of the target."""

    likeness: sparse.csr_array  # the chance of a rule before any link is known
    counts: sparse.csr_array  # discounted
    seen: Floats  # by side and word: how often it stood in a mined link
    channel: Channel | None


def first_rules(units: Units, workers: Workers) -> Rules:
    """A word stays as it is. One that the other side hardly has may be spelled differently there."""
    size = len(units.names)
    likeness = sparse.eye_array(size, format="csr") * _SAME
    for side, other in ((units.sources, units.targets), (units.targets, units.sources)):
        counts, other_counts = units.counts(side), units.counts(other)
        is_own = counts * other_counts.sum() > _LOPSIDED * other_counts * counts.sum()
        words, others, dice = spelled_alike(units.names, np.flatnonzero(is_own), np.flatnonzero(other_counts), workers)
        cells = (words, others) if side == units.sources else (others, words)
        likeness = likeness.maximum(sparse.csr_array((_ALIKE * dice**3 * (dice >= _LEAST_DICE), cells), (size, size)))
    return Rules(likeness, sparse.csr_array((size, size)), np.zeros((2, size)), None)


def mine_rules(units: Units, rules: Rules, sources: UnitSpans, targets: UnitSpans, workers: Workers) -> Rules:
    """Align the pairs with the channel of `ncm mine`, which goes on learning from call to call."""
    size = len(units.names)
    spans = np.stack([*sources, *targets], axis=1)
    shards = [_shard(units, spans[part]) for part in batches(len(spans), _PAIRS_AT_ONCE)]
    channel, sample = rules.channel or _first_channel(units), shards[:: len(shards) // _SHARDS_TO_TRAIN + 1]
    for _ in range(1 if rules.channel else 2):
        channel = train_once("Mining rules", channel, sample, len(sample), workers)
    keys, sums = add_tallies(workers.map("Mining rules", _count_links, shards, channel, len(shards)))
    kept = sums > _DISCOUNT
    counts = sparse.csr_array((sums[kept] - _DISCOUNT, unpack_all(keys[kept])), (size, size))
    seen = np.stack([np.bincount(units.words[ranges(*side)], None, size) for side in (sources, targets)], dtype=float)
    if units.is_collection:  # in one collection a link has no direction
        counts, seen = (counts + counts.T).tocsr(), seen + seen[::-1]
    return Rules(rules.likeness, counts, seen, channel)


def chances_of(rules: Rules, side: int) -> sparse.csr_array:
    """For each word of one side, the chance that it brings forth each word of the other."""
    counts, likeness = (matrix.T.tocsr() if side else matrix for matrix in (rules.counts, rules.likeness))
    likeness = sparse.diags_array(1 / np.maximum(likeness.sum(axis=1) / (2 * _SAME), 1)) @ likeness
    return sparse.csr_array(sparse.diags_array(1 / (rules.seen[side] + _PRIOR)) @ (counts + _PRIOR * likeness))


def measure_of(units: Units, rules: Rules) -> Measure:
    bits = np.zeros(len(units.words) + 1)
    for side in (units.sources, units.targets):
        start, end = units.offsets[[side.start, side.stop]]
        bits[start + 1 : end + 1] = -np.log2(_frequencies(units, side))[units.words[start:end]]
    bits_before = np.cumsum(np.round(bits * 1024)) / 1024  # exact, so that equal units tie wherever they stand
    return Measure(units.words, _code(units, rules, 0), _code(units, rules, 1), bits_before)


def usual_changes(rules: Rules) -> tuple[Ints, Ints]:
    """The rules that most of a word's occurrences follow, on either side."""
    sources, targets, counts = sparse.find(rules.counts)
    is_usual = counts > _USUAL * np.minimum(rules.seen[0, sources], rules.seen[1, targets])
    return sources[is_usual & (sources != targets)], targets[is_usual & (sources != targets)]


def count_changes(rules: Rules) -> int:
    """The rules that change a word and were seen more than once."""
    sources, targets, counts = sparse.find(rules.counts)
    return int(((sources != targets) & (counts > 1.5 - _DISCOUNT)).sum())


def _code(units: Units, rules: Rules, side: int) -> Code:
    frequencies = _frequencies(units, units.sources if side else units.targets)
    gains, seen = chances_of(rules, side), rules.seen[1 - side]
    gains.data /= frequencies[gains.indices]
    gains.data[gains.data < _LEAST_GAIN] = 0
    gains.eliminate_zeros()
    counts = rules.counts.T if side else rules.counts
    explained = counts.multiply(gains > 0).sum(axis=0)
    unexplained = np.clip((seen - explained + _PRIOR * (1 - _SAME)) / (seen + _PRIOR), _LEAST_UNEXPLAINED, 1)
    return Code(rows_of(gains), unexplained)


def _frequencies(units: Units, side: range) -> Floats:
    counts = units.counts(side)
    return np.asarray((counts + 0.5) / (counts.sum() + _UNSEEN_WORDS))


def _first_channel(units: Units) -> Channel:
    counts = np.stack([units.counts(units.sources), units.counts(units.targets)])
    groups = np.where(counts.sum(axis=0) > max(20, _GRAMMATICAL_SHARE * counts.sum()), GRAMMATICAL, CONTENT)
    stems = np.arange(len(groups), dtype=np.int32)
    traits = Traits(stems, groups.astype(np.int32), np.empty((0, 2), np.int64), np.empty(0))
    return prior_channel(build_lexicon(units.names, traits), counts)


def _shard(units: Units, spans: Ints) -> Words:
    starts, ends = spans[:, ::2].ravel(), spans[:, 1::2].ravel()
    words, numbers = units.words[ranges(starts, ends)], np.arange(len(units.names), dtype=np.int32)
    tokens = Tokens(words, words[:0], words[:0], words[:0], offsets_of(ends - starts))
    return words_of(tokens, FormTable(np.zeros(len(numbers), np.int8), numbers, numbers, numbers))


def _count_links(shard: Words, channel: Channel) -> Tally:
    return tally(*link_words(shard, channel)[1])
