"""Pair two texts that have no ids: as editions of one work, or as different works that share some passages."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from ncm.core.workers import Workers
from ncm.errors import NothingInCommonError
from ncm.match.pairing.blocks import Block, holes, in_order, single, with_leftovers
from ncm.match.pairing.by_content import Hints, bare_units, pair_by_content
from ncm.match.pairing.by_id import Counterparts
from ncm.match.pairing.reuse import ReusedSpans, reused_stretches
from ncm.match.pairing.sketches import similarity, sketch
from ncm.match.thresholds import MATCH
from ncm.text.passages import Pairing, Passage, Side, Status, Version, side_text
from ncm.text.segmentation import cut, sentence_starts
from ncm.text.tokenizer import Tokenizer


class Sentences(NamedTuple):
    sides: list[Side]
    paragraphs: list[int]  # for each, the passage that it is from


def pair_running_text(source: Version, target: Version, tokenizer: Tokenizer, workers: Workers) -> list[Counterparts]:
    """Pair two texts so that each is there once."""
    texts = [sentences_of(source), sentences_of(target)]
    blocks = _blocks(texts, tokenizer, workers)
    if not _are_editions(blocks, texts) and max(len(text.sides) for text in texts) > 1:
        return _pair_reuse(source, target, tokenizer, workers)
    return as_editions(blocks, texts)


def sentences_of(version: Version) -> Sentences:
    return _sentences(version.passages, _starts(version))


def as_editions(blocks: Sequence[Block], texts: Sequence[Sentences]) -> list[Counterparts]:
    """Complete the blocks of two editions to pairs. What has no counterpart is an edit, however long it is.

    Sentences that only fill a hole between their neighbours count as mismatched until their word links clear them.
    """
    moved = set(blocks) - set(in_order(blocks))
    guessed = {*holes(blocks, *(len(text.sides) for text in texts))}
    found = []
    for block, left, right in _by_paragraph([*blocks, *guessed], texts):
        status = Status.MISMATCHED if block in guessed else Status.PAIRED if left and right else Status.MISSING
        found.append(Counterparts(left, right, status, Pairing.MOVED if block in moved else Pairing.IN_ORDER))
    return found


def _starts(version: Version) -> list[list[int]]:
    longest = MATCH.longest_with_id if version.has_ids else MATCH.longest_whole
    return [sentence_starts(passage.text) if len(passage.text) > longest else [0] for passage in version.passages]


def _sentences(passages: Sequence[Passage], starts: Sequence[Sequence[int]]) -> Sentences:
    pieces = [cut(passage, own) for passage, own in zip(passages, starts, strict=True)]
    return Sentences([(piece,) for own in pieces for piece in own], [n for n, own in enumerate(pieces) for _ in own])


def _blocks(texts: Sequence[Sentences], tokenizer: Tokenizer, workers: Workers) -> list[Block]:
    """Pair sentences by the bits that they save.

    A text that repeats itself, as a litany does, costs so few bits that little can be saved before its rules are
    known. Those are then learned from the sentences that have the same place, if most of these are alike in letters.
    """
    units = bare_units(texts[0].sides, texts[1].sides, tokenizer)
    if _are_editions(blocks := pair_by_content(units, Hints(), workers), texts):
        return blocks
    count = min(len(text.sides) for text in texts)
    sources, targets = (sketch([*map(side_text, text.sides[:count])], tokenizer) for text in texts)
    alike = np.flatnonzero(similarity(sources.bits, targets.bits) >= MATCH.litany_similarity)
    if 2 * len(alike) <= count:
        return blocks
    blocks = pair_by_content(units, Hints(known=np.stack([alike, alike + units.targets.start], axis=1)), workers)
    return blocks if _are_editions(blocks, texts) else [single(at, at) for at in alike.tolist()]


def _are_editions(blocks: Sequence[Block], texts: Sequence[Sentences]) -> bool:
    """Do the blocks hold enough of the characters of both texts?"""
    shares = []
    for text, paired in zip(texts, ([own.sources for own in blocks], [own.targets for own in blocks]), strict=True):
        lengths = [len(side_text(sentence)) for sentence in text.sides]
        shares.append(sum(lengths[at] for at in chain(*paired)) / max(sum(lengths), 1))
    return max(shares) >= MATCH.shared_of_shorter and min(shares) >= MATCH.shared_of_longer


def _by_paragraph(blocks: Sequence[Block], texts: Sequence[Sentences]) -> Iterator[tuple[Block, Side, Side]]:
    """Yield blocks and leftovers with their sides. A paragraph's added or cut stretch is one block, and one edit."""

    def stretch(block: Block) -> object:
        if not block.sources:
            return "added", texts[1].paragraphs[block.target_start]
        return ("cut", texts[0].paragraphs[block.start]) if not block.targets else block

    for _, group in groupby(with_leftovers(blocks, *(len(text.sides) for text in texts)), stretch):
        run = [*group]
        block = run[0]._replace(end=run[-1].end, target_end=run[-1].target_end)
        yield block, *block.sides(texts[0].sides, texts[1].sides)


def _pair_reuse(source: Version, target: Version, tokenizer: Tokenizer, workers: Workers) -> list[Counterparts]:
    """Pair only the re-used stretches. The rest is a gap, and no edit."""
    stretches = reused_stretches(source.passages, target.passages, tokenizer, workers)
    texts, reused = zip(*map(_cut_at_stretches, (source, target), stretches), strict=True)
    units = bare_units(texts[0].sides, texts[1].sides, tokenizer)
    hints = Hints(closed=np.flatnonzero(~np.concatenate(reused)), alone=MATCH.alone_in_reuse)
    blocks = pair_by_content(units, hints, workers) if any(reused[0]) else []
    if not blocks:
        raise NothingInCommonError(f"{source.name} and {target.name} do not match: they have no passage in common")
    return [
        Counterparts(left, right, Status.PAIRED if left and right else Status.GAP, Pairing.REUSED)
        for _, left, right in _by_paragraph(blocks, texts)
    ]


def _cut_at_stretches(version: Version, stretches: ReusedSpans) -> tuple[Sentences, list[bool]]:
    """Cut a text at its sentences and at the ends of the stretches, and tell the pieces that lie inside one."""
    starts, inside = [], []
    for passage, own, spans in zip(version.passages, _starts(version), stretches, strict=True):
        edges = [*chain(*spans)]
        starts.append(sorted({*own, *edges} - {len(passage.text)}))
        inside += [bisect_right(edges, start) % 2 == 1 for start in starts[-1]]
    return _sentences(version.passages, starts), inside
