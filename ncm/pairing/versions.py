"""Pair the passages of every two versions."""

from collections.abc import Iterator, Sequence

from ncm.errors import NcmError
from ncm.pairing.by_id import Match, join_by_id
from ncm.text.passages import Version


def join_versions(compared: Sequence[tuple[Version, Version]]) -> Iterator[tuple[Version, Version, list[Match]]]:
    for source, target in compared:
        matches = join_by_id(source, target)
        if not any(match.source and match.target for match in matches):
            first, other = source.passages[0].id, target.passages[0].id
            raise NcmError(
                f"{source.name} and {target.name} have no id in common: their first are {first!r} and {other!r}"
            )
        yield source, target, matches
