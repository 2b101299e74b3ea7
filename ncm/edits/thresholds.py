"""The thresholds of programs, and of the evidence for each edit. docs/architecture.md explains their origins."""

from typing import NamedTuple

from ncm.alignment.thresholds import SPANS


class EditThresholds(NamedTuple):
    # The order of spans
    longest_phrase: int = SPANS.longest_phrase  # words on a side; more make a rewrite [tuned]
    furthest_grammatical_move: int = 6  # spans that a lone grammatical word may pass [tuned]
    sign_weight: float = 0.01  # in the chain of spans that stay in order, where a word has 1 [tuned]
    content_weight: float = 0.5  # what a content word has more [tuned]
    bits_per_weight: int = 10  # the bits of a link that add 1 [tuned]

    # The log odds that the sides of a substitution stand for each other at this place
    base_odds: float = -6.2  # before any evidence [tuned]
    pmi_odds: float = 0.3  # for each bit of its best link [tuned]
    max_pmi: float = 8.0  # up to so many [tuned]
    unlinked_pmi: float = -2.0  # the bits that it counts as having without a link [tuned]
    edge_odds: float = 3.8  # for each of its two edges, times the values below [tuned]
    loose_odds: float = -0.8  # for each content word near it that has no partner [tuned]
    loose_reach: int = 3  # tokens that count as near [tuned]
    length_odds: float = -0.15  # for each word beyond one on a side [tuned]
    unlike_odds: float = -1.5  # for a phrase without content on a side, and for one that is negated on one only [tuned]
    negated_odds: float = 1.5  # for phrases that both have content and a negation [tuned]
    firm_edge_pmi: int = 4  # bits of a link beside an edit, above which that edge counts as 1 [tuned]
    weak_edge: float = 0.6  # an edge with a weaker link [tuned]
    open_edge: float = 0.5  # one whose tokens are not linked to each other [tuned]
    loose_edge: float = 0.25  # less this for each of them that is loose [tuned]
    loose_pmi: int = 2  # bits below which a word is loose in spite of its link [tuned]
    close_match: float = 0.6  # in a pair that matches less, evidence counts for less [tuned]
    looseness_power: float = 0.25  # by this power of the ratio [tuned]

    # The published rule
    min_resemblance: float = 0.8  # of two passages' sets of words [Büchler 2013]


EDITS = EditThresholds()
