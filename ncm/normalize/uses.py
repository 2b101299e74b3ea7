"""Read from a run what has become of each old word at its place."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Flags, Ints, offsets_of, owners, ranges
from ncm.core.hashing import number_keys, span_hashes
from ncm.normalize.thresholds import NORMALIZE
from ncm.store.reader import Store, token_spans
from ncm.text.columns import SPANS
from ncm.text.vocabulary import Tokens, number_strings

NO_RULE = -1


class Uses(NamedTuple):
    """Old words and phrases at their places, each with what has become of it."""

    starts: Ints  # in the old text
    ends: Ints
    olds: Ints
    news: Ints
    rules: Ints  # the rule that says so, if any
    new_capitals: Flags

    def take(self, rows: Ints | Flags) -> "Uses":
        return Uses._make(column[rows] for column in self)


class RunningText(NamedTuple):
    """Words in their order, with an empty one after each passage."""

    words: Ints
    places: Ints  # in the work, of each word


class Observed(NamedTuple):
    """Words and phrases are numbers of `keys`. The tokens of an old phrase have a space between them."""

    keys: list[str]
    old: RunningText
    capitals: Flags  # of each old word
    new: RunningText
    uses: Uses


def joined_uses(*parts: Uses) -> Uses:
    return Uses._make(map(np.concatenate, zip(*parts, strict=True)))


def observe_word_pairs(store: Store, rows: Ints, is_turned: Flags, key: Callable[[str], str]) -> Observed:
    """Take each of some pairs for one word of a running text."""
    pairs = store.tables.read("pairs", ["source", "target"]).take(rows)
    sides = (
        pc.if_else(is_turned, pairs["target"], pairs["source"]),
        pc.if_else(is_turned, pairs["source"], pairs["target"]),
    )
    (olds, old_forms), (news, new_forms) = (pd.factorize(side.to_pandas()) for side in sides)
    numbers, places = {"": 0}, np.arange(len(rows))
    old, new = (
        number_strings(numbers, [*map(key, old_forms)])[olds],
        number_strings(numbers, [*map(key, new_forms)])[news],
    )
    parts = [number_strings(numbers, text.split()) for text in [*numbers]]
    sizes = np.array([*map(len, parts)])
    bounds = offsets_of(sizes)
    words = np.concatenate(parts)[ranges(bounds[new], bounds[new + 1])]
    capitals = np.array([form[:1].isupper() for form in old_forms], bool)[olds]
    return Observed(
        [*numbers],
        RunningText(np.append(old, 0), np.append(places, 0)),
        np.append(capitals, False),
        RunningText(np.append(words, 0), np.append(places.repeat(sizes[new]), 0)),
        Uses(places, places + 1, old, new, np.full(len(rows), NO_RULE), capitals).take((old > 0) & (new > 0)),
    )


def observe_passages(store: Store, rows: Ints, is_turned: Flags, key: Callable[[str], str], trusted: bool) -> Observed:
    """Find the words that some pairs keep and those that they substitute. The target of a turned pair is old."""
    tokens, links = store.pair_tokens(rows)
    pairs = store.tables.read("pairs", ["source", "target", "edits", "place"]).take(rows)
    numbers, written, texts = {"": 0}, store.forms.written, owners(tokens.offsets)
    words = number_strings(numbers, [*map(key, written)])[tokens.forms]
    capitals = np.array([form[:1].isupper() for form in written], bool)[tokens.forms]
    is_old = texts % 2 == is_turned[texts // 2]

    spans, rules, pair_rows = _substitutions(store, pairs["edits"], tokens, is_turned, trusted)
    starts, ends, new_starts, new_ends = spans
    (kinds, examples), keys = number_keys(span_hashes(words, starts, ends)), [*numbers]
    phrases = [" ".join(keys[word] for word in words[starts[at] : ends[at]].tolist()) for at in examples.tolist()]
    olds = number_strings(numbers, phrases)[kinds]
    new_texts = pc.if_else(is_turned, pairs["source"], pairs["target"]).combine_chunks()
    kinds, examples = number_keys(span_hashes(words, new_starts, new_ends))
    spelt = (
        new_texts[pair_rows[at]].as_py()[tokens.starts[new_starts[at]] : tokens.ends[new_ends[at] - 1]]
        for at in examples.tolist()
    )
    news = number_strings(numbers, [*map(key, spelt)])[kinds]
    changed = Uses(starts, ends, olds, news, rules, capitals[new_starts])

    is_free = is_old & (links >= 0) & (words > 0)
    is_free[ranges(starts, ends)] = False
    places = np.flatnonzero(is_free)
    partners = tokens.offsets[texts[places] ^ 1] + links[places]
    kept = Uses(places, places + 1, words[places], words[places], np.full(len(places), NO_RULE), capitals[partners])
    uses, in_old = (
        joined_uses(changed, kept.take(words[partners] == words[places])),
        offsets_of(is_old.astype(np.int32)),
    )
    # A passage that stands against several versions counts once.
    is_first = ~pd.Series(pc.dictionary_encode(new_texts).indices).duplicated().to_numpy() | trusted
    in_work = pd.factorize(np.array(pairs["place"]))[0].astype(np.int32)[texts // 2]
    is_new = ~is_old & is_first[texts // 2]
    return Observed(
        [*numbers],
        RunningText(words[is_old], in_work[is_old]),
        capitals[is_old],
        RunningText(words[is_new], in_work[is_new]),
        uses._replace(starts=in_old[uses.starts], ends=in_old[uses.ends]),
    )


def _substitutions(
    store: Store, programs: pa.ChunkedArray, tokens: Tokens, is_turned: Flags, trusted: bool
) -> tuple[Ints, Ints, Ints]:
    """Give four rows of the old and new tokens' spans, and the rule and the pair of each."""
    edits, pairs = pc.list_flatten(programs), np.array(pc.list_parent_indices(programs), np.int64)
    rules = np.array(pc.struct_field(edits, "rule"), np.int64)
    spans = np.vstack(token_spans(tokens, pairs, *(np.array(pc.struct_field(edits, name)) for name in SPANS)))
    spans = np.where(is_turned[pairs], spans[[2, 3, 0, 1]], spans)
    is_move = (store.rules["op"] == "move").to_numpy()[rules]
    spans, rules, pairs = spans[:, ~is_move], rules[~is_move], pairs[~is_move]
    if trusted:
        _attach_leftovers(spans, store.forms.table.is_word[tokens.forms])
        spans, rows = _word_for_word(spans)
        rules, pairs = rules[rows], pairs[rows]
    sizes = spans[[1, 3]] - spans[[0, 2]]
    is_short = (
        (sizes > 0).all(axis=0) & (sizes[0] <= NORMALIZE.longest_division) & (sizes[1] <= NORMALIZE.longest_phrase)
    )
    return spans[:, is_short], rules[is_short], pairs[is_short]


def _attach_leftovers(spans: Ints, is_word: Flags) -> None:
    """Give a word that is added or omitted to a substitution that it touches: hamma is "haben wir", not "haben"."""
    is_one_sided = (spans[0] == spans[1]) | (spans[2] == spans[3])
    has_word = is_word[np.where(spans[0] == spans[1], spans[2], spans[0])]
    for row in np.flatnonzero(is_one_sided & has_word).tolist():
        for other, own_edge, other_edge in ((row - 1, 0, 1), (row + 1, 1, 0)):
            is_substitution = 0 <= other < len(has_word) and not is_one_sided[other]
            if is_substitution and (spans[own_edge::2, row] == spans[other_edge::2, other]).all():
                spans[other_edge::2, other] = spans[other_edge::2, row]
                break


def _word_for_word(spans: Ints) -> tuple[Ints, Ints]:
    """Cut substitutions that have as many words on each side into those, and give the row that each comes from."""
    sizes = spans[1] - spans[0]
    is_cut = (sizes == spans[3] - spans[2]) & (sizes > 1)
    counts = np.where(is_cut, sizes, 1)
    rows = owners(offsets_of(counts))
    steps, cut = ranges(np.zeros_like(counts), counts), spans[:, rows]
    return np.where(is_cut[rows], cut[[0, 0, 2, 2]] + steps + np.array([[0], [1], [0], [1]]), cut), rows
