"""Learn the model from unlabelled pairs, by expectation maximisation.

Both directions learn from the links that they agree on. All pairs of versions share one model, so that
each pair gains from the evidence of the others.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ncm.alignment.aligner import link_words
from ncm.alignment.model import LONGEST_JUMP, Direction, Model, Phrases
from ncm.alignment.similarity import learn_costs, plain_costs, similarity_all
from ncm.alignment.thresholds import ALIGNMENT, AlignmentThresholds
from ncm.alignment.windows import Windows, windows_of
from ncm.alignment.word_features import WordFeatures, word_features
from ncm.core.arrays import Floats, Ints, owners, pack_all, unpack_all
from ncm.core.hashing import Table, Tally, add_tallies, table_of, tally
from ncm.core.spool import Spool, sum_as_they_come
from ncm.core.workers import Workers
from ncm.lexicon.analysis import GROUPS, NUMBER, Lexicon
from ncm.text.corpus import Corpus

_JUMPS = 2 * LONGEST_JUMP + 1


class Counts(NamedTuple):
    """What a round expects to have happened. Side 0 is the source, and side 1 the target."""

    links: Tally  # by source word and target word
    words: Tally  # by side and word
    stays: Tally  # by side and word: how often it brought forth a further word
    jumps: Floats  # by side and distance


def prior_model(features: WordFeatures, word_counts: Floats, tuning: AlignmentThresholds) -> Model:
    """Make the model before any pair. `word_counts` has a row for the sources and one for the targets."""
    return _estimate(features, _add_counts([]), word_counts, tuning)


def train_model(corpus: Corpus, lexicon: Lexicon, workers: Workers) -> Model:
    """Learn the model of a corpus. The early rounds need only find common words and their order, so read a spread."""
    forms, shards = corpus.forms.table, len(corpus.tokens)
    counts = np.stack([np.bincount(forms.words, side * forms.is_word) for side in corpus.form_counts], dtype=float)
    model = prior_model(word_features(lexicon), counts, ALIGNMENT)
    with Spool[Windows]() as windows:
        windows.extend(workers.map("Finding windows", windows_of, corpus.tokens, forms, shards))
        for number, share in enumerate(ALIGNMENT.round_shares, 1):
            most = ALIGNMENT.round_shards[number - 1] if share < 1 else shards
            size = min(max(round(share * shards), ALIGNMENT.min_shards), most, shards)
            spread = (windows[step * shards // size] for step in range(size))
            model = train_once(f"Learning the model, round {number}", model, spread, size, workers)
    return model


def train_once(stage: str, model: Model, shards: Iterable[Windows], size: int, workers: Workers) -> Model:
    parts = workers.map(stage, _count, shards, model, size)
    counts = sum_as_they_come(parts, _add_counts, lambda counts: len(counts.links.keys))
    return _estimate(model.features, counts, _by_side(counts.words, len(model.features.stems)), model.tuning)


def _count(shard: Windows, model: Model) -> Counts:
    links, expected = link_words(shard, model)
    texts = owners(shard.offsets)
    linked = links.posteriors > model.tuning.min_telling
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
    )


def _add_counts(parts: Sequence[Counts]) -> Counts:
    return Counts(
        add_tallies(part.links for part in parts),
        add_tallies(part.words for part in parts),
        add_tallies(part.stays for part in parts),
        sum((part.jumps for part in parts), np.zeros((2, _JUMPS))),
    )


def frequencies(counts: Floats) -> Floats:
    """Smooth the counts of words into probabilities, leaving room for a thousand words that were not seen."""
    return np.asarray((counts + 0.5) / (counts.sum() + 1000))


def _by_side(counts: Tally, size: int) -> Floats:
    dense = np.zeros((2, size))
    dense[unpack_all(counts.keys)] = counts.sums
    return dense


def _estimate(features: WordFeatures, counts: Counts, word_counts: Floats, tuning: AlignmentThresholds) -> Model:
    sources, targets = unpack_all(counts.links.keys)
    sums, stems = counts.links.sums, features.stems
    alike = (sums > tuning.learned_links) & (sources != targets)
    alike[alike] = similarity_all(features, plain_costs(), sources[alike], targets[alike]) >= tuning.learned_similarity
    source_shares, target_shares = (side / np.bincount(stems, side)[stems] for side in word_counts + 0.1)
    empty = table_of(np.empty(0, np.int64), np.empty(0, np.float32))
    return Model(
        features,
        learn_costs(features, sources[alike], targets[alike]),
        _discounted(sources, targets, sums, tuning),
        _discounted(stems[sources], stems[targets], sums, tuning),
        source_shares,
        target_shares,
        _affinity(features.groups, word_counts, sources, targets, sums),
        _direction(0, features.groups, counts, word_counts, tuning),
        _direction(1, features.groups, counts, word_counts, tuning),
        Phrases(empty, empty, -np.log2([*map(frequencies, word_counts)]), empty),
        tuning,
    )


def _discounted(sources: Ints, targets: Ints, sums: Floats, tuning: AlignmentThresholds) -> Table:
    changed = sources != targets
    keys, sums = tally(
        np.concatenate([pack_all(sources, targets), pack_all(targets, sources)[changed]]),
        np.concatenate([sums, tuning.reversed_share * sums[changed]]),
    )
    kept = sums > tuning.discount
    return table_of(keys[kept], (sums[kept] - tuning.discount).astype(np.float32))


def _affinity(groups: Ints, word_counts: Floats, sources: Ints, targets: Ints, sums: Floats) -> Floats:
    novel = np.minimum(sums, 1) * (sources != targets)
    seen = np.bincount(groups[sources] * GROUPS + groups[targets], novel, GROUPS**2).reshape(GROUPS, GROUPS)
    sizes = np.bincount(groups, word_counts.sum(axis=0) + 1, GROUPS) + 1
    shares = sizes / sizes.sum()
    is_content = np.arange(GROUPS) >= NUMBER
    prior = ALIGNMENT.group_prior * (
        np.where(is_content[:, None] == is_content, ALIGNMENT.like_groups, ALIGNMENT.unlike_groups) + np.eye(GROUPS)
    )
    forward = (seen / shares + prior) / (seen.sum(axis=1, keepdims=True) + ALIGNMENT.group_prior)
    backward = (seen / shares[:, None] + prior) / (seen.sum(axis=0) + ALIGNMENT.group_prior)
    return np.asarray(ALIGNMENT.unrelated * np.sqrt(forward * backward))


def _direction(side: int, groups: Ints, counts: Counts, word_counts: Floats, tuning: AlignmentThresholds) -> Direction:
    size, sums, words = len(groups), counts.links.sums, unpack_all(counts.links.keys)
    seen = _by_side(counts.words, size)
    given_seen, made_seen = seen[side], seen[1 - side]
    frequency = frequencies(word_counts[1 - side])
    per_link = 1 / (given_seen + tuning.word_prior)
    backoff_mass = (tuning.word_prior + np.bincount(words[side], np.minimum(sums, tuning.discount), size)) * per_link
    stays = (_by_side(counts.stays, size)[side] + tuning.stay_prior * tuning.stay) / (given_seen + tuning.stay_prior)

    lone = np.maximum(made_seen - np.bincount(words[1 - side], sums, size), 0)
    group_lone, group_seen = np.bincount(groups, lone, GROUPS), np.bincount(groups, made_seen, GROUPS)
    group_rates = (group_lone + ALIGNMENT.group_prior * tuning.unlinked) / (group_seen + ALIGNMENT.group_prior)
    lone_rates = (lone + tuning.unlinked_prior * group_rates[groups]) / (made_seen + tuning.unlinked_prior)
    return Direction(
        per_link, backoff_mass, stays, frequency, lone_rates * frequency, _jump_weights(counts.jumps[side])
    )


def _jump_weights(counts: Floats) -> Floats:
    distances = np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1)
    prior = (
        np.where(distances > 0, ALIGNMENT.jump_ahead, ALIGNMENT.jump_back)
        / np.maximum(abs(distances - 1), 1) ** ALIGNMENT.jump_decay
    )
    prior[distances == 1] = ALIGNMENT.jump_to_next
    # The longest jump stands for about as many distances again.
    counts = counts / np.where(abs(distances) == LONGEST_JUMP, LONGEST_JUMP, 1)
    return np.asarray(
        ((counts + ALIGNMENT.jump_prior * prior) / (counts.sum() + ALIGNMENT.jump_prior)) ** ALIGNMENT.jump_temper
    )
