"""Put the tokens of several witnesses into columns.

Witnesses are added one by one. Each pair that a new one has with those before it votes for the column
of each of its tokens, so the table agrees with the programs as far as one order of columns can.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import regex

from ncm.collate.links import Split, split_at, token_links
from ncm.collate.witnesses import Compared, Seat, Witness
from ncm.core.graphs import heaviest_chain

# Close to the tokens of mining, whose compiled tokeniser takes longer to load than a passage takes to show.
_LETTERS = r"[[\p{L}\p{M}\p{N}]--[\p{lb=ID}\p{lb=SA}]]+"
_TOKEN = regex.compile(rf"{_LETTERS}(?:[-'’]{_LETTERS})*|\S\p{{M}}*", regex.V1)
_COPIED, _REPLACED, _IN_PHRASE, _MOVED = 3.0, 2.0, 1.0, 0.5
_LOOK_AHEAD = 20

Column = dict[int, int]
"""For each witness that has a token here, the number of that token."""

_Votes = dict[tuple[int, int], list[tuple[int, int, float]]]


class Grid(NamedTuple):
    splits: list[Split]
    columns: list[Column]
    types: list[list[list[str]]]  # for each token of each witness, the types of the edits that touch it
    tied: set[tuple[int, int]]  # the witnesses' tokens that go on with a phrase which is replaced as a whole


def align_witnesses(witnesses: Sequence[Witness], seats: Mapping[Witness, Seat], pairs: Sequence[Compared]) -> Grid:
    splits = [split_at(text, [match.span() for match in _TOKEN.finditer(text)]) for _, _, text in witnesses]
    grid = Grid(splits, [], [[[] for _ in split.tokens] for split in splits], set())
    votes: _Votes = defaultdict(list)
    for pair in pairs:
        if pair.source.id and pair.target.id:
            _read_pair(grid, seats, pair, votes)
    for witness in range(len(witnesses)):
        weights: dict[tuple[int, int], float] = defaultdict(float)
        voters = {other for other in range(witness) if (other, witness) in votes}
        places = {cell: at for at, column in enumerate(grid.columns) for cell in column.items() if cell[0] in voters}
        for other in sorted(voters):
            for other_token, token, weight in votes[other, witness]:
                weights[token, places[other, other_token]] += weight
        grid.columns[:] = _with_witness(grid, witness, heaviest_chain(weights))
    return grid


def _read_pair(grid: Grid, seats: Mapping[Witness, Seat], pair: Compared, votes: _Votes) -> None:
    one, other = seats[pair.source].witness, seats[pair.target].witness
    (source, shift), (target, other_shift) = (_part(grid, seats[side], side) for side in (pair.source, pair.target))
    for edit in pair.edits:
        for at in source.within(edit.source_start, edit.source_end):
            grid.types[one][shift + at].append(edit.type)
        for at in target.within(edit.target_start, edit.target_end):
            grid.types[other][other_shift + at].append(edit.type)
    cast = votes[min(one, other), max(one, other)]
    for link in token_links(source, target, pair.edits):
        is_phrase = len(link.source) + len(link.target) > 2
        weight = _MOVED if link.is_moved else _IN_PHRASE if is_phrase else _REPLACED if link.edit else _COPIED
        if is_phrase and not link.is_moved:
            grid.tied.update((one, shift + at) for at in link.source[1:])
            grid.tied.update((other, other_shift + at) for at in link.target[1:])
        for at, other_at in zip(link.source, link.target, strict=False):
            ends = shift + at, other_shift + other_at
            cast.append((*ends, weight) if one < other else (ends[1], ends[0], weight))


def _part(grid: Grid, seat: Seat, side: Witness) -> tuple[Split, int]:
    """The tokens of a side, and the number of the first among those of its witness."""
    whole = grid.splits[seat.witness]
    span = whole.within(seat.offset, seat.offset + len(side.text))
    if len(span) == len(whole.tokens) and not seat.offset:
        return whole, 0
    spans = [(whole.starts[at] - seat.offset, whole.ends[at] - seat.offset) for at in span]
    return split_at(side.text, spans), span.start


def _with_witness(grid: Grid, witness: int, anchors: Sequence[tuple[int, int]]) -> list[Column]:
    tokens, columns = grid.splits[witness].tokens, grid.columns
    merged: list[Column] = []
    first = at = 0
    for anchor, limit in (*anchors, (len(tokens), len(columns))):
        for token in range(first, anchor):
            found = _free_column(grid, tokens[token], range(at, min(limit, at + _LOOK_AHEAD)))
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
    """For a token without a link: a column that has the same, or else the next if words stay with words."""
    for at in choices:
        others = [grid.splits[witness].tokens[number] for witness, number in grid.columns[at].items()]
        if token in others:
            return at
    if choices:
        witness, number = next(iter(grid.columns[choices.start].items()))
        if grid.splits[witness].tokens[number][0].isalnum() == token[0].isalnum():
            return choices.start
    return None
