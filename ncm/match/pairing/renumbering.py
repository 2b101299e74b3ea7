"""Where passages that share an id do not match, pair them again by content."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Ints
from ncm.core.workers import Workers
from ncm.match.pairing.blocks import Block, Found, holes, match_of, single, with_leftovers
from ncm.match.pairing.by_content import Hints, bare_units, pair_by_content
from ncm.match.pairing.by_id import Match, book_of
from ncm.match.pairing.exchanges import better_partners, exchanged
from ncm.match.pairing.growth import Margins
from ncm.match.pairing.sketches import Sketches, doubtful, sketch
from ncm.match.thresholds import MATCH
from ncm.text.passages import Pairing, Side, Version, side_text
from ncm.text.vocabulary import Tokenizer


class Surveyed(NamedTuple):
    """What is worked out once for a version, however many it is compared with."""

    version: Version
    rows: Mapping[str, int]
    sketches: Sketches
    books: Ints  # for each passage, in `book_names`
    book_names: list[str]


def survey(version: Version, tokenizer: Tokenizer) -> Surveyed:
    names: dict[str, int] = {}
    books = np.array([names.setdefault(book_of(passage.id), len(names)) for passage in version.passages])
    rows = {passage.id: row for row, passage in enumerate(version.passages)}
    return Surveyed(version, rows, sketch([passage.text for passage in version.passages], tokenizer), books, [*names])


def renumber(
    source: Surveyed, target: Surveyed, matches: list[Match], tokenizer: Tokenizer, workers: Workers
) -> list[Found] | None:
    """All matches, or None if the ids were right."""
    rows = np.array(
        [
            [text.rows[match[side][0].id] if match[side] else -1 for match in matches]
            for side, text in enumerate((source, target))
        ]
    )
    lengths = np.stack([source.sketches.lengths[rows[0]], target.sketches.lengths[rows[1]]]) * (rows >= 0)
    is_short = lengths.max(axis=0) <= MATCH.longest_repaired
    is_open = _in_question(source, target, rows) & is_short
    is_paired, has_doubts = (rows >= 0).all(axis=0), (is_open & (rows >= 0)).any(axis=1).all()
    if not has_doubts:
        givers, _ = better_partners(source.sketches.take(rows[0, is_paired]), target.sketches.take(rows[1, is_paired]))
        if not len(givers):
            return None
    # Each text as a list of the matches that it has a side in, in its own order.
    orders = [np.argsort(side, kind="stable")[(side < 0).sum() :] for side in rows]
    places = np.full(rows.shape, -1)
    for side, order in enumerate(orders):
        places[side, order] = np.arange(len(order))
    sides = [[matches[at][side] for at in order.tolist()] for side, order in enumerate(orders)]
    by_id = dict(zip(np.flatnonzero(is_paired).tolist(), map(single, *places[:, is_paired].tolist()), strict=True))
    blocks = [*by_id.values()]
    if has_doubts:
        found = _by_content(sides, places, is_open, tokenizer, workers)
        changed = set(found).difference(blocks)
        if sum(block.is_single for block in changed) >= MATCH.min_shifted:
            # The quick check misses some pairs at the ends of a shift, so look again with more room.
            is_changed = np.isin(places[0], [block.start for block in changed])
            is_open = (
                _widened(is_changed | np.isin(places[1], [block.target_start for block in changed]), MATCH.shift_reach)
                & is_short
            )
            found = _by_content(sides, places, is_open, tokenizer, workers)
        if changed:
            found += [block for at, block in by_id.items() if not is_open[at]]
            blocks = _completed(found, blocks, *map(len, sides))
    sketches = source.sketches.take(rows[0, orders[0]]), target.sketches.take(rows[1, orders[1]])
    blocks = exchanged(blocks, *sketches, MATCH.longest_repaired)
    changed = set(blocks).difference(by_id.values())
    if not changed:
        return None
    return [
        Found(match_of(block, *sides), Pairing.RENUMBERED if block in changed else Pairing.GIVEN)
        for block in with_leftovers(blocks, *map(len, sides))
    ]


def _completed(blocks: list[Block], by_id: Sequence[Block], sources: int, targets: int) -> list[Block]:
    """Pair what is left by its place; or else by its id, as it was or changed about, and let mining target_decoy it."""
    for hole in [*holes(blocks, sources, targets)]:
        if len(hole.sources) == len(hole.targets):
            blocks += map(single, hole.sources, hole.targets)
    taken_sources, taken_targets = (
        {at for block in blocks for at in block.sources},
        {at for block in blocks for at in block.targets},
    )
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


def _in_question(source: Surveyed, target: Surveyed, rows: Ints) -> Flags:
    """Doubtful pairs, passages without a partner in a book that both have, and the neighbours of both."""
    is_paired = (rows >= 0).all(axis=0)
    in_doubt = rows.min(axis=0) < 0
    if set(source.book_names) & set(target.book_names):
        for own, text, other in zip(rows, (source, target), (target, source), strict=True):
            is_lacked = np.array([name != "" and name not in other.book_names for name in text.book_names])
            in_doubt &= ~(is_lacked[text.books[own]] & (own >= 0))
    in_doubt[is_paired] = doubtful(source.sketches.take(rows[0, is_paired]), target.sketches.take(rows[1, is_paired]))
    return _widened(in_doubt, MATCH.doubt_reach)


def _by_content(
    sides: Sequence[Sequence[Side]], places: Ints, is_open: Flags, tokenizer: Tokenizer, workers: Workers
) -> list[Block]:
    """The units are the open sides, with an empty one where others are left out, and some sure pairs to learn from."""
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
    is_closed = np.concatenate(chosen) < 0
    is_closed[known] = True
    sources, targets = (side.tolist() for side in chosen)
    return [
        Block(sources[start], sources[end - 1] + 1, targets[other_start], targets[other_end - 1] + 1)
        for start, end, other_start, other_end in pair_by_content(
            units,
            Hints(same_id, known, is_closed),
            Margins(MATCH.take_in_with_ids, MATCH.join_with_ids, MATCH.alone),
            workers,
        )
    ]
