"""The texts that meet at one place, and where the sides of each pair stand in them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Ints
from ncm.core.graphs import components
from ncm.edits.replay import Edit


class Witness(NamedTuple):
    """What one version has at a place. Id and text are empty if it lacks the passage."""

    version: str
    id: str
    text: str


class Split(NamedTuple):
    """Where the tokens of a text start and end."""

    starts: list[int]
    ends: list[int]

    def within(self, start: int, end: int) -> range:
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end)) if start < end else range(0)

    def tokens(self, text: str) -> list[str]:
        return [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]


class Compared(NamedTuple):
    """A mined pair."""

    source: Witness
    target: Witness
    status: str
    edits: Sequence[Edit] = ()
    source_split: Split = Split([], [])
    target_split: Split = Split([], [])
    links: Sequence[int] = ()  # for each token of the source, its partner in the target, or -1

    @property
    def sides(self) -> tuple[Witness, Witness]:
        return self.source, self.target


class Seat(NamedTuple):
    witness: int
    offset: int  # at which a side of a pair starts in the witness's text


def id_keys(ids: Iterable[str]) -> list[tuple[int, tuple[tuple[int, str], ...]]]:
    """Make sort keys by which L9 comes before L12, and L12 before L12:2. Books keep the order in which they come."""
    books: dict[str, int] = {}
    keys = []
    for first in (passage_id.partition("+")[0] for passage_id in ids):
        head = first.partition(".")[0]
        parts = [part.lstrip("0") for part in re.split(r"([0-9]+)", first)]
        book = books.setdefault(head if head[-1:].isalpha() else "", len(books))
        keys.append((book, tuple((len(part) * (at % 2), part) for at, part in enumerate(parts))))
    return keys


def _repeats_a_passage(pairs: Sequence[Compared]) -> bool:
    """Has a passage several counterparts in one version, or one in its own, as quotations have?"""
    uses = [(side, other.version) for pair in pairs for side, other in permutations(pair.sides) if side.id]
    return len(set(uses)) < len(uses) or any(side.version == other for side, other in uses)


def related_pairs(pairs: Sequence[Compared], places: Sequence[int]) -> list[Ints]:
    """Group the numbers of pairs that share their place or a passage, also through others."""
    if len(set(places)) == 1:
        return [np.arange(len(pairs))]
    nodes: dict[object, int] = {}
    own = [nodes.setdefault(place, len(nodes)) for place in places]
    sides = [nodes.setdefault(side, len(nodes)) for pair in pairs for side in pair.sides]
    labels = components(np.repeat(own, 2), np.array(sides), len(nodes))[own]
    return [np.flatnonzero(labels == label) for label in dict.fromkeys(labels.tolist())]


def seat_sides(pairs: Sequence[Compared]) -> tuple[list[Witness], dict[Witness, Seat]]:
    """Make a witness of each version whose sides fit together to one text, or else of each side, and seat the sides."""
    sides: dict[str, dict[str, list[Witness]]] = defaultdict(lambda: defaultdict(list))
    for pair in pairs:
        for side, other in permutations(pair.sides):
            if side.id or pair.status != "gap":
                sides[side.version][other.version] += [side] if side.id else []
    is_reuse = _repeats_a_passage(pairs)
    witnesses: list[Witness] = []
    seats: dict[Witness, Seat] = {}
    for version, by_partner in sides.items():
        # Two comparisons may cut the same passages in different ways.
        cuts = [_in_order(parts) for parts in by_partner.values() if parts]
        texts = {" ".join(part.text for part in cut) for cut in cuts}
        if is_reuse or len(texts) > 1:
            groups = [[[part]] for part in dict.fromkeys(part for cut in cuts for part in cut)] or [[]]
        else:
            groups = [cuts]
        for group in groups:
            for cut in group:
                offset = 0
                for part in cut:
                    seats[part] = Seat(len(witnesses), offset)
                    offset += len(part.text) + 1
            parts = group[0] if group else []
            ids, text = "+".join(part.id for part in parts), " ".join(part.text for part in parts)
            witnesses.append(Witness(version, ids, text))
    return witnesses, seats


def _in_order(parts: list[Witness]) -> list[Witness]:
    if len(parts) == 1:
        return parts
    return [part for _, part in sorted(zip(id_keys(part.id for part in parts), parts, strict=True))]


def siglum(number: int) -> str:
    """Name a witness by its number: A to Z, and then A1, B1 and so on."""
    return f"{chr(ord('A') + number % 26)}{number // 26 or ''}"
