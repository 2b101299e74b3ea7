"""Follow rules through the text: each place where one could have been applied, and what happened there."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.mined import RULE, Batch, MinedCorpus, StoredEdits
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

    table: pd.DataFrame  # comparison, count, phrase, its length, is_case, and the edit that shows its commonest form
    of_edits: Ints  # the habit of each edit, or -1
    positions: Ints  # of each occurrence of a phrase, in order
    phrases: Ints  # the phrase at each of these


class Trials(NamedTuple):
    """The chances of habits and their outcomes: by habit, and in the order of the text."""

    habits: Ints
    pairs: Ints
    starts: Ints
    edits: Ints  # the one that changes the phrase, or -1
    outcomes: Ints


def find_habits(mined: MinedCorpus) -> Habits:
    """Choose the short rules that are applied often enough to be policies or to have breaks."""
    texts, rules, comparisons = mined.texts, mined.edits.rules, mined.column("comparison")
    shared = np.flatnonzero(mined.is_shared & ~mined.is_move)
    numbers, firsts = number_keys(rules[shared].astype(np.int64))
    shown = mined.edits.take(shared[firsts])
    lengths, target_lengths = shown.ends - shown.starts, shown.target_ends - shown.target_starts
    is_short = (lengths > 0) & (np.maximum(lengths, target_lengths) <= AUDIT.longest_habit)
    table = pd.DataFrame({"edit": shared[firsts], "count": np.bincount(numbers), "length": lengths})[is_short]
    shown = shown.take(is_short)
    is_case = np.asarray(mined.rules["type"] == "case")[shown.rules]
    phrases, results = span_hashes(texts.terms, *shown.source), _hashes(texts, is_case, *shown.target)
    keys = mix_all(mix_all(phrases, results), comparisons[shown.pairs].astype(np.int64))
    table = table.assign(comparison=comparisons[shown.pairs], phrase=phrases, is_case=is_case, habit=keys)
    table = table[_hashes(texts, is_case, *shown.source) != results]
    habits = table.sort_values("count", ascending=False, kind="stable").drop_duplicates("habit").set_index("habit")
    habits["count"] = table.groupby("habit")["count"].sum()
    habits = habits[habits["count"] >= AUDIT.min_applied].sort_values("comparison", kind="stable")

    habits["phrase"], distinct = pd.factorize(habits["phrase"])
    positions, found = _occurrences(texts, pd.Index(distinct), max(habits["length"], default=0))
    seen = texts.counts(comparisons[mined.is_paired], mined.column("source")[mined.is_paired], found, positions)
    rates = habits["count"] / cells_of(seen, habits["comparison"].to_numpy(), habits["phrase"].to_numpy())
    may_break = (rates >= AUDIT.break_rate) & (habits["count"] >= AUDIT.break_uses)
    habits = habits[(rates >= AUDIT.followed_rate) | may_break]
    of_rules = np.full(len(mined.rules), -1, np.int32)
    of_rules[rules[table["edit"]]] = habits.index.get_indexer(pd.Index(table["habit"]))
    return Habits(habits.reset_index(drop=True), of_rules[rules], positions, found)


def describe_habits(mined: MinedCorpus, habits: Habits, numbers: Ints) -> dict[str, "pd.Series[str]"]:
    """Give the source, target, class and type of some habits, as columns."""
    rules = mined.edits.rules[habits.table["edit"].to_numpy()[numbers]]
    return {name: mined.rules[name].take(rules) for name in RULE}


def follow_habits(mined: MinedCorpus, habits: Habits) -> Iterator[Trials]:
    """Find what happened at each chance of each habit, a batch of comparisons at a time."""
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
    """Find for each span of a source the first of some edits that changes a token of it, or -1. None is a move."""
    rows = np.flatnonzero(edits.ends > edits.starts)
    if not len(rows):
        return np.full(len(pairs), -1)
    after = np.searchsorted(pack_all(edits.pairs[rows], edits.ends[rows]), pack_all(pairs, starts), "right")
    found = rows[after.clip(max=len(rows) - 1)]
    covers = (edits.pairs[found] == pairs) & (edits.starts[found] < ends) & (edits.ends[found] > starts)
    return np.where(covers, found, -1)


def _hashes(texts: Texts, is_case: Flags, starts: Ints, ends: Ints) -> Ints:
    """Hash each span by its words, or by its terms where the case is what changes."""
    hashes = span_hashes(texts.keys, starts, ends)
    hashes[is_case] = span_hashes(texts.terms, starts[is_case], ends[is_case])
    return hashes


def _occurrences(texts: Texts, phrases: pd.Index, longest: int) -> tuple[Ints, Ints]:
    """Find where some hashed phrases occur: the positions in order, and the number of the phrase at each."""
    terms, hashes = texts.terms.astype(np.int64), np.zeros(len(texts.terms) + 1, np.int64)
    positions, numbers = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for length in range(1, longest + 1):
        hashes = mix_all(hashes[:-1], terms[length - 1 :])
        found = phrases.get_indexer(pd.Index(hashes))
        positions.append(np.flatnonzero(found >= 0))
        numbers.append(found[found >= 0])
    order = np.argsort(np.concatenate(positions), kind="stable")
    return np.concatenate(positions)[order], np.concatenate(numbers)[order]


def _chances(mined: MinedCorpus, habits: Habits, batch: Batch) -> tuple[Ints, Ints, Ints]:
    """List the habit, the pair and the first token of each chance in a batch."""
    pairs = batch.pairs.start + np.flatnonzero(mined.is_paired[batch.pairs])
    first, last = np.searchsorted(habits.positions, mined.texts.spans_of(mined.column("source")[pairs]))
    found, pairs = ranges(first, last), np.repeat(pairs, last - first)
    keys = pack_all(habits.table["comparison"].to_numpy(), habits.table["phrase"].to_numpy())
    wanted = pack_all(mined.column("comparison")[pairs], habits.phrases[found])
    order = np.argsort(keys, kind="stable")
    low, high = np.searchsorted(keys[order], wanted, "left"), np.searchsorted(keys[order], wanted, "right")
    numbers, rows = order[ranges(low, high)], np.repeat(np.arange(len(found)), high - low)
    by_habit = np.argsort(numbers, kind="stable")
    return numbers[by_habit], pairs[rows[by_habit]], habits.positions[found[rows[by_habit]]]


def _inside_other_edits(mined: MinedCorpus, habits: pd.DataFrame, edits: Ints) -> Ints:
    """Find the outcome of chances inside other edits, which may carry the rule out: thou shalt → you shall."""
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
