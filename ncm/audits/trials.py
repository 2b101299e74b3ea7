"""Follow rules through the text: each place where one could have been applied, and what happened there."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.mined import Batch, MinedCorpus, StoredEdits
from ncm.audits.texts import Texts
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints, ranges
from ncm.core.hashing import mix_all, number_keys, pack_all, span_hashes
from ncm.core.matrices import cells_of


class Outcome(IntEnum):
    APPLIED = 0
    KEPT = 1
    OTHER = 2


class Habits(NamedTuple):
    """The rules worth following. One habit covers a rule with and without the capital that opens a clause."""

    table: pd.DataFrame  # comparison, phrase, and the edit that shows its commonest form
    of_edits: Ints  # -1 for none
    positions: Ints  # of each occurrence of a phrase, in order
    phrases: Ints


class Trials(NamedTuple):
    """By habit, and in the order of the text."""

    habits: Ints
    pairs: Ints
    starts: Ints
    edits: Ints  # the one that changes the phrase, or -1
    outcomes: Ints


def find_habits(mined: MinedCorpus) -> Habits:
    texts, rules = mined.texts, mined.edits.rules
    shared = np.flatnonzero(mined.is_paired[mined.edits.pairs] & ~mined.is_move)
    numbers, firsts = number_keys(rules[shared].astype(np.int64))
    table = pd.DataFrame({"edit": shared[firsts], "count": np.bincount(numbers, None, len(firsts))})
    shown = mined.edits.take(shared[firsts])
    lengths = shown.ends - shown.starts
    table = table[
        (lengths > 0)
        & (lengths <= AUDIT.longest_habit)
        & (shown.target_ends - shown.target_starts <= AUDIT.longest_habit)
    ]
    shown = mined.edits.take(table["edit"].to_numpy())
    is_case = mined.has_type(["case"])[table["edit"]]
    phrases, results = span_hashes(texts.terms, shown.starts, shown.ends), _hashes(texts, is_case, *shown.target)
    comparisons = mined.column("comparison")[shown.pairs]
    table = table.assign(
        comparison=comparisons,
        phrase=phrases,
        length=shown.ends - shown.starts,
        is_case=is_case,
        habit=mix_all(mix_all(phrases, results), comparisons.astype(np.int64)),
    )[_hashes(texts, is_case, shown.starts, shown.ends) != results]
    habits = table.sort_values("count", ascending=False, kind="stable").drop_duplicates("habit").set_index("habit")
    habits["count"] = table.groupby("habit")["count"].sum()
    habits = habits[habits["count"] >= AUDIT.min_applied].sort_values("comparison", kind="stable")

    habits["phrase"], distinct = pd.factorize(habits["phrase"])
    positions, found = _occurrences(texts, pd.Index(distinct), set(habits["length"]))
    paired = mined.is_paired
    seen = texts.counts(mined.column("comparison")[paired], mined.column("source")[paired], found, positions)
    rates = habits["count"] / cells_of(seen, habits["comparison"].to_numpy(), habits["phrase"].to_numpy())
    habits = habits[
        (rates >= AUDIT.followed_rate) | ((rates >= AUDIT.break_rate) & (habits["count"] >= AUDIT.break_uses))
    ]
    of_rules = np.full(len(mined.rules), -1, np.int32)
    of_rules[rules[table["edit"]]] = habits.index.get_indexer(pd.Index(table["habit"]))
    return Habits(habits.reset_index(drop=True), of_rules[rules], positions, found)


def describe_habits(mined: MinedCorpus, habits: Habits, numbers: Ints) -> pd.DataFrame:
    table = habits.table.take(numbers)
    rules = mined.rules.take(mined.edits.rules[table["edit"]])
    described = {name: rules[name] for name in ("source", "target", "class", "type")}
    return mined.versions_of(table["comparison"].to_numpy(), **described)


def follow_habits(mined: MinedCorpus, habits: Habits) -> Iterator[Trials]:
    for batch in mined.batches():
        numbers, pairs, starts = _chances(mined, habits, batch)
        rows = batch.edits.start + np.flatnonzero(~mined.is_move[batch.edits])
        ends = starts + habits.table["length"].to_numpy()[numbers]
        edits = np.append(rows, -1)[covering_edits(mined.edits.take(rows), pairs, starts, ends)]
        outcomes = np.where(edits < 0, Outcome.KEPT, Outcome.APPLIED).astype(np.int8)
        changed = np.flatnonzero(edits >= 0)
        others = changed[habits.of_edits[edits[changed]] != numbers[changed]]
        outcomes[others] = _inside_other_edits(mined, habits.table.take(numbers[others]), edits[others])
        yield Trials(numbers, pairs, starts, edits, outcomes)


def covering_edits(edits: StoredEdits, pairs: Ints, starts: Ints, ends: Ints) -> Ints:
    """For each span of a source, the first of some edits that changes a token of it, or -1. No edit is a move."""
    rows = np.flatnonzero(edits.ends > edits.starts)
    if not len(rows):
        return np.full(len(pairs), -1)
    after = np.searchsorted(pack_all(edits.pairs[rows], edits.ends[rows]), pack_all(pairs, starts), "right")
    found = rows[after.clip(max=len(rows) - 1)]
    covers = (edits.pairs[found] == pairs) & (edits.starts[found] < ends) & (edits.ends[found] > starts)
    return np.where(covers, found, -1)


def _hashes(texts: Texts, is_case: Flags, starts: Ints, ends: Ints) -> Ints:
    hashes = span_hashes(texts.keys, starts, ends)
    hashes[is_case] = span_hashes(texts.terms, starts[is_case], ends[is_case])
    return hashes


def _occurrences(texts: Texts, phrases: pd.Index, lengths: set[int]) -> tuple[Ints, Ints]:
    terms, hashes = texts.terms.astype(np.int64), np.zeros(len(texts.terms) + 1, np.int64)
    positions, numbers = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for length in range(1, max(lengths, default=0) + 1):
        hashes = mix_all(hashes[:-1], terms[length - 1 :])
        found = phrases.get_indexer(pd.Index(hashes))
        positions.append(np.flatnonzero(found >= 0))
        numbers.append(found[found >= 0])
    order = np.argsort(np.concatenate(positions), kind="stable")
    return np.concatenate(positions)[order], np.concatenate(numbers)[order]


def _chances(mined: MinedCorpus, habits: Habits, batch: Batch) -> tuple[Ints, Ints, Ints]:
    pairs = batch.pairs.start + np.flatnonzero(mined.is_paired[batch.pairs])
    sources, offsets = mined.column("source")[pairs], mined.texts.tokens.offsets
    first, last = (np.searchsorted(habits.positions, offsets[sources + edge]) for edge in (0, 1))
    found, pairs = ranges(first, last), np.repeat(pairs, last - first)
    keys = pack_all(habits.table["comparison"].to_numpy(), habits.table["phrase"].to_numpy())
    wanted, order = (
        pack_all(mined.column("comparison")[pairs], habits.phrases[found]),
        np.argsort(keys, kind="stable"),
    )
    low, high = np.searchsorted(keys[order], wanted, "left"), np.searchsorted(keys[order], wanted, "right")
    numbers, rows = order[ranges(low, high)], np.repeat(np.arange(len(found)), high - low)
    by_habit = np.argsort(numbers, kind="stable")
    return numbers[by_habit], pairs[rows[by_habit]], habits.positions[found[rows[by_habit]]]


def _inside_other_edits(mined: MinedCorpus, habits: pd.DataFrame, edits: Ints) -> Ints:
    """An edit of a longer phrase may carry a rule out, or leave its words as they were: thou shalt → you shall."""
    texts, is_case = mined.texts, habits["is_case"].to_numpy()
    shown, covering = mined.edits.take(habits["edit"].to_numpy()), mined.edits.take(edits)
    (starts, ends), (target_starts, target_ends) = covering.source, covering.target
    outcomes = np.full(len(edits), Outcome.OTHER, np.int8)
    is_longer = ends - starts > shown.ends - shown.starts
    for outcome, (first, last) in ((Outcome.KEPT, shown.source), (Outcome.APPLIED, shown.target)):
        wanted, size = _hashes(texts, is_case, first, last), last - first
        for shift in range(AUDIT.longest_recast):
            rows = np.flatnonzero((size > 0) & (target_starts + shift + size <= target_ends))
            at = target_starts[rows] + shift
            outcomes[rows[_hashes(texts, is_case[rows], at, at + size[rows]) == wanted[rows]]] = outcome
    outcomes[(shown.target_ends == shown.target_starts) & (target_ends == target_starts) & is_longer] = Outcome.APPLIED
    return outcomes
