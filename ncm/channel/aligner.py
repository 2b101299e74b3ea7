"""Link the words of a shard: pin what is sure, run the model in both directions, and keep what they agree on."""

from typing import NamedTuple

import numpy as np

from ncm.arrays.kernels import Floats, Ints, kernel, leaf
from ncm.arrays.tables import pack
from ncm.channel.hmm import FREE, Side, Trellis, new_trellis, posteriors
from ncm.channel.letters import likeness_scratch, spells
from ncm.channel.lexicon import NEGATION, NUMBER
from ncm.channel.links import UNLINKED, Links
from ncm.channel.model import Channel, counted_links, kinship
from ncm.channel.pins import pin_matches
from ncm.channel.windows import WIDEST, Words

_LEAST_COUNTED, _LEAST_LINKED, _LEAST_ATTACHED, _FIRM_BELIEF = 0.05, 0.12, 0.15, 0.4
_CLOSE_KIN, _MUCH_CLOSER = 0.01, 8
_HOLDING_SUPPORT, _FIRM_SUPPORT = 2.0, 3.0


class Expected(NamedTuple):
    """Every pair of words that may be linked, with the belief in it."""

    pairs: Ints
    beliefs: Floats


class _Grids(NamedTuple):
    """Numbers for the free words of a window. Forward grids have a row for each target word."""

    forward_chances: Floats
    backward_chances: Floats
    forward: Floats
    backward: Floats
    agreed: Floats


@kernel
def link_words(shard: Words, channel: Channel) -> tuple[Links, Expected]:
    count = len(shard.words)
    links = Links(np.full(count, UNLINKED, np.int32), np.zeros(count, np.float32), np.zeros(count, np.float32))
    expected, used = Expected(np.empty(4 * count + WIDEST**2, np.int64), np.empty(4 * count + WIDEST**2)), 0
    places, runs = np.empty((4, WIDEST), np.int32), np.empty((4, WIDEST), np.int32)
    layers = np.empty((5, WIDEST, WIDEST + 1))
    grids = _Grids(layers[0], layers[1], layers[2], layers[3], layers[4])
    trellis, scratch = new_trellis(), likeness_scratch()
    for window in shard.windows:
        start, other_start = window[0], window[2]
        words, other_words = shard.words[start : window[1]], shard.words[other_start : window[3]]
        pin_matches(words, other_words, channel.lexicon.groups, places, runs)
        source = Side(words, places[0], places[2, : _list_free(places[0, : len(words)], places[2])])
        target = Side(other_words, places[1], places[3, : _list_free(places[1, : len(other_words)], places[3])])
        _fill_chances(channel, source, target, grids, scratch)
        _agree(channel, source, target, grids, trellis)
        _link_heads(channel, source, target, start, other_start, grids, links)
        _drop_strays(channel, source, target, start, other_start, links)
        _link_far_kin(channel, source, target, start, other_start, grids, links)
        used = _record_expected(source, target, grids.agreed, expected, used)
        _attach(channel, source, target, start, other_start, grids.forward, links)
        _attach(channel, target, source, other_start, start, grids.backward, links)
    return links, Expected(expected.pairs[:used], expected.beliefs[:used])


@leaf
def _list_free(pins: Ints, free: Ints) -> int:
    count = 0
    for at in range(len(pins)):
        if pins[at] == FREE:
            free[count] = at
            count += 1
    return count


@leaf
def _fill_chances(channel: Channel, source: Side, target: Side, grids: _Grids, scratch: Floats) -> None:
    forward, backward, groups = channel.forward, channel.backward, channel.lexicon.groups
    for i, at in enumerate(source.free):
        a = source.words[at]
        for j, other_at in enumerate(target.free):
            b = target.words[other_at]
            links, prior = counted_links(channel, a, b), kinship(channel, a, b, scratch)
            affinity = channel.affinity[groups[a], groups[b]]
            grids.forward_chances[j, i] = links * forward.per_link[a] + forward.novelty[a] * (
                prior + affinity * forward.frequency[b]
            )
            grids.backward_chances[i, j] = links * backward.per_link[b] + backward.novelty[b] * (
                prior + affinity * backward.frequency[a]
            )


@leaf
def _agree(channel: Channel, source: Side, target: Side, grids: _Grids, trellis: Trellis) -> None:
    posteriors(channel.forward, source, target, grids.forward_chances, trellis, grids.forward)
    posteriors(channel.backward, target, source, grids.backward_chances, trellis, grids.backward)
    for i in range(len(source.free)):
        for j in range(len(target.free)):
            grids.agreed[i, j] = np.sqrt(grids.forward[j, i] * grids.backward[i, j])


@leaf
def _record_expected(source: Side, target: Side, agreed: Floats, expected: Expected, used: int) -> int:
    for at, word in enumerate(source.words):
        if source.pins[at] != FREE and used < len(expected.pairs):
            expected.pairs[used], expected.beliefs[used] = pack(word, word), 1
            used += 1
    for i, at in enumerate(source.free):
        for j, other_at in enumerate(target.free):
            if agreed[i, j] > _LEAST_COUNTED and used < len(expected.pairs):
                expected.pairs[used] = pack(source.words[at], target.words[other_at])
                expected.beliefs[used] = agreed[i, j]
                used += 1
    return used


@leaf
def _join(links: Links, a: int, b: int, strength: float, support: float) -> None:
    links.partners[a], links.strengths[a], links.supports[a] = b, strength, support


@leaf
def _link_heads(
    channel: Channel, source: Side, target: Side, start: int, other_start: int, grids: _Grids, links: Links
) -> None:
    """Link pinned words, then free ones in the order of belief."""
    for at, word in enumerate(source.words):
        if source.pins[at] != FREE:
            support = -np.log2(channel.forward.frequency[word])
            _join(links, start + at, other_start + source.pins[at], 1.0, support)
            _join(links, other_start + source.pins[at], start + at, 1.0, support)
    while True:
        best, best_i, best_j = _LEAST_LINKED, -1, -1
        for i, at in enumerate(source.free):
            if links.partners[start + at] == UNLINKED:
                for j, other_at in enumerate(target.free):
                    if grids.agreed[i, j] > best and links.partners[other_start + other_at] == UNLINKED:
                        best, best_i, best_j = grids.agreed[i, j], i, j
        if best_i < 0:
            return
        _link_free(channel, source, target, start, other_start, grids, links, best_i, best_j)


@leaf
def _link_free(
    channel: Channel,
    source: Side,
    target: Side,
    start: int,
    other_start: int,
    grids: _Grids,
    links: Links,
    i: int,
    j: int,
) -> None:
    at, other_at = source.free[i], target.free[j]
    by_chance = channel.forward.frequency[target.words[other_at]] * channel.backward.frequency[source.words[at]]
    support = 0.5 * np.log2(_closeness(grids, i, j) / by_chance)
    _join(links, start + at, other_start + other_at, grids.agreed[i, j], support)
    _join(links, other_start + other_at, start + at, grids.agreed[i, j], support)


@leaf
def _closeness(grids: _Grids, i: int, j: int) -> float:
    return float(grids.forward_chances[j, i] * grids.backward_chances[i, j])


@leaf
def _link_far_kin(
    channel: Channel, source: Side, target: Side, start: int, other_start: int, grids: _Grids, links: Links
) -> None:
    """Let a word that is left over claim its close kin from a word that merely stands in the right place.

    In "the house of the LORD" and "Yahweh's house", order would go on teaching the model the/Yahweh's.
    """
    groups = channel.lexicon.groups
    for i, at in enumerate(source.free):
        for j, other_at in enumerate(target.free):
            partner, other_partner = links.partners[start + at], links.partners[other_start + other_at]
            if partner != UNLINKED and other_partner != UNLINKED:
                continue
            group, other_group = groups[source.words[at]], groups[target.words[other_at]]
            least = _CLOSE_KIN if min(group, other_group) >= NUMBER else 3 * _CLOSE_KIN
            is_kin = max(group, other_group) >= NUMBER and _closeness(grids, i, j) > least
            if not (is_kin or (group == other_group == NEGATION and partner == other_partner)):
                continue
            if partner != other_partner:
                rival_i = i if partner != UNLINKED else _index(source.free, other_partner - start)
                rival_j = j if other_partner != UNLINKED else _index(target.free, partner - other_start)
                if _closeness(grids, i, j) < _MUCH_CLOSER * _closeness(grids, rival_i, rival_j):
                    continue
                grids.agreed[rival_i, rival_j] = 0
                _join(links, max(partner, other_partner), UNLINKED, 0.0, 0.0)
            grids.agreed[i, j] = max(grids.agreed[i, j], 0.7)
            _link_free(channel, source, target, start, other_start, grids, links, i, j)


@leaf
def _index(places: Ints, place: int) -> int:
    at = 0
    while places[at] != place:
        at += 1
    return at


@leaf
def _drop_strays(channel: Channel, source: Side, target: Side, start: int, other_start: int, links: Links) -> None:
    """Unlink words that have neither much to do with each other nor a linked neighbour."""
    for at in source.free:
        partner = links.partners[start + at]
        if partner == UNLINKED:
            continue
        other_at, word = partner - other_start, source.words[at]
        is_grammatical = channel.lexicon.groups[word] < NUMBER
        if links.strengths[start + at] > _FIRM_BELIEF and (word == target.words[other_at] or not is_grammatical):
            continue
        if links.supports[start + at] > _FIRM_SUPPORT and word != target.words[other_at]:
            continue
        held = False
        for step in (-1, 1):
            if 0 <= at + step < len(source.words):
                beside = links.partners[start + at + step]
                is_near = beside != UNLINKED and abs(beside - partner) <= 2
                held |= is_near and links.supports[start + at + step] > _HOLDING_SUPPORT
            else:
                held |= not 0 <= other_at + step < len(target.words)
        if not held:
            _join(links, start + at, UNLINKED, 0.0, 0.0)
            _join(links, partner, UNLINKED, 0.0, 0.0)


@leaf
def _attach(
    channel: Channel, given: Side, made: Side, start: int, made_start: int, origins: Floats, links: Links
) -> None:
    """Attach a word without a partner to the partner of its neighbour, where it comes from there too."""
    for step in (-1, 1):
        for n in range(len(made.free)):
            row = n if step == 1 else len(made.free) - 1 - n
            at, beside = made.free[row], made.free[row] - step
            if links.partners[made_start + at] != UNLINKED or not 0 <= beside < len(made.words):
                continue
            head = links.partners[made_start + beside]
            if head == UNLINKED or links.partners[links.partners[head]] != head:
                continue
            own = links.partners[head] - made_start
            if spells(channel.lexicon, made.words, min(at, own), max(at, own) + 1, given.words[head - start]):
                _join(links, made_start + at, head, 1.0, 0.0)
            elif made.words[own] != given.words[head - start]:
                belief = 0.0
                for column, place in enumerate(given.free):
                    if place == head - start:
                        belief = origins[row, column]
                if belief > _LEAST_ATTACHED:
                    _join(links, made_start + at, head, belief, 0.0)
