"""From links to spans: spans that stand for each other, each either in order or moved.

A link with little to speak for it makes no span. Its words are left to the gap that they stand in,
which becomes one rule, so that a phrase does not fall apart into pairs of unrelated words.
"""

from typing import Any, NamedTuple

import numpy as np

from ncm.alignment.links import UNLINKED
from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.graphs import chain_links
from ncm.core.kernels import kernel, leaf
from ncm.edits.thresholds import EditThresholds
from ncm.lexicon.analysis import ARTICLE, NEGATION, NUMBER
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


class LinkedSpans(NamedTuple):
    """The spans of one pair, in the order of the source."""

    starts: Ints
    ends: Ints
    target_starts: Ints
    target_ends: Ints
    heads: Ints
    states: Ints


@kernel
def find_spans(tokens: TokenFeatures, start: int, middle: int, end: int, taken: Flags) -> LinkedSpans:
    """Find the spans of a pair, and mark their tokens as `taken`. Its target begins at the token `middle`."""
    rows = np.empty((6, middle - start), np.int64)
    rows = rows[:, : _collect(tokens, start, middle, rows)].copy()
    spans = LinkedSpans(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5])
    _choose_backbone(tokens, spans, middle, end - middle + 1)
    _review_moves(tokens, spans)
    _mark_taken(spans, taken)
    _complete_moved_phrases(tokens, spans, taken)
    return spans


@leaf
def is_word(tokens: TokenFeatures, token: int) -> bool:
    return bool(tokens.kinds[token] <= Kind.CHARACTER)


@leaf
def span_at(spans: Any, at: int) -> tuple[int, int, int, int]:
    """Give the start and end of a span or an edit in the source, and then in the target."""
    return spans.starts[at], spans.ends[at], spans.target_starts[at], spans.target_ends[at]


@leaf
def block_end(spans: LinkedSpans, first: int) -> int:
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


@leaf
def _collect(tokens: TokenFeatures, start: int, middle: int, rows: Ints) -> int:
    """Write a column with the fields of LinkedSpans for each firm link, and count them."""
    count = 0
    for head in range(start, middle - 1):
        partner = tokens.partners[head]
        if partner == UNLINKED or tokens.partners[partner] != head:
            continue
        first, end = _widen(tokens, head, partner)
        other_first, target_end = _widen(tokens, partner, head)
        is_firm = tokens.posteriors[head] >= tokens.tuning.min_posterior and tokens.pmi[head] >= tokens.tuning.min_pmi
        is_divided = _is_divided(tokens, first, end, head) or _is_divided(tokens, other_first, target_end, partner)
        is_kin = (
            tokens.stems[head] == tokens.stems[partner] or tokens.groups[head] == tokens.groups[partner] == NEGATION
        )
        if is_firm or is_divided or is_kin or not is_word(tokens, head):
            rows[0, count], rows[1, count], rows[2, count], rows[3, count] = first, end, other_first, target_end
            rows[4, count], rows[5, count] = head, MOVED
            count += 1
    return count


@leaf
def _is_divided(tokens: TokenFeatures, first: int, end: int, head: int) -> bool:
    return bool(end - first > 1 and tokens.posteriors[first if first != head else end - 1] == 1)


@leaf
def _is_attached(tokens: TokenFeatures, token: int, head: int, partner: int) -> bool:
    eager = tokens.groups[token] >= NUMBER and tokens.stems[head] != tokens.stems[partner]
    least = tokens.tuning.min_attached_content if eager else tokens.tuning.min_attached
    return bool(tokens.partners[token] == partner and tokens.posteriors[token] >= least)


@leaf
def _widen(tokens: TokenFeatures, head: int, partner: int) -> tuple[int, int]:
    """Add to a head the words that are firmly attached beside it. "The LORD" for "Yahweh" leaves the article out."""
    first, end = head, head + 1
    while first and _is_attached(tokens, first - 1, head, partner):
        first -= 1
    while _is_attached(tokens, end, head, partner):
        end += 1
    if first < head and tokens.groups[first] == ARTICLE and tokens.posteriors[first] < 1:
        first += 1
    if end > head + 1 and tokens.groups[end - 1] == ARTICLE and tokens.posteriors[end - 1] < 1:
        end -= 1
    return first, end


_chain_links = leaf(chain_links)


@kernel
def _choose_backbone(tokens: TokenFeatures, spans: LinkedSpans, middle: int, size: int) -> None:
    """Keep in order the heaviest chain of spans: rare words outweigh frequent ones, and words outweigh signs."""
    weights, previous = np.full(len(spans.heads), tokens.tuning.sign_weight), np.empty(len(spans.heads), np.int64)
    for span, head in enumerate(spans.heads):
        if is_word(tokens, head):
            weights[span] = (
                1
                + max(tokens.pmi[head], 0) / tokens.tuning.bits_per_weight
                + tokens.tuning.content_weight * (tokens.groups[head] >= NUMBER)
            )
    starts, ends = spans.target_starts - middle, spans.target_ends - middle
    last = _chain_links(starts, ends, weights, np.zeros(size), np.full(size, -1), previous)
    while last >= 0:
        spans.states[last], last = IN_ORDER, previous[last]


@leaf
def _review_moves(tokens: TokenFeatures, spans: LinkedSpans) -> None:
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
        if first < end:
            low, high = _crossed(spans, first, end, tokens.tuning.furthest_grammatical_move + 1)
            is_merged = _merge_phrase(tokens, spans, low, high)
            if not is_merged and end - first == 1 and _is_stray(tokens, spans, first, high - low - 1):
                spans.states[first] = DROPPED
        first = following


@leaf
def _crossed(spans: LinkedSpans, first: int, end: int, most: int) -> tuple[int, int]:
    """Find the spans that a block passes, with the block itself. It follows a move for the `most` spans."""
    low, high = first, end
    while low > max(first - most, 0) and spans.target_starts[low - 1] > spans.target_starts[first]:
        low -= 1
    while high < min(end + most, len(spans.states)) and spans.target_starts[high] < spans.target_starts[first]:
        high += 1
    return low, high


@leaf
def _is_stray(tokens: TokenFeatures, spans: LinkedSpans, span: int, passed: int) -> bool:
    head = spans.heads[span]
    return bool(
        tokens.groups[head] == ARTICLE
        or (tokens.groups[head] < NUMBER and passed > tokens.tuning.furthest_grammatical_move)
    )


@leaf
def _is_helper(tokens: TokenFeatures, token: int, start: int, end: int) -> bool:
    """Is this a grammatical word that belongs to nothing, or to the span on the other side?"""
    is_loose = tokens.partners[token] == UNLINKED or start <= tokens.partners[token] < end
    return bool(is_word(tokens, token) and ARTICLE < tokens.groups[token] < NUMBER and is_loose)


@leaf
def _merge_phrase(tokens: TokenFeatures, spans: LinkedSpans, low: int, high: int) -> bool:
    """Make one span of a short change of order that is part of a change of wording: deferred not, did not delay."""
    start, end = spans.starts[low], spans.ends[high - 1]
    target_start, target_end = spans.target_starts[low], spans.target_ends[low]
    kept = changed = in_order = False
    for span in range(low, high):
        head, other = spans.heads[span], spans.target_starts[span]
        target_start, target_end = min(target_start, other), max(target_end, spans.target_ends[span])
        is_content = tokens.groups[head] >= NUMBER
        if spans.states[span] == DROPPED or (is_content and tokens.words[head] == tokens.words[other]):
            return False
        kept |= tokens.stems[head] == tokens.stems[other]
        changed |= is_content
        in_order |= spans.states[span] == IN_ORDER
    if not (changed and in_order and _is_closed(tokens, start, end, target_start, target_end)):
        return False
    helped = _is_helper(tokens, start - 1, target_start, target_end)
    if helped != _is_helper(tokens, target_start - 1, start, end):
        start, target_start = start - helped, target_start - (not helped)
    length, other_length = end - start, target_end - target_start
    if max(length, other_length) > tokens.tuning.longest_phrase or (kept and length == other_length):
        return False
    if low and (spans.ends[low - 1] > start or target_start < spans.target_ends[low - 1] <= target_end):
        return False
    spans.states[low:high] = DROPPED
    spans.starts[low], spans.ends[low], spans.states[low] = start, end, IN_ORDER
    spans.target_starts[low], spans.target_ends[low] = target_start, target_end
    return True


@leaf
def _is_closed(tokens: TokenFeatures, start: int, end: int, target_start: int, target_end: int) -> bool:
    """Are two short spans made of words that have no link outside them?"""
    if max(end - start, target_end - target_start) > tokens.tuning.longest_phrase:
        return False
    closed = True
    for first, last, low, high in ((start, end, target_start, target_end), (target_start, target_end, start, end)):
        for token in range(first, last):
            closed &= is_word(tokens, token) and (
                tokens.partners[token] == UNLINKED or low <= tokens.partners[token] < high
            )
    return closed


@leaf
def _mark_taken(spans: LinkedSpans, taken: Flags) -> None:
    for span in range(len(spans.states)):
        if spans.states[span] != DROPPED:
            taken[spans.starts[span] : spans.ends[span]] = True
            taken[spans.target_starts[span] : spans.target_ends[span]] = True


@leaf
def _loose_words(tokens: TokenFeatures, taken: Flags, start: int, end: int) -> tuple[int, int]:
    """Add to a span the loose words beside it, as far as the outermost content word."""
    first, last = start - 1, end
    while first >= 0 and is_word(tokens, first) and not taken[first]:
        start = first if tokens.groups[first] >= NUMBER else start
        first -= 1
    while is_word(tokens, last) and not taken[last]:
        end = last + 1 if tokens.groups[last] >= NUMBER else end
        last += 1
    return start, end


@leaf
def _complete_moved_phrases(tokens: TokenFeatures, spans: LinkedSpans, taken: Flags) -> None:
    """Make one phrase of a changed word and the loose words that it moves from and to.

    Do the same for a negation that changes sides with its verb: deferred not, didn't wait.
    """
    for span, head in enumerate(spans.heads):
        start, end, target_start, target_end = span_at(spans, span)
        is_negation = spans.states[span] == IN_ORDER and tokens.groups[head] == tokens.groups[target_start] == NEGATION
        if not (spans.states[span] == MOVED or is_negation) or tokens.stems[head] == tokens.stems[target_start]:
            continue
        first, last = _loose_words(tokens, taken, start, end)
        other_first, other_last = _loose_words(tokens, taken, target_start, target_end)
        both_grow = last - first > end - start and other_last - other_first > target_end - target_start
        if is_negation and (first < start) == (other_first < target_start):
            continue
        if both_grow and max(last - first, other_last - other_first) <= tokens.tuning.longest_phrase:
            spans.starts[span], spans.ends[span] = first, last
            spans.target_starts[span], spans.target_ends[span] = other_first, other_last
            taken[first:last] = True
            taken[other_first:other_last] = True
