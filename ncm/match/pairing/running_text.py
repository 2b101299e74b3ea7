"""Pair two texts that have no ids: as editions of one work, or as different works that share some passages."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from ncm.core.workers import Workers
from ncm.errors import NcmError
from ncm.match.pairing.blocks import Block, Found, holes, in_order, match_of, single, with_leftovers
from ncm.match.pairing.by_content import bare_units, no_hints, pair_by_content
from ncm.match.pairing.growth import Margins
from ncm.match.pairing.reuse import ReusedSpans, reused_stretches
from ncm.match.pairing.sketches import similarity, sketch
from ncm.match.thresholds import MATCH
from ncm.text.passages import Pairing, Passage, Side, Status, Version, side_text
from ncm.text.segmentation import cut, sentence_starts
from ncm.text.vocabulary import Tokenizer

_MARGINS = Margins(MATCH.take_in, MATCH.join, MATCH.alone)


class _Sentences(NamedTuple):
    sides: list[Side]
    paragraphs: list[int]  # for each, the passage that it is from


def pair_running_text(source: Version, target: Version, tokenizer: Tokenizer, workers: Workers) -> list[Found]:
    """Pair two texts so that each is there once. In editions, what has no counterpart is an edit however long it is.

    Sentences that only fill a hole between their neighbours count as mismatched until their word links clear them.
    """
    texts = [_sentences(version.passages, _starts(version)) for version in (source, target)]
    blocks = _blocks(texts, tokenizer, workers)
    if not _are_editions(blocks, texts) and max(len(text.sides) for text in texts) > 1:
        return _pair_reuse(source, target, tokenizer, workers)
    moved = set(blocks) - set(in_order(blocks))
    guessed = {*holes(blocks, *(len(text.sides) for text in texts))}
    findings = []
    for block in _by_paragraph([*blocks, *guessed], texts):
        match = match_of(block, texts[0].sides, texts[1].sides)
        status = Status.MISMATCHED if block in guessed else _status(block, Status.MISSING)
        findings.append(Found(match, Pairing.MOVED if block in moved else Pairing.IN_ORDER, status))
    return findings


def _starts(version: Version) -> list[list[int]]:
    longest = MATCH.longest_with_id if version.has_ids else MATCH.longest_whole
    return [sentence_starts(passage.text) if len(passage.text) > longest else [0] for passage in version.passages]


def _sentences(passages: Sequence[Passage], starts: Sequence[Sequence[int]]) -> _Sentences:
    pieces = [cut(passage, own) for passage, own in zip(passages, starts, strict=True)]
    return _Sentences([(piece,) for own in pieces for piece in own], [n for n, own in enumerate(pieces) for _ in own])


def _blocks(texts: Sequence[_Sentences], tokenizer: Tokenizer, workers: Workers) -> list[Block]:
    """Pair sentences by the bits that they save.

    A text that repeats itself, as a litany does, costs so few bits that little can be saved before its rules are
    known. Those are then learned from the sentences that have the same place, if most of these are alike in letters.
    """
    units = bare_units(texts[0].sides, texts[1].sides, tokenizer)
    if _are_editions(blocks := pair_by_content(units, no_hints(units), _MARGINS, workers), texts):
        return blocks
    count = min(len(text.sides) for text in texts)
    sources, targets = (sketch([*map(side_text, text.sides[:count])], tokenizer) for text in texts)
    alike = np.flatnonzero(similarity(sources.bits, targets.bits) >= MATCH.litany_similarity)
    if 2 * len(alike) <= count:
        return blocks
    hints = no_hints(units)._replace(known=np.stack([alike, alike + units.targets.start], axis=1))
    blocks = pair_by_content(units, hints, _MARGINS, workers)
    return blocks if _are_editions(blocks, texts) else [single(at, at) for at in alike.tolist()]


def _are_editions(blocks: Sequence[Block], texts: Sequence[_Sentences]) -> bool:
    shares = []
    for side, text in enumerate(texts):
        lengths = [len(side_text(sentence)) for sentence in text.sides]
        shares.append(
            sum(lengths[at] for block in blocks for at in (block.sources, block.targets)[side]) / max(sum(lengths), 1)
        )
    return max(shares) >= MATCH.shared_of_shorter and min(shares) >= MATCH.shared_of_longer


def _by_paragraph(blocks: Sequence[Block], texts: Sequence[_Sentences]) -> Iterator[Block]:
    """All blocks. What a paragraph has gained or lost in one stretch is one block, and so one edit."""

    def stretch(block: Block) -> object:
        if not block.sources:
            return "added", texts[1].paragraphs[block.target_start]
        return ("cut", texts[0].paragraphs[block.start]) if not block.targets else block

    for _, group in groupby(with_leftovers(blocks, *(len(text.sides) for text in texts)), stretch):
        run = [*group]
        yield run[0]._replace(end=run[-1].end, target_end=run[-1].target_end)


def _status(block: Block, if_alone: Status) -> Status:
    return Status.PAIRED if block.sources and block.targets else if_alone


def _pair_reuse(source: Version, target: Version, tokenizer: Tokenizer, workers: Workers) -> list[Found]:
    """Only the re-used stretches are paired. The rest is a gap, and no edit."""
    stretches = reused_stretches(source.passages, target.passages, tokenizer, workers)
    texts, reused = zip(*map(_cut_at_stretches, (source, target), stretches), strict=True)
    units = bare_units(texts[0].sides, texts[1].sides, tokenizer)
    hints = no_hints(units)._replace(is_closed=~np.concatenate(reused))
    blocks = (
        pair_by_content(units, hints, _MARGINS._replace(alone=MATCH.alone_in_reuse), workers) if any(reused[0]) else []
    )
    if not blocks:
        raise NcmError(f"{source.name} and {target.name} do not match: they have no passage in common")
    return [
        Found(match_of(block, texts[0].sides, texts[1].sides), Pairing.REUSED, _status(block, Status.GAP))
        for block in _by_paragraph(blocks, texts)
    ]


def _cut_at_stretches(version: Version, stretches: ReusedSpans) -> tuple[_Sentences, list[bool]]:
    """The pieces, and for each whether it lies in a stretch."""
    starts, inside = [], []
    for passage, own, spans in zip(version.passages, _starts(version), stretches, strict=True):
        edges = [*chain(*spans)]
        starts.append(sorted({*own, *edges} - {len(passage.text)}))
        inside += [bisect_right(edges, start) % 2 == 1 for start in starts[-1]]
    return _sentences(version.passages, starts), inside
