"""The aligner's result."""

from typing import NamedTuple

from ncm.core.arrays import Floats, Ints

UNLINKED = -1


class WordLinks(NamedTuple):
    """For each word of a shard. Words that are each other's partner head a link; others are attached to a head."""

    partners: Ints
    posteriors: Floats  # the probability of the link, by the model
    pmi: Floats  # bits by which the partner makes the word likelier, apart from its position
