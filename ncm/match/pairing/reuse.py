"""Find the passages that different documents share, after Kümmel and Potthast.

Without their commonest words, both become rows of short stems. An n-gram of these, sorted, that both have is a point:
its place in one and its place in the other. Points are clustered by density, first closely and then widely.
A passage in other spelling or wording gives too few points, so sentences that link strongly are added.
Either way gives boxes: rows with the start and end of some words in the source, and of some in the target.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ncm.bits.information import naming_bits
from ncm.bits.savings import Scorer
from ncm.core.arrays import Flags, Ints, Spans, offsets_of, owners, pack_all, ranges
from ncm.core.graphs import components
from ncm.core.hashing import number_keys
from ncm.core.strings import text_bounds
from ncm.core.workers import Workers
from ncm.match.choosing import unrivalled
from ncm.match.learning import link_and_learn
from ncm.match.linking.feedback import link_in_rounds
from ncm.match.linking.options import Linking
from ncm.match.pairing.by_content import members
from ncm.match.thresholds import MATCH
from ncm.match.units import Units
from ncm.text.keys import Kind
from ncm.text.passages import Passage
from ncm.text.segmentation import sentence_starts
from ncm.text.tokenizer import Tokenizer
from ncm.text.tokens import tokenize_all
from ncm.text.vocabulary import number_strings

_QUOTATIONS = Linking(all_links=True, threshold=MATCH.quotation_share, feedback=False)

ReusedSpans = list[list[tuple[int, int]]]  # for each passage of a text, spans of its characters


class _Text(NamedTuple):
    """Both documents end to end."""

    units: Units  # one for each document
    starts: Ints  # for each word, where it begins: with its opening quotation mark, if it has one
    after_sign: Flags  # for each word, and the end: does punctuation or the end of a passage stand before it?
    sentences: Ints  # the words that begin one, and the end
    passages: Ints  # the characters that begin one, and the end


def reused_stretches(
    sources: Sequence[Passage], targets: Sequence[Passage], tokenizer: Tokenizer, workers: Workers
) -> list[ReusedSpans]:
    """Find the stretches that two documents share: those of the source, and those of the target."""
    text = _read([passage.text for passage in (*sources, *targets)], len(sources), tokenizer)
    scorer = next(link_and_learn(text.units, lambda _, first: (first, np.empty((2, 0), np.int64)), workers))
    boxes = np.concatenate([_clusters(text.units), _linked_sentences(text, scorer, workers)])
    stretches: ReusedSpans = [[] for _ in range(len(text.passages) - 1)]
    if len(boxes):
        is_reused = np.zeros(len(text.starts) + 2, bool)
        is_reused[1 + members(_widened(text, boxes, scorer, workers))] = True
        spans = np.append(text.starts, text.passages[-1])[np.flatnonzero(np.diff(is_reused))].reshape(-1, 2)
        for start, end in spans.tolist():
            first, last = np.searchsorted(text.passages, [start, end - 1], "right") - 1
            for passage in range(first, last + 1):
                low, high = text.passages[passage : passage + 2].tolist()
                stretches[passage].append((max(start, low) - low, min(end, high) - low))
    return [stretches[: len(sources)], stretches[len(sources) :]]


def _read(texts: Sequence[str], sources: int, tokenizer: Tokenizer) -> _Text:
    (tokens, forms), passages = tokenize_all(texts, tokenizer), text_bounds(texts)
    kinds = forms.table.kinds[tokens.forms]
    words = np.flatnonzero(kinds <= Kind.CHARACTER)
    # A sign between a space and a word opens it.
    is_spaced = (tokens.starts > np.roll(tokens.ends, 1)) | (tokens.starts == 0) | (np.roll(kinds, 1) == Kind.END)
    is_opened = ~is_spaced[words] & is_spaced[words - 1] & (kinds[words - 1] > Kind.CHARACTER)
    starts = (tokens.starts + passages[owners(tokens.offsets)])[words - is_opened]
    offsets = np.searchsorted(starts, passages[[0, sources, -1]])
    bare = Units(forms.table.words[tokens.forms[words]], offsets, forms.words, range(1), range(1, 2))
    firsts = [at + start for text, at in zip(texts, passages.tolist(), strict=False) for start in sentence_starts(text)]
    sentences = np.unique(np.searchsorted(starts, [*firsts, passages[-1]]))
    return _Text(bare, starts, np.append(kinds[words - 1] > Kind.CHARACTER, True), sentences, passages)


def _clusters(units: Units) -> Ints:
    """Find a box for each dense cluster of points."""
    is_stop = units.counts() > max(MATCH.stop_count, MATCH.stop_share * len(units.words))
    places = np.flatnonzero(~is_stop[units.words])
    middle = int(np.searchsorted(places, units.offsets[1]))
    if min(middle, len(places) - middle) < MATCH.ngram:
        return np.empty((0, 4), np.int64)
    stems = number_strings({}, (name[: MATCH.stem_letters] for name in units.names))[units.words[places]]
    ngrams, *others = np.sort(sliding_window_view(stems, MATCH.ngram)).T
    for column in others:
        ngrams = number_keys(pack_all(ngrams, column))[0]
    points = _points(ngrams[: middle - MATCH.ngram + 1], ngrams[middle:]) + np.array([0, middle])
    points = points[_cluster(points, MATCH.near_radius, MATCH.near_points)[1]]
    labels, is_kept = _cluster(points, MATCH.far_radius, MATCH.far_points)
    order = np.flatnonzero(is_kept)[np.argsort(labels[is_kept], kind="stable")]
    firsts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    low, high = np.minimum.reduceat(points[order], firsts), np.maximum.reduceat(points[order], firsts)
    is_long = (high - low).min(axis=1) + 1 >= MATCH.far_points  # a word that repeats gives many points in one place
    return np.stack([places[low[is_long]], places[high[is_long] + MATCH.ngram - 1] + 1], axis=2).reshape(-1, 4)


def _points(ngrams: Ints, others: Ints) -> Ints:
    """Pair the places of equal n-grams, unless they are a formula."""
    size = int(max(ngrams.max(), others.max())) + 1
    counts = np.bincount(others, None, size)
    places = np.flatnonzero((np.bincount(ngrams, None, size) * counts <= MATCH.max_repeats)[ngrams])
    bounds = offsets_of(counts)
    partners = np.argsort(others, kind="stable")[ranges(bounds[ngrams[places]], bounds[ngrams[places] + 1])]
    return np.stack([np.repeat(places, counts[ngrams[places]]), partners], axis=1)


def _cluster(points: Ints, radius: int, fewest: int) -> tuple[Ints, Flags]:
    """Give each point its cluster, and tell whether that is large enough."""
    from scipy.spatial import KDTree  # slow to import, and seldom needed

    near = KDTree(points).query_pairs(radius, p=np.inf, output_type="ndarray")
    labels = components(near[:, 0], near[:, 1], len(points))
    return labels, np.bincount(labels)[labels] >= fewest


def _linked_sentences(text: _Text, scorer: Scorer, workers: Workers) -> Ints:
    """Find a box for each strong link of sentences, less the outer clauses that save nothing, such as "he wrote"."""
    middle, count = int(np.searchsorted(text.sentences, text.units.offsets[1])), len(text.sentences) - 1
    if not 0 < middle < count:
        return np.empty((0, 4), np.int64)
    units = text.units._replace(offsets=text.sentences, sources=range(middle), targets=range(middle, count))
    found = next(link_in_rounds(units, _QUOTATIONS, workers))
    is_strong = found.bits > naming_bits(middle, count - middle) + MATCH.beyond_chance
    links = found.links.take(is_strong & unrivalled(units, found.links))
    boxes = np.stack([*units.spans(links.sources), *units.spans(links.targets)], 1)
    signs = np.flatnonzero(text.after_sign)
    for edge in range(4):
        # Each sign in the span is tried in place of this edge.
        low, high = np.searchsorted(signs, boxes.T[edge - edge % 2 :][:2] + edge % 2)
        rows = np.repeat(np.arange(len(boxes)), high - low)
        tried = boxes[rows]
        tried[:, edge] = signs[ranges(low, high)]
        bits = scorer.saved(Spans(*tried.T[:2]), Spans(*tried.T[2:]), workers).mean(axis=0)
        order = np.argsort(bits, kind="stable")
        boxes[rows[order]] = tried[order]
    return boxes


def _widened(text: _Text, boxes: Ints, scorer: Scorer, workers: Workers) -> Ints:
    """Move each end of a box outwards as far as saves most bits, if possible to a sign. A cluster stops too early."""
    bounds, moves = text.units.offsets, product(range(MATCH.edge_reach), repeat=2)
    steps = np.array([(move, other) for move, other in moves if abs(move - other) <= MATCH.edge_skew])
    for edge, way in ((0, -1), (1, 1)):
        ends = np.clip(boxes[:, None, edge::2] + way * steps, bounds[:2], bounds[1:])
        inner = np.broadcast_to(boxes[:, None, edge::2] - way * MATCH.ngram, ends.shape)
        left, right = (Spans(*np.sort([inner[..., side].ravel(), ends[..., side].ravel()], axis=0)) for side in (0, 1))
        bits = scorer.saved(left, right, workers).mean(axis=0).reshape(len(boxes), -1)
        merits = bits + MATCH.at_sign * text.after_sign[ends].sum(axis=2) - MATCH.per_word * steps.sum(axis=1)
        boxes[:, edge::2] = ends[np.arange(len(boxes)), merits.argmax(axis=1)]
    return boxes
