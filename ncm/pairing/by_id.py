"""Join the passages of two versions by their ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ncm.text.passages import Pair, Side, Status, Version

# So many passages in a row that one version lacks are a gap in its coverage, even inside a book.
SHORTEST_GAP = 100


class Match(NamedTuple):
    source: Side
    target: Side


def join_by_id(source: Version, target: Version) -> list[Match]:
    """In the source's order. What only the target has follows the passage that it follows there."""
    in_source = {passage.id for passage in source.passages}
    partners: dict[str, Side] = {}
    added: dict[str | None, list[Match]] = defaultdict(list)
    previous = None
    for passage in target.passages:
        if passage.id in in_source:
            partners[passage.id], previous = (passage,), passage.id
        else:
            added[previous].append(Match((), (passage,)))
    matches = added.pop(None, [])
    for passage in source.passages:
        matches.append(Match((passage,), partners.get(passage.id, ())))
        if passage.id in added:
            matches += added[passage.id]
    return matches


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


def _statuses(source: Version, target: Version, matches: Sequence[Match]) -> Iterator[Status]:
    books = [{book_of(passage.id) for passage in version.passages} for version in (source, target)]
    lacking = (books[0] ^ books[1]) - {""} if books[0] & books[1] else set()
    for (has_source, has_target), group in groupby(matches, lambda match: (bool(match.source), bool(match.target))):
        run = list(group)
        if has_source and has_target:
            yield from [Status.PAIRED] * len(run)
            continue
        whole_books = [book_of((match.source or match.target)[0].id) in lacking for match in run]
        is_long = whole_books.count(False) >= SHORTEST_GAP
        yield from (Status.GAP if is_long or whole else Status.MISSING for whole in whole_books)
