"""Join the passages of two versions by their ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import groupby
from typing import NamedTuple

from ncm.core.graphs import components
from ncm.errors import NothingInCommonError
from ncm.match.thresholds import MATCH
from ncm.text.passages import Pairing, Side, Status, Version, side_text
from ncm.text.references import verses_in
from ncm.text.vocabulary import number_strings


class Counterparts(NamedTuple):
    """The sides of a pair that has no place yet. One of them may be empty."""

    source: Side
    target: Side
    status: Status = Status.PAIRED
    pairing: Pairing = Pairing.GIVEN


def join_by_id(source: Version, target: Version) -> list[Counterparts]:
    """Join passages in the source's order. What only the target has follows the passage that it follows there.

    A bridge is joined with the verses that it covers, so a side may have several passages.
    """
    sources: dict[str, Side] = {passage.id: (passage,) for passage in source.passages}
    targets: dict[str, Side] = {passage.id: (passage,) for passage in target.passages}
    if keys := _bridge_keys(sources.keys() ^ targets.keys()):
        sources, targets = _sides(source, keys), _sides(target, keys)
    if sources.keys().isdisjoint(targets):
        raise NothingInCommonError(
            f"{source.name} and {target.name} have no id in common: their first are {source.passages[0].id!r}"
            f" and {target.passages[0].id!r}; --ignore-ids pairs them by content"
        )
    added: dict[str | None, list[Counterparts]] = defaultdict(list)
    previous = None
    for key, side in targets.items():
        if key in sources:
            previous = key
        else:
            added[previous].append(Counterparts((), side))
    joined = added.pop(None, [])
    for key, side in sources.items():
        joined.append(Counterparts(side, targets.get(key, ())))
        if key in added:
            joined += added[key]
    return joined


def join_witnesses(source: Version, target: Version) -> Iterator[Counterparts]:
    """Join two witnesses. One that lacks a passage is unknown there; one whose passage has no text omits it."""
    for own in join_by_id(source, target):
        if not (own.source and own.target):
            yield Counterparts(own.source, own.target, Status.GAP)
        else:
            is_omitted = bool(side_text(own.source).strip()) != bool(side_text(own.target).strip())
            yield own._replace(status=Status.MISSING) if is_omitted else own


def _bridge_keys(ids: Set[str]) -> dict[str, str]:
    """Give one key to all the ids that overlap, also through others: 1-2 and 3 against 1 and 2-3."""
    bridges = [name for name in ids if "-" in name or "+" in name or name[-1:].isalpha()]
    numbers: dict[str, int] = {}
    edges = number_strings(numbers, (name for bridge in bridges for v in verses_in(bridge) for name in (bridge, v)))
    labels, names = components(edges[::2], edges[1::2], len(numbers)) if bridges else edges, [*numbers]
    leaders = dict(zip(labels.tolist(), names, strict=True))
    return {name: leaders[labels[numbers[name]]] for name in ids & numbers.keys()}


def _sides(version: Version, keys: Mapping[str, str]) -> dict[str, Side]:
    sides: dict[str, Side] = {}
    for passage in version.passages:
        key = keys.get(passage.id, passage.id)
        sides[key] = (*sides[key], passage) if key in sides else (passage,)
    return sides


def book_of(passage_id: str) -> str:
    """Name the book of an id, as Gen for Gen.1.1, or nothing if it names none."""
    book, dot, _ = passage_id.partition(".")
    return book if dot and not book.isdigit() else ""


def lacking_books(books: Set[str], others: Set[str]) -> Set[str]:
    """Name the books that only one of two versions has, unless they have none in common."""
    return (books ^ others) - {""} if books & others else set()


def with_gaps(joined: Iterable[Counterparts], lacking: Set[str]) -> Iterator[Counterparts]:
    """Give each passage without a partner its status: a gap in a `lacking` book or a long stretch, else missing."""
    for has_sides, group in groupby(joined, lambda own: (bool(own.source), bool(own.target))):
        if all(has_sides):
            yield from group
            continue
        run = list(group)
        in_lacking = [book_of((own.source or own.target)[0].id) in lacking for own in run]
        is_long = in_lacking.count(False) >= MATCH.shortest_gap
        for own, is_lacking in zip(run, in_lacking, strict=True):
            yield Counterparts(own.source, own.target, Status.GAP if is_long or is_lacking else Status.MISSING)
