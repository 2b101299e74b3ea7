"""The two rules for capitals that only open a clause: one adds them, and one takes them away."""

import numpy as np
import pandas as pd

from ncm.audits.rates import count_outcomes
from ncm.audits.surroundings import Surroundings
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome, Trials, shortest_uses
from ncm.conditions.lists import NONE
from ncm.conditions.steps import Steps
from ncm.conditions.symbols import Case
from ncm.core.arrays import Flags, Ints
from ncm.lexicon.edit_types import CLASS_OF_TYPE

_SIDES = "small letter", "capital"


def capital_rules(around: Surroundings) -> pd.DataFrame:
    """Describe those of each comparison in a batch, with the columns that program.py prices."""
    mined, (steps, keys, is_applied) = around.mined, _chances(around)
    keys, rules = np.unique(keys, return_inverse=True)
    trials = Trials(rules, steps.pairs, steps.starts, steps.edits, np.where(is_applied, Outcome.APPLIED, Outcome.KEPT))
    overall = count_outcomes(rules, trials.outcomes, len(keys))
    bars, is_presentation = overall["rate"].to_numpy(), np.ones(len(keys), bool)
    holds, stated = around.state_steps(steps, rules, is_applied, is_presentation, bars, AUDIT.loose_conditions)
    numbers, edits = shortest_uses(mined, trials.take(holds & is_applied))
    written = mined.texts.information.of(mined.edits.take(steps.edits[is_applied]).target)
    table = (
        count_outcomes(rules[holds], trials.outcomes[holds], len(keys)).join(stated).join(overall.add_prefix("all_"))
    )
    sides = {side: pd.array(np.take(_SIDES, (keys + at) % 2), "str") for at, side in enumerate(("source", "target"))}
    table = table.assign(**sides, comparison=keys // 2, written_bits=np.bincount(rules[is_applied], written, len(keys)))
    return table.take(numbers).assign(edit=edits, scope="capitals", type="case", **{"class": CLASS_OF_TYPE["case"]})


def _chances(around: Surroundings) -> tuple[Steps, Ints, Flags]:
    """List the words that stay and have no capital of their own. A key is twice the comparison, +1 for a capital."""
    mined, texts, steps = around.mined, around.mined.texts, around.steps
    cases, is_applied = texts.symbols.word_cases[texts.tokens.forms], steps.edits != NONE
    edits = mined.edits.take(steps.edits[is_applied])
    is_recased = mined.is_case_rule[edits.rules]
    is_applied[is_applied] = is_recased & (texts.terms[edits.starts] == texts.terms[edits.target_starts])
    is_small = (np.bincount(texts.terms, cases == Case.LOWER) > 0)[texts.terms[steps.starts]]
    keys = 2 * mined.column("comparison")[steps.pairs] + (cases[steps.starts] == Case.CAPITAL)
    is_chance = (steps.ends > steps.starts) & ((steps.edits == NONE) | is_applied) & is_small
    rows = np.flatnonzero(is_chance & (np.bincount(keys, is_applied)[keys] >= AUDIT.program_uses))
    rows = rows[np.argsort(keys[rows], kind="stable")]
    return steps.take(rows), keys[rows], is_applied[rows]
