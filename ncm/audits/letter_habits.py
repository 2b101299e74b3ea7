"""The policies below the word, such as u → v between vowels.

A chance is an occurrence of the old letters in a word that is copied or respelt. Conditions are found with each word
counted once, so that one common word makes no habit; the rates are then those of all places.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.domains import find_domains
from ncm.audits.mined import MinedCorpus
from ncm.audits.rates import are_policies, count_outcomes
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome
from ncm.conditions import letters
from ncm.conditions.letters import LetterChanges, Spellings, are_respellings, spellings_of
from ncm.conditions.lists import Choices
from ncm.conditions.steps import Steps
from ncm.core.arrays import Ints, offsets_of, owners, ranges
from ncm.core.hashing import mix_all, number_keys, pack_all
from ncm.lexicon.edit_types import CLASS_OF_TYPE, Is, types_that
from ncm.text.letter_edits import letter_changes


class LetterPolicies(NamedTuple):
    policies: pd.DataFrame  # comparison, the rule, its condition and counts, an `edit`, and the `written_bits` of all
    missed: pd.DataFrame  # policy, outcome, and the row of the step
    produced: Ints  # the rules of which these policies make every change


class _Words(NamedTuple):
    """Each word of a comparison with each of its spellings in the target, its own among them."""

    comparisons: Ints
    bases: Ints
    counts: Ints
    edits: Ints  # one that respells it so, or -1
    row: Spellings
    changes: LetterChanges
    steps: Ints  # all places of such words
    of_steps: Ints


def find_letter_policies(mined: MinedCorpus, steps: Steps) -> LetterPolicies:
    """Find those of the whole comparisons that some steps go through."""
    words, symbols = _words_of(mined, steps), mined.texts.symbols
    habits = _habits_of(mined, words)
    numbers, own, starts, ends = _chances(words, habits)
    changes, outcomes = _outcomes(words.changes, habits, numbers, starts, ends)

    # The spellings of one word vote by their places.
    places, firsts = number_keys(mix_all(pack_all(numbers, words.bases[own]), starts - words.row.starts[own]))
    is_applied = np.bincount(places, words.counts[own] * np.where(outcomes == Outcome.APPLIED, 1, -1)) > 0
    chances = Choices(numbers[firsts], is_applied.astype(np.int8), words.row.values_at(starts[firsts], ends[firsts]))
    alphabets = np.full(len(habits), len(symbols.letters))
    costs = letters.naming_bits(alphabets, symbols) + np.log2(AUDIT.letter_habits)
    bars = np.full(len(habits), AUDIT.policy_rate)
    domains = find_domains(chances, costs, np.ones(costs.shape, np.int64), bars, AUDIT.max_conditions)
    by_words = count_outcomes(chances.contexts[domains.holds], 1 - chances.outcomes[domains.holds], len(habits))
    holds = domains.holds[places]
    counts = count_outcomes(numbers[holds], outcomes[holds], len(habits), words.counts[own[holds]])
    is_policy = are_policies(by_words) & are_policies(counts)

    def word(_: int, feature: int, value: int, __: int) -> str:
        at = firsts[np.argmax(chances.values[feature] == value)]
        return letters.in_words(feature, words.row.seen(feature, starts[at], ends[at], symbols.class_names))

    holds &= is_policy[numbers]
    used, missed = (np.flatnonzero(holds & test(outcomes, Outcome.APPLIED)) for test in (np.equal, np.not_equal))
    table = habits.join(counts).join(domains.table(word))
    table = table.join(_uses(mined, words, numbers[used], own[used]), how="inner")
    left = np.bincount(np.delete(words.changes.words, changes[used]), None, len(words.bases))
    made = words.steps[((left == 0) & (words.edits >= 0))[words.of_steps]]
    rows = np.flatnonzero(np.isin(words.of_steps, own[missed]))
    at_steps = pd.DataFrame({"word": words.of_steps[rows], "step": words.steps[rows]})
    misses = pd.DataFrame({"policy": numbers[missed], "outcome": outcomes[missed], "word": own[missed]}).merge(at_steps)
    return LetterPolicies(
        table, misses.sort_values("step", kind="stable"), np.unique(mined.edits.rules[steps.edits[made]])
    )


def _words_of(mined: MinedCorpus, steps: Steps) -> _Words:
    symbols, forms, edits = mined.texts.symbols, mined.texts.tokens.forms, mined.edits
    rows = np.flatnonzero((steps.ends > steps.starts) & (symbols.is_word[forms[steps.starts]] > 0))
    sources = symbols.bases[forms[steps.starts[rows]]]
    targets, changed = sources.copy(), np.flatnonzero(steps.edits[rows] >= 0)
    own = edits.take(steps.edits[rows[changed]])
    is_one_word = np.asarray(mined.rules["type"].isin(types_that(Is.ACCIDENTAL | Is.OTHER_FORM)))[own.rules]
    is_one_word &= (own.ends - own.starts == 1) & (own.target_ends - own.target_starts == 1)
    targets[changed] = np.where(is_one_word, symbols.bases[forms[own.target_starts]], -1)
    is_recased = np.asarray(mined.rules["type"] == "case")[own.rules] & (targets[changed] != sources[changed])
    targets[changed[is_recased]] = -1
    rows, sources, targets = rows[targets >= 0], sources[targets >= 0], targets[targets >= 0]
    comparisons = mined.column("comparison")[steps.pairs[rows]]
    numbers, firsts = number_keys(mix_all(pack_all(comparisons, sources), targets.astype(np.int64)))
    is_kept = are_respellings(sources[firsts], targets[firsts], symbols)
    rows, firsts, numbers = rows[is_kept[numbers]], firsts[is_kept], (np.cumsum(is_kept) - 1)[numbers[is_kept[numbers]]]
    old, new = ([symbols.strings[base] for base in side[firsts].tolist()] for side in (sources, targets))
    row, shown = spellings_of(sources[firsts], symbols), np.full(len(firsts), -1)
    shown[numbers[::-1]] = steps.edits[rows[::-1]]
    shown[sources[firsts] == targets[firsts]] = -1
    changes = row.changes(old, new, letter_changes)
    return _Words(comparisons[firsts], sources[firsts], np.bincount(numbers), shown, row, changes, rows, numbers)


def _habits_of(mined: MinedCorpus, words: _Words) -> pd.DataFrame:
    """Choose for each comparison the changes that most words show."""
    own = words.changes.words
    columns = {"source": words.changes.olds, "target": words.changes.news}
    table = pd.DataFrame(columns, dtype="str").assign(comparison=words.comparisons[own], base=words.bases[own])
    sizes = table.drop_duplicates().groupby(["comparison", *columns], sort=False).size()
    sizes = sizes[sizes >= AUDIT.min_applied].sort_values(ascending=False, kind="stable")
    return sizes.groupby("comparison").head(AUDIT.letter_habits).index.to_frame(index=False)


def _chances(words: _Words, habits: pd.DataFrame) -> tuple[Ints, Ints, Ints, Ints]:
    """List the habit, the word and the span of each chance, in the order of the habits."""
    row, found = words.row, [np.empty((4, 0), np.int64)]
    places, holders = ranges(row.starts, row.ends + 1), owners(offsets_of(row.ends + 1 - row.starts))
    for number, (comparison, old) in enumerate(
        zip(habits["comparison"].tolist(), habits["source"].tolist(), strict=True)
    ):
        rows = np.arange(*np.searchsorted(holders, np.searchsorted(words.comparisons, [comparison, comparison + 1])))
        for shift, letter in enumerate(old):
            rows = rows[row.codes[places[rows] + shift] == ord(letter)]
        found.append(np.array([np.full(len(rows), number), holders[rows], places[rows], places[rows] + len(old)]))
    numbers, own, starts, ends = np.concatenate(found, axis=1)
    return numbers, own, starts, ends


def _outcomes(
    changes: LetterChanges, habits: pd.DataFrame, numbers: Ints, starts: Ints, ends: Ints
) -> tuple[Ints, Ints]:
    """Find the change that each chance meets, and its outcome. A larger one may carry it out: eth → s has th → s."""
    # With doubled positions, an insertion has a place of its own between two letters.
    first, last = (
        2 * changes.starts + (changes.ends > changes.starts),
        2 * changes.ends - (changes.ends > changes.starts),
    )
    low, high = 2 * starts + (ends > starts), 2 * ends - (ends > starts)
    met = np.searchsorted(last, low)
    touched = np.flatnonzero(np.append(first, np.inf)[met] <= high)
    outcomes = np.full(len(numbers), Outcome.KEPT, np.int8)
    pairs, firsts = number_keys(pack_all(numbers[touched], met[touched]))
    olds, news = habits["source"].tolist(), habits["target"].tolist()
    is_carried = [
        olds[habit] in changes.olds[change] and (news[habit] in new if news[habit] else not new)
        for habit, change in zip(numbers[touched[firsts]].tolist(), met[touched[firsts]].tolist(), strict=True)
        for new in [changes.news[change]]
    ]
    outcomes[touched] = np.where(np.array(is_carried, bool)[pairs], Outcome.APPLIED, Outcome.OTHER)
    return met, outcomes


def _uses(mined: MinedCorpus, words: _Words, policies: Ints, own: Ints) -> pd.DataFrame:
    """Describe each policy by the words that it is applied in. The changes of one word share its bits."""
    edits = mined.edits.take(words.edits[own])
    bits = mined.texts.information.of(edits.target) * words.counts[own] / np.bincount(words.changes.words)[own]
    columns = {"edit": words.edits[own], "places": words.counts[own], "written_bits": bits}
    uses = pd.DataFrame({"policy": policies, "type": mined.rules["type"].take(edits.rules).array, **columns})
    uses["words"] = uses.groupby(["policy", "type"])["edit"].transform("size")
    uses["written_bits"] = uses.groupby("policy")["written_bits"].transform("sum")
    best = uses.sort_values(["words", "places"], ascending=False, kind="stable").drop_duplicates("policy")
    return best.set_index("policy")[["type", "edit", "written_bits"]].assign(
        **{"class": lambda own: own["type"].map(CLASS_OF_TYPE)}
    )
