"""A quick check of passages that were joined by id, so that the words of texts that match need not be read twice.

A sketch has a bit for each run of four letters in a passage. Sketches are compared with their partner's, and with
those of its neighbours, which show what chance gives. Poor pairs are also compared with each other, which finds
passages that have changed places, however far apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints, batches
from ncm.core.kernels import kernel
from ncm.core.strings import code_points, text_bounds
from ncm.match.pairing.blocks import Block, single
from ncm.match.thresholds import MATCH
from ncm.text.keys import letters_of
from ncm.text.tokenizer import Tokenizer

_WORDS, _BITS = 16, 1024
_BATCH_SIZE = 4000


class Sketches(NamedTuple):
    bits: Ints  # a row for each passage
    lengths: Ints  # in characters

    def take(self, rows: Ints) -> "Sketches":
        return Sketches(self.bits[rows], self.lengths[rows])


def sketch(texts: Sequence[str], tokenizer: Tokenizer) -> Sketches:
    for sign in tokenizer.lacunae:
        texts = [text.replace(sign, "") for text in texts]
    parts = [_sketch_part(texts[part]) for part in batches(len(texts), _BATCH_SIZE)]
    return Sketches(np.concatenate(parts), np.diff(text_bounds(texts)))


def doubtful(sources: Sketches, targets: Sketches) -> Flags:
    """Tell the pairs of which one side might belong elsewhere. They come in their order."""
    own = similarity(sources.bits, targets.bits)
    if len(own) < 2:
        return np.full(len(sources.lengths), False)
    ahead, behind = similarity(sources.bits[:-1], targets.bits[1:]), similarity(sources.bits[1:], targets.bits[:-1])
    chance = float(np.median(np.minimum(ahead, behind)))
    lead = float(np.quantile(own, 0.75)) - float(np.quantile(np.minimum(ahead, behind), 0.75))
    if lead < MATCH.min_lead:
        # Another script, or a translation, has no letters in common either; but its lengths agree.
        return np.asarray((own < MATCH.alike) & (not _lengths_agree(sources.lengths, targets.lengths)))
    is_low = own < min(chance + MATCH.low_similarity * lead, MATCH.alike)
    crossed = np.maximum(ahead, behind)
    is_crossed = crossed > np.minimum(own[:-1], own[1:]) + MATCH.better_neighbour
    is_crossed &= crossed > np.maximum(own[:-1], own[1:])
    in_doubt = (is_low[:-1] & is_low[1:]) | is_crossed | _boundary_moved(sources.lengths, targets.lengths)
    return np.asarray(np.append(in_doubt, False) | np.insert(in_doubt, 0, False))


def exchanged(blocks: Sequence[Block], sources: Sketches, targets: Sketches) -> list[Block]:
    """Try the poor blocks against each other, and return all blocks. A unit may be left without a partner."""
    parts = [part for block in blocks for part in _uncrossed(block, sources, targets)]
    rows = np.array(parts, np.int64).reshape(-1, 4)
    is_tried = (rows[:, 1::2] - rows[:, ::2] == 1).all(axis=1)
    is_tried &= np.maximum(sources.lengths[rows[:, 0]], targets.lengths[rows[:, 2]]) <= MATCH.longest_repaired
    tried = np.flatnonzero(is_tried)
    givers, takers = tried[better_partners(sources.take(rows[tried, 0]), targets.take(rows[tried, 2]))]
    broken = {*givers.tolist(), *takers.tolist()}
    kept = [part for at, part in enumerate(parts) if at not in broken]
    return [*kept, *map(single, rows[givers, 0].tolist(), rows[takers, 2].tolist())]


def better_partners(sources: Sketches, targets: Sketches) -> Ints:
    """Find the pairs whose source belongs with the target of another: a row of those, and a row of the others."""
    own = similarity(sources.bits, targets.bits)
    usual = MATCH.poor_pair * float(np.median(own)) if len(own) else 0.0
    poor = np.flatnonzero(own < usual)
    poor = poor[np.argsort(own[poor], kind="stable")[: MATCH.max_tried]]
    if len(poor) < 2:
        return np.empty((2, 0), np.int64)
    table = _similarity_table(sources.bits[poor], targets.bits[poor])
    best, alike = table.argmax(axis=1), table.max(axis=1)
    is_better = table.argmax(axis=0)[best] == np.arange(len(poor))
    at_home = np.maximum(own[poor], own[poor[best]])
    is_better &= (alike > at_home + MATCH.exchange_gain) & (alike > MATCH.exchange_similarity)
    chosen = _in_rings(best, is_better) | (is_better & (alike > MATCH.copy_similarity))
    return np.stack([poor[chosen], poor[best[chosen]]])


def similarity(bits: Ints, others: Ints) -> Floats:
    """Correlate the bits of two lists of sketches, row by row."""
    return _correlation(_share_set(bits), _share_set(others), _share_set(bits & others))


def _similarity_table(bits: Ints, others: Ints) -> Floats:
    """Correlate each sketch with each of the others."""
    rows, columns = (np.unpackbits(side.view(np.uint8), axis=1).astype(np.float32) for side in (bits, others))
    return _correlation(_share_set(bits)[:, None], _share_set(others), (rows @ columns.T).astype(float) / _BITS)


def _in_rings(following: Ints, is_linked: Flags) -> Flags:
    """Keep the links that lead into a ring. One poor pair may resemble another by chance, but that closes none."""
    while (is_linked & ~is_linked[following]).any():
        is_linked = is_linked & is_linked[following]
    return is_linked


def _uncrossed(block: Block, sources: Sketches, targets: Sketches) -> list[Block]:
    """Split a block of two swapped neighbours. If they begin alike, they look like a moved boundary and are joined."""
    if block.end - block.start == block.target_end - block.target_start == 2:
        table = _similarity_table(sources.bits[block.sources], targets.bits[block.targets])
        if min(table[0, 1], table[1, 0]) > table.diagonal().max() + MATCH.exchange_gain:
            return [*map(single, block.sources, reversed(block.targets))]
    return [block]


def _lengths_agree(sources: Ints, targets: Ints) -> bool:
    varies = len(sources) >= MATCH.min_lengths and np.ptp(sources) > 0 and np.ptp(targets) > 0
    return bool(varies and np.corrcoef(sources, targets)[0, 1] > MATCH.lengths_agree)


def _boundary_moved(sources: Ints, targets: Ints) -> Flags:
    """Tell where a passage has grown markedly and the next has shrunk, or the reverse."""
    growth = targets * sources.sum() / max(targets.sum(), 1) - sources
    moved = np.minimum(abs(growth[:-1]), abs(growth[1:])) * (growth[:-1] * growth[1:] < 0)
    return np.asarray(moved > np.maximum(MATCH.moved_characters, MATCH.moved_share * (sources[:-1] + sources[1:]) / 2))


def _correlation(a: Floats, b: Floats, both: Floats) -> Floats:
    return np.asarray((both - a * b) / np.sqrt(np.maximum(a * (1 - a) * b * (1 - b), 1e-9)))


def _share_set(bits: Ints) -> Floats:
    return np.asarray(np.bitwise_count(bits.view(np.uint64)).sum(axis=1) / _BITS)


def _sketch_part(texts: Sequence[str]) -> Ints:
    texts = [text[: MATCH.sketch_characters] for text in texts]
    codes = code_points("".join(texts))
    counts = np.bincount(codes)
    letters = np.zeros(len(counts), np.int64)
    for code in np.flatnonzero(counts).tolist():
        letters[code] = ord(letters_of(chr(code).lower())[0]) if chr(code).isalnum() else 0
    return _set_bits(codes, letters, text_bounds(texts))


@kernel
def _set_bits(codes: Ints, letters: Ints, bounds: Ints) -> Ints:
    bits = np.zeros((len(bounds) - 1, _WORDS), np.int64)
    for text in range(len(bits)):
        run = 0
        for at in range(bounds[text], bounds[text + 1]):
            if letters[codes[at]]:
                run = run << 16 | letters[codes[at]] & 0xFFFF
                bit = run * 0x2545F4914F6CDD1D >> 54 & _BITS - 1
                bits[text, bit >> 6] |= 1 << (bit & 63)
    return bits
