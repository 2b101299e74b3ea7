"""What every finding is drawn from: the pairs of a run and their edits, as spans of tokens."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.audits.texts import Texts
from ncm.conditions.symbols import symbols_of
from ncm.core.arrays import Flags, Floats, Ints, Spans, offsets_of, pack_all, ranges
from ncm.core.hashing import number_keys
from ncm.edits.operations import Op
from ncm.lexicon.edit_types import Is, types_that
from ncm.store.reader import Store
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.text.sections import divide

OTHER_SIDE = {"source": "target", "target": "source"}
RULE = ["source", "target", "class", "type"]
_PAIR_COLUMNS = ["comparison", "place", "status", "pairing", *IDS, "source_words", "target_words"]
_BATCH_SIZE = 30_000


class StoredEdits(NamedTuple):
    """Edits as spans of tokens, in the order of their pairs and sources."""

    pairs: Ints
    rules: Ints
    starts: Ints
    ends: Ints
    target_starts: Ints
    target_ends: Ints

    @property
    def source(self) -> Spans:
        return Spans(self.starts, self.ends)

    @property
    def target(self) -> Spans:
        return Spans(self.target_starts, self.target_ends)

    @property
    def is_one_for_one(self) -> Flags:
        return np.asarray((self.ends - self.starts == 1) & (self.target_ends - self.target_starts == 1))

    def take(self, rows: Ints | Flags | slice) -> "StoredEdits":
        return StoredEdits(*(field[rows] for field in self))

    def joined(self, texts: Texts, most_between: int) -> tuple[Ints, "StoredEdits"]:
        """Join the edits that have at most so many words between them: each edit's run, and each run's span."""
        opens = np.ones(len(self.pairs), bool)
        between = texts.word_count(self.ends[:-1], self.starts[1:])
        other_between = texts.word_count(self.target_ends[:-1], self.target_starts[1:])
        is_apart = (np.maximum(between, other_between) > most_between) | (
            self.target_ends[:-1] > self.target_starts[1:]
        )
        opens[1:] = (np.diff(self.pairs) != 0) | is_apart
        firsts = np.flatnonzero(opens)
        lasts = np.append(firsts, len(opens))[1:] - 1
        return np.cumsum(opens) - 1, self.take(firsts)._replace(
            ends=self.ends[lasts], target_ends=self.target_ends[lasts]
        )

    def seen_from(self, side: str) -> "StoredEdits":
        """Turn the edits so that `side` is their source."""
        return self if side == "source" else StoredEdits(self.pairs, self.rules, *self.target, *self.source)


class Batch(NamedTuple):
    """The pairs and edits of some whole comparisons."""

    pairs: slice
    edits: slice


@dataclass(frozen=True)
class MinedCorpus:
    comparisons: pd.DataFrame  # the names of the two versions
    pairs: pd.DataFrame  # by comparison: _PAIR_COLUMNS, the stored row, the section, and of each side the
    # number of its text and whether it continues a paragraph
    sections: pd.DataFrame
    rules: pd.DataFrame
    edits: StoredEdits
    prices: Floats  # of each edit, in the run's code
    is_accidental: Flags  # for each edit
    lacunae: StoredEdits  # the edits that stand for lost text, which are not among the others
    texts: Texts
    directed: Flags  # for each comparison: is it known that its source came first?

    @cached_property
    def is_paired(self) -> Flags:
        return np.asarray(self.pairs["status"] == "paired")

    @cached_property
    def is_shared(self) -> Flags:
        """For each edit: do both versions have its passage?"""
        return self.is_paired[self.edits.pairs]

    @cached_property
    def is_case_rule(self) -> Flags:
        return np.asarray(self.rules["type"] == "case")

    @cached_property
    def ops(self) -> Ints:
        codes = pd.Index([op.name.lower() for op in Op]).get_indexer(pd.Index(self.rules["op"]))
        return codes.astype(np.int8)[self.edits.rules]

    @cached_property
    def is_move(self) -> Flags:
        return np.asarray(self.ops == Op.MOVE)

    @cached_property
    def is_half(self) -> Flags:
        """For each edit: is it half of an exchange of two unrelated words, which is a deletion and an insertion?"""
        edits, is_word = self.edits, self.texts.is_word
        meets = (edits.pairs[1:] == edits.pairs[:-1]) & (edits.starts[1:] == edits.ends[:-1])
        meets &= (self.ops[:-1] == Op.DELETE) & (self.ops[1:] == Op.INSERT)
        meets &= is_word[edits.starts[:-1]] & is_word[edits.target_starts[1:]]
        return np.asarray((np.append(meets, False) | np.append(False, meets))[: len(self.ops)])

    def column(self, name: str) -> Ints:
        return self.pairs[name].to_numpy()

    def written_bits(self, edits: StoredEdits) -> Floats:
        """Sum the self-information of both sides of each edit."""
        return self.texts.information.of(edits.source) + self.texts.information.of(edits.target)

    def batches(self) -> Iterator[Batch]:
        """Cut the corpus between comparisons, so that work on one batch needs no memory for the others."""
        comparisons = self.column("comparison")
        bounds = np.append(np.unique(np.searchsorted(comparisons, comparisons[::_BATCH_SIZE])), len(comparisons))
        for start, end in pairwise(bounds.tolist()):
            yield Batch(slice(start, end), slice(*np.searchsorted(self.edits.pairs, [start, end]).tolist()))

    def versions_of(self, comparisons: Ints, **columns: Any) -> pd.DataFrame:
        """Make a table that opens with the versions of some comparisons."""
        values = {name: getattr(column, "array", column) for name, column in columns.items()}
        return self.comparisons.take(comparisons).reset_index(drop=True).assign(**values)

    def places_of(self, pairs: Ints, **columns: Any) -> pd.DataFrame:
        """Make a table that opens with the versions and ids of some pairs, and closes with their numbers."""
        ids = {name: self.pairs[name].take(pairs) for name in IDS}
        return self.versions_of(self.column("comparison")[pairs], **ids, **columns, pair=pairs)


def read_mined(store: Store) -> MinedCorpus:
    """Read the pairs and edits of a run. An edit is taken for accidental by its type alone."""
    stored, comparisons = store.tables.read("pairs"), store.comparisons
    strings, tokens, sources, targets = store.distinct_texts(stored)
    classes = store.tables.read("forms", ["word_class"])["word_class"].to_pylist()
    symbols = symbols_of(store.forms.written, classes, store.language())
    texts = Texts(strings, tokens, store.forms, store.lexicon[: len(store.forms.keys)], symbols)
    pairs = stored.select(_PAIR_COLUMNS).to_pandas().assign(source=sources, target=targets)
    pairs = pairs.assign(**{f"{side}_continues": _continues(stored, side) for side in OTHER_SIDE})
    pairs = pairs.sort_values("comparison", kind="stable").reset_index(names="row")
    pairs["section"], sections = divide(pairs)

    flat = pc.list_flatten(stored["edits"])
    offsets, order = offsets_of(np.array(pc.list_value_length(stored["edits"]))), pairs["row"].to_numpy()
    rows = ranges(offsets[order], offsets[order + 1])
    numbers = np.array(pc.struct_field(flat, "rule"), np.int32)[rows]
    owners = np.repeat(np.arange(len(order), dtype=np.int32), np.diff(offsets)[order])
    holders = (pairs[name.partition("_")[0]].to_numpy()[owners] for name in SPANS)
    characters = (np.array(pc.struct_field(flat, name), np.int32)[rows] for name in SPANS)
    edits = StoredEdits(owners, numbers, *map(texts.token_at, holders, characters))
    is_lost = store.rules["lacuna"].to_numpy()[numbers]
    edits, lacunae = edits.take(~is_lost), edits.take(is_lost)
    numbers, rules = _own_rules(store.rules, edits.rules, pairs["comparison"].to_numpy()[edits.pairs])
    return MinedCorpus(
        comparisons=comparisons[VERSIONS],
        pairs=pairs,
        sections=sections,
        rules=rules,
        edits=edits._replace(rules=numbers),
        prices=np.array(pc.struct_field(flat, "bits"))[rows[~is_lost]],
        is_accidental=np.asarray(rules["type"].isin(types_that(Is.ACCIDENTAL)))[numbers],
        lacunae=lacunae,
        texts=texts,
        directed=comparisons["directed"].to_numpy(bool),
    )


def _continues(stored: pa.Table, side: str) -> Flags:
    """Does each side go on with a paragraph? Format 1 tells that only by ids such as L12:2."""
    flags = stored[f"{side}_continues"]
    if flags.null_count:
        flags = pc.match_substring_regex(stored[f"{side}_id"], r"^[^+]*:([2-9]|\d\d+)($|\+)")
    return np.array(flags, bool)


def _own_rules(rules: pd.DataFrame, numbers: Ints, comparisons: Ints) -> tuple[Ints, pd.DataFrame]:
    """Number the rules anew, so that one of a shared book has a row for each comparison that uses it."""
    if (rules["comparison"] >= 0).all():
        return numbers, rules
    own, firsts = number_keys(pack_all(comparisons, numbers))
    table = rules.take(numbers[firsts]).reset_index(drop=True)
    return own, table.assign(comparison=comparisons[firsts], count=np.bincount(own))
