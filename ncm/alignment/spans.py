"""Grow each word link into the largest box that is likely to be a whole, which gives links between spans.

Three things can speak for a box: the phrase table, the posteriors of its words, and what its words are.
A link that grows into nothing makes no span if it is weak, or is known as a piece of a phrase.
"""

import numpy as np

from ncm.alignment.boxes import (
    CHANGED,
    CLOSED,
    KIN,
    LOOSE,
    MAX_BOXES,
    Box,
    Grid,
    box_at,
    box_of,
    grid_of,
    has_free_edge,
    is_head,
    list_boxes,
    other_links,
    sides_of,
)
from ncm.alignment.fusion import is_fusion
from ncm.alignment.links import UNLINKED, SpanLinks, WordLinks
from ncm.alignment.model import Model, Phrases
from ncm.alignment.phrases import is_change, is_piece, phrase_share
from ncm.alignment.word_features import WordFeatures
from ncm.core.arrays import Ints
from ncm.core.kernels import leaf
from ncm.lexicon.analysis import ARTICLE, NEGATION, is_content
from ncm.text.vocabulary import FormTable, Tokens


def link_spans(tokens: Tokens, links: WordLinks, forms: FormTable, model: Model) -> tuple[SpanLinks, WordLinks]:
    """Link the spans of a shard, and give its word links again: the loose words of a span are attached to its head."""
    grid = grid_of(tokens, WordLinks._make(column.copy() for column in links), forms, model)
    rows = np.empty((len(SpanLinks._fields), len(tokens.forms) // 2), np.int64)
    count = _grow_all(grid, model.phrases, model.features, tokens.offsets, np.empty((MAX_BOXES, 4), np.int64), rows)
    return SpanLinks._make(rows[:, :count].copy()), WordLinks(grid.partners, grid.posteriors, grid.pmi)


@leaf
def _grow_all(grid: Grid, phrases: Phrases, features: WordFeatures, offsets: Ints, boxes: Ints, rows: Ints) -> int:
    count = 0
    for text in range(0, len(offsets) - 1, 2):
        first = count
        for head in range(offsets[text], offsets[text + 1]):
            if not is_head(grid, head) or (count > first and head < rows[1, count - 1]):
                continue
            may_grow = is_change(grid, head) or (grid.groups[head] == NEGATION and grid.roles[head] != CLOSED)
            box, posterior, choices = box_of(grid, head), 0.0, list_boxes(grid, head, boxes) if may_grow else 0
            if choices:
                box, posterior = _best_box(grid, phrases, features, head, boxes[:choices])
            if posterior:
                _close(grid, head, box, posterior)
                while count > first and rows[0, count - 1] >= box[0]:  # it has taken in those links
                    count -= 1
            elif grid.roles[head] == LOOSE:
                continue
            elif grid.roles[head] == CHANGED and is_piece(grid, phrases, head, box):
                _weaken(grid, head)
                continue
            rows[0, count], rows[1, count], rows[2, count], rows[3, count] = box
            rows[4, count], count = head, count + 1
    return count


@leaf
def _best_box(grid: Grid, phrases: Phrases, features: WordFeatures, head: int, boxes: Ints) -> tuple[Box, float]:
    """Choose the largest likely box around a link, with its probability; or else the link alone, with 0."""
    best, best_size, best_posterior = box_of(grid, head), 0, 0.0
    for row in range(len(boxes)):
        box = box_at(boxes, row)
        size = box[1] - box[0] + box[3] - box[2]
        if size >= best_size:
            is_sure = _is_fused(grid, features, box) or _is_turned(grid, box)
            posterior = 1.0 if is_sure else _posterior(grid, phrases, head, box)
            if posterior and (size > best_size or posterior > best_posterior):
                best, best_size, best_posterior = box, size, posterior
    return best, best_posterior


@leaf
def _posterior(grid: Grid, phrases: Phrases, head: int, box: Box) -> float:
    """Give the probability that a box is a whole, or 0 if it is too low."""
    if is_piece(grid, phrases, head, box):
        return 0.0
    share, attached, rival = phrase_share(grid, phrases, head, box), 1.0, 0.0
    for start, end, other_start, other_end in sides_of(box):
        for token in range(start, end):
            posterior, is_inside = grid.posteriors[token], other_start <= grid.partners[token] < other_end
            if not is_inside:
                rival = max(rival, posterior * (not is_head(grid, token)))
            if token != head and token != grid.partners[head]:
                # Beside another word, a content word is likelier to be its rest than to have been added.
                is_eager = is_content(grid.groups[token]) and grid.roles[head] != KIN
                least = grid.tuning.min_attached_content if is_eager else grid.tuning.min_attached_firmly
                is_attached = is_inside and not is_head(grid, token) and posterior >= least
                attached = min(attached, posterior * is_attached)
    if share >= max(rival, grid.tuning.joint_share if other_links(grid, head, box) else grid.tuning.phrase_share):
        return share
    return attached * (grid.roles[head] != LOOSE and not has_free_edge(grid, head, box))


@leaf
def _is_fused(grid: Grid, features: WordFeatures, box: Box) -> bool:
    """Is one side a single word that writes the words of the other together?"""
    for start, end, other_start, other_end in sides_of(box):
        if end - start == 1 and is_fusion(features, grid.words[start], grid.words[other_start:other_end], grid.tuning):
            return True
    return False


@leaf
def _is_turned(grid: Grid, box: Box) -> bool:
    """Does a negation change sides with a content word? deferred not/did not delay, or without loss of time."""
    for start, end, other_start, other_end in sides_of(box):
        negation, last = grid.partners[end - 1], other_end - 1
        if end - start != 2 or grid.groups[end - 1] != NEGATION or not other_start <= negation <= other_start + 1:
            continue
        is_turned = (
            grid.groups[negation] == NEGATION and is_content(grid.groups[start]) and is_content(grid.groups[last])
        )
        for token in range(other_start, last):
            is_auxiliary = grid.groups[token] != ARTICLE and not is_content(grid.groups[token])
            may_join = is_auxiliary or (token > negation and grid.roles[last] == LOOSE)
            is_turned &= token == negation or (grid.roles[token] == LOOSE and may_join)
        if is_turned:
            return True
    return False


@leaf
def _close(grid: Grid, head: int, box: Box, posterior: float) -> None:
    """Attach the loose words of a box to its head's link, and keep other spans from taking any."""
    for side, (start, end, other_start, other_end) in enumerate(sides_of(box)):
        for token in range(start, end):
            partner = grid.partners[token]
            if not (is_head(grid, token) and other_start <= partner < other_end):
                if is_head(grid, token):
                    grid.partners[partner], grid.posteriors[partner], grid.pmi[partner] = UNLINKED, 0, 0
                grid.partners[token] = head if side else grid.partners[head]
                grid.posteriors[token], grid.pmi[token] = posterior, 0
            grid.roles[token] = CLOSED


@leaf
def _weaken(grid: Grid, head: int) -> None:
    for token in (head, box_of(grid, head)[2]):
        grid.roles[token], grid.posteriors[token] = LOOSE, grid.tuning.piece_posterior
