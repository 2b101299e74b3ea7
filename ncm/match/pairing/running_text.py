"""Pair two texts that have no ids: as editions of one work, or as different works that share some passages."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from ncm.core.workers import Workers
from ncm.errors import NcmError
from ncm.match.pairing.blocks import Block, Found, holes, in_order, match_of, single, with_leftovers
from ncm.match.pairing.by_content import bare_units, no_hints, pair_by_content
from ncm.match.pairing.growth import Margins
from ncm.match.pairing.reuse import ReusedSpans, reused_stretches
from ncm.text.passages import Pairing, Passage, Side, Status, Version, side_text
from ncm.text.segmentation import cut, sentence_starts

# Characters in a passage that is left whole. One with an id of its own is the user's unit, and gets more.
_LONGEST_WHOLE, _LONGEST_WITH_ID = 250, 1000
_MARGINS = Margins(take_in=1.0, join=8.0)
_REUSE_MARGINS = _MARGINS._replace(alone=0.15)  # being in a stretch speaks for a sentence
# Editions have this much of the shorter text in common, and of the longer.
_SHARE_OF_SHORTER, _SHARE_OF_LONGER = 0.4, 0.1
# What fills a hole and saves no bits is a rewrite, with no word-for-word counterparts; unless it is too short to tell.
_SHORT = 80
_MIN_AGREEMENT = 60  # per cent of the letters of two sentences; unrelated ones have about 40


class _Sentences(NamedTuple):
    sides: list[Side]
    paragraphs: list[int]  # for each, the passage that it is from


def pair_running_text(source: Version, target: Version, workers: Workers) -> list[Found]:
    """Each text is there once. In editions, what has no counterpart is an edit however long it is."""
    texts = [_sentences(version.passages, _starts(version)) for version in (source, target)]
    blocks = _blocks(texts, workers)
    if not _are_editions(blocks, texts) and max(len(text.sides) for text in texts) > 1:
        return _pair_reuse(source, target, workers)
    moved = set(blocks) - set(in_order(blocks))
    rewritten = {*holes(blocks, *(len(text.sides) for text in texts))}
    findings = []
    for block in _by_paragraph([*blocks, *rewritten], texts):
        match = match_of(block, texts[0].sides, texts[1].sides)
        is_recast = block in rewritten and len(texts[0].sides) > 1 and max(map(len, map(side_text, match))) > _SHORT
        status = Status.MISMATCHED if is_recast else _status(block, Status.MISSING)
        findings.append(Found(match, Pairing.MOVED if block in moved else Pairing.IN_ORDER, status))
    return findings


def _starts(version: Version) -> list[list[int]]:
    longest = _LONGEST_WITH_ID if version.has_ids else _LONGEST_WHOLE
    return [sentence_starts(passage.text) if len(passage.text) > longest else [0] for passage in version.passages]


def _sentences(passages: Sequence[Passage], starts: Sequence[Sequence[int]]) -> _Sentences:
    pieces = [cut(passage, own) for passage, own in zip(passages, starts, strict=True)]
    return _Sentences([(piece,) for own in pieces for piece in own], [n for n, own in enumerate(pieces) for _ in own])


def _blocks(texts: Sequence[_Sentences], workers: Workers) -> list[Block]:
    """Pair sentences by the bits that they save.

    A text that repeats itself, as a litany does, costs so few bits that little can be saved before its rules are
    known. Those are then learned from the sentences that have the same place, if most of these are alike in letters.
    """
    units = bare_units(texts[0].sides, texts[1].sides)
    if _are_editions(blocks := pair_by_content(units, no_hints(units), _MARGINS, workers), texts):
        return blocks
    agreements = [
        ratio(*(side_text(side).lower() for side in sides)) for sides in zip(*(t.sides for t in texts), strict=False)
    ]
    alike = np.flatnonzero(np.array(agreements) >= _MIN_AGREEMENT)
    if 2 * len(alike) <= len(agreements):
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
    return max(shares) >= _SHARE_OF_SHORTER and min(shares) >= _SHARE_OF_LONGER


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


def _pair_reuse(source: Version, target: Version, workers: Workers) -> list[Found]:
    """Only the re-used stretches are paired. The rest is a gap, and no edit."""
    stretches = reused_stretches(source.passages, target.passages, workers)
    texts, reused = zip(*map(_cut_at_stretches, (source, target), stretches), strict=True)
    units = bare_units(texts[0].sides, texts[1].sides)
    hints = no_hints(units)._replace(is_closed=~np.concatenate(reused))
    blocks = pair_by_content(units, hints, _REUSE_MARGINS, workers) if any(reused[0]) else []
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
