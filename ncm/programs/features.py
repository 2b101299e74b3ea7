"""Describe each edit: which rule it applies, what it looks like, and how far its place vouches for it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ncm.arrays.kernels import Floats, Ints, kernel, leaf
from ncm.arrays.tables import mix
from ncm.channel.lexicon import ARTICLE, NEGATION, NUMBER
from ncm.channel.links import UNLINKED, Links
from ncm.programs.edits import Edits, Op, has_lacuna
from ncm.programs.units import LONGEST_PHRASE, Facts, is_word

_NEAR = 3


class Shape(IntEnum):
    """What can be said of a rule without knowing its language. The first three may be variants."""

    WORD = 0
    PHRASE = 1
    CASE = 2
    TYPOGRAPHY = 3  # another apostrophe or encoding, or diacritics that the user folds away
    PUNCTUATION = 4
    ADDITION = 5
    OMISSION = 6
    TRANSPOSITION = 7
    REWRITE = 8
    LACUNA = 9


class Features(NamedTuple):
    shapes: Ints
    rules: Ints  # hash of the operation and the forms
    variants: Ints  # hash of the keys; of the plain forms for a change of case
    evidence: Floats  # from 0 to 1, that the two sides stand for each other here


@kernel
def describe_edits(facts: Facts, links: Links, edits: Edits) -> Features:
    count = len(edits.ops)
    features = Features(
        np.empty(count, np.int8), np.empty(count, np.int64), np.empty(count, np.int64), np.zeros(count, np.float32)
    )
    _describe(facts, links, edits, features)
    return features


@leaf
def _describe(facts: Facts, links: Links, edits: Edits, features: Features) -> None:
    for at, op in enumerate(edits.ops):
        start, end, other_start, other_end = (
            edits.starts[at],
            edits.ends[at],
            edits.other_starts[at],
            edits.other_ends[at],
        )
        if op == Op.MOVE:  # the rule is the block; what changes inside it has rules of its own
            other_start, other_end = start, end
        shape = _shape(facts, op, start, end, other_start, other_end)
        compared = facts.plains if shape == Shape.CASE else facts.keys
        features.shapes[at] = shape.value
        features.rules[at] = _hash(facts.forms, op, start, end, other_start, other_end)
        features.variants[at] = _hash(compared, shape.value, start, end, other_start, other_end)
        if shape == Shape.CASE:  # after a sign, case follows from the punctuation
            features.evidence[at] = start > 0 and is_word(facts, start - 1) and is_word(facts, other_start - 1)
        elif shape in (Shape.WORD, Shape.PHRASE):
            features.evidence[at] = _evidence(facts, links, start, end, other_start, other_end)


@leaf
def _hash(numbers: Ints, seed: int, start: int, end: int, other_start: int, other_end: int) -> int:
    state = mix(mix(0, seed), end - start)
    for token in range(start, end):
        state = mix(state, numbers[token])
    for token in range(other_start, other_end):
        state = mix(state, numbers[token])
    return state


@leaf
def _count_words(facts: Facts, start: int, end: int) -> int:
    count = 0
    for token in range(start, end):
        count += is_word(facts, token)
    return count


@leaf
def _shape(facts: Facts, op: int, start: int, end: int, other_start: int, other_end: int) -> Shape:
    length, other_length = end - start, other_end - other_start
    words = _count_words(facts, start, end) + _count_words(facts, other_start, other_end)
    if has_lacuna(facts, start, end) or has_lacuna(facts, other_start, other_end):
        return Shape.LACUNA
    if words == 0:
        return Shape.PUNCTUATION
    if op != Op.SUBSTITUTE:
        return Shape.ADDITION if op == Op.INSERT else Shape.OMISSION if op == Op.DELETE else Shape.TRANSPOSITION
    if words < length + other_length or max(length, other_length) > LONGEST_PHRASE:
        return Shape.REWRITE
    if words > 2:
        return Shape.PHRASE
    if facts.keys[start] != facts.keys[other_start]:
        return Shape.WORD
    return Shape.TYPOGRAPHY if facts.plains[start] == facts.plains[other_start] else Shape.CASE


@leaf
def _is_loose_article(facts: Facts, links: Links, token: int) -> bool:
    partner = links.partners[token]
    return bool(facts.groups[token] == ARTICLE and (partner == UNLINKED or links.partners[partner] != token))


@leaf
def _edge(facts: Facts, links: Links, token: int, other: int, step: int) -> float:
    """How well the two tokens beside an edit bound it: best if they stand for each other."""
    if links.partners[token] != other:  # an article comes and goes without changing what its noun stands for
        token += step * _is_loose_article(facts, links, token)
        other += step * _is_loose_article(facts, links, other)
    if not is_word(facts, token) and not is_word(facts, other):
        return 1.0
    if links.partners[token] == other or links.partners[other] == token:
        return 1.0 if facts.stems[token] == facts.stems[other] or links.supports[token] > 4 else 0.6
    # A word without a partner may be the rest of a phrase.
    loose = 0
    for beside in (token, other):
        loose += is_word(facts, beside) and (links.partners[beside] == UNLINKED or links.supports[beside] < 2)
    return 0.5 - 0.25 * loose


@leaf
def _evidence(facts: Facts, links: Links, start: int, end: int, other_start: int, other_end: int) -> float:
    support = -2.0
    for token in range(start, end):
        if other_start <= links.partners[token] < other_end:
            support = max(support, links.strengths[token] * links.supports[token])
    # Before the first token of a shard, the index wraps round to a closing token: a sign, as it should be.
    edges = _edge(facts, links, start - 1, other_start - 1, -1) + _edge(facts, links, end, other_end, 1)
    extra_words = end - start + other_end - other_start - 2
    loose = _loose_content(facts, links, start, end) + _loose_content(facts, links, other_start, other_end)
    odds = -6.2 + 0.3 * min(support, 8.0) + 3.8 * edges - 0.8 * loose - 0.15 * extra_words
    if extra_words:  # two phrases that stand for each other agree in having content, and in being negated
        content, other_content = _has_content(facts, start, end), _has_content(facts, other_start, other_end)
        negated, other_negated = _is_negated(facts, start, end), _is_negated(facts, other_start, other_end)
        odds -= 1.5 * (not (content and other_content)) + 1.5 * (negated != other_negated)
        if negated and other_negated and content and other_content:
            odds = max(odds, 3.0)
    return float(1 / (1 + np.exp(-odds)))


@leaf
def _loose_content(facts: Facts, links: Links, start: int, end: int) -> int:
    """Content words without a partner near an edit, within its clause. They may be the rest of its phrase."""
    count = 0
    for step in (-1, 1):
        for distance in range(_NEAR):
            token = (start - 1 if step < 0 else end) + step * distance
            if not is_word(facts, token):
                break
            partner = links.partners[token]
            count += facts.groups[token] >= NUMBER and (partner == UNLINKED or links.partners[partner] != token)
    return count


@leaf
def _has_content(facts: Facts, start: int, end: int) -> bool:
    found = False
    for token in range(start, end):
        found |= facts.groups[token] >= NUMBER
    return found


@leaf
def _is_negated(facts: Facts, start: int, end: int) -> bool:
    found = False
    for token in range(start, end):
        found |= facts.groups[token] == NEGATION
    return found
