"""Make the pairs that a run mines from its versions."""

from collections.abc import Iterator, Sequence

from ncm.pairing.by_id import make_pairs
from ncm.pairing.versions import join_versions
from ncm.run.settings import Settings
from ncm.shards.workers import Workers
from ncm.text.passages import Pair, Version


def pair_versions(compared: Sequence[tuple[Version, Version]], settings: Settings, workers: Workers) -> Iterator[Pair]:
    """`compared` holds each source with its target."""
    return make_pairs(join_versions(compared))
