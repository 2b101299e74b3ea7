"""The aligner's result."""

from typing import NamedTuple

from ncm.core.arrays import Floats, Ints

UNLINKED = -1


class WordLinks(NamedTuple):
    """For each word of a shard. Windows that are each other's partner head a link; others are attached to a head."""

    partners: Ints
    posteriors: Floats  # the model's posterior in the link
    pmi: Floats  # bits by which the partner makes the word likelier, apart from its position
