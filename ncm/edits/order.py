"""Decide which linked spans stay in order, and which are moved."""

from typing import Any, NamedTuple

import numpy as np

from ncm.alignment.links import SpanLinks
from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.graphs import chain_links
from ncm.core.kernels import kernel, leaf
from ncm.edits.thresholds import EditThresholds
from ncm.lexicon.analysis import ARTICLE, is_content
from ncm.text.keys import Kind

DROPPED, IN_ORDER, MOVED = range(3)


class TokenFeatures(NamedTuple):
    """What is known of each token of a shard."""

    forms: Ints
    plains: Ints
    keys: Ints
    words: Ints
    kinds: Ints
    stems: Ints
    groups: Ints
    partners: Ints  # this and the next two are its word link
    posteriors: Floats
    pmi: Floats
    tuning: EditThresholds  # by which the kernels judge all this


class OrderedSpans(NamedTuple):
    """The SpanLinks of one pair, each with its state."""

    starts: Ints
    ends: Ints
    target_starts: Ints
    target_ends: Ints
    heads: Ints
    states: Ints


@kernel
def order_spans(
    tokens: TokenFeatures, links: SpanLinks, start: int, middle: int, end: int, taken: Flags
) -> OrderedSpans:
    """Order the spans of a pair, and mark the tokens of those that are kept as `taken`.

    Its target begins at the token `middle`.
    """
    own = slice(np.searchsorted(links.starts, start), np.searchsorted(links.starts, middle))
    states = np.full(own.stop - own.start, MOVED, np.int64)
    spans = OrderedSpans(
        links.starts[own], links.ends[own], links.target_starts[own], links.target_ends[own], links.heads[own], states
    )
    _choose_backbone(tokens, spans, middle, end - middle + 1)
    _review_moves(tokens, spans)
    _mark_taken(spans, taken)
    return spans


@leaf
def is_word(tokens: TokenFeatures, token: int) -> bool:
    return bool(tokens.kinds[token] <= Kind.CHARACTER)


@leaf
def span_at(spans: Any, at: int) -> tuple[int, int, int, int]:
    """Give the start and end of a span or an edit in the source, and then in the target."""
    return spans.starts[at], spans.ends[at], spans.target_starts[at], spans.target_ends[at]


@leaf
def block_end(spans: OrderedSpans, first: int) -> int:
    """Find the end of the moved spans that stand together with this one on both sides."""
    end = first + 1
    while (
        end < len(spans.states)
        and spans.states[end] == MOVED
        and spans.starts[end] == spans.ends[end - 1]
        and spans.target_starts[end] == spans.target_ends[end - 1]
    ):
        end += 1
    return end


_chain_links = leaf(chain_links)


@kernel
def _choose_backbone(tokens: TokenFeatures, spans: OrderedSpans, middle: int, size: int) -> None:
    """Keep in order the heaviest chain of spans: rare words outweigh frequent ones, and words outweigh signs."""
    weights, previous = np.full(len(spans.heads), tokens.tuning.sign_weight), np.empty(len(spans.heads), np.int64)
    for span, head in enumerate(spans.heads):
        if is_word(tokens, head):
            weights[span] = (
                1
                + max(tokens.pmi[head], 0) / tokens.tuning.bits_per_weight
                + tokens.tuning.content_weight * (is_content(tokens.groups[head]))
            )
    starts, ends = spans.target_starts - middle, spans.target_ends - middle
    last = _chain_links(starts, ends, weights, np.zeros(size), np.full(size, -1), previous)
    while last >= 0:
        spans.states[last], last = IN_ORDER, previous[last]


@leaf
def _review_moves(tokens: TokenFeatures, spans: OrderedSpans) -> None:
    """Drop the moves that a reader would not call one."""
    first = 0
    while first < len(spans.states):
        if spans.states[first] != MOVED:
            first += 1
            continue
        end = following = block_end(spans, first)
        while first < end and not is_word(tokens, spans.heads[first]):
            spans.states[first] = DROPPED
            first += 1
        while first < end and not is_word(tokens, spans.heads[end - 1]):
            spans.states[end - 1] = DROPPED
            end -= 1
        if end - first == 1 and _is_stray(tokens, spans, first):
            spans.states[first] = DROPPED
        first = following


@leaf
def _is_stray(tokens: TokenFeatures, spans: OrderedSpans, span: int) -> bool:
    """Is a lone moved span an article, or another grammatical word that passes many spans?"""
    group, furthest = tokens.groups[spans.heads[span]], tokens.tuning.furthest_grammatical_move
    low, high, place = span, span + 1, spans.target_starts[span]
    while low > max(span - furthest - 1, 0) and spans.target_starts[low - 1] > place:
        low -= 1
    while high < min(span + furthest + 2, len(spans.states)) and spans.target_starts[high] < place:
        high += 1
    is_alone = spans.ends[span] - spans.starts[span] == 1
    return bool(is_alone and (group == ARTICLE or (not is_content(group) and high - low - 1 > furthest)))


@leaf
def _mark_taken(spans: OrderedSpans, taken: Flags) -> None:
    for span in range(len(spans.states)):
        if spans.states[span] != DROPPED:
            taken[spans.starts[span] : spans.ends[span]] = True
            taken[spans.target_starts[span] : spans.target_ends[span]] = True
