"""The aligner's result."""

from typing import NamedTuple

from ncm.arrays.kernels import Floats, Ints

UNLINKED = -1


class Links(NamedTuple):
    """For each word of a shard. Words that are each other's partner head a link; others are attached to a head."""

    partners: Ints
    strengths: Floats  # the model's belief in the link
    supports: Floats  # bits by which the partner makes the word likelier, apart from its position
