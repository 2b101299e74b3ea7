"""The policies below the word, such as u → v between vowels.

A chance is an occurrence of the old letters in a word that is copied or respelt. Conditions are found with each word
counted once, so that one common word makes no habit; the rates are then those of all places.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.domains import find_domains
from ncm.audits.letter_trials import Words, letter_chances, letter_outcomes, words_of
from ncm.audits.mined import MinedCorpus
from ncm.audits.rates import are_policies, count_outcomes
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome
from ncm.conditions import letters
from ncm.conditions.lists import NONE, Choices
from ncm.conditions.steps import Steps
from ncm.core.arrays import Ints, pack_all
from ncm.core.hashing import mix_all, number_keys
from ncm.lexicon.edit_types import CLASS_OF_TYPE


class LetterPolicies(NamedTuple):
    policies: pd.DataFrame  # comparison, the rule, its condition and counts, an `edit`, and the `written_bits` of all
    missed: pd.DataFrame  # policy, outcome, and the row of the step
    produced: Ints  # the rules of which these policies make every change


def find_letter_policies(mined: MinedCorpus, steps: Steps) -> LetterPolicies:
    """Find those of the whole comparisons that some steps go through."""
    words, symbols = words_of(mined, steps), mined.texts.symbols
    habits = _habits_of(mined, words)
    numbers, own, starts, ends = letter_chances(words, habits)
    changes, outcomes = letter_outcomes(words, habits, numbers, starts, ends)

    # The spellings of one word vote by their places.
    places, firsts = number_keys(mix_all(pack_all(numbers, words.bases[own]), starts - words.row.starts[own]))
    is_applied = np.bincount(places, words.counts[own] * np.where(outcomes == Outcome.APPLIED, 1, -1)) > 0
    chances = Choices(numbers[firsts], is_applied.astype(np.int8), words.row.values_at(starts[firsts], ends[firsts]))
    # Old spellings are of no known class just because they are old.
    chances.values[letters.CLASS, chances.values[letters.CLASS] == symbols.unknown_class] = NONE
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


def _habits_of(mined: MinedCorpus, words: Words) -> pd.DataFrame:
    """Choose for each comparison the changes that most words show."""
    own = words.changes.words
    columns = {"source": words.changes.olds, "target": words.changes.news}
    table = pd.DataFrame(columns, dtype="str").assign(comparison=words.comparisons[own], base=words.bases[own])
    sizes = table.drop_duplicates().groupby(["comparison", *columns], sort=False).size()
    sizes = sizes[sizes >= AUDIT.min_applied].sort_values(ascending=False, kind="stable")
    return sizes.groupby("comparison").head(AUDIT.letter_habits).index.to_frame(index=False)


def _uses(mined: MinedCorpus, words: Words, policies: Ints, own: Ints) -> pd.DataFrame:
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
