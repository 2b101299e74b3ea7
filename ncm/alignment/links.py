"""The aligner's results: the links of single words, and the links between spans that are made from them."""

from typing import NamedTuple

from ncm.core.arrays import Floats, Ints

UNLINKED = -1


class WordLinks(NamedTuple):
    """For each word of a shard. Words that are each other's partner head a link; others are attached to a head."""

    partners: Ints
    posteriors: Floats  # the probability of the link, by the model
    pmi: Floats  # bits by which the partner makes the word likelier, apart from its position


class SpanLinks(NamedTuple):
    """Spans of tokens that stand for each other as wholes, in the order of their sources. None overlaps another."""

    starts: Ints
    ends: Ints
    target_starts: Ints
    target_ends: Ints
    heads: Ints  # the source token whose link each has grown from
