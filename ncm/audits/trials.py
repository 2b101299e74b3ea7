"""Follow rules through the text: each place where one could have been applied, and what happened there."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ncm.audits.habits import Habits, reading_hashes
from ncm.audits.mined import Batch, MinedCorpus, StoredEdits
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints, pack_all, ranges
from ncm.edits.operations import Op


class Outcome(IntEnum):
    APPLIED = 0
    KEPT = 1
    OTHER = 2


class Trials(NamedTuple):
    """The chances of habits and their outcomes: by habit, and in the order of the text."""

    habits: Ints
    pairs: Ints
    starts: Ints
    edits: Ints  # the one that changes the phrase or inserts there, or -1
    outcomes: Ints

    def take(self, rows: Ints | Flags | slice) -> "Trials":
        return Trials(*(field[rows] for field in self))


def follow_habits(mined: MinedCorpus, habits: Habits, followed: Flags, batch: Batch) -> Trials:
    """Find what happened at each chance of the `followed` habits in a batch."""
    numbers, pairs, places = _chances(mined, habits, followed, batch)
    rows = batch.edits.start + np.flatnonzero(~mined.is_move[batch.edits])
    lengths = habits.column("length", numbers)
    edits = np.append(rows, -1)[covering_edits(mined.edits.take(rows), pairs, places, places + lengths.clip(1))]
    outcomes = np.where(edits < 0, Outcome.KEPT, Outcome.OTHER).astype(np.int8)
    changed = np.flatnonzero((edits >= 0) & (lengths > 0))
    outcomes[changed] = Outcome.APPLIED
    others = changed[habits.of_edits[edits[changed]] != numbers[changed]]
    outcomes[others] = _inside_other_edits(mined, habits, numbers[others], edits[others])
    trials = Trials(numbers, pairs, places, edits, outcomes)
    _settle_insertions(mined, habits, trials, np.flatnonzero(lengths == 0), rows[mined.ops[rows] == Op.INSERT])
    outcomes[(outcomes == Outcome.APPLIED) & np.append(mined.is_half, False)[edits]] = Outcome.OTHER
    return trials


def _settle_insertions(mined: MinedCorpus, habits: Habits, trials: Trials, gaps: Ints, insertions: Ints) -> None:
    """Move the trials in some rows from their anchors to their gaps, and find the `insertions` that are made there."""
    numbers, pairs, places, edits, outcomes = trials
    beside = gaps[edits[gaps] >= 0]
    swapped = beside[mined.edits.take(edits[beside]).is_one_for_one]
    edits[swapped], outcomes[swapped] = -1, Outcome.KEPT  # one word for another leaves the gap as it was
    # What stands before a passage's first token is the closing token of its text.
    whole = mined.texts.spans_of(mined.column("source")[pairs[gaps]])
    moved = places[gaps] + (habits.column("anchor", numbers[gaps]) == 1)
    places[gaps] = np.where(moved < whole.ends, moved, whole.starts)
    keys = pack_all(mined.edits.pairs[insertions], mined.edits.starts[insertions])
    wanted = pack_all(pairs[gaps], places[gaps])
    low, high = np.searchsorted(keys, wanted, "left"), np.searchsorted(keys, wanted, "right")
    met, made = gaps.repeat(high - low), insertions[ranges(low, high)]
    is_applied = _inside_other_edits(mined, habits, numbers[met], made) == Outcome.APPLIED
    edits[met], outcomes[met] = made, Outcome.OTHER
    edits[met[is_applied]], outcomes[met[is_applied]] = made[is_applied], Outcome.APPLIED


def covering_edits(edits: StoredEdits, pairs: Ints, starts: Ints, ends: Ints) -> Ints:
    """Find for each span of a source the first of some edits that changes a token of it, or -1. None is a move."""
    rows = np.flatnonzero(edits.ends > edits.starts)
    if not len(rows):
        return np.full(len(pairs), -1)
    after = np.searchsorted(pack_all(edits.pairs[rows], edits.ends[rows]), pack_all(pairs, starts), "right")
    found = rows[after.clip(max=len(rows) - 1)]
    covers = (edits.pairs[found] == pairs) & (edits.starts[found] < ends) & (edits.ends[found] > starts)
    return np.where(covers, found, -1)


def _chances(mined: MinedCorpus, habits: Habits, followed: Flags, batch: Batch) -> tuple[Ints, Ints, Ints]:
    """List the habit, the pair and the first token of the phrase for each chance in a batch."""
    pairs = batch.pairs.start + np.flatnonzero(mined.is_paired[batch.pairs])
    first, last = np.searchsorted(habits.positions, mined.texts.spans_of(mined.column("source")[pairs]))
    found, pairs = ranges(first, last), np.repeat(pairs, last - first)
    keys = pack_all(mined.column("comparison")[pairs], habits.phrases[found])
    order, numbers = np.argsort(keys, kind="stable"), np.flatnonzero(followed).astype(np.int32)
    wanted = pack_all(habits.column("comparison", numbers), habits.column("phrase", numbers))
    low, high = np.searchsorted(keys[order], [wanted, wanted + 1])
    rows = ranges(low, high)
    return numbers.repeat(high - low), pairs[order][rows], habits.positions[found[order]][rows]


def _inside_other_edits(mined: MinedCorpus, habits: Habits, numbers: Ints, edits: Ints) -> Ints:
    """Find the outcome of chances inside other edits, which may carry the rule out: thou shalt → you shall."""
    texts, is_case = mined.texts, habits.table["is_case"].to_numpy()[numbers]
    shown, covering = mined.edits.take(habits.column("edit", numbers)), mined.edits.take(edits)
    (starts, ends), (target_starts, target_ends) = covering.source, covering.target
    outcomes = np.full(len(edits), Outcome.OTHER, np.int8)
    is_longer = ends - starts > shown.ends - shown.starts
    for outcome, (first, last) in ((Outcome.KEPT, shown.source), (Outcome.APPLIED, shown.target)):
        wanted, size = reading_hashes(texts, is_case, first, last), last - first
        for shift in range(AUDIT.longest_recast):
            rows = np.flatnonzero((size > 0) & (target_starts + shift + size <= target_ends))
            at = target_starts[rows] + shift
            outcomes[rows[reading_hashes(texts, is_case[rows], at, at + size[rows]) == wanted[rows]]] = outcome
    outcomes[(shown.target_ends == shown.target_starts) & (target_ends == target_starts) & is_longer] = Outcome.APPLIED
    return outcomes


def shortest_uses(mined: MinedCorpus, uses: Trials) -> tuple[Ints, Ints]:
    """List the habits that have some uses, and as an example for each the first of its shortest edits."""
    edits = mined.edits.take(uses.edits)
    order = np.lexsort((edits.ends - edits.starts + edits.target_ends - edits.target_starts, uses.habits))
    numbers, firsts = np.unique(uses.habits[order], return_index=True)
    return numbers, uses.edits[order[firsts]]
