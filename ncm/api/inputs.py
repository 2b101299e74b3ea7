"""Read versions and linked pairs as mining does."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ncm.errors import NcmError
from ncm.formats.pairs.reading import read_links
from ncm.formats.versions import reading
from ncm.pairing.direction import Directions, pair_of
from ncm.run.settings import Settings
from ncm.text.passages import LinkedTexts, Pair, Passage, Version, Work
from ncm.text.references import standard_id

AnyPath = str | PathLike[str]
Pairs = AnyPath | Iterable[tuple[str, str]]


def read_versions(path: AnyPath, settings: Settings | None = None) -> list[Version]:
    """The versions in a file or folder: one, or those of a collation or of a table's columns."""
    return reading.read_versions(Path(path), (settings or Settings()).layout())


def versions_to_mine(given: Sequence[Path | Version], settings: Settings) -> list[Version]:
    """Files of one stem are told apart by their suffixes, or else by their folders."""
    found = [
        (version, item)
        for item in given
        for version in (
            [item] if isinstance(item, Version) else reading.read_versions(item, settings.layout(), len(given) == 1)
        )
    ]
    stems = Counter(version.name for version, _ in found)
    files = Counter(item.name for item in given if isinstance(item, Path))
    versions = []
    for version, item in found:
        if isinstance(item, Version):
            version = _with_standard_ids(version)
        if stems[version.name] > 1 and isinstance(item, Path) and item.name.startswith(version.name):
            name = item.name if files[item.name] == 1 else f"{item.absolute().parent.name}/{version.name}"
            version = replace(version, name=name)
        versions.append(version)
    if twice := [name for name, count in Counter(version.name for version in versions).items() if count > 1]:
        raise NcmError(f"two versions are named {twice[0]!r}; rename one")
    return versions


def _with_standard_ids(version: Version) -> Version:
    passages = tuple(Passage(standard_id(passage.id), passage.text) for passage in version.passages)
    if twice := [name for name, count in Counter(passage.id for passage in passages).items() if count > 1]:
        raise NcmError(f"{version.name} has the id {twice[0]!r} twice")
    return replace(version, passages=passages)


def links_of(
    pairs: Pairs, settings: Settings, directions: Directions, every_row: bool = False
) -> Iterator[LinkedTexts]:
    if isinstance(pairs, str | PathLike):
        return read_links(Path(pairs), settings.layout(), directions.rank, every_row)
    links = numbered_links(pairs, "source", "target")
    return (link for link in links if every_row or link.source.text.strip() or link.target.text.strip())


def linked_pairs(pairs: Pairs, settings: Settings | None = None) -> Iterator[Pair]:
    """Every row, with its sides as they stand."""
    return (pair_of(*link[:4]) for link in links_of(pairs, settings or Settings(), Directions(), every_row=True))


def numbered_links(texts: Iterable[tuple[str, str]], source_version: str, target_version: str) -> Iterator[LinkedTexts]:
    works = Work(source_version), Work(target_version)
    for number, (source, target) in enumerate(texts, 1):
        yield LinkedTexts(*works, Passage(str(number), source), Passage(str(number), target), has_direction=True)
