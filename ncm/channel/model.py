"""The channel model, and the chance that it gives one word for another."""

from typing import NamedTuple

import numpy as np

from ncm.arrays.kernels import Floats, leaf
from ncm.arrays.tables import Table, look_up, pack
from ncm.channel.letters import likeness, may_be_alike, shared_edge
from ncm.channel.lexicon import NUMBER, Lexicon

LONGEST_JUMP = 8  # longer jumps are all as likely as this one

_STEM_WEIGHT = 0.7
# Prior chances that a word stays, or becomes a given other word.
_SAME, _SAME_STEM, _SYNONYM, _SAME_EDGE = 0.3, 0.15, 0.03, 0.003
_ALIKE, _LIKENESS_SLOPE, _LEAST_LIKENESS = 0.1, 14, 0.5


class Direction(NamedTuple):
    """How the words of one side, the given, bring forth those of the other. Arrays are indexed by word."""

    per_link: Floats  # given word: the chance that each counted link adds
    novelty: Floats  # given word: the chance that is left for the prior
    stays: Floats  # given word: the weight of bringing forth a further word
    frequency: Floats  # word brought forth
    unlinked: Floats  # word brought forth: its chance of coming from nothing
    jumps: Floats  # by the distance between the origins of neighbouring words, from -LONGEST_JUMP


class Channel(NamedTuple):
    lexicon: Lexicon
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
def counted_links(channel: Channel, source: int, target: int) -> float:
    """How often two words were linked elsewhere, with a share of the links between their stems."""
    stems = channel.lexicon.stems
    links = look_up(channel.stem_links, pack(stems[source], stems[target]))
    if links == 0:
        return 0.0
    links *= channel.source_shares[source] * channel.target_shares[target]
    return float(_STEM_WEIGHT * links + (1 - _STEM_WEIGHT) * look_up(channel.word_links, pack(source, target)))


@leaf
def kinship(channel: Channel, source: int, target: int, scratch: Floats) -> float:
    """The prior chance of a change, from the words' letters, stems and meanings."""
    if source == target:
        return _SAME
    lexicon = channel.lexicon
    stem, other_stem = lexicon.stems[source], lexicon.stems[target]
    if stem == other_stem:
        return _SAME_STEM
    prior = 0.0
    if lexicon.relation_sets[stem] >> (other_stem % 63) & lexicon.relation_sets[other_stem] >> (stem % 63) & 1:
        prior = _SYNONYM * look_up(lexicon.relations, pack(stem, other_stem))
    if may_be_alike(lexicon, source, target) and max(lexicon.groups[source], lexicon.groups[target]) >= NUMBER:
        alike = likeness(lexicon, channel.letter_costs, source, target, scratch)
        if alike > _LEAST_LIKENESS:
            prior += _ALIKE * np.exp(_LIKENESS_SLOPE * (alike - 1))
        if shared_edge(lexicon, source, target) >= 4:
            prior += _SAME_EDGE
    return prior
