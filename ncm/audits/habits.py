"""The rules that are applied often enough to be followed through the text."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.mined import RULE, MinedCorpus
from ncm.audits.texts import Texts
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints
from ncm.core.hashing import mix_all, number_keys, span_hashes
from ncm.core.matrices import cells_of


class Habits(NamedTuple):
    """One habit covers a rule with and without the capital that opens a clause.

    An insertion has nothing to stand for it in the source, so it makes a habit with the token before it, and another
    with the token after it. The table is in the order of comparisons, and has these columns:

    comparison, count, is_case
    edit: one that shows its commonest form
    phrase: what it reads, or the token beside an insertion; chances: how often that occurs
    result: a hash of what it writes
    length: the tokens that it reads
    shift: 1 for an insertion after its phrase
    cheap: the uses that cost little in the run's code, which has thus found where to expect them
    """

    table: pd.DataFrame
    of_edits: Ints  # the habit of each edit that is no insertion, or -1
    positions: Ints  # of each occurrence of a phrase, in order
    phrases: Ints  # the phrase at each of these

    def column(self, name: str, numbers: Ints) -> Ints:
        return self.table[name].to_numpy()[numbers]


def find_habits(mined: MinedCorpus, least: int) -> Habits:
    """List the short rules that have at `least` so many uses."""
    texts, edits, comparisons = mined.texts, mined.edits, mined.column("comparison")
    lengths = edits.ends - edits.starts
    is_short = np.maximum(lengths, edits.target_ends - edits.target_starts) <= AUDIT.longest_habit
    wanted = mined.is_shared & ~mined.is_move & is_short
    changes, insertions = np.flatnonzero(wanted & (lengths > 0)), np.flatnonzero(wanted & (lengths == 0))
    forms = [_forms_of(mined, changes, None), *(_forms_of(mined, insertions, shift) for shift in (0, 1))]
    table = pd.concat(forms, ignore_index=True)
    habits = table.sort_values("count", ascending=False, kind="stable").drop_duplicates("habit").set_index("habit")
    habits[["count", "cheap"]] = table.groupby("habit")[["count", "cheap"]].sum()
    habits = habits[habits["count"] >= least].sort_values("comparison", kind="stable")

    habits["phrase"], distinct = pd.factorize(habits["phrase"])
    positions, found = _occurrences(texts, pd.Index(distinct), max([1, *habits["length"]]))
    seen = texts.counts(comparisons[mined.is_paired], mined.column("source")[mined.is_paired], found, positions)
    habits["chances"] = cells_of(seen, habits["comparison"].to_numpy(), habits["phrase"].to_numpy())
    of_rules = np.full(len(mined.rules), -1, np.int32)
    of_rules[edits.rules[forms[0]["edit"]]] = habits.index.get_indexer(pd.Index(forms[0]["habit"]))
    return Habits(habits.reset_index(drop=True), of_rules[edits.rules], positions, found)


def describe_habits(mined: MinedCorpus, habits: Habits, numbers: Ints) -> dict[str, "pd.Series[str]"]:
    """Give the source, target, class and type of some habits, as columns."""
    rules = mined.edits.rules[habits.table["edit"].to_numpy()[numbers]]
    return {name: mined.rules[name].take(rules) for name in RULE}


def reading_hashes(texts: Texts, is_case: Flags, starts: Ints, ends: Ints) -> Ints:
    """Hash each span by its words, or by its terms where the case is what changes."""
    hashes = span_hashes(texts.keys, starts, ends)
    hashes[is_case] = span_hashes(texts.terms, starts[is_case], ends[is_case])
    return hashes


def _forms_of(mined: MinedCorpus, rows: Ints, shift: int | None) -> pd.DataFrame:
    """Count some edits by their rule and, for insertions, by the term that stands `shift` before their place."""
    texts, rules = mined.texts, mined.edits.rules[rows].astype(np.int64)
    beside = rules if shift is None else texts.terms[mined.edits.starts[rows] - shift].astype(np.int64)
    numbers, firsts = number_keys(mix_all(rules, beside))
    shown = mined.edits.take(rows[firsts])
    is_case = np.asarray(mined.rules["type"] == "case")[shown.rules]
    phrases = span_hashes(
        texts.terms, shown.starts - (shift or 0), shown.ends if shift is None else shown.starts + 1 - shift
    )
    results, comparisons = reading_hashes(texts, is_case, *shown.target), mined.column("comparison")[shown.pairs]
    columns = {
        "comparison": comparisons,
        "count": np.bincount(numbers),
        "cheap": np.bincount(numbers, mined.prices[rows] <= -np.log2(AUDIT.followed_rate)),
        "is_case": is_case,
        "edit": rows[firsts],
        "phrase": phrases,
        "result": results,
        "length": shown.ends - shown.starts,
        "shift": shift or 0,
        "habit": mix_all(mix_all(phrases, results), 3 * comparisons.astype(np.int64) + (2 if shift is None else shift)),
    }
    return pd.DataFrame(columns).take(np.flatnonzero(reading_hashes(texts, is_case, *shown.source) != results))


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
