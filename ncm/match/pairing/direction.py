"""Decide which side is the source: by the user's order, by dates, or not at all."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from math import inf
from typing import NamedTuple

from ncm.errors import NcmError
from ncm.match.pairing.hubs import choose_hubs
from ncm.match.thresholds import MATCH
from ncm.options import check_names
from ncm.text.bible_books import NO_NAMES
from ncm.text.passages import LinkedTexts, Pair, Passage, Period, Status, Version, Work
from ncm.text.references import REFERENCE, reference_of


class Rank(NamedTuple):
    is_not_base: bool
    place: int  # in the stated order, or after its end
    earliest: float
    name: str


@dataclass(frozen=True, slots=True)
class Directions:
    """What gives comparisons their direction, with the (source, target) versions for which nothing tells it."""

    order: Sequence[str] = ()
    base: str | None = None
    undirected: set[tuple[str, str]] = field(default_factory=set)

    def compare(self, versions: Sequence[Version], oldest: str | None = None) -> list[tuple[Version, Version]]:
        """Pair each source with its target. Versions come oldest first, but witnesses in no order.

        Without a base, each is compared with each other one; if there are many, only with a few hubs and the
        `oldest`.
        """
        named = {version.name: version for version in versions}
        check_names(self.order, named)
        named = {name: named[name] for name in self.order} or named
        check_names([self.base] if self.base else [], named)
        hubs = {self.base} if self.base else {*named}
        if len(hubs) > MATCH.all_pairs:
            hubs = choose_hubs([*named.values()]) | {*filter(None, [self.order[0] if self.order else oldest])}
        compared = []
        for first, second in _with_hubs([*named.values()], hubs):
            if not (first.is_witness and second.is_witness):
                compared.append((first, second))
            elif {passage.id for passage in first.passages} & {passage.id for passage in second.passages}:
                by_base_or_date = first.name == self.base if self.base else _dated(first.date, second.date)
                in_order = True if self.order else by_base_or_date
                if in_order is None:
                    self.undirected.add((first.name, second.name))
                compared.append((second, first) if in_order is False else (first, second))
        if not compared:
            raise NcmError("mining needs at least two versions with a passage in common; for pairs use --pairs")
        return compared

    def rank(self, work: Work) -> Rank:
        """Make a key that sorts works: the base, then the stated order, then the earliest."""
        names = _names_of(work.name)
        place = next((self.order.index(name) for name in names if name in self.order), len(self.order))
        return Rank(self.base not in names, place, work.date.earliest if work.date else inf, work.name)

    def is_earlier(self, first: Work, second: Work) -> bool | None:
        """Tell by the stated order, the dates or the base whether the first is the source. None if nothing tells."""
        return self._known_order(first, second, self.rank(first), self.rank(second), has_direction=False)

    def _known_order(self, first: Work, second: Work, own: Rank, other: Rank, has_direction: bool) -> bool | None:
        if own.place != other.place and max(own.place, other.place) < len(self.order):
            return own.place < other.place
        if (by_dates := _dated(first.date, second.date)) is not None:
            return by_dates
        return has_direction or (other.is_not_base if own.is_not_base != other.is_not_base else None)

    def orient(self, links: Iterable[LinkedTexts]) -> Iterator[Pair]:
        """Turn links into pairs that lead from the source to the target. With a base, only its links are kept."""
        ranks: dict[str, Rank] = {}
        for link in links:
            first, second, source, target = link.source_work, link.target_work, link.source, link.target
            own = ranks.get(first.name) or ranks.setdefault(first.name, self.rank(first))
            other = ranks.get(second.name) or ranks.setdefault(second.name, self.rank(second))
            if self.base and own.is_not_base and other.is_not_base:
                continue
            in_order = self._known_order(first, second, own, other, link.has_direction)
            if in_order is None:  # either way round, the same two works are one comparison
                in_order = (first.name, source.id) <= (second.name, target.id)
                self.undirected.add((first.name, second.name) if in_order else (second.name, first.name))
            yield pair_of(first, second, source, target) if in_order else pair_of(second, first, target, source)
        if not ranks:
            raise NcmError("there is no pair to mine")
        known = dict.fromkeys(name for version in ranks for name in _names_of(version))
        check_names([*self.order, *filter(None, [self.base])], known)


def _with_hubs(versions: Sequence[Version], hubs: Collection[str]) -> Iterator[tuple[Version, Version]]:
    """List each two versions, in their order, of which at least one is a hub."""
    places = [at for at, version in enumerate(versions) if version.name in hubs]
    for at, first in enumerate(versions):
        later = range(at + 1, len(versions)) if first.name in hubs else (place for place in places if place > at)
        yield from ((first, versions[place]) for place in later)


def oldest_of(versions: Sequence[Version], are_in_order: bool) -> tuple[str, str] | None:
    """Name the version that is known to be the oldest, and say how that is known."""
    if are_in_order and not any(version.is_witness for version in versions):
        return versions[0].name, "the first of the versions given"
    first = min(versions, key=lambda version: version.date.earliest if version.date else inf)
    dated = [version.date for version in versions if version.date and version is not first]
    is_oldest = len(dated) == len(versions) - 1 and all(_dated(first.date, date) for date in dated)
    return (first.name, "the oldest by its date") if is_oldest else None


def pair_of(source_work: Work, target_work: Work, source: Passage, target: Passage) -> Pair:
    """Make a pair of linked passages. Its ids give its place, which is sure only for a verse of the Bible."""
    place = int.from_bytes(blake2b(f"{source.id}\t{target.id}".encode(), digest_size=7).digest())
    is_verse = (cited := REFERENCE.fullmatch(source.id)) and reference_of(cited, NO_NAMES)
    status = Status.PAIRED if source.text.strip() and target.text.strip() else Status.MISSING
    return Pair(source_work.name, target_work.name, (source,), (target,), place if is_verse else -1 - place, status)


def _names_of(version: str) -> tuple[str, str]:
    """List the names that a version answers to: "author: title" answers to its author too."""
    return version, version.partition(": ")[0]


def _dated(first: Period | None, second: Period | None) -> bool | None:
    """Is the first the earlier? None if the dates do not tell."""
    if first and second and (first.latest < second.earliest or second.latest < first.earliest):
        return first < second
    return None
