"""Follow changes of letters through the words that are copied or respelt."""

from itertools import chain, starmap
from operator import add
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import LCSseq

from ncm.audits.mined import MinedCorpus
from ncm.audits.trials import Outcome
from ncm.conditions.letters import LetterChanges, Spellings, are_respellings, spellings_of
from ncm.conditions.steps import Steps
from ncm.core.arrays import Ints, pack_all
from ncm.core.hashing import mix_all, number_keys, text_hashes
from ncm.lexicon.edit_types import Is, types_that
from ncm.text.letter_edits import letter_changes


class Words(NamedTuple):
    """Each word of a comparison with each of its spellings in the target, its own among them."""

    comparisons: Ints
    bases: Ints
    counts: Ints
    edits: Ints  # one that respells it so, or -1
    row: Spellings
    changes: LetterChanges
    steps: Ints  # all places of such words
    of_steps: Ints


def words_of(mined: MinedCorpus, steps: Steps) -> Words:
    symbols, forms, edits = mined.texts.symbols, mined.texts.tokens.forms, mined.edits
    rows = np.flatnonzero((steps.ends > steps.starts) & (symbols.is_word[forms[steps.starts]] > 0))
    sources = symbols.bases[forms[steps.starts[rows]]]
    targets, changed = sources.copy(), np.flatnonzero(steps.edits[rows] >= 0)
    own = edits.take(steps.edits[rows[changed]])
    is_one_word = np.asarray(mined.rules["type"].isin(types_that(Is.ACCIDENTAL | Is.OTHER_FORM)))[own.rules]
    is_one_word &= own.is_one_for_one
    targets[changed] = np.where(is_one_word, symbols.bases[forms[own.target_starts]], -1)
    is_recased = mined.is_case_rule[own.rules] & (targets[changed] != sources[changed])
    targets[changed[is_recased]] = -1
    rows, sources, targets = rows[targets >= 0], sources[targets >= 0], targets[targets >= 0]
    comparisons = mined.column("comparison")[steps.pairs[rows]]
    numbers, firsts = number_keys(mix_all(pack_all(comparisons, sources), targets.astype(np.int64)))
    is_kept = are_respellings(sources[firsts], targets[firsts], symbols)
    rows, firsts, numbers = rows[is_kept[numbers]], firsts[is_kept], (np.cumsum(is_kept) - 1)[numbers[is_kept[numbers]]]
    row, shown = spellings_of(sources[firsts], symbols), np.full(len(firsts), -1)
    shown[numbers[::-1]] = steps.edits[rows[::-1]]
    shown[sources[firsts] == targets[firsts]] = -1
    changes = row.changes(targets[firsts], symbols, letter_changes)
    return Words(comparisons[firsts], sources[firsts], np.bincount(numbers), shown, row, changes, rows, numbers)


def letter_chances(words: Words, habits: pd.DataFrame) -> tuple[Ints, Ints, Ints, Ints]:
    """List the habit, the word and the span of each chance, in the order of the habits."""
    row, found = words.row, [np.empty((4, 0), np.int64)]
    places, holders = row.places()
    for number, (comparison, old) in enumerate(
        zip(habits["comparison"].tolist(), habits["source"].tolist(), strict=True)
    ):
        rows = np.arange(*np.searchsorted(holders, np.searchsorted(words.comparisons, [comparison, comparison + 1])))
        for shift, letter in enumerate(old):
            rows = rows[row.codes[places[rows] + shift] == ord(letter)]
        found.append(np.array([np.full(len(rows), number), holders[rows], places[rows], places[rows] + len(old)]))
    numbers, own, starts, ends = np.concatenate(found, axis=1)
    return numbers, own, starts, ends


def letter_outcomes(words: Words, habits: pd.DataFrame, numbers: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Find the first change that each chance meets, and its outcome."""
    changes, news = words.changes, habits["target"].tolist()
    (first, last), (low, high) = _doubled(changes.starts, changes.ends), _doubled(starts, ends)
    met, passed = np.searchsorted(last, low), np.searchsorted(first, high, "right")
    touched, outcomes = np.flatnonzero(met < passed), np.full(len(numbers), Outcome.KEPT, np.int8)
    text, spans = "".join(map(chr, words.row.codes.tolist())), np.column_stack([changes.starts, changes.ends]).tolist()

    def is_carried_out(habit: int, start: int, end: int, change: int, after: int) -> bool:
        """Compare all that the changes touch, since they may do more than the habit: eth → s has th → s."""
        left, right = min(start, spans[change][0]), max(end, spans[after - 1][1])
        bounds = [left, *chain.from_iterable(spans[change:after]), right]
        kept = [text[first:last] for first, last in zip(bounds[::2], bounds[1::2], strict=True)]
        result = "".join(map(add, kept, [*changes.news[change:after], ""]))
        old, new, whole = text[start:end], news[habit], text[left:right]
        if not _is_within("".join(kept), new) or (old not in new and result.count(old) >= whole.count(old)):
            return False
        return new in result if new else _is_within(result, whole)

    # Chances that lie alike in one change of the same letters have one outcome.
    rows, own = np.column_stack([numbers, starts, ends, met, passed])[touched], met[touched]
    kinds = mix_all(text_hashes(changes.olds), text_hashes(changes.news))[own]
    keys = mix_all(mix_all(kinds, numbers[touched]), starts[touched] - changes.starts[own])
    alike, firsts = number_keys(np.where(passed[touched] == own + 1, keys, touched))
    is_applied = np.array([*starmap(is_carried_out, rows[firsts].tolist())], bool)
    outcomes[touched] = np.where(is_applied[alike], Outcome.APPLIED, Outcome.OTHER)
    return met, outcomes


def _doubled(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Give the first and last place of some spans, where letters are odd and the gaps between them even."""
    return 2 * starts + (ends > starts), 2 * ends - (ends > starts)


def _is_within(letters: str, word: str) -> bool:
    """Does a word have some letters in this order?"""
    return LCSseq.similarity(letters, word) == len(letters)
