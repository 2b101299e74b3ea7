"""The thresholds of collation. docs/architecture.md explains their origins."""

from typing import NamedTuple


class CollateThresholds(NamedTuple):
    copied: float = 3.0  # the vote of a copied token for its column [tuned]
    replaced: float = 2.0  # the vote of a token that is replaced by one other [tuned]
    in_phrase: float = 1.0  # the vote of a token in a phrase that is replaced as a whole [tuned]
    moved: float = 0.5  # the vote of a token that has moved [tuned]
    look_ahead: int = 20  # columns in which a token without a link looks for the same token [tuned]


COLLATE = CollateThresholds()
