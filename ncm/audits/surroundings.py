"""Find and state the conditions of habits, from what surrounds their chances."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.domains import find_domains
from ncm.audits.habits import NO_ANCHOR, Habits, describe_habits
from ncm.audits.mined import Batch, MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome, Trials
from ncm.conditions.features import NUMBERS, in_words, naming_bits, places_of, values_at, widths_of
from ncm.conditions.lists import NONE, Choices
from ncm.conditions.steps import Steps, walk, without_case
from ncm.core.arrays import Flags, Floats, Ints, Spans, pack_all
from ncm.edits.operations import Edits
from ncm.lexicon.word_classes import SIGNS

_BATCH_SIZE = 500_000
_NONE_STATED = pd.DataFrame({"condition": pd.array([], "str"), "condition_bits": np.empty(0)})


class Surroundings(NamedTuple):
    """What the search needs to know of a batch."""

    mined: MinedCorpus
    habits: Habits
    steps: Steps  # of its shared passages
    places: Ints  # the pair and the token of each
    sections: Ints  # of all pairs, counted within their comparisons
    first_sections: Ints  # of each comparison
    costs: Floats  # by comparison and feature

    def state(self, trials: Trials, bars: Floats, most: int = AUDIT.max_conditions) -> "Stated":
        """Find the domain of each habit that has some trials. `bars` has a rate for every habit."""
        numbers, starts = np.unique(trials.habits, return_index=True)
        cuts = np.append(starts[np.unique(starts // _BATCH_SIZE, return_index=True)[1]], len(trials.habits))
        parts = [self._state_some(trials.take(slice(*own)), bars, most) for own in pairwise(cuts.tolist())]
        return Stated(
            np.concatenate([np.empty(0, bool), *(part.holds for part in parts)]),
            pd.concat([_NONE_STATED, *(part.rules for part in parts)]).set_index(numbers),
        )

    def state_steps(
        self, steps: Steps, rules: Ints, applied: Flags, is_presentation: Flags, bars: Floats, most: int
    ) -> "Stated":
        """Find the domains of rules that are numbered from 0, given each chance's step and whether it is applied.

        What was written just before a change of words is mostly a part of it, and explains nothing. So only a rule that
        `is_presentation`, of signs or capitals, may depend on the target, and only on its signs.
        """
        mined, symbols = self.mined, self.mined.texts.symbols
        values = values_at(places_of(steps, mined.texts.tokens.forms, self.sections), symbols)
        values[NUMBERS["step before"]] = NONE
        values[NUMBERS["written"], (values[NUMBERS["written"]] >= len(SIGNS)) | ~is_presentation[rules]] = NONE
        values[NUMBERS["quotation"], ~is_presentation[rules]] = NONE
        comparisons = mined.column("comparison")[steps.pairs[np.searchsorted(rules, np.arange(len(bars)))]]
        widths, names = widths_of(np.diff(self.first_sections)[comparisons]), mined.sections["section"].tolist()
        domains = find_domains(
            Choices(rules, applied.astype(np.int8), values), self.costs[comparisons], widths, bars, most
        )

        def word(rule: int, feature: int, low: int, high: int) -> str:
            first, end = self.first_sections[comparisons[rule] :][:2]
            return in_words(feature, low, high, symbols, names[first:end])

        return Stated(domains.holds, domains.table(word))

    def _state_some(self, trials: Trials, bars: Floats, most: int) -> "Stated":
        habits, symbols, forms = self.habits, self.mined.texts.symbols, self.mined.texts.tokens.forms
        is_first = np.diff(trials.habits, prepend=-1) != 0
        lengths, wanted = habits.column("length", trials.habits), pack_all(trials.pairs, trials.starts)
        # An insertion is the first step at its place. A token's step is the last, or that of an edit which covers it.
        rows = np.searchsorted(self.places, wanted + (lengths > 0)) - (lengths > 0)
        steps = self.steps.take(rows)._replace(starts=trials.starts, ends=trials.starts + lengths)
        numbers, applied = trials.habits[is_first], trials.outcomes == Outcome.APPLIED
        is_presentation = describe_habits(self.mined, habits, numbers)["type"].isin(["punctuation", "case"]).to_numpy()
        holds, stated = self.state_steps(steps, np.cumsum(is_first) - 1, applied, is_presentation, bars[numbers], most)
        conditions, anchors = stated["condition"].tolist(), habits.column("anchor", numbers)
        neighbours = symbols.bases[forms[trials.starts[is_first] - anchors.clip(0)]]
        for rule in np.flatnonzero(anchors != NO_ANCHOR).tolist():
            feature = NUMBERS["word before" if anchors[rule] else "word after"]
            beside = in_words(feature, neighbours[rule], neighbours[rule], symbols, ())
            joint = ", " if conditions[rule].startswith("except") else ", but only "
            conditions[rule] = joint.join(filter(None, (beside, conditions[rule])))
        return Stated(holds, stated.assign(condition=conditions))


class Stated(NamedTuple):
    holds: Flags  # for each trial
    rules: pd.DataFrame  # the `condition` of each in words, and its `condition_bits`


def surroundings_of(mined: MinedCorpus, habits: Habits, wanted: Flags) -> Iterator[tuple[Batch, Surroundings]]:
    """Walk through the `wanted` comparisons. A condition pays for naming its habit among those of its comparison."""
    texts, comparisons, count = mined.texts, mined.column("comparison"), len(mined.comparisons)
    first_sections = np.searchsorted(mined.sections["comparison"], np.arange(count + 1))
    sections = mined.column("section") - first_sections[comparisons]
    used = texts.counts(
        comparisons[mined.is_paired], mined.column("source")[mined.is_paired], texts.tokens.forms
    ).tocoo()
    costs = naming_bits(used.coords[0], used.coords[1], np.diff(first_sections), texts.symbols)
    costs += np.log2(
        np.bincount(habits.table["comparison"], habits.table["count"] >= AUDIT.min_applied, count).clip(1)
    )[:, None]
    is_walked = mined.is_paired & wanted[comparisons]
    for batch in (own for own in mined.batches() if wanted[comparisons[own.pairs]].any()):
        pairs, own = batch.pairs.start + np.flatnonzero(is_walked[batch.pairs]), mined.edits.take(batch.edits)
        edits = without_case(Edits(mined.ops[batch.edits], *own.source, *own.target), texts.tokens.forms, texts.symbols)
        sources, bounds = texts.spans_of(mined.column("source")[pairs]), np.searchsorted(own.pairs, [pairs, pairs + 1])
        steps = walk(texts.tokens.forms, sources, edits, Spans(*bounds), texts.symbols)
        steps = steps._replace(
            pairs=pairs[steps.pairs], edits=np.where(steps.edits < 0, -1, batch.edits.start + steps.edits)
        )
        places = pack_all(steps.pairs, steps.starts)
        yield batch, Surroundings(mined, habits, steps, places, sections, first_sections, costs)
