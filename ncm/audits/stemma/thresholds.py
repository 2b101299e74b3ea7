"""The thresholds of the stemma. docs/architecture.md explains their origins."""

from typing import NamedTuple


class StemmaThresholds(NamedTuple):
    max_witnesses: int = 2_000  # in a tree, whose time grows with their cube [cost]
    max_states: int = 32  # readings at a site, each a bit of a set; rarer ones are unknown [cost]
    trimmed_words: int = 3  # at each end of a departure, that may turn out to be the base's in another spelling [cost]
    full_weight: int = 60  # of a site; the sites of one exchange of words share it [definition]
    backbone: float = 0.25  # share of the sites at which three witnesses must be known, to be one text [tuned]
    replicates: int = 100  # of the bootstrap [Felsenstein 1985]
    min_replicates: int = 20  # for the largest tables [cost]
    bootstrap_steps: float = 6e10  # comparisons of readings and distances in all replicates together [cost]
    max_suspects: int = 30  # witnesses and families that are tried for each case of contamination [cost]
    min_suspects: int = 4  # for the largest tables [cost]
    max_borrowings: int = 20  # cases that are listed [cost]
    largest_family: int = 3  # witnesses whose ancestor may be named; the readings of a larger one are in doubt [tuned]
    min_borrowed: int = 5  # readings of another branch, for a witness to draw on it [tuned]
    borrowed_excess: float = 2.5  # their ratio to those that accident would give [tuned]
    borrowing_chance: float = 0.01  # of so many agreements by accident anywhere in the tree [tuned]


STEMMA = StemmaThresholds()
