"""Decide which side is the source: by the user's order, by dates, or not at all."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import combinations
from math import inf

from ncm.errors import NcmError
from ncm.text.bible_books import NO_NAMES
from ncm.text.passages import LinkedTexts, Pair, Passage, Period, Status, Version, Work
from ncm.text.references import REFERENCE, reference_of

_NAMES_SHOWN = 12


@dataclass(frozen=True, slots=True)
class Directions:
    """Gives comparisons their direction, and notes the (source, target) versions for which nothing tells it."""

    order: Sequence[str] = ()
    base: str | None = None
    undirected: set[tuple[str, str]] = field(default_factory=set)

    def compare(self, versions: Sequence[Version]) -> list[tuple[Version, Version]]:
        """Each source with its target. Versions come oldest first, but witnesses in no order."""
        named = {version.name: version for version in versions}
        check_names(self.order, named)
        named = {name: named[name] for name in self.order} or named
        check_names([self.base] if self.base else [], named)
        compared = []
        for first, second in combinations(named.values(), 2):
            if self.base and self.base not in (first.name, second.name):
                continue
            if not (first.is_witness and second.is_witness):
                compared.append((first, second))
            elif {passage.id for passage in first.passages} & {passage.id for passage in second.passages}:
                in_order = bool(self.order) or (
                    first.name == self.base if self.base else _dated(first.date, second.date)
                )
                if in_order is None:
                    self.undirected.add((first.name, second.name))
                compared.append((second, first) if in_order is False else (first, second))
        if not compared:
            raise NcmError("mining needs at least two versions with a passage in common; for pairs use --pairs")
        return compared

    def rank(self, work: Work) -> tuple[bool, int, float, str]:
        """Sorts works: the base, then the stated order, then the earliest."""
        names = _names_of(work.name)
        place = next((self.order.index(name) for name in names if name in self.order), len(self.order))
        return self.base not in names, place, work.date.earliest if work.date else inf, work.name

    def orient(self, links: Iterable[LinkedTexts]) -> Iterator[Pair]:
        """With a base, only its links are kept."""
        ranks: dict[str, tuple[bool, int, float, str]] = {}
        for first, second, source, target, has_direction in links:
            not_base, place, _, _ = ranks.get(first.name) or ranks.setdefault(first.name, self.rank(first))
            other_not_base, other_place, _, _ = ranks.get(second.name) or ranks.setdefault(
                second.name, self.rank(second)
            )
            if self.base and not_base and other_not_base:
                continue
            if place != other_place and max(place, other_place) < len(self.order):
                in_order: bool | None = place < other_place
            elif (in_order := _dated(first.date, second.date)) is None:
                in_order = has_direction or (other_not_base if not_base != other_not_base else None)
            if in_order is None:  # either way round, the same two works are one comparison
                in_order = (first.name, source.id) <= (second.name, target.id)
                self.undirected.add((first.name, second.name) if in_order else (second.name, first.name))
            yield pair_of(first, second, source, target) if in_order else pair_of(second, first, target, source)
        if not ranks:
            raise NcmError("there is no pair to mine")
        known = dict.fromkeys(name for version in ranks for name in _names_of(version))
        check_names([*self.order, *filter(None, [self.base])], known)


def pair_of(source_work: Work, target_work: Work, source: Passage, target: Passage) -> Pair:
    """Make a pair of linked passages. Its ids give its place, which is sure only for a verse of the Bible."""
    place = int.from_bytes(blake2b(f"{source.id}\t{target.id}".encode(), digest_size=7).digest())
    is_verse = (cited := REFERENCE.fullmatch(source.id)) and reference_of(cited, NO_NAMES)
    status = Status.PAIRED if source.text.strip() and target.text.strip() else Status.MISSING
    return Pair(source_work.name, target_work.name, (source,), (target,), place if is_verse else -1 - place, status)


def _names_of(version: str) -> tuple[str, str]:
    """A version "author: title" answers to its author too."""
    return version, version.partition(": ")[0]


def _dated(first: Period | None, second: Period | None) -> bool | None:
    """Is the first the earlier? None if the dates do not tell."""
    if first and second and (first.latest < second.earliest or second.latest < first.earliest):
        return first < second
    return None


def check_names(given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        more = ", …" if len(known) > _NAMES_SHOWN else ""
        raise NcmError(
            f"no version is named {unknown[0]!r}; there are {', '.join(map(repr, [*known][:_NAMES_SHOWN]))}{more}"
        )
