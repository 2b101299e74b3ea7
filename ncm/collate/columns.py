"""Put the tokens of several witnesses into columns, by progressive alignment.

Witnesses are added one by one. Each pair that a new one has with those before it votes for the column
of each of its tokens, so the table agrees with the programs as far as one order of columns can.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ncm.collate.links import span_links
from ncm.collate.thresholds import COLLATE
from ncm.collate.witnesses import Compared, Seat, Split, Witness
from ncm.core.graphs import heaviest_chain

Column = dict[int, int]
"""For each witness that has a token here, the number of that token."""

_Votes = dict[tuple[int, int], list[tuple[int, int, float]]]  # for two witnesses: a token of each, and a weight


class Grid(NamedTuple):
    splits: list[Split]
    tokens: list[list[str]]
    columns: list[Column]
    types: list[list[list[str]]]  # for each token of each witness, the types of the edits that touch it
    tied: set[tuple[int, int]]  # the witnesses' tokens that go on with a phrase which is replaced as a whole


def align_witnesses(witnesses: Sequence[Witness], seats: Mapping[Witness, Seat], pairs: Sequence[Compared]) -> Grid:
    """Build the columns of some witnesses, in which `seats` places the sides of the pairs."""
    splits = [Split([], []) for _ in witnesses]
    sides = {side: split for p in pairs for side, split in ((p.source, p.source_split), (p.target, p.target_split))}
    for side in sorted(seats, key=seats.__getitem__):
        (witness, offset), (starts, ends) = seats[side], sides[side]
        first = bisect_left(starts, max(splits[witness].ends[-1:], default=0) - offset)  # sides may overlap
        splits[witness].starts.extend(offset + start for start in starts[first:])
        splits[witness].ends.extend(offset + end for end in ends[first:])
    tokens = [split.tokens(witness.text) for split, witness in zip(splits, witnesses, strict=True)]
    grid = Grid(splits, tokens, [], [[[] for _ in own] for own in tokens], set())
    votes: _Votes = defaultdict(list)
    for pair in pairs:
        if pair.source.id and pair.target.id:
            _read_pair(grid, seats, pair, votes)
    voters: list[list[int]] = [[] for _ in witnesses]
    for other, witness in sorted(votes):
        voters[witness] += [other] * (other < witness)
    for witness in range(len(witnesses)):
        weights: dict[tuple[int, int], float] = defaultdict(float)
        for other in voters[witness]:
            places = {column[other]: at for at, column in enumerate(grid.columns) if other in column}
            for other_token, token, weight in votes[other, witness]:
                weights[token, places[other_token]] += weight
        grid.columns[:] = _with_witness(grid, witness, heaviest_chain(weights))
    return grid


def _read_pair(grid: Grid, seats: Mapping[Witness, Seat], pair: Compared, votes: _Votes) -> None:
    """Note the types of a pair's edits at their tokens, and let its links vote."""
    (one, offset), (other, other_offset) = seats[pair.source], seats[pair.target]
    for edit in pair.edits:
        for at in grid.splits[one].within(offset + edit.source_start, offset + edit.source_end):
            grid.types[one][at].append(edit.type)
        for at in grid.splits[other].within(other_offset + edit.target_start, other_offset + edit.target_end):
            grid.types[other][at].append(edit.type)
    # The number of each of a side's tokens among those of its witness.
    sources = [bisect_left(grid.splits[one].ends, offset + end) for end in pair.source_split.ends]
    targets = [bisect_left(grid.splits[other].ends, other_offset + end) for end in pair.target_split.ends]
    cast = votes[min(one, other), max(one, other)]
    for link in span_links(pair):
        is_phrase = len(link.source) + len(link.target) > 2
        weight = COLLATE.copied if link.is_copy else COLLATE.replaced
        if link.is_moved:
            weight = COLLATE.moved
        elif is_phrase:
            weight = COLLATE.in_phrase
            grid.tied.update((one, sources[at]) for at in link.source[1:])
            grid.tied.update((other, targets[at]) for at in link.target[1:])
        for at, other_at in zip(link.source, link.target, strict=False):
            source, target = sources[at], targets[other_at]
            cast.append((source, target, weight) if one < other else (target, source, weight))


def _with_witness(grid: Grid, witness: int, anchors: Sequence[tuple[int, int]]) -> list[Column]:
    """Add a witness to the columns. Each anchor is a token with its column, and the other tokens go in between."""
    tokens, columns = grid.tokens[witness], grid.columns
    merged: list[Column] = []
    first = at = 0
    for anchor, limit in (*anchors, (len(tokens), len(columns))):
        for token in range(first, anchor):
            found = _free_column(grid, tokens[token], range(at, min(limit, at + COLLATE.look_ahead)))
            if found is None:
                merged.append({witness: token})
            else:
                merged += [*columns[at:found], columns[found] | {witness: token}]
                at = found + 1
        merged += columns[at:limit]
        if anchor < len(tokens):
            merged.append(columns[limit] | {witness: anchor})
        first, at = anchor + 1, limit + 1
    return merged


def _free_column(grid: Grid, token: str, choices: range) -> int | None:
    """Find a column for a token without a link: one that has the same, or else the next if words stay with words."""
    for at in choices:
        if any(token == grid.tokens[witness][number] for witness, number in grid.columns[at].items()):
            return at
    if choices:
        witness, number = next(iter(grid.columns[choices.start].items()))
        if grid.tokens[witness][number][0].isalnum() == token[0].isalnum():
            return choices.start
    return None
