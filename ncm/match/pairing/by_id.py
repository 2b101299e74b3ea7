"""Join the passages of two versions by their ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import groupby
from typing import NamedTuple

from ncm.core.graphs import components
from ncm.match.thresholds import MATCH
from ncm.text.passages import Pair, Side, Status, Version, side_text
from ncm.text.references import verses_in
from ncm.text.vocabulary import number_strings


class Match(NamedTuple):
    source: Side
    target: Side


def join_by_id(source: Version, target: Version) -> list[Match]:
    """In the source's order. What only the target has follows the passage that it follows there.

    A bridge is joined with the verses that it covers, so a side may have several passages.
    """
    sources: dict[str, Side] = {passage.id: (passage,) for passage in source.passages}
    targets: dict[str, Side] = {passage.id: (passage,) for passage in target.passages}
    if keys := _bridge_keys(sources.keys() ^ targets.keys()):
        sources, targets = _sides(source, keys), _sides(target, keys)
    added: dict[str | None, list[Match]] = defaultdict(list)
    previous = None
    for key, side in targets.items():
        if key in sources:
            previous = key
        else:
            added[previous].append(Match((), side))
    matches = added.pop(None, [])
    for key, side in sources.items():
        matches.append(Match(side, targets.get(key, ())))
        if key in added:
            matches += added[key]
    return matches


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
    """Gen for Gen.1.1; nothing for an id that names no book."""
    book, dot, _ = passage_id.partition(".")
    return book if dot and not book.isdigit() else ""


def make_pairs(comparisons: Iterable[tuple[Version, Version, Sequence[Match]]]) -> Iterator[Pair]:
    """Give each match its status, and its place: that of an earlier pair with one of the same passages."""
    places: dict[str, dict[str, int]] = defaultdict(dict)
    count = 0
    for source, target, matches in comparisons:
        in_source, in_target = places[source.name], places[target.name]
        for (left, right), status in zip(matches, _statuses(source, target, matches), strict=True):
            count += 1
            place = (left and in_source.get(left[0].id)) or (right and in_target.get(right[0].id)) or count
            if left:
                in_source.setdefault(left[0].id, place)
            if right:
                in_target.setdefault(right[0].id, place)
            yield Pair(source.name, target.name, left, right, place, status)


def status_of(source: Side, target: Side) -> Status:
    """Of two sides that are known to belong together. One without text says that its version has nothing there."""
    has_source, has_target = bool(side_text(source).strip()), bool(side_text(target).strip())
    return Status.PAIRED if has_source == has_target else Status.MISSING


def _books(version: Version) -> set[str]:
    return {book_of(f"{start}.") for start in {passage.id.rpartition(".")[0] for passage in version.passages}}


def _statuses(source: Version, target: Version, matches: Sequence[Match]) -> Iterator[Status]:
    if source.is_witness and target.is_witness:
        yield from (status_of(*match) if match.source and match.target else Status.GAP for match in matches)
        return
    books = [_books(version) for version in (source, target)]
    lacking = (books[0] ^ books[1]) - {""} if books[0] & books[1] else set()
    for (has_source, has_target), group in groupby(matches, lambda match: (bool(match.source), bool(match.target))):
        run = list(group)
        if has_source and has_target:
            yield from [Status.PAIRED] * len(run)
            continue
        whole_books = [book_of((match.source or match.target)[0].id) in lacking for match in run]
        is_long = whole_books.count(False) >= MATCH.shortest_gap
        yield from (Status.GAP if is_long or whole else Status.MISSING for whole in whole_books)
