"""The thresholds of collation. docs/architecture.md explains their origins."""

from typing import NamedTuple


class CollateThresholds(NamedTuple):
    copied: float = 3.0  # the vote of a copied token for its column [tuned]
    replaced: float = 2.0  # of one that is replaced [tuned]
    in_phrase: float = 1.0  # of one in a phrase [tuned]
    moved: float = 0.5  # of one that has moved [tuned]
    look_ahead: int = 20  # columns in which a token without a link looks for its like [tuned]


COLLATE = CollateThresholds()
