"""What becomes of each word of a pair on the other side."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Flags, Ints, Spans, offsets_of, owners, ranges
from ncm.text.passages import Status
from ncm.text.vocabulary import FormTable, Tokens

NO_EDIT = -1


class Outcome(IntEnum):
    """A word that is replaced has the row of its candidate instead."""

    KEPT = -1  # perhaps in another case or place
    OMITTED = -2
    REWORDED = -3  # it has no counterpart of its own in what stands there
    UNCOMPARED = -4  # it stands opposite a gap or a lacuna


class LinkedPairs(NamedTuple):
    """Some pairs with their tokens, source before target, and their edits without the moves."""

    pairs: pa.Table  # with at least `comparison` and `status`
    tokens: Tokens
    links: Ints  # for each token: the place of its partner among the tokens of the other side, or -1
    source: Spans  # of each edit
    target: Spans
    candidates: Ints  # for each edit, or -1
    is_lacuna: Flags


class Outcomes(NamedTuple):
    """For each token."""

    outcomes: Ints
    edits: Ints  # the one that it stands in
    partners: Ints  # of a kept word, among all tokens


def find_outcomes(linked: LinkedPairs, forms: FormTable) -> Outcomes:
    tokens, texts, keys = linked.tokens, owners(linked.tokens.offsets), forms.keys[linked.tokens.forms]
    is_paired, is_gap = (np.array(pc.equal(linked.pairs["status"], own)) for own in (Status.PAIRED, Status.GAP))
    of_edits = _edit_outcomes(linked, forms.is_word[tokens.forms], is_paired[texts[linked.source.starts] // 2])
    edits = np.full(len(keys), NO_EDIT, np.int32)
    for starts, ends in (linked.source, linked.target):
        edits[ranges(starts, ends)] = np.repeat(np.arange(len(starts)), ends - starts)
    partners = np.where(linked.links < 0, -1, tokens.offsets[texts ^ 1] + linked.links)
    (starts, ends), (target_starts, target_ends) = linked.source, linked.target
    is_single = (ends - starts == 1) & (target_ends - target_starts == 1)
    partners[starts[is_single]], partners[target_starts[is_single]] = target_starts[is_single], starts[is_single]
    # A word is kept also inside a phrase that changes, or if it has gone too far for a move.
    is_kept = (partners >= 0) & (keys[partners] == keys) & (partners[partners] == np.arange(len(keys)))
    outcomes = np.where(is_kept & is_paired[texts // 2], Outcome.KEPT, np.append(of_edits, Outcome.KEPT)[edits])
    outcomes[is_gap[texts // 2]] = Outcome.UNCOMPARED
    return Outcomes(outcomes, edits, partners)


def _edit_outcomes(linked: LinkedPairs, is_word: Flags, is_paired: Flags) -> Ints:
    source, target, words_before = linked.source, linked.target, offsets_of(is_word.astype(np.int8))
    gives, takes = (words_before[side.ends] > words_before[side.starts] for side in (source, target))
    is_one_sided = gives != takes
    # Two unrelated words in one slot are a deletion and an insertion.
    meets = (source.ends[:-1] == source.starts[1:]) & (target.ends[:-1] == target.starts[1:])
    halves = np.flatnonzero(meets & is_one_sided[:-1] & is_one_sided[1:] & (gives[:-1] != gives[1:]))
    is_one_sided[halves] = is_one_sided[halves + 1] = False
    return np.select(
        [linked.is_lacuna, is_one_sided, is_paired & (linked.candidates >= 0)],
        [Outcome.UNCOMPARED, Outcome.OMITTED, linked.candidates],
        Outcome.REWORDED,
    )


def tally_outcomes(linked: LinkedPairs, forms: FormTable) -> pa.Table:
    """Count the outcomes of each key, on each side of each comparison."""
    rows = np.flatnonzero(forms.is_word[linked.tokens.forms])
    texts = owners(linked.tokens.offsets)[rows]
    columns = {
        "word": forms.keys[linked.tokens.forms[rows]],
        "comparison": np.array(linked.pairs["comparison"])[texts // 2],
        "outcome": find_outcomes(linked, forms).outcomes[rows].astype(np.int32),
        "is_target": texts % 2 == 1,
    }
    counted = pa.table(columns).group_by([*columns], use_threads=False).aggregate([([], "count_all")])
    return counted.rename_columns({"count_all": "count"}).sort_by([(name, "ascending") for name in columns])
