"""From links to units: spans that stand for each other, each either in order or moved.

A link with little to speak for it makes no unit. Its words are left to the gap that they stand in,
which becomes one rule, so that a phrase does not fall apart into pairs of unrelated words.
"""

from typing import NamedTuple

import numpy as np

from ncm.arrays.kernels import Flags, Floats, Ints, kernel, leaf
from ncm.channel.lexicon import ARTICLE, NEGATION, NUMBER
from ncm.channel.links import UNLINKED, Links
from ncm.text.keys import Kind

LONGEST_PHRASE = 4
DROPPED, IN_ORDER, MOVED = range(3)

_LEAST_STRENGTH, _LEAST_SUPPORT, _LEAST_ATTACHED, _LEAST_ATTACHED_CONTENT = 0.4, 2.0, 0.6, 0.3
_FURTHEST_GRAMMATICAL_MOVE = 6
_SIGN_WEIGHT = 0.01


class Facts(NamedTuple):
    """What is known of each token of a shard."""

    forms: Ints
    plains: Ints
    keys: Ints
    words: Ints
    kinds: Ints
    stems: Ints
    groups: Ints


class LinkedSpans(NamedTuple):
    """The units of one pair, in the order of the source."""

    starts: Ints
    ends: Ints
    other_starts: Ints
    other_ends: Ints
    heads: Ints
    states: Ints


@kernel
def find_units(facts: Facts, links: Links, start: int, middle: int, end: int, taken: Flags) -> LinkedSpans:
    """The source's tokens run from `start` and the target's from `middle`, each with its closing token.

    The tokens of the units are marked in `taken`.
    """
    rows = np.empty((6, middle - start), np.int64)
    count = _collect(facts, links, start, middle, LinkedSpans(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]))
    units = LinkedSpans(
        rows[0, :count], rows[1, :count], rows[2, :count], rows[3, :count], rows[4, :count], rows[5, :count]
    )
    size = end - middle + 1
    _choose_backbone(facts, links, units, middle, np.zeros(size), np.full(size, -1), np.empty(count, np.int64))
    _review_moves(facts, links, units)
    _mark_taken(units, taken)
    _complete_moved_phrases(facts, units, taken)
    return units


@leaf
def is_word(facts: Facts, token: int) -> bool:
    return bool(facts.kinds[token] <= Kind.CHARACTER)


@leaf
def block_end(units: LinkedSpans, first: int) -> int:
    """The end of the moved units that stand together with this one on both sides."""
    end = first + 1
    while (
        end < len(units.states)
        and units.states[end] == MOVED
        and units.starts[end] == units.ends[end - 1]
        and units.other_starts[end] == units.other_ends[end - 1]
    ):
        end += 1
    return end


@leaf
def _collect(facts: Facts, links: Links, start: int, middle: int, units: LinkedSpans) -> int:
    count = 0
    for head in range(start, middle - 1):
        partner = links.partners[head]
        if partner == UNLINKED or links.partners[partner] != head:
            continue
        first, end = _widen(facts, links, head, partner)
        other_first, other_end = _widen(facts, links, partner, head)
        is_firm = links.strengths[head] >= _LEAST_STRENGTH and links.supports[head] >= _LEAST_SUPPORT
        is_divided = _is_divided(links, first, end, head) or _is_divided(links, other_first, other_end, partner)
        is_kin = facts.stems[head] == facts.stems[partner] or facts.groups[head] == facts.groups[partner] == NEGATION
        if is_firm or is_divided or is_kin or not is_word(facts, head):
            units.starts[count], units.ends[count], units.heads[count] = first, end, head
            units.other_starts[count], units.other_ends[count], units.states[count] = other_first, other_end, MOVED
            count += 1
    return count


@leaf
def _is_divided(links: Links, first: int, end: int, head: int) -> bool:
    return bool(end - first > 1 and links.strengths[first if first != head else end - 1] == 1)


@leaf
def _is_attached(facts: Facts, links: Links, token: int, head: int, partner: int) -> bool:
    eager = facts.groups[token] >= NUMBER and facts.stems[head] != facts.stems[partner]
    least = _LEAST_ATTACHED_CONTENT if eager else _LEAST_ATTACHED
    return bool(links.partners[token] == partner and links.strengths[token] >= least)


@leaf
def _widen(facts: Facts, links: Links, head: int, partner: int) -> tuple[int, int]:
    """A head with the words that are firmly attached beside it. "The LORD" for "Yahweh" leaves the article out."""
    first, end = head, head + 1
    while first and _is_attached(facts, links, first - 1, head, partner):
        first -= 1
    while _is_attached(facts, links, end, head, partner):
        end += 1
    if first < head and facts.groups[first] == ARTICLE and links.strengths[first] < 1:
        first += 1
    if end > head + 1 and facts.groups[end - 1] == ARTICLE and links.strengths[end - 1] < 1:
        end -= 1
    return first, end


@leaf
def _choose_backbone(
    facts: Facts, links: Links, units: LinkedSpans, middle: int, totals: Floats, lasts: Ints, previous: Ints
) -> None:
    """Keep in order the heaviest units that can be: rare words outweigh frequent ones, and words outweigh signs.

    `totals` and `lasts` are a Fenwick tree over target positions, of the best chain that ends before each.
    """
    best, best_total = -1, 0.0
    for unit, head in enumerate(units.heads):
        total, previous[unit] = 0.0, -1
        node = units.other_starts[unit] - middle
        while node > 0:
            if totals[node] > total:
                total, previous[unit] = totals[node], lasts[node]
            node &= node - 1
        if is_word(facts, head):
            total += 1 + max(links.supports[head], 0) / 10 + 0.5 * (facts.groups[head] >= NUMBER)
        else:
            total += _SIGN_WEIGHT
        node = units.other_ends[unit] - middle
        while node < len(totals):
            if total > totals[node]:
                totals[node], lasts[node] = total, unit
            node += node & -node
        if total > best_total:
            best, best_total = unit, total
    while best >= 0:
        units.states[best] = IN_ORDER
        best = previous[best]


@leaf
def _review_moves(facts: Facts, links: Links, units: LinkedSpans) -> None:
    """Drop the moves that a reader would not call one."""
    first = 0
    while first < len(units.states):
        if units.states[first] != MOVED:
            first += 1
            continue
        end = following = block_end(units, first)
        while first < end and not is_word(facts, units.heads[first]):
            units.states[first] = DROPPED
            first += 1
        while first < end and not is_word(facts, units.heads[end - 1]):
            units.states[end - 1] = DROPPED
            end -= 1
        if first < end:
            low, high = _crossed(units, first, end)
            is_merged = _merge_phrase(facts, links, units, low, high)
            if not is_merged and end - first == 1 and _is_stray(facts, units, first, high - low - 1):
                units.states[first] = DROPPED
        first = following


@leaf
def _crossed(units: LinkedSpans, first: int, end: int) -> tuple[int, int]:
    """The units that a block passes on its way, with the block itself. Far moves are not followed to their end."""
    low, high, most = first, end, _FURTHEST_GRAMMATICAL_MOVE + 1
    while low > max(first - most, 0) and units.other_starts[low - 1] > units.other_starts[first]:
        low -= 1
    while high < min(end + most, len(units.states)) and units.other_starts[high] < units.other_starts[first]:
        high += 1
    return low, high


@leaf
def _is_stray(facts: Facts, units: LinkedSpans, unit: int, passed: int) -> bool:
    head = units.heads[unit]
    return bool(facts.groups[head] == ARTICLE or (facts.groups[head] < NUMBER and passed > _FURTHEST_GRAMMATICAL_MOVE))


@leaf
def _is_helper(facts: Facts, links: Links, token: int, start: int, end: int) -> bool:
    """Is this a grammatical word that belongs to nothing, or to the span on the other side?"""
    is_loose = links.partners[token] == UNLINKED or start <= links.partners[token] < end
    return bool(is_word(facts, token) and ARTICLE < facts.groups[token] < NUMBER and is_loose)


@leaf
def _merge_phrase(facts: Facts, links: Links, units: LinkedSpans, low: int, high: int) -> bool:
    """Make one unit of a short change of order that is part of a change of wording: deferred not, did not delay."""
    start, end = units.starts[low], units.ends[high - 1]
    other_start, other_end = units.other_starts[low], units.other_ends[low]
    kept = changed = in_order = False
    for unit in range(low, high):
        head, other = units.heads[unit], units.other_starts[unit]
        other_start, other_end = min(other_start, other), max(other_end, units.other_ends[unit])
        is_content = facts.groups[head] >= NUMBER
        if units.states[unit] == DROPPED or (is_content and facts.words[head] == facts.words[other]):
            return False
        kept |= facts.stems[head] == facts.stems[other]
        changed |= is_content
        in_order |= units.states[unit] == IN_ORDER
    if not (changed and in_order and _is_closed(facts, links, start, end, other_start, other_end)):
        return False
    helped = _is_helper(facts, links, start - 1, other_start, other_end)
    if helped != _is_helper(facts, links, other_start - 1, start, end):
        start, other_start = start - helped, other_start - (not helped)
    length, other_length = end - start, other_end - other_start
    if max(length, other_length) > LONGEST_PHRASE or (kept and length == other_length):
        return False
    if low and (units.ends[low - 1] > start or other_start < units.other_ends[low - 1] <= other_end):
        return False
    units.states[low:high] = DROPPED
    units.starts[low], units.ends[low], units.states[low] = start, end, IN_ORDER
    units.other_starts[low], units.other_ends[low] = other_start, other_end
    return True


@leaf
def _is_closed(facts: Facts, links: Links, start: int, end: int, other_start: int, other_end: int) -> bool:
    """Are two short spans made of words that have no link outside them?"""
    if max(end - start, other_end - other_start) > LONGEST_PHRASE:
        return False
    closed = True
    for first, last, low, high in ((start, end, other_start, other_end), (other_start, other_end, start, end)):
        for token in range(first, last):
            closed &= is_word(facts, token) and (
                links.partners[token] == UNLINKED or low <= links.partners[token] < high
            )
    return closed


@leaf
def _mark_taken(units: LinkedSpans, taken: Flags) -> None:
    for unit in range(len(units.states)):
        if units.states[unit] != DROPPED:
            taken[units.starts[unit] : units.ends[unit]] = True
            taken[units.other_starts[unit] : units.other_ends[unit]] = True


@leaf
def _loose_words(facts: Facts, taken: Flags, start: int, end: int) -> tuple[int, int]:
    """A span with the loose words beside it, as far as the outermost content word."""
    first, last = start - 1, end
    while first >= 0 and is_word(facts, first) and not taken[first]:
        start = first if facts.groups[first] >= NUMBER else start
        first -= 1
    while is_word(facts, last) and not taken[last]:
        end = last + 1 if facts.groups[last] >= NUMBER else end
        last += 1
    return start, end


@leaf
def _complete_moved_phrases(facts: Facts, units: LinkedSpans, taken: Flags) -> None:
    """A changed word that moves from one run of loose words to another takes them along, as one phrase.

    So does a negation that changes sides with its verb: deferred not, didn't wait.
    """
    for unit, head in enumerate(units.heads):
        start, end, other_start, other_end = (
            units.starts[unit],
            units.ends[unit],
            units.other_starts[unit],
            units.other_ends[unit],
        )
        is_negation = units.states[unit] == IN_ORDER and facts.groups[head] == facts.groups[other_start] == NEGATION
        if not (units.states[unit] == MOVED or is_negation) or facts.stems[head] == facts.stems[other_start]:
            continue
        first, last = _loose_words(facts, taken, start, end)
        other_first, other_last = _loose_words(facts, taken, other_start, other_end)
        both_grow = last - first > end - start and other_last - other_first > other_end - other_start
        if is_negation and (first < start) == (other_first < other_start):
            continue
        if both_grow and max(last - first, other_last - other_first) <= LONGEST_PHRASE:
            units.starts[unit], units.ends[unit] = first, last
            units.other_starts[unit], units.other_ends[unit] = other_first, other_last
            taken[first:last] = True
            taken[other_first:other_last] = True
