"""Read versions and linked pairs as mining does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ncm.core.display import BriefList
from ncm.errors import NcmError, checked_text
from ncm.lexicon.pack import merge_packs, read_pack
from ncm.match.pairing.direction import Directions, pair_of
from ncm.readers.layout import Layout
from ncm.readers.pairs.reading import frame_links, read_links
from ncm.readers.tabular.objects import cell_text
from ncm.readers.versions import reading
from ncm.settings import Settings
from ncm.text.bible_books import BookNames
from ncm.text.passages import LinkedTexts, Pair, Passage, Version, Work
from ncm.text.references import standard_id

AnyPath = str | PathLike[str]
Pairs = AnyPath | pd.DataFrame | Iterable[tuple[str, str]]
_NAMES_SHOWN = 4


def read_versions(path: AnyPath, settings: Settings | None = None) -> list[Version]:
    """Read the file or folder `path`, as `settings` say: one version, or those of a collation or a table's columns."""
    return BriefList(reading.read_versions(Path(path), layout_of(settings or Settings())))


def layout_of(settings: Settings) -> Layout:
    """Say how to read versions, also by the names of books in the user's packs."""
    return replace(settings.layout(), books=merge_packs([read_pack(Path(pack)) for pack in settings.packs]).books)


def reading_notes(versions: Sequence[Version], together: bool = False) -> list[str]:
    """Tell what the readers left out and noticed, in one line for the versions that have the same to tell.

    With `together`, what was left out is added up for all.
    """
    names: dict[str, list[str]] = defaultdict(list)
    if together:
        words = sum((Counter(dict(version.left_out)) for version in versions), Counter[str]())
        all_of_them = Version("The documents", (), left_out=tuple(words.most_common()))
        versions = [all_of_them, *(replace(version, left_out=()) for version in versions)]
    for version in versions:
        left_out = ", ".join(f"{kind} ({words:,})" for kind, words in version.left_out)
        for note in dict.fromkeys([f"Words left out: {left_out}."] * bool(left_out) + [*version.remarks]):
            names[note].append(version.name)
    return [
        f"{', '.join(own) if len(own) <= _NAMES_SHOWN else f'{len(own):,} versions'}: {note}"
        for note, own in names.items()
    ]


def versions_to_mine(given: Sequence[Path | Version], settings: Settings) -> list[Version]:
    """Read and check versions, and name them apart: files of one stem by their suffixes, or else by their folders."""
    layout = layout_of(settings)
    found = [
        (version, item)
        for item in given
        for version in ([item] if isinstance(item, Version) else reading.read_versions(item, layout, len(given) == 1))
    ]
    stems = Counter(version.name for version, _ in found)
    files = Counter(item.name for item in given if isinstance(item, Path))
    versions = []
    for version, item in found:
        if isinstance(item, Version):
            version = _with_standard_ids(checked_version(version), layout.books)
        if stems[version.name] > 1 and isinstance(item, Path) and item.name.startswith(version.name):
            name = item.name if files[item.name] == 1 else f"{item.absolute().parent.name}/{version.name}"
            version = replace(version, name=name)
        versions.append(version)
    if twice := [name for name, count in Counter(version.name for version in versions).items() if count > 1]:
        raise NcmError(f"two versions are named {twice[0]!r}; rename one")
    return versions


def checked_version(version: Version) -> Version:
    """Take a user's Version as a file is taken: a number as an id is its digits, and a missing text is no passage."""
    passages = []
    for number, passage in enumerate(version.passages, 1):
        match passage:
            case Passage(text=text) if _is_missing(text):
                pass
            case Passage(name, str(text)) if not _is_missing(name):
                passages.append(Passage(checked_text(cell_text(name)), checked_text(text)))
            case _:
                cause = f"is no Passage with an id and a string as its text: {passage!r:.60}"
                raise NcmError(f"item {number} of {version.name} {cause}")
    if not (version.is_witness or any(passage.text.strip() for passage in passages)):
        raise NcmError(f"{version.name} has no text")
    return replace(version, name=checked_text(str(version.name)), passages=tuple(passages))


def _is_missing(value: object) -> bool:
    return not isinstance(value, str) and pd.api.types.is_scalar(value) and bool(pd.isna([value])[0])


def _with_standard_ids(version: Version, books: BookNames) -> Version:
    passages = tuple(Passage(standard_id(passage.id, books), passage.text) for passage in version.passages)
    if twice := [name for name, count in Counter(passage.id for passage in passages).items() if count > 1]:
        raise NcmError(f"{version.name} has the id {twice[0]!r} twice")
    return replace(version, passages=passages)


def linked_texts(pairs: Pairs, settings: Settings, directions: Directions, every_row: bool) -> Iterator[LinkedTexts]:
    """Read pairs from a file, a DataFrame or (source, target) texts. `every_row` keeps the rows that hold no pair."""
    if isinstance(pairs, str | PathLike):
        return read_links(Path(pairs), settings.layout(), directions.rank, every_row)
    if isinstance(pairs, pd.DataFrame):
        return frame_links(pairs, settings.layout(), every_row)
    links = numbered_links(pairs, "source", "target")
    return (link for link in links if every_row or link.source.text.strip() or link.target.text.strip())


def linked_pairs(pairs: Pairs, settings: Settings | None = None) -> Iterator[Pair]:
    """Read every row as a pair, with its sides as they stand."""
    links = linked_texts(pairs, settings or Settings(), Directions(), every_row=True)
    return (pair_of(link.source_work, link.target_work, link.source, link.target) for link in links)


def numbered_links(texts: Iterable[object], source_version: str, target_version: str) -> Iterator[LinkedTexts]:
    works = Work(source_version), Work(target_version)
    for number, item in enumerate(texts, 1):
        match item.tolist() if isinstance(item, np.ndarray) else item:
            case (str(source), str(target)):
                first, second = (Passage(str(number), checked_text(text)) for text in (source, target))
                yield LinkedTexts(*works, first, second, True)
            case _:
                raise NcmError(f"pair {number} is not two strings: {item!r:.60}")
