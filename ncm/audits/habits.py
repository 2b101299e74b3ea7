"""The rules that are applied often enough to be followed through the text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.mined import RULE, MinedCorpus
from ncm.audits.texts import Texts
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints
from ncm.core.hashing import mix_all, number_keys, span_hashes
from ncm.core.matrices import cells_of

NO_ANCHOR = -1


class Habits(NamedTuple):
    """One habit covers a rule with and without the capital that opens a clause.

    An insertion reads nothing, and so has a chance at every token. That is costly to follow, so it also makes habits
    with an anchor: the token before it, or the token after it. The table is in the order of comparisons, and has:

    comparison, count, is_case
    edit: one that shows its commonest form
    phrase: what it reads, or its anchor; chances: how often that occurs
    result: a hash of what it writes
    length: the tokens that it reads
    anchor: 1 for the token before it, 0 for the one after it, or NO_ANCHOR
    cheap: the uses that cost little in the run's code, which has thus found where to expect them
    """

    table: pd.DataFrame
    of_edits: Ints  # the habit without an anchor of each edit, or -1
    positions: Ints  # of each occurrence of a phrase, in order
    phrases: Ints  # the phrase at each of these

    def column(self, name: str, numbers: Ints) -> Ints:
        return self.table[name].to_numpy()[numbers]


def find_habits(mined: MinedCorpus, least: int) -> Habits:
    """List the short rules that have at `least` so many uses."""
    texts, edits, comparisons = mined.texts, mined.edits, mined.column("comparison")
    lengths = edits.ends - edits.starts
    is_short = np.maximum(lengths, edits.target_ends - edits.target_starts) <= AUDIT.longest_habit
    wanted = mined.is_shared & ~mined.is_move & ~mined.is_half & is_short
    insertions = np.flatnonzero(wanted & (lengths == 0))
    forms = [_forms_of(mined, np.flatnonzero(wanted), NO_ANCHOR), *(_forms_of(mined, insertions, at) for at in (0, 1))]
    table = pd.concat(forms, ignore_index=True)
    habits = table.sort_values("count", ascending=False, kind="stable").drop_duplicates("habit").set_index("habit")
    habits[["count", "cheap"]] = table.groupby("habit")[["count", "cheap"]].sum()
    habits = _without_costly(habits[habits["count"] >= least]).sort_values("comparison", kind="stable")

    habits["phrase"], distinct = pd.factorize(habits["phrase"])
    positions, found = _occurrences(texts, pd.Index(distinct), max([1, *habits["length"]]))
    seen = texts.counts(comparisons[mined.is_paired], mined.column("source")[mined.is_paired], found, positions)
    habits["chances"] = cells_of(seen, habits["comparison"].to_numpy(), habits["phrase"].to_numpy())
    of_rules = np.full(len(mined.rules), -1, np.int32)
    of_rules[edits.rules[forms[0]["edit"]]] = habits.index.get_indexer(pd.Index(forms[0]["habit"]))
    return Habits(habits.reset_index(drop=True), of_rules[edits.rules], positions, found)


def describe_habits(mined: MinedCorpus, habits: Habits, numbers: Ints) -> dict[str, "pd.Series[str]"]:
    """Give the source, target, class and type of some habits, as columns."""
    rules = mined.edits.rules[habits.column("edit", numbers)]
    return {name: mined.rules[name].take(rules) for name in RULE}


def reading_hashes(texts: Texts, is_case: Flags, starts: Ints, ends: Ints) -> Ints:
    """Hash each span by its words, or by its terms where the case is what changes."""
    hashes = span_hashes(texts.keys, starts, ends)
    hashes[is_case] = span_hashes(texts.terms, starts[is_case], ends[is_case])
    return hashes


def _without_costly(habits: pd.DataFrame) -> pd.DataFrame:
    """Keep an insertion without an anchor only if the code mostly foresees it, and no anchor has half of its uses."""
    insertions = habits[habits["length"] == 0]
    anchored = insertions["count"].where(insertions["anchor"] != NO_ANCHOR, 0)
    most = anchored.groupby([insertions["comparison"], insertions["result"]]).transform("max")
    free = insertions[insertions["anchor"] == NO_ANCHOR]
    kept = free[(2 * most[free.index] < free["count"]) & (free["cheap"] >= AUDIT.foreseen * free["count"])]
    kept = kept.sort_values("cheap", ascending=False, kind="stable").groupby("comparison").head(AUDIT.free_insertions)
    return habits.drop(index=free.index.difference(kept.index))


def _forms_of(mined: MinedCorpus, rows: Ints, anchor: int) -> pd.DataFrame:
    """Count some edits by their rule and their anchor."""
    texts, rules = mined.texts, mined.edits.rules[rows].astype(np.int64)
    beside = rules if anchor == NO_ANCHOR else _anchor_hashes(texts, mined.edits.starts[rows] - anchor)
    numbers, firsts = number_keys(mix_all(rules, beside))
    shown = mined.edits.take(rows[firsts])
    is_case = mined.is_case_rule[shown.rules]
    phrases = span_hashes(texts.terms, *shown.source) if anchor == NO_ANCHOR else beside[firsts]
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
        "anchor": anchor,
        "habit": mix_all(mix_all(phrases, results), 3 * comparisons.astype(np.int64) + anchor + 1),
    }
    return pd.DataFrame(columns).take(np.flatnonzero(reading_hashes(texts, is_case, *shown.source) != results))


def _anchor_hashes(texts: Texts, tokens: Ints | slice) -> Ints:
    """Hash tokens whatever their case, as conditions compare them. No phrase has a negative hash."""
    return -1 - texts.symbols.bases.astype(np.int64)[texts.tokens.forms[tokens]]


def _occurrences(texts: Texts, phrases: pd.Index, longest: int) -> tuple[Ints, Ints]:
    """Find where some hashed phrases occur: the positions in order, and the number of the phrase at each."""

    def all_hashes() -> Iterator[Ints]:
        yield _anchor_hashes(texts, slice(None))
        terms, hashes = texts.terms.astype(np.int64), np.zeros(len(texts.terms) + 1, np.int64)
        yield hashes[:-1]
        for length in range(1, longest + 1):
            yield (hashes := mix_all(hashes[:-1], terms[length - 1 :]))

    positions, numbers = [], []
    for found in (phrases.get_indexer(pd.Index(hashes)) for hashes in all_hashes()):
        positions.append(np.flatnonzero(found >= 0))
        numbers.append(found[found >= 0])
    order = np.argsort(np.concatenate(positions), kind="stable")
    return np.concatenate(positions)[order], np.concatenate(numbers)[order]
