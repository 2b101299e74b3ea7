"""The program of a pair of versions, for reading: the rules that save most bits, each with its condition and rate.

A rule saves what its uses would cost as changes that nothing foretells: the bits for marking an edit of its kind at a
token, and those of the words that it writes. It costs its own words once, its conditions, and the bits for saying at
each chance whether it is applied.
"""

import numpy as np
import pandas as pd

from ncm.audits.capitals import capital_rules
from ncm.audits.habits import describe_habits, find_habits
from ncm.audits.letter_habits import find_letter_policies
from ncm.audits.mined import RULE, Batch, MinedCorpus
from ncm.audits.policies import are_repeats
from ncm.audits.rates import are_policies, choosing_bits, count_outcomes
from ncm.audits.surroundings import Surroundings, surroundings_of
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome, follow_habits, shortest_uses
from ncm.core.arrays import Flags, Floats, Ints
from ncm.edits.operations import Op

_COLUMNS = [*RULE, "scope", "condition", "applied", "chances", "rate", "elsewhere", "bits"]


def list_program(mined: MinedCorpus, wanted: Flags, count: int) -> pd.DataFrame:
    """List so many rules for each of the `wanted` comparisons."""
    habits, marks, parts = find_habits(mined, AUDIT.program_uses), _marking_bits(mined), list[pd.DataFrame]()
    for batch, around in surroundings_of(mined, habits, wanted):
        letters = find_letter_policies(mined, around.steps)
        words = _of_words(batch, around, wanted, letters.produced, marks, count)
        parts += words, letters.policies.assign(scope="letters"), capital_rules(around)
    table = pd.concat(parts, ignore_index=True)
    table = table.fillna({"all_applied": table["applied"], "all_chances": table["chances"]})
    table = table.assign(
        elsewhere=(table["all_applied"] - table["applied"]).astype(np.int64), bits=_saved(mined, table, marks)
    )
    table = table[table["bits"] > 0].sort_values(["comparison", "bits"], ascending=[True, False], kind="stable")
    table = table.groupby("comparison").head(count)
    edits = mined.edits.take(table["edit"].to_numpy(np.int64))
    quoted = mined.texts.context(*edits.source, found=mined.texts.written(*edits.source))
    quoted["reading"] = mined.texts.written(*edits.target)
    columns = {name: table[name] for name in _COLUMNS} | {"source_id": mined.pairs["source_id"].take(edits.pairs)}
    return mined.versions_of(table["comparison"].to_numpy(np.int64), **columns, **quoted)


def _marking_bits(mined: MinedCorpus) -> Floats:
    """Price the marking of one edit, by its comparison and operation, if all tokens were equally likely to have one."""
    comparisons, count = mined.column("comparison"), len(mined.comparisons)
    sizes = np.diff(mined.texts.tokens.offsets)[mined.column("source")] * mined.is_paired
    cells = len(Op) * comparisons[mined.edits.pairs] + mined.ops
    edits = np.bincount(cells, mined.is_shared, len(Op) * count).reshape(count, len(Op))
    return np.asarray(choosing_bits(edits, np.bincount(comparisons, sizes, count)[:, None]) / edits.clip(1))


def _saved(mined: MinedCorpus, rules: pd.DataFrame, marks: Floats) -> Floats:
    """`written_bits` are those of a rule's targets at all its uses, inside its domain and outside it."""
    applied, chances, all_applied, all_chances, written, conditions = (
        rules[name].to_numpy(float)
        for name in ("applied", "chances", "all_applied", "all_chances", "written_bits", "condition_bits")
    )
    edits = rules["edit"].to_numpy(np.int64)
    unforetold = all_applied * marks[rules["comparison"].to_numpy(np.int64), mined.ops[edits]] + written
    choosing = choosing_bits(applied, chances) + choosing_bits(all_applied - applied, all_chances - chances)
    return np.asarray(unforetold - choosing - conditions - mined.written_bits(mined.edits.take(edits)))


def _of_words(
    batch: Batch, around: Surroundings, wanted: Flags, produced: Ints, marks: Floats, count: int
) -> pd.DataFrame:
    """Follow the most promising habits, but none that policies of letters have `produced`.

    One that is mostly a policy is stated as that. Any other has the conditions under which it is commoner than usual.
    """
    mined, habits = around.mined, around.habits
    table = habits.table[["comparison", "edit", "count", "chances"]].rename(columns={"count": "applied"})
    written = mined.texts.information.of(mined.edits.take(table["edit"].to_numpy()).target)
    table = table.assign(all_applied=table["applied"], written_bits=written * table["applied"], condition_bits=0)
    hoped = table.assign(chances=table["applied"], all_chances=table["applied"])
    ranks = pd.Series(_saved(mined, hoped, marks))[~np.isin(mined.edits.rules[table["edit"]], produced)]
    ranks = ranks.groupby(table["comparison"]).rank(method="first", ascending=False).reindex(table.index)
    trials = follow_habits(
        mined,
        habits,
        (ranks <= AUDIT.tried_rules * max(count, AUDIT.ranked_rules)).to_numpy() & wanted[table["comparison"]],
        batch,
    )
    overall = count_outcomes(trials.habits, trials.outcomes, len(table))

    holds, stated = around.state(trials, np.full(len(table), AUDIT.policy_rate))
    counts = count_outcomes(trials.habits[holds], trials.outcomes[holds], len(table))
    is_loose = ~(are_policies(counts) & (2 * counts["applied"] >= overall["applied"]).to_numpy())[trials.habits]
    holds[is_loose], loosely = around.state(trials.take(is_loose), overall["rate"].to_numpy(), AUDIT.loose_conditions)
    counts = count_outcomes(trials.habits[holds], trials.outcomes[holds], len(table))

    uses = trials.take(holds & (trials.outcomes == Outcome.APPLIED))
    stated = pd.concat([stated.drop(index=loosely.index), loosely])
    uses = uses.take(~are_repeats(habits, uses, counts, stated)[uses.habits])
    numbers, edits = shortest_uses(mined, uses)
    rules = {name: column.array for name, column in describe_habits(mined, habits, numbers).items()}
    totals = overall.add_prefix("all_").assign(written_bits=written * overall["applied"])
    own = counts.take(numbers).assign(**rules, edit=edits, scope="words").join(totals).join(table["comparison"])
    return own.join(stated)
