"""Where passages that share an id do not match, pair them again by content."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Ints
from ncm.core.workers import Workers
from ncm.match.pairing.blocks import Block, holes, single, with_leftovers
from ncm.match.pairing.by_content import Hints, bare_units, pair_by_content
from ncm.match.pairing.by_id import Counterparts, book_of, lacking_books
from ncm.match.pairing.sketches import Sketches, better_partners, doubtful, exchanged, sketch
from ncm.match.thresholds import MATCH
from ncm.text.passages import Pairing, Side, Version, side_text
from ncm.text.tokenizer import Tokenizer


class Survey(NamedTuple):
    """What is worked out once for a version, however many it is compared with."""

    rows: Mapping[str, int]  # of each passage, by its id
    sketches: Sketches
    books: set[str]

    def rows_of(self, sides: Sequence[Side]) -> list[int]:
        return [self.rows[side[0].id] if side else -1 for side in sides]


def survey(version: Version, tokenizer: Tokenizer) -> Survey:
    rows = {passage.id: row for row, passage in enumerate(version.passages)}
    return Survey(rows, sketch([passage.text for passage in version.passages], tokenizer), {*map(book_of, rows)})


def renumber(
    source: Survey, target: Survey, joined: list[Counterparts], tokenizer: Tokenizer, workers: Workers
) -> list[Counterparts]:
    """Check what was joined by id, and return it with the wrong pairs mended."""
    sides = [[own.source for own in joined], [own.target for own in joined]]
    rows = np.array([source.rows_of(sides[0]), target.rows_of(sides[1])])
    is_paired = (rows >= 0).all(axis=0)
    paired = source.sketches.take(rows[0, is_paired]), target.sketches.take(rows[1, is_paired])
    lengths = np.stack([source.sketches.lengths[rows[0]], target.sketches.lengths[rows[1]]]) * (rows >= 0)
    is_short = lengths.max(axis=0) <= MATCH.longest_repaired

    # Open the doubtful pairs, the passages without a partner in a book that both have, and the neighbours of both.
    lacking, in_doubt = lacking_books(source.books, target.books), np.empty(len(joined), bool)
    in_doubt[is_paired] = doubtful(*paired)
    alone = (own.source or own.target for own in joined if not (own.source and own.target))
    in_doubt[~is_paired] = [book_of(side[0].id) not in lacking for side in alone]
    is_open = _widened(in_doubt, MATCH.doubt_reach) & is_short
    has_doubts = (is_open & (rows >= 0)).any(axis=1).all()
    if not (has_doubts or better_partners(*paired).size):
        return joined

    # Each text as a list of its sides, in its own order.
    orders = [np.argsort(own, kind="stable")[(own < 0).sum() :] for own in rows]
    places = np.full(rows.shape, -1)
    for side, order in enumerate(orders):
        places[side, order] = np.arange(len(order))
        sides[side] = [sides[side][at] for at in order.tolist()]
    by_id = dict(zip(np.flatnonzero(is_paired).tolist(), map(single, *places[:, is_paired].tolist()), strict=True))
    blocks = [*by_id.values()]

    # Pair the open sides by content, and then try the poor pairs that remain against each other.
    found = _by_content(sides, places, is_open, tokenizer, workers) if has_doubts else []
    if changed := set(found).difference(blocks):
        if sum(block.is_single for block in changed) >= MATCH.min_shifted:
            # The quick check misses some pairs at the ends of a shift, so look again with more room.
            is_changed = np.isin(places[0], [block.start for block in changed])
            is_changed |= np.isin(places[1], [block.target_start for block in changed])
            is_open = _widened(is_changed, MATCH.shift_reach) & is_short
            found = _by_content(sides, places, is_open, tokenizer, workers)
        found += [block for at, block in by_id.items() if not is_open[at]]
        blocks = _completed(found, blocks, *map(len, sides))
    blocks = exchanged(blocks, source.sketches.take(rows[0, orders[0]]), target.sketches.take(rows[1, orders[1]]))
    if not (changed := set(blocks).difference(by_id.values())):
        return joined
    return [
        Counterparts(*block.sides(*sides), pairing=Pairing.RENUMBERED if block in changed else Pairing.GIVEN)
        for block in with_leftovers(blocks, *map(len, sides))
    ]


def _completed(blocks: list[Block], by_id: Sequence[Block], sources: int, targets: int) -> list[Block]:
    """Pair what is left by its place; or else by its id, as it was or changed about, and let mining judge it."""
    for hole in [*holes(blocks, sources, targets)]:
        if len(hole.sources) == len(hole.targets):
            blocks += map(single, hole.sources, hole.targets)
    taken_sources = {at for block in blocks for at in block.sources}
    taken_targets = {at for block in blocks for at in block.targets}
    singles = {block.target_start: block.start for block in blocks if block.is_single}
    partners = {block.start: block.target_start for block in by_id}
    for source in sorted(partners.keys() - taken_sources):
        target = partners[source]
        if abs(singles.get(target, -2) - source) == 1:  # a neighbour has taken its partner
            target = partners.get(singles[target], target)
        if target not in taken_targets:
            taken_targets.add(target)
            blocks.append(single(source, target))
    return blocks


def _widened(flags: Flags, reach: int) -> Flags:
    return np.convolve(flags, np.ones(2 * reach + 1))[reach:-reach] > 0


def _by_content(
    sides: Sequence[Sequence[Side]], places: Ints, is_open: Flags, tokenizer: Tokenizer, workers: Workers
) -> list[Block]:
    """Pair the open sides, with an empty unit where others are left out, and some sure pairs to learn from."""
    is_paired = (places >= 0).all(axis=0)
    sure = np.flatnonzero(is_paired & ~is_open)
    sure = sure[:: len(sure) // np.clip(is_open.sum(), MATCH.min_examples, MATCH.max_examples) + 1]
    sure = sure[[len(side_text(sides[0][at])) <= MATCH.longest_example for at in places[0, sure].tolist()]]
    chosen, texts = [], []
    for own, text in zip(places, sides, strict=True):
        opened = np.sort(own[is_open & (own >= 0)])
        chosen.append(np.concatenate([np.insert(opened, np.flatnonzero(np.diff(opened) > 1) + 1, -1), [-1], own[sure]]))
        texts.append([text[at] if at >= 0 else () for at in chosen[-1].tolist()])
    units = bare_units(texts[0], texts[1], tokenizer)
    numbers = np.full((2, places.max() + 2), -1)
    numbers[0, chosen[0]], numbers[1, chosen[1]] = units.sources, units.targets
    same_id, known = (np.take_along_axis(numbers, places[:, at], 1).T for at in (is_paired & is_open, sure))
    closed = np.append(np.flatnonzero(np.concatenate(chosen) < 0), known)
    hints = Hints(same_id, known, closed, MATCH.take_in_with_ids, MATCH.join_with_ids)
    sources, targets = (side.tolist() for side in chosen)
    return [
        Block(sources[own.start], sources[own.end - 1] + 1, targets[own.target_start], targets[own.target_end - 1] + 1)
        for own in pair_by_content(units, hints, workers)
    ]
