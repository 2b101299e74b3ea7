"""Learn the model from unlabelled pairs, by expectation maximisation.

Both directions learn from the links that they agree on. All pairs of versions share one model, so that
each pair gains from the evidence of the others.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ncm.alignment.aligner import link_words
from ncm.alignment.companions import attach_companions, companion_table
from ncm.alignment.links import UNLINKED
from ncm.alignment.model import LONGEST_JUMP, Direction, Model
from ncm.alignment.similarity import learn_costs, plain_costs, similarity_all
from ncm.alignment.windows import Windows
from ncm.alignment.word_features import GROUPS, NUMBER, WordFeatures
from ncm.core.arrays import Floats, Ints, owners
from ncm.core.hashing import Table, Tally, add_tallies, pack_all, table_of, tally, unpack_all
from ncm.core.spool import Spool
from ncm.core.sums import RunningSum
from ncm.core.workers import Workers

# The share of the shards that each round reads, and the most. The early ones only have to find the common words and
# the word order.
_ROUNDS = ((1 / 3, 48), (2 / 3, 128), (1, sys.maxsize))
_MIN_SHARDS = 4

_DISCOUNT = 0.6  # taken from each count, so that a pair seen once can hardly vouch for itself
_REVERSED = 0.6  # what a link from a to b says for one from b to a
_UNRELATED = 0.45  # prior probability that a word becomes one that it has no tie with
_UNLINKED, _STAY = 0.2, 0.2  # prior probabilities
_JUMP_TEMPER = 0.7  # neighbouring links are not independent, so their order must not count in full
_UNSEEN_WORDS = 1000
# The number of observations that each prior is worth.
_WORD_PRIOR, _STAY_PRIOR, _UNLINKED_PRIOR, _GROUP_PRIOR, _JUMP_PRIOR = 2, 10, 20, 20, 100
_JUMPS = 2 * LONGEST_JUMP + 1


class Counts(NamedTuple):
    """What a round expects to have happened. Side 0 is the source, and side 1 the target."""

    links: Tally  # by source word and target word
    words: Tally  # by side and word
    stays: Tally  # by side and word: how often it brought forth a further word
    jumps: Floats  # by side and distance
    companions: Tally


def prior_model(features: WordFeatures, word_counts: Floats) -> Model:
    """The model before any pair. `word_counts` has a row for the sources and one for the targets."""
    return _estimate(features, _add_counts([]), word_counts)


def train(model: Model, shards: Spool[Windows], workers: Workers) -> Model:
    for number, (share, most) in enumerate(_ROUNDS, 1):
        size = min(max(round(share * len(shards)), _MIN_SHARDS), most, len(shards))
        spread = (shards[step * len(shards) // size] for step in range(size))
        model = train_once(f"Learning the channel, round {number}", model, spread, size, workers)
    return model


def train_once(stage: str, model: Model, shards: Iterable[Windows], size: int, workers: Workers) -> Model:
    total = RunningSum(_add_counts, lambda counts: len(counts.links.keys))
    for counts in workers.map(stage, _count, shards, model, size):
        total.include(counts)
    counts = total.total()
    return _estimate(model.features, counts, _by_side(counts.words, len(model.features.stems)))


def _count(shard: Windows, model: Model) -> Counts:
    links, expected = link_words(shard, model)
    texts = owners(shard.offsets)
    linked = links.partners != UNLINKED
    origins, linked_texts = links.partners[linked], texts[linked]
    follows = linked_texts[1:] == linked_texts[:-1]
    distances, sides = np.diff(origins)[follows], 1 - linked_texts[1:][follows] % 2
    jumps = np.bincount(sides * _JUMPS + distances.clip(-LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP, None, 2 * _JUMPS)
    stayed = distances == 0
    has_counterpart = np.diff(shard.offsets)[texts ^ 1] > 0
    return Counts(
        tally(*expected),
        tally(pack_all(texts % 2, shard.words)[has_counterpart]),
        tally(pack_all(sides[stayed], shard.words[origins[1:][follows][stayed]])),
        jumps.reshape(2, _JUMPS).astype(np.float64),
        tally(attach_companions(shard, links, model.companions)),
    )


def _add_counts(parts: Sequence[Counts]) -> Counts:
    return Counts(
        add_tallies(part.links for part in parts),
        add_tallies(part.words for part in parts),
        add_tallies(part.stays for part in parts),
        sum((part.jumps for part in parts), np.zeros((2, _JUMPS))),
        add_tallies(part.companions for part in parts),
    )


def _by_side(counts: Tally, size: int) -> Floats:
    dense = np.zeros((2, size))
    dense[unpack_all(counts.keys)] = counts.sums
    return dense


def _estimate(features: WordFeatures, counts: Counts, word_counts: Floats) -> Model:
    sources, targets = unpack_all(counts.links.keys)
    sums, stems = counts.links.sums, features.stems
    alike = (sums > 0.5) & (sources != targets)
    alike[alike] = similarity_all(features, plain_costs(), sources[alike], targets[alike]) >= 0.6
    source_shares, target_shares = (side / np.bincount(stems, side)[stems] for side in word_counts + 0.1)
    return Model(
        features,
        learn_costs(features, sources[alike], targets[alike]),
        _discounted(sources, targets, sums),
        _discounted(stems[sources], stems[targets], sums),
        source_shares,
        target_shares,
        _affinity(features.groups, word_counts, sources, targets, sums),
        _direction(0, features.groups, counts, word_counts),
        _direction(1, features.groups, counts, word_counts),
        companion_table(counts.companions),
    )


def _discounted(sources: Ints, targets: Ints, sums: Floats) -> Table:
    changed = sources != targets
    keys, sums = tally(
        np.concatenate([pack_all(sources, targets), pack_all(targets, sources)[changed]]),
        np.concatenate([sums, _REVERSED * sums[changed]]),
    )
    kept = sums > _DISCOUNT
    return table_of(keys[kept], (sums[kept] - _DISCOUNT).astype(np.float32))


def _affinity(groups: Ints, word_counts: Floats, sources: Ints, targets: Ints, sums: Floats) -> Floats:
    novel = np.minimum(sums, 1) * (sources != targets)
    seen = np.bincount(groups[sources] * GROUPS + groups[targets], novel, GROUPS**2).reshape(GROUPS, GROUPS)
    sizes = np.bincount(groups, word_counts.sum(axis=0) + 1, GROUPS) + 1
    shares = sizes / sizes.sum()
    is_content = np.arange(GROUPS) >= NUMBER
    prior = _GROUP_PRIOR * (np.where(is_content[:, None] == is_content, 1.5, 0.4) + np.eye(GROUPS))
    forward = (seen / shares + prior) / (seen.sum(axis=1, keepdims=True) + _GROUP_PRIOR)
    backward = (seen / shares[:, None] + prior) / (seen.sum(axis=0) + _GROUP_PRIOR)
    return np.asarray(_UNRELATED * np.sqrt(forward * backward))


def _direction(side: int, groups: Ints, counts: Counts, word_counts: Floats) -> Direction:
    size, sums, words = len(groups), counts.links.sums, unpack_all(counts.links.keys)
    seen = _by_side(counts.words, size)
    given_seen, made_seen = seen[side], seen[1 - side]
    frequency = (word_counts[1 - side] + 0.5) / (word_counts[1 - side].sum() + _UNSEEN_WORDS)
    per_link = 1 / (given_seen + _WORD_PRIOR)
    backoff_mass = (_WORD_PRIOR + np.bincount(words[side], np.minimum(sums, _DISCOUNT), size)) * per_link
    stays = (_by_side(counts.stays, size)[side] + _STAY_PRIOR * _STAY) / (given_seen + _STAY_PRIOR)

    lone = np.maximum(made_seen - np.bincount(words[1 - side], sums, size), 0)
    group_lone, group_seen = np.bincount(groups, lone, GROUPS), np.bincount(groups, made_seen, GROUPS)
    group_rates = (group_lone + _GROUP_PRIOR * _UNLINKED) / (group_seen + _GROUP_PRIOR)
    lone_rates = (lone + _UNLINKED_PRIOR * group_rates[groups]) / (made_seen + _UNLINKED_PRIOR)
    return Direction(
        per_link, backoff_mass, stays, frequency, lone_rates * frequency, _jump_weights(counts.jumps[side])
    )


def _jump_weights(counts: Floats) -> Floats:
    distances = np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1)
    prior = np.where(distances > 0, 0.15, 0.05) / np.maximum(abs(distances - 1), 1) ** 1.5
    prior[distances == 1] = 0.7
    # The longest jump stands for about as many distances again.
    counts = counts / np.where(abs(distances) == LONGEST_JUMP, LONGEST_JUMP, 1)
    return np.asarray(((counts + _JUMP_PRIOR * prior) / (counts.sum() + _JUMP_PRIOR)) ** _JUMP_TEMPER)
