"""The model of the noisy channel: the probability of one word for another, by absolute discounting with a prior."""

from typing import NamedTuple

import numpy as np

from ncm.alignment.similarity import may_be_alike, shared_edge, similarity
from ncm.alignment.thresholds import AlignmentThresholds
from ncm.alignment.word_features import WordFeatures
from ncm.core.arrays import Floats
from ncm.core.hashing import Table, look_up, pack
from ncm.core.kernels import leaf
from ncm.lexicon.analysis import is_content

LONGEST_JUMP = 8  # longer jumps are all as likely as this one


class Direction(NamedTuple):
    """How the words of one side, the given, bring forth those of the other. Arrays are indexed by word."""

    per_link: Floats  # given word: the probability that each counted link adds
    backoff_mass: Floats  # given word: the probability that is left for the prior
    stays: Floats  # given word: the weight of bringing forth a further word
    frequency: Floats  # word brought forth
    unlinked: Floats  # word brought forth: its probability of coming from nothing
    jumps: Floats  # by the distance between the origins of neighbouring words, from -LONGEST_JUMP


class Phrases(NamedTuple):
    """The phrase table, by the key of a link and of a box around it. The links alone are counted too."""

    uses: Table
    places: Table
    bits: Floats  # of each word alone: a row for the source, and one for the target
    cores: Table  # the uses of the commonest box that has one loose word more


class Model(NamedTuple):
    features: WordFeatures
    letter_costs: Floats
    word_links: Table  # discounted counts, by source and target
    stem_links: Table
    source_shares: Floats  # of each word in its stem
    target_shares: Floats
    affinity: Floats  # how much oftener than by chance a word of one group becomes another word of another
    forward: Direction
    backward: Direction
    phrases: Phrases
    tuning: AlignmentThresholds


@leaf
def emission(direction: Direction, given: int, links: float, prior: float) -> float:
    """Give the probability that a word brings forth another, from their counted links and their prior."""
    return float(links * direction.per_link[given] + direction.backoff_mass[given] * prior)


@leaf
def counted_links(model: Model, source: int, target: int) -> float:
    """Count how often two words were linked elsewhere, with a share of the links between their stems."""
    stems = model.features.stems
    links = look_up(model.stem_links, pack(stems[source], stems[target]))
    if links == 0:
        return 0.0
    links *= model.source_shares[source] * model.target_shares[target]
    return float(
        model.tuning.stem_weight * links
        + (1 - model.tuning.stem_weight) * look_up(model.word_links, pack(source, target))
    )


@leaf
def lexical_prior(model: Model, source: int, target: int, scratch: Floats) -> float:
    """Give the prior probability of a change, from the words' letters, stems and meanings."""
    if source == target:
        return model.tuning.same_word
    features = model.features
    stem, other_stem = features.stems[source], features.stems[target]
    if stem == other_stem:
        return model.tuning.same_stem
    prior, has_content = 0.0, is_content(max(features.groups[source], features.groups[target]))
    if features.relation_sets[stem] >> (other_stem % 63) & features.relation_sets[other_stem] >> (stem % 63) & 1:
        prior = model.tuning.synonym * look_up(features.relations, pack(stem, other_stem))
    if has_content and may_be_alike(features, source, target, model.tuning.min_shared_letters):
        alike = similarity(features, model.letter_costs, source, target, scratch)
        if alike > model.tuning.min_similarity:
            prior += model.tuning.alike * np.exp(model.tuning.similarity_slope * (alike - 1))
        if shared_edge(features, source, target) >= model.tuning.edge_letters:
            prior += model.tuning.same_edge
    return prior
