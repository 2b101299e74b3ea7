"""Make the pairs that a run mines from its versions."""

from collections.abc import Iterator, Sequence

from ncm.pairing.versions import pair_passages
from ncm.run.settings import Settings
from ncm.shards.workers import Workers
from ncm.text.passages import Pair, Version


def pair_versions(compared: Sequence[tuple[Version, Version]], settings: Settings, workers: Workers) -> Iterator[Pair]:
    """`compared` holds each source with its target."""
    return pair_passages(compared, settings.ignore_ids, workers)
