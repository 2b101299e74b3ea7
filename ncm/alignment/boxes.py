"""The pairs of spans that a word link may grow into: those that cut no firm link (as in Och and Ney 2004)."""

from typing import NamedTuple

import numpy as np

from ncm.alignment.links import UNLINKED, WordLinks
from ncm.alignment.model import Model
from ncm.alignment.similarity import similarity, similarity_scratch
from ncm.alignment.thresholds import SPANS, SpanThresholds
from ncm.alignment.word_features import WordFeatures
from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import mix
from ncm.core.kernels import leaf
from ncm.lexicon.analysis import ARTICLE, CONJUNCTION, NEGATION, is_content
from ncm.text.vocabulary import FormTable, Tokens

Box = tuple[int, int, int, int]
"""The start and end of a span of the source, and of one of the target."""

MAX_BOXES = (SPANS.longest_phrase * (SPANS.longest_phrase + 1) // 2) ** 2  # around one link

# The role of a token
CLOSED = 0  # no span takes it in: a sign, a copied content word, or a word that has its span
LOOSE = 1  # it heads no firm link
CHANGED = 2  # it heads a firm link to another word
KIN = 3  # it heads a link to a form of itself


class Grid(NamedTuple):
    """The tokens of a shard, with their word links."""

    words: Ints
    stems: Ints
    groups: Ints
    roles: Ints
    partners: Ints
    posteriors: Floats
    pmi: Floats
    tuning: SpanThresholds


def grid_of(tokens: Tokens, links: WordLinks, forms: FormTable, model: Model) -> Grid:
    words, roles = forms.words[tokens.forms], np.where(forms.is_word, LOOSE, CLOSED).astype(np.int8)[tokens.forms]
    grid = Grid(words, model.features.stems[words], model.features.groups[words], roles, *links, SPANS)
    _assign_roles(grid, model.features, model.letter_costs, similarity_scratch())
    return grid


@leaf
def is_head(grid: Grid, token: int) -> bool:
    return bool(grid.partners[token] != UNLINKED and grid.partners[grid.partners[token]] == token)


@leaf
def _assign_roles(grid: Grid, features: WordFeatures, costs: Floats, scratch: Floats) -> None:
    tuning = grid.tuning
    for token, partner in enumerate(grid.partners):
        if partner < token or grid.roles[token] == CLOSED or not is_head(grid, token):
            continue
        word, other, role = grid.words[token], grid.words[partner], LOOSE
        if grid.stems[token] == grid.stems[partner]:
            role = CLOSED if word == other and is_content(grid.groups[token]) else KIN
        elif grid.groups[token] == grid.groups[partner] == NEGATION:
            role = CHANGED
        elif grid.posteriors[token] >= tuning.min_posterior and grid.pmi[token] >= tuning.min_pmi:
            role = KIN if similarity(features, costs, word, other, scratch) >= tuning.kin else CHANGED
        grid.roles[token] = grid.roles[partner] = role


@leaf
def box_at(boxes: Ints, row: int) -> Box:
    return boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3]


@leaf
def box_of(grid: Grid, head: int) -> Box:
    partner = int(np.int64(grid.partners[head]))
    return head, head + 1, partner, partner + 1


@leaf
def sides_of(box: Box) -> tuple[Box, Box]:
    """Give a box as it is, and as its target sees it."""
    return box, (box[2], box[3], box[0], box[1])


@leaf
def list_boxes(grid: Grid, head: int, boxes: Ints) -> int:
    """Write the boxes of more than two words around the link of a source token, and count them."""
    partner, longest, count = box_of(grid, head)[2], grid.tuning.longest_phrase, 0
    low, high = _furthest(grid, head, -1), _furthest(grid, head, 1) + 1
    other_low, other_high = _furthest(grid, partner, -1), _furthest(grid, partner, 1) + 1
    for start in range(low, head + 1):
        for end in range(head + 1, min(high, start + longest) + 1):
            for other_start in range(other_low, partner + 1):
                for other_end in range(partner + 1, min(other_high, other_start + longest) + 1):
                    box = start, end, other_start, other_end
                    if end - start + other_end - other_start > 2 and _cuts_no_link(grid, box):
                        boxes[count, 0], boxes[count, 1], boxes[count, 2], boxes[count, 3] = box
                        count += 1
    return count


@leaf
def _furthest(grid: Grid, head: int, step: int) -> int:
    """Find the last token on one side of a head that may share its span.

    A link that crosses the head's may. One that runs beside it may not, if either is between kin: they are two edits.
    """
    at, longest = head, grid.tuning.longest_phrase
    while abs(at + step - head) < longest and grid.roles[at + step] != CLOSED:  # a text ends in a closed token
        at += step
        if grid.roles[at] != LOOSE:
            distance = grid.partners[at] - grid.partners[head]
            if abs(distance) >= longest or (distance * step > 0 and not grid.roles[at] == grid.roles[head] == CHANGED):
                return at - step
    return at


@leaf
def _cuts_no_link(grid: Grid, box: Box) -> bool:
    for start, end, other_start, other_end in sides_of(box):
        for token in range(start, end):
            if grid.roles[token] != LOOSE and not other_start <= grid.partners[token] < other_end:
                return False
    return True


@leaf
def other_links(grid: Grid, head: int, box: Box) -> int:
    """Count the firm links in a box, beside that of its head."""
    count = 0
    for token in range(box[0], box[1]):
        count += token != head and grid.roles[token] != LOOSE
    return count


@leaf
def has_free_edge(grid: Grid, head: int, box: Box) -> bool:
    """Does a side begin or end in a word that comes and goes by itself? "And the LORD" for "Yahweh" is no phrase.

    That is an article, or a conjunction unless the head is a grammatical word too, as in "even if" for "though".
    """
    for edge in (box[0], box[1] - 1, box[2], box[3] - 1):
        if grid.groups[edge] == ARTICLE or (grid.groups[edge] == CONJUNCTION and is_content(grid.groups[head])):
            return True
    return False


@leaf
def box_key(grid: Grid, box: Box) -> int:
    """Hash a box by its stems, so that all forms of a phrase count together; by its words, if their form changes."""
    numbers, key = grid.stems, mix(0, box[1] - box[0])
    for token in range(box[0], box[1]):
        if grid.roles[token] == KIN and is_content(grid.groups[token]):
            numbers, key = grid.words, mix(1, box[1] - box[0])
    for start, end, _, _ in sides_of(box):
        for token in range(start, end):
            key = mix(key, numbers[token])
    return key
