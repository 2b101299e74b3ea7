"""Find passages that have changed places with each other, however far apart, by their sketches alone."""

from collections.abc import Sequence

import numpy as np

from ncm.core.arrays import Flags, Ints
from ncm.match.pairing.blocks import Block, single
from ncm.match.pairing.sketches import Sketches, similarity, similarity_table
from ncm.match.thresholds import MATCH


def exchanged(blocks: Sequence[Block], sources: Sketches, targets: Sketches, longest: int) -> list[Block]:
    """The blocks, after the poor ones have been tried against each other. A unit may be left without a partner."""
    parts = [part for block in blocks for part in _uncrossed(block, sources, targets)]
    rows = np.array(parts, np.int64).reshape(-1, 4)
    is_tried = (rows[:, 1::2] - rows[:, ::2] == 1).all(axis=1)
    is_tried &= np.maximum(sources.lengths[rows[:, 0]], targets.lengths[rows[:, 2]]) <= longest
    tried = np.flatnonzero(is_tried)
    givers, takers = (tried[at] for at in better_partners(sources.take(rows[tried, 0]), targets.take(rows[tried, 2])))
    broken = {*givers.tolist(), *takers.tolist()}
    kept = [part for at, part in enumerate(parts) if at not in broken]
    return [*kept, *map(single, rows[givers, 0].tolist(), rows[takers, 2].tolist())]


def better_partners(sources: Sketches, targets: Sketches) -> tuple[Ints, Ints]:
    """The pairs whose source belongs with the target of another pair, and those others."""
    own = similarity(sources.bits, targets.bits)
    usual = MATCH.poor_pair * float(np.median(own)) if len(own) else 0.0
    poor = np.flatnonzero(own < usual)
    poor = poor[np.argsort(own[poor], kind="stable")[: MATCH.max_tried]]
    if len(poor) < 2:
        return poor[:0], poor[:0]
    table = similarity_table(sources.bits[poor], targets.bits[poor])
    best, alike = table.argmax(axis=1), table.max(axis=1)
    is_better = table.argmax(axis=0)[best] == np.arange(len(poor))
    is_better &= alike > np.maximum(
        np.maximum(own[poor], own[poor[best]]) + MATCH.exchange_gain, MATCH.exchange_similarity
    )
    chosen = _in_rings(best, is_better) | (is_better & (alike > MATCH.copy_similarity))
    return poor[chosen], poor[best[chosen]]


def _in_rings(following: Ints, is_linked: Flags) -> Flags:
    """Among many poor pairs, one may resemble another by chance. But then no chain of such links leads back to it."""
    while (is_linked & ~is_linked[following]).any():
        is_linked = is_linked & is_linked[following]
    return is_linked


def _uncrossed(block: Block, sources: Sketches, targets: Sketches) -> list[Block]:
    """Swapped neighbours that begin alike look like a moved boundary, and so may have been joined."""
    start, end, other_start, other_end = block
    if end - start == other_end - other_start == 2:
        table = similarity_table(sources.bits[start:end], targets.bits[other_start:other_end])
        if min(table[0, 1], table[1, 0]) > table.diagonal().max() + MATCH.exchange_gain:
            return [single(start, other_start + 1), single(start + 1, other_start)]
    return [block]
