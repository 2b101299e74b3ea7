"""The rules that an edition applies systematically, and the places where it did not."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.breaks import find_breaks
from ncm.audits.mined import MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Habits, Outcome, Trials, describe_habits
from ncm.core.arrays import Floats, Ints


class Policies(NamedTuple):
    policies: pd.DataFrame
    exceptions: pd.DataFrame
    breaks: pd.DataFrame


def find_policies(mined: MinedCorpus, habits: Habits, trials: Trials) -> Policies:
    """Both tables have the number of the `habit`, and a `token`: a policy's result, or where it was missed."""
    numbers, rows = np.unique(trials.habits, return_inverse=True)
    applied, kept, other = (np.bincount(rows[trials.outcomes == outcome], None, len(numbers)) for outcome in Outcome)
    chances = applied + kept + other
    rates = applied / chances
    is_policy = (rates >= AUDIT.policy_rate) & (_lower_bound(rates, chances) > AUDIT.sure_rate)
    counts = {"applied": applied, "chances": chances, "rate": rates, "kept": kept, "otherwise": other, "habit": numbers}
    results = mined.edits.target_starts[habits.table["edit"].to_numpy()[numbers]]
    policies = describe_habits(mined, habits, numbers).assign(**counts, token=results)[is_policy]
    missed = Trials(*(field[is_policy[rows] & (trials.outcomes != Outcome.APPLIED)] for field in trials))
    return Policies(policies, _exceptions(mined, habits, missed), find_breaks(mined, habits, trials))


def _lower_bound(rates: Floats, chances: Ints) -> Floats:
    """Wilson's."""
    spread = AUDIT.z * np.sqrt(rates * (1 - rates) / chances + (AUDIT.z / (2 * chances)) ** 2)
    return np.asarray((rates + AUDIT.z**2 / (2 * chances) - spread) / (1 + AUDIT.z**2 / chances))


def _exceptions(mined: MinedCorpus, habits: Habits, missed: Trials) -> pd.DataFrame:
    starts, ends = missed.starts.copy(), missed.starts + habits.table["length"].to_numpy()[missed.habits]
    is_changed = missed.edits >= 0
    changes = mined.edits.take(missed.edits[is_changed])
    reading_starts, reading_ends = starts.copy(), ends.copy()
    starts[is_changed], ends[is_changed] = changes.starts, changes.ends
    reading_starts[is_changed], reading_ends[is_changed] = changes.target_starts, changes.target_ends
    rules, context = describe_habits(mined, habits, missed.habits), mined.texts.context(starts, ends)
    return mined.places_of(
        missed.pairs,
        **{name: rules[name] for name in ("source", "target", "class", "type")},
        outcome=pd.array(np.where(missed.outcomes == Outcome.KEPT, "kept", "otherwise"), "str"),
        before=context["before"],
        found=mined.texts.written(starts, ends),
        after=context["after"],
        reading=mined.texts.written(reading_starts, reading_ends),
        habit=missed.habits,
        token=missed.starts,
    )
