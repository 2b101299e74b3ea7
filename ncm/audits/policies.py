"""The rules that an edition applies systematically, and the places where it did not."""

from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.breaks import find_breaks
from ncm.audits.habits import Habits, describe_habits, find_habits
from ncm.audits.letter_habits import find_letter_policies
from ncm.audits.mined import RULE, Batch, MinedCorpus
from ncm.audits.rates import are_policies, count_outcomes
from ncm.audits.surroundings import Surroundings, surroundings_of
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome, Trials, follow_habits
from ncm.core.arrays import Flags, Ints
from ncm.core.workers import start_workers
from ncm.lexicon.edit_types import Is, types_that

_COUNTS = ["applied", "chances", "rate", "kept", "otherwise"]


class Policies(NamedTuple):
    policies: pd.DataFrame  # with its `habit`, the first `token` of its result, and `all_chances` under any condition
    exceptions: pd.DataFrame  # with the number of the `habit`, and the `token` where it was missed
    breaks: pd.DataFrame
    uses: Ints  # the edits that do nothing but carry out a policy


def find_policies(mined: MinedCorpus) -> Policies:
    """Find the policies, their exceptions and the breaks, in one pass over the chances of all habits."""
    habits = find_habits(mined, AUDIT.min_applied)
    batches = surroundings_of(mined, habits, np.ones(len(mined.comparisons), bool))
    with start_workers() as workers:
        parts = [*chain.from_iterable(workers.map("Following rules", _batch_policies, batches, None))]
    policies = pd.concat([part.policies for part in parts], ignore_index=True)
    exceptions = pd.concat([part.exceptions for part in parts], ignore_index=True)
    breaks = pd.concat([part.breaks for part in parts], ignore_index=True)
    policies = policies.iloc[np.lexsort((-policies["applied"], policies.pop("comparison")))]
    ranks = pd.Index(policies["habit"]).get_indexer(pd.Index(exceptions["habit"]))
    exceptions = exceptions.iloc[np.lexsort((exceptions["outcome"] != "kept", ranks))]
    breaks = breaks.sort_values("bits", ascending=False, kind="stable")
    return Policies(policies, exceptions, breaks, np.concatenate([part.uses for part in parts]))


def are_repeats(habits: Habits, uses: Trials, counts: pd.DataFrame, stated: pd.DataFrame) -> Flags:
    """Tell each habit whose `uses` are mostly another's, given the `counts` of all habits and their conditions.

    For an insertion that is a stronger one with another anchor. For a habit with a condition it is a longer rule, whose
    other words the condition names: did eat → ate is not also eat → ate after did.
    """
    ranks = np.argsort(np.argsort(-(counts["applied"] * counts["rate"]).to_numpy(), kind="stable"))
    uses = uses.take(np.argsort(ranks[uses.habits], kind="stable"))
    is_second = pd.DataFrame({"edit": uses.edits, "rule": habits.column("result", uses.habits)}).duplicated()
    is_inside = (habits.of_edits[uses.edits] != uses.habits) & np.isin(
        uses.habits, stated.index[stated["condition"] != ""]
    )
    is_repeat = np.where(habits.column("length", uses.habits) == 0, is_second, is_inside)
    return np.asarray(np.bincount(uses.habits, np.where(is_repeat, 1, -1), len(ranks)) > 0)


def _batch_policies(walked: tuple[Batch, Surroundings], _: None) -> tuple[Policies, Policies]:
    batch, around = walked
    mined, habits, table = around.mined, around.habits, around.habits.table
    rates = table["count"] / table["chances"]
    is_common = (rates >= AUDIT.followed_rate).to_numpy()
    may_hold = is_common | ((table["cheap"] >= AUDIT.min_applied) | (table["chances"] <= AUDIT.few_chances)).to_numpy()
    may_break = (table["length"] > 0) & (is_common | (rates >= AUDIT.break_rate) & (table["count"] >= AUDIT.break_uses))
    trials = follow_habits(mined, habits, may_hold | may_break.to_numpy(), batch)
    breaks = find_breaks(mined, habits, trials.take(may_break.to_numpy()[trials.habits]))

    trials = trials.take(may_hold[trials.habits])
    stated = around.state(trials, np.full(len(table), AUDIT.policy_rate))
    trials = trials.take(stated.holds)
    counts = count_outcomes(trials.habits, trials.outcomes, len(table))
    is_policy = are_policies(counts)
    uses = trials.take(is_policy[trials.habits] & (trials.outcomes == Outcome.APPLIED))
    is_policy &= ~are_repeats(habits, uses, counts, stated.rules)
    numbers = np.flatnonzero(is_policy)
    rules = {name: column.array for name, column in describe_habits(mined, habits, numbers).items()}
    own = counts.take(numbers).assign(**rules).join(stated.rules).join(table[["comparison", "edit"]])
    own = own.join(table["chances"].rename("all_chances"))
    votes = np.bincount(uses.habits, np.where(mined.is_accidental[uses.edits], 1, -1), len(table))[numbers]
    own["is_accidental"] = own["type"].isin(types_that(Is.ACCIDENTAL)) | (votes > 0)
    missed = trials.take(is_policy[trials.habits] & (trials.outcomes != Outcome.APPLIED))
    exceptions = _exceptions(mined, own, missed, habits.column("length", missed.habits))
    shown = mined.edits.take(habits.column("edit", uses.habits))
    sizes = mined.edits.target_ends[uses.edits] - mined.edits.target_starts[uses.edits]
    is_whole = (shown.ends == shown.starts) & (sizes == shown.target_ends - shown.target_starts)
    whole = uses.edits[is_policy[uses.habits] & (is_whole | (habits.of_edits[uses.edits] == uses.habits))]
    return Policies(_listed(mined, own, "words"), exceptions, breaks, whole), _of_letters(batch, around, breaks[:0])


def _of_letters(batch: Batch, around: Surroundings, no_breaks: pd.DataFrame) -> Policies:
    mined, found = around.mined, find_letter_policies(around.mined, around.steps)
    first = len(around.habits.table) + AUDIT.letter_habits * mined.column("comparison")[batch.pairs.start]
    own, steps = (
        found.policies.set_index(found.policies.index + first),
        around.steps.take(found.missed["step"].to_numpy()),
    )
    numbers, outcomes = found.missed["policy"].to_numpy() + first, found.missed["outcome"].to_numpy()
    exceptions = _exceptions(mined, own, Trials(numbers, steps.pairs, steps.starts, steps.edits, outcomes), 1)
    own = own.assign(all_chances=own["chances"], is_accidental=own["type"].isin(types_that(Is.ACCIDENTAL)))
    return Policies(_listed(mined, own, "letters"), exceptions, no_breaks, np.empty(0, np.int64))


def _listed(mined: MinedCorpus, policies: pd.DataFrame, scope: str) -> pd.DataFrame:
    kinds = np.where(policies["is_accidental"], "accidental", "substantive")
    columns = {name: policies[name] for name in (*RULE, *_COUNTS, "condition", "comparison", "all_chances")}
    table = mined.versions_of(policies["comparison"].to_numpy(), **columns, kind=pd.array(kinds, "str"), scope=scope)
    return table.assign(habit=policies.index, token=mined.edits.target_starts[policies["edit"]])


def _exceptions(mined: MinedCorpus, policies: pd.DataFrame, missed: Trials, lengths: Ints | int) -> pd.DataFrame:
    starts, ends = missed.starts.copy(), missed.starts + lengths
    is_changed = missed.edits >= 0
    changes = mined.edits.take(missed.edits[is_changed])
    reading_starts, reading_ends = starts.copy(), ends.copy()
    starts[is_changed], ends[is_changed] = changes.starts, changes.ends
    reading_starts[is_changed], reading_ends[is_changed] = changes.target_starts, changes.target_ends
    outcomes = pd.array(np.where(missed.outcomes == Outcome.KEPT, "kept", "otherwise"), "str")
    quoted = mined.texts.context(starts, ends, found=mined.texts.written(starts, ends))
    quoted["reading"] = mined.texts.written(reading_starts, reading_ends)
    own = policies.loc[missed.habits]
    rules, hidden = {name: own[name] for name in RULE}, {"habit": missed.habits, "token": missed.starts}
    return mined.places_of(missed.pairs, **rules, outcome=outcomes, **quoted, condition=own["condition"], **hidden)
