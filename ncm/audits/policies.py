"""The rules that an edition applies systematically, and the places where it did not."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.breaks import find_breaks
from ncm.audits.mined import MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Habits, Outcome, Trials, describe_habits, follow_habits
from ncm.core.arrays import Floats, Ints


class Policies(NamedTuple):
    policies: pd.DataFrame  # with the number of the `habit`, and the first `token` of its result
    exceptions: pd.DataFrame  # with the number of the `habit`, and the `token` where it was missed
    breaks: pd.DataFrame


def find_policies(mined: MinedCorpus, habits: Habits) -> Policies:
    """Find the policies, their exceptions and the breaks, in one pass over the chances of all habits."""
    parts = [_batch_policies(mined, habits, trials) for trials in follow_habits(mined, habits)]
    policies, exceptions, breaks = (pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True))
    comparisons = habits.table["comparison"].to_numpy()[policies["habit"]]
    policies = policies.iloc[np.lexsort((-policies["applied"], comparisons))]
    ranks = pd.Index(policies["habit"]).get_indexer(pd.Index(exceptions["habit"]))
    exceptions = exceptions.iloc[np.lexsort((exceptions["outcome"] != "kept", ranks))]
    return Policies(policies, exceptions, breaks.sort_values("bits", ascending=False, kind="stable"))


def _batch_policies(mined: MinedCorpus, habits: Habits, trials: Trials) -> Policies:
    numbers, rows = np.unique(trials.habits, return_inverse=True)
    applied, kept, other = (np.bincount(rows[trials.outcomes == outcome], None, len(numbers)) for outcome in Outcome)
    chances = applied + kept + other
    rates = applied / chances
    is_policy = (rates >= AUDIT.policy_rate) & (_lower_bound(rates, chances) > AUDIT.sure_rate)
    counts = {"applied": applied, "chances": chances, "rate": rates, "kept": kept, "otherwise": other}
    own = habits.table.take(numbers)
    table = mined.versions_of(own["comparison"].to_numpy(), **describe_habits(mined, habits, numbers), **counts)
    policies = table.assign(habit=numbers, token=mined.edits.target_starts[own["edit"]])[is_policy]
    missed = Trials(*(field[is_policy[rows] & (trials.outcomes != Outcome.APPLIED)] for field in trials))
    return Policies(policies, _exceptions(mined, habits, missed), find_breaks(mined, habits, trials))


def _lower_bound(rates: Floats, chances: Ints) -> Floats:
    """Compute the lower end of Wilson's interval for each rate."""
    spread = AUDIT.z * np.sqrt(rates * (1 - rates) / chances + (AUDIT.z / (2 * chances)) ** 2)
    return np.asarray((rates + AUDIT.z**2 / (2 * chances) - spread) / (1 + AUDIT.z**2 / chances))


def _exceptions(mined: MinedCorpus, habits: Habits, missed: Trials) -> pd.DataFrame:
    starts, ends = missed.starts.copy(), missed.starts + habits.table["length"].to_numpy()[missed.habits]
    is_changed = missed.edits >= 0
    changes = mined.edits.take(missed.edits[is_changed])
    reading_starts, reading_ends = starts.copy(), ends.copy()
    starts[is_changed], ends[is_changed] = changes.starts, changes.ends
    reading_starts[is_changed], reading_ends[is_changed] = changes.target_starts, changes.target_ends
    outcomes = pd.array(np.where(missed.outcomes == Outcome.KEPT, "kept", "otherwise"), "str")
    quoted = mined.texts.context(starts, ends, found=mined.texts.written(starts, ends))
    quoted["reading"] = mined.texts.written(reading_starts, reading_ends)
    rules = describe_habits(mined, habits, missed.habits)
    return mined.places_of(missed.pairs, **rules, outcome=outcomes, **quoted, habit=missed.habits, token=missed.starts)
