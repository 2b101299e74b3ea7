"""Link the words of a shard: anchor what is sure, run the model in both directions, and keep what they agree on.

This is alignment by agreement, with competitive linking of the posteriors.
"""

from typing import NamedTuple

import numpy as np

from ncm.alignment.anchors import anchor_matches
from ncm.alignment.hmm import FREE, Side, Trellis, forward_backward, new_trellis
from ncm.alignment.links import UNLINKED, WordLinks
from ncm.alignment.model import Model, counted_links, emission, lexical_prior
from ncm.alignment.similarity import similarity_scratch
from ncm.alignment.windows import WIDEST, Windows
from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import pack
from ncm.core.kernels import kernel, leaf
from ncm.lexicon.analysis import NEGATION, is_content


class Expected(NamedTuple):
    """Every pair of words that may be linked, with its posterior."""

    pairs: Ints
    posteriors: Floats


class _Grids(NamedTuple):
    """Numbers for the free words of a window. Forward grids have a row for each target word."""

    forward_emissions: Floats
    backward_emissions: Floats
    forward: Floats
    backward: Floats
    agreed: Floats


@kernel
def link_words(shard: Windows, model: Model) -> tuple[WordLinks, Expected]:
    count = len(shard.words)
    links = WordLinks(np.full(count, UNLINKED, np.int32), np.zeros(count, np.float32), np.zeros(count, np.float32))
    expected, used = Expected(np.empty(4 * count + WIDEST**2, np.int64), np.empty(4 * count + WIDEST**2)), 0
    places, runs = np.empty((4, WIDEST), np.int32), np.empty((4, WIDEST), np.int32)
    layers = np.empty((5, WIDEST, WIDEST + 1))
    grids = _Grids(layers[0], layers[1], layers[2], layers[3], layers[4])
    trellis, scratch = new_trellis(), similarity_scratch()
    for start, end, other_start, other_end in shard.windows:
        words, other_words = shard.words[start:end], shard.words[other_start:other_end]
        anchor_matches(words, other_words, model.features.groups, places, runs, model.tuning)
        source = Side(words, places[0], places[2, : _list_free(places[0, : len(words)], places[2])], start)
        target = Side(
            other_words, places[1], places[3, : _list_free(places[1, : len(other_words)], places[3])], other_start
        )
        _fill_emissions(model, source, target, grids, scratch)
        _agree(model, source, target, grids, trellis)
        _link_heads(model, source, target, grids, links)
        _link_far_kin(model, source, target, grids, links)
        used = _record_expected(source, target, grids.agreed, expected, used, model.tuning.min_counted)
        _attach(model, source, target, grids.forward, links)
        _attach(model, target, source, grids.backward, links)
        _attach_far(model, source, target, grids.agreed, links)
    return links, Expected(expected.pairs[:used], expected.posteriors[:used])


@leaf
def _list_free(anchors: Ints, free: Ints) -> int:
    count = 0
    for at in range(len(anchors)):
        if anchors[at] == FREE:
            free[count] = at
            count += 1
    return count


@leaf
def _fill_emissions(model: Model, source: Side, target: Side, grids: _Grids, scratch: Floats) -> None:
    forward, backward, groups = model.forward, model.backward, model.features.groups
    for i, at in enumerate(source.free):
        a = source.words[at]
        for j, other_at in enumerate(target.free):
            b = target.words[other_at]
            links, prior = counted_links(model, a, b), lexical_prior(model, a, b, scratch)
            affinity = model.affinity[groups[a], groups[b]]
            grids.forward_emissions[j, i] = emission(forward, a, links, prior + affinity * forward.frequency[b])
            grids.backward_emissions[i, j] = emission(backward, b, links, prior + affinity * backward.frequency[a])


@leaf
def _agree(model: Model, source: Side, target: Side, grids: _Grids, trellis: Trellis) -> None:
    forward_backward(model.forward, source, target, grids.forward_emissions, trellis, grids.forward)
    forward_backward(model.backward, target, source, grids.backward_emissions, trellis, grids.backward)
    for i in range(len(source.free)):
        for j in range(len(target.free)):
            grids.agreed[i, j] = np.sqrt(grids.forward[j, i] * grids.backward[i, j])


@leaf
def _record_expected(source: Side, target: Side, agreed: Floats, expected: Expected, used: int, least: float) -> int:
    for at, word in enumerate(source.words):
        if source.anchors[at] != FREE and used < len(expected.pairs):
            expected.pairs[used], expected.posteriors[used] = pack(word, word), 1
            used += 1
    for i, at in enumerate(source.free):
        for j, other_at in enumerate(target.free):
            if agreed[i, j] > least and used < len(expected.pairs):
                expected.pairs[used] = pack(source.words[at], target.words[other_at])
                expected.posteriors[used] = agreed[i, j]
                used += 1
    return used


@leaf
def _join(links: WordLinks, a: int, b: int, posterior: float, pmi: float) -> None:
    links.partners[a], links.posteriors[a], links.pmi[a] = b, posterior, pmi


@leaf
def _link_heads(model: Model, source: Side, target: Side, grids: _Grids, links: WordLinks) -> None:
    """Link anchored words, and then free ones in the order of their posteriors."""
    for at, word in enumerate(source.words):
        if source.anchors[at] != FREE:
            pmi = -np.log2(model.forward.frequency[word])
            _join(links, source.start + at, target.start + source.anchors[at], 1.0, pmi)
            _join(links, target.start + source.anchors[at], source.start + at, 1.0, pmi)
    groups, tuning = model.features.groups, model.tuning
    while True:
        best, best_i, best_j = tuning.min_linked, -1, -1
        for i, at in enumerate(source.free):
            if links.partners[source.start + at] == UNLINKED:
                for j, other_at in enumerate(target.free):
                    if grids.agreed[i, j] > best and links.partners[target.start + other_at] == UNLINKED:
                        has_content = is_content(max(groups[source.words[at]], groups[target.words[other_at]]))
                        if has_content or grids.agreed[i, j] > tuning.min_grammatical:
                            best, best_i, best_j = grids.agreed[i, j], i, j
        if best_i < 0:
            return
        _link_free(model, source, target, grids, links, best_i, best_j)


@leaf
def _link_free(model: Model, source: Side, target: Side, grids: _Grids, links: WordLinks, i: int, j: int) -> None:
    at, other_at = source.free[i], target.free[j]
    by_chance = model.forward.frequency[target.words[other_at]] * model.backward.frequency[source.words[at]]
    pmi = 0.5 * np.log2(_closeness(grids, i, j) / by_chance)
    _join(links, source.start + at, target.start + other_at, grids.agreed[i, j], pmi)
    _join(links, target.start + other_at, source.start + at, grids.agreed[i, j], pmi)


@leaf
def _closeness(grids: _Grids, i: int, j: int) -> float:
    return float(grids.forward_emissions[j, i] * grids.backward_emissions[i, j])


@leaf
def _link_far_kin(model: Model, source: Side, target: Side, grids: _Grids, links: WordLinks) -> None:
    """Let a word that is left over claim its close kin from a word that merely stands in the right place.

    In "the house of the LORD" and "Yahweh's house", order would go on teaching the model the/Yahweh's.
    """
    groups = model.features.groups
    for i, at in enumerate(source.free):
        for j, other_at in enumerate(target.free):
            partner, other_partner = links.partners[source.start + at], links.partners[target.start + other_at]
            if partner != UNLINKED and other_partner != UNLINKED:
                continue
            group, other_group = groups[source.words[at]], groups[target.words[other_at]]
            least = (
                model.tuning.close_kin if is_content(min(group, other_group)) else model.tuning.close_grammatical_kin
            )
            is_kin = is_content(max(group, other_group)) and _closeness(grids, i, j) > least
            if not (is_kin or (group == other_group == NEGATION and partner == other_partner)):
                continue
            if partner != other_partner:
                rival_i = i if partner != UNLINKED else _index(source.free, other_partner - source.start)
                rival_j = j if other_partner != UNLINKED else _index(target.free, partner - target.start)
                if _closeness(grids, i, j) < model.tuning.much_closer * _closeness(grids, rival_i, rival_j):
                    continue
                grids.agreed[rival_i, rival_j] = 0
                _join(links, max(partner, other_partner), UNLINKED, 0.0, 0.0)
            grids.agreed[i, j] = max(grids.agreed[i, j], model.tuning.kin_posterior)
            _link_free(model, source, target, grids, links, i, j)


@leaf
def _index(places: Ints, place: int) -> int:
    at = 0
    while places[at] != place:
        at += 1
    return at


@leaf
def _attach(model: Model, given: Side, made: Side, origins: Floats, links: WordLinks) -> None:
    """Attach a word without a partner to the partner of its neighbour, where it comes from there too."""
    groups = model.features.groups
    for step in (-1, 1):
        for n in range(len(made.free)):
            row = n if step == 1 else len(made.free) - 1 - n
            at, beside = made.free[row], made.free[row] - step
            if links.partners[made.start + at] != UNLINKED or not 0 <= beside < len(made.words):
                continue
            head = links.partners[made.start + beside]
            if head == UNLINKED or links.partners[links.partners[head]] != head:
                continue
            if made.words[links.partners[head] - made.start] == given.words[head - given.start]:
                continue
            group = max(groups[made.words[at]], groups[given.words[head - given.start]])
            least = model.tuning.min_attached if is_content(group) else model.tuning.min_grammatical
            for column, place in enumerate(given.free):
                if place == head - given.start and origins[row, column] > least:
                    _join(links, made.start + at, head, origins[row, column], 0.0)


@leaf
def _attach_far(model: Model, source: Side, target: Side, agreed: Floats, links: WordLinks) -> None:
    """Attach a content word without a partner to one that has another, wherever it stands, if both directions agree."""
    groups = model.features.groups
    for i, at in enumerate(source.free):
        for j, other_at in enumerate(target.free):
            if agreed[i, j] > model.tuning.min_far and is_content(
                min(groups[source.words[at]], groups[target.words[other_at]])
            ):
                for own, other in (
                    (source.start + at, target.start + other_at),
                    (target.start + other_at, source.start + at),
                ):
                    if links.partners[own] == UNLINKED:
                        _join(links, own, other, agreed[i, j], 0.0)
