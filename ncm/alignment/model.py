"""The model model, and the probability that it gives one word for another."""

from typing import NamedTuple

import numpy as np

from ncm.alignment.similarity import may_be_alike, shared_edge, similarity
from ncm.alignment.word_features import NUMBER, WordFeatures
from ncm.core.arrays import Floats
from ncm.core.hashing import Table, look_up, pack
from ncm.core.kernels import leaf

LONGEST_JUMP = 8  # longer jumps are all as likely as this one

_STEM_WEIGHT = 0.7
# Prior probabilities that a word stays, or becomes a given other word.
_SAME, _SAME_STEM, _SYNONYM, _SAME_EDGE = 0.3, 0.15, 0.03, 0.003
_ALIKE, _SIMILARITY_SLOPE, _MIN_SIMILARITY = 0.1, 14, 0.5


class Direction(NamedTuple):
    """How the words of one side, the given, bring forth those of the other. Arrays are indexed by word."""

    per_link: Floats  # given word: the probability that each counted link adds
    backoff_mass: Floats  # given word: the probability that is left for the prior
    stays: Floats  # given word: the weight of bringing forth a further word
    frequency: Floats  # word brought forth
    unlinked: Floats  # word brought forth: its probability of coming from nothing
    jumps: Floats  # by the distance between the origins of neighbouring words, from -LONGEST_JUMP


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
    companions: Table


@leaf
def counted_links(model: Model, source: int, target: int) -> float:
    """How often two words were linked elsewhere, with a share of the links between their stems."""
    stems = model.features.stems
    links = look_up(model.stem_links, pack(stems[source], stems[target]))
    if links == 0:
        return 0.0
    links *= model.source_shares[source] * model.target_shares[target]
    return float(_STEM_WEIGHT * links + (1 - _STEM_WEIGHT) * look_up(model.word_links, pack(source, target)))


@leaf
def lexical_prior(model: Model, source: int, target: int, scratch: Floats) -> float:
    """The prior probability of a change, from the words' letters, stems and meanings."""
    if source == target:
        return _SAME
    features = model.features
    stem, other_stem = features.stems[source], features.stems[target]
    if stem == other_stem:
        return _SAME_STEM
    prior = 0.0
    if features.relation_sets[stem] >> (other_stem % 63) & features.relation_sets[other_stem] >> (stem % 63) & 1:
        prior = _SYNONYM * look_up(features.relations, pack(stem, other_stem))
    if may_be_alike(features, source, target) and max(features.groups[source], features.groups[target]) >= NUMBER:
        alike = similarity(features, model.letter_costs, source, target, scratch)
        if alike > _MIN_SIMILARITY:
            prior += _ALIKE * np.exp(_SIMILARITY_SLOPE * (alike - 1))
        if shared_edge(features, source, target) >= 4:
            prior += _SAME_EDGE
    return prior
