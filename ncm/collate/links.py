"""Read from a program which tokens of its two texts stand for each other."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ncm.edits.replay import Edit

_IN_PLACE, _CHANGED = 0, -1


class Split(NamedTuple):
    """A text's tokens, and where each starts and ends."""

    tokens: list[str]
    starts: list[int]
    ends: list[int]

    def within(self, start: int, end: int) -> range:
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end)) if start < end else range(0)


class WitnessLink(NamedTuple):
    """Tokens that stand for each other: a copied token and its copy, or the sides of a substitution."""

    source: range
    target: range
    edit: Edit | None
    is_moved: bool


def split_at(text: str, spans: Sequence[tuple[int, int]]) -> Split:
    return Split([text[start:end] for start, end in spans], [span[0] for span in spans], [span[1] for span in spans])


def token_links(source: Split, target: Split, edits: Sequence[Edit]) -> Iterator[WitnessLink]:
    """The sides of a rewrite are not linked, since they have no word-for-word counterparts."""
    blocks, other_blocks = [_IN_PLACE] * len(source.tokens), [_IN_PLACE] * len(target.tokens)
    for number, edit in enumerate(edits, 1):
        span = source.within(edit.source_start, edit.source_end)
        other_span = target.within(edit.target_start, edit.target_end)
        if span and other_span and edit.op == "substitute" and edit.type not in ("rewrite", "lacuna"):
            yield WitnessLink(span, other_span, edit, blocks[span.start] > _IN_PLACE)
        block = number if edit.op == "move" else _CHANGED
        blocks[span.start : span.stop] = [block] * len(span)
        other_blocks[other_span.start : other_span.stop] = [block] * len(other_span)
    copies = _by_block(other_blocks)
    for block, originals in _by_block(blocks).items():
        for at, other_at in _copied(source, originals, target, copies[block]):
            yield WitnessLink(range(at, at + 1), range(other_at, other_at + 1), None, block != _IN_PLACE)


def _by_block(blocks: Sequence[int]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for at, block in enumerate(blocks):
        if block != _CHANGED:
            found[block].append(at)
    return found


def _copied(source: Split, originals: list[int], target: Split, copies: list[int]) -> Iterator[tuple[int, int]]:
    """The two lists hold the same tokens, unless the texts are split otherwise here than they were for mining."""
    left, right = [source.tokens[at] for at in originals], [target.tokens[at] for at in copies]
    if left == right:
        yield from zip(originals, copies, strict=True)
        return
    for at, other_at, size in Indel.editops(left, right).as_matching_blocks():
        yield from zip(originals[at : at + size], copies[other_at : other_at + size], strict=True)
