"""Describe each edit: which rule it applies, what it looks like, and how far its place vouches for it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ncm.alignment.links import UNLINKED
from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import mix
from ncm.core.kernels import kernel, leaf
from ncm.edits.operations import Edits, Op, count_within, has_lacuna
from ncm.edits.order import TokenFeatures, is_word, span_at
from ncm.lexicon.analysis import ARTICLE, GROUPS, NEGATION, NUMBER, is_content
from ncm.text.keys import Kind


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


class EditFeatures(NamedTuple):
    shapes: Ints
    rules: Ints  # hash of the operation and the forms
    variants: Ints  # hash of the keys; of the plain forms for a change of case
    evidence: Floats  # from 0 to 1, that the two sides stand for each other here


@kernel
def describe_edits(tokens: TokenFeatures, edits: Edits) -> EditFeatures:
    count = len(edits.ops)
    features = EditFeatures(
        np.empty(count, np.int8), np.empty(count, np.int64), np.empty(count, np.int64), np.zeros(count, np.float32)
    )
    _describe(tokens, edits, features)
    return features


@leaf
def _describe(tokens: TokenFeatures, edits: Edits, features: EditFeatures) -> None:
    for at, op in enumerate(edits.ops):
        start, end, target_start, target_end = span_at(edits, at)
        if op == Op.MOVE:  # the rule is the block; what changes inside it has rules of its own
            target_start, target_end = start, end
        shape = _shape(tokens, op, start, end, target_start, target_end)
        compared = tokens.plains if shape == Shape.CASE else tokens.keys
        features.shapes[at] = shape.value
        features.rules[at] = _hash(tokens.forms, op, start, end, target_start, target_end)
        features.variants[at] = _hash(compared, shape.value, start, end, target_start, target_end)
        if shape == Shape.CASE:  # after a sign, case follows from the punctuation
            features.evidence[at] = start > 0 and is_word(tokens, start - 1) and is_word(tokens, target_start - 1)
        elif shape in (Shape.WORD, Shape.PHRASE):
            if has_lacuna(tokens, start - 1, end + 1) or has_lacuna(tokens, target_start - 1, target_end + 1):
                continue  # the rest of the word may be lost
            features.evidence[at] = _evidence(tokens, start, end, target_start, target_end)


@leaf
def _hash(numbers: Ints, seed: int, start: int, end: int, target_start: int, target_end: int) -> int:
    state = mix(mix(0, seed), end - start)
    for token in range(start, end):
        state = mix(state, numbers[token])
    for token in range(target_start, target_end):
        state = mix(state, numbers[token])
    return state


@leaf
def _shape(tokens: TokenFeatures, op: int, start: int, end: int, target_start: int, target_end: int) -> Shape:
    length, other_length = end - start, target_end - target_start
    words = count_within(tokens.kinds, start, end, 0, Kind.CHARACTER.value)
    words += count_within(tokens.kinds, target_start, target_end, 0, Kind.CHARACTER.value)
    if has_lacuna(tokens, start, end) or has_lacuna(tokens, target_start, target_end):
        return Shape.LACUNA
    if words == 0:
        return Shape.PUNCTUATION
    if op != Op.SUBSTITUTE:
        return Shape.ADDITION if op == Op.INSERT else Shape.OMISSION if op == Op.DELETE else Shape.TRANSPOSITION
    if words < length + other_length or max(length, other_length) > tokens.tuning.longest_phrase:
        return Shape.REWRITE
    if words > 2:
        return Shape.PHRASE
    if tokens.keys[start] != tokens.keys[target_start]:
        return Shape.WORD
    return Shape.TYPOGRAPHY if tokens.plains[start] == tokens.plains[target_start] else Shape.CASE


@leaf
def _is_loose_article(tokens: TokenFeatures, token: int) -> bool:
    partner = tokens.partners[token]
    return bool(tokens.groups[token] == ARTICLE and (partner == UNLINKED or tokens.partners[partner] != token))


@leaf
def _edge(tokens: TokenFeatures, token: int, other: int, step: int) -> float:
    """Rate how well the two tokens beside an edit bound it: best if they stand for each other."""
    tuning = tokens.tuning
    if tokens.partners[token] != other:  # an article comes and goes without changing what its noun stands for
        token += step * _is_loose_article(tokens, token)
        other += step * _is_loose_article(tokens, other)
    if not is_word(tokens, token) and not is_word(tokens, other):
        return 1.0
    if tokens.partners[token] == other or tokens.partners[other] == token:
        return (
            1.0
            if tokens.stems[token] == tokens.stems[other] or tokens.pmi[token] > tuning.firm_edge_pmi
            else tuning.weak_edge
        )
    # A word without a partner may be the rest of a phrase.
    loose = 0
    for beside in (token, other):
        loose += is_word(tokens, beside) and (
            tokens.partners[beside] == UNLINKED or tokens.pmi[beside] < tuning.loose_pmi
        )
    return tuning.open_edge - tuning.loose_edge * loose


@leaf
def _evidence(tokens: TokenFeatures, start: int, end: int, target_start: int, target_end: int) -> float:
    tuning, pmi = tokens.tuning, tokens.tuning.unlinked_pmi
    for token in range(start, end):
        if target_start <= tokens.partners[token] < target_end:
            pmi = max(pmi, tokens.posteriors[token] * tokens.pmi[token])
    # Before the first token of a shard, the index wraps round to a closing token: a sign, as it should be.
    edges = _edge(tokens, start - 1, target_start - 1, -1) + _edge(tokens, end, target_end, 1)
    extra_words = end - start + target_end - target_start - 2
    loose = _loose_content(tokens, start, end) + _loose_content(tokens, target_start, target_end)
    odds = tuning.base_odds + tuning.pmi_odds * min(pmi, tuning.max_pmi) + tuning.edge_odds * edges
    odds += tuning.loose_odds * loose + tuning.length_odds * extra_words
    if extra_words:  # two phrases that stand for each other agree in having content, and in being negated
        content = negated = 0  # of the two sides
        for first, last in ((start, end), (target_start, target_end)):
            content += count_within(tokens.groups, first, last, NUMBER, GROUPS) > 0
            negated += count_within(tokens.groups, first, last, NEGATION, NEGATION) > 0
        odds += tuning.unlike_odds * (int(content < 2) + int(negated == 1)) + tuning.negated_odds * (
            content == negated == 2
        )
    return float(1 / (1 + np.exp(-odds)))


@leaf
def _loose_content(tokens: TokenFeatures, start: int, end: int) -> int:
    """Count the unlinked content words near an edit, within its clause. They may be the rest of its phrase."""
    count = 0
    for step in (-1, 1):
        for distance in range(tokens.tuning.loose_reach):
            token = (start - 1 if step < 0 else end) + step * distance
            if not is_word(tokens, token):
                break
            partner = tokens.partners[token]
            count += is_content(tokens.groups[token]) and (partner == UNLINKED or tokens.partners[partner] != token)
    return count
