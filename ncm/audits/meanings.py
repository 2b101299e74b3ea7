"""Small changes that alter what a passage says: another name, another number, a negation more or less.

Each test looks at the whole pair as well as the edit, because a free version often says the same in another place.
"""

from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.mined import MinedCorpus, StoredEdits
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints, Spans, ranges
from ncm.core.hashing import pack_all
from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.language import Language
from ncm.lexicon.numbers import in_figures, in_words
from ncm.text.keys import without_diacritics


class Number(NamedTuple):
    value: int | None
    start: int
    end: int


class Meanings:
    def __init__(self, mined: MinedCorpus, language: Language) -> None:
        self._mined, self._language, texts = mined, language, mined.texts
        lemmas = zip(texts.forms.keys, texts.words["lemma"].tolist(), strict=True)
        self._standard: list[str] = [key if key in language.pack.numbers else lemma or key for key, lemma in lemmas]
        self._is_number = texts.has_role("number") | np.array([*map(self._is_numeral, self._standard)])[texts.keys]
        self._is_known = texts.words["known"].to_numpy()
        negations = texts.has_role("negation") & np.array([*map(self._may_negate, texts.forms.keys)])[texts.keys]
        may_name = np.array([*map(_may_name, texts.forms.written)])[texts.tokens.forms]
        flags = {
            "name": texts.has_role("name") & may_name,
            "number": self._is_number,
            "content": texts.lemmas >= 0,
            "negation": negations,
            "not": negations & (texts.keys == np.bincount(texts.keys, negations).argmax()),
        }
        self._before = {role: np.append(np.int32(0), found.cumsum(dtype=np.int32)) for role, found in flags.items()}

    def changes_name(self, edits: StoredEdits) -> Flags:
        """One name for another, not as a habit, if the two are swapped or neither is on the other side."""
        texts, offsets, rules = self._mined.texts, self._mined.texts.tokens.offsets, self._mined.rules
        found = np.array(
            (rules["count"] < AUDIT.systematic) & ~rules["type"].isin(types_that(Is.OTHER_FORM | Is.AFFIXED))
        )
        found = found[edits.rules]
        for starts, ends in (edits.source, edits.target):
            names = self._count("name", starts, ends)
            found &= (names > 0) & (names <= AUDIT.longest_name) & (texts.word_count(starts, ends) == names)
        found &= edits.ends - edits.starts == edits.target_ends - edits.target_starts
        rows = np.flatnonzero(found)
        pairs, old, new = edits.pairs[rows], texts.lemmas[edits.starts[rows]], texts.lemmas[edits.target_starts[rows]]
        is_swapped = (old != new) & pd.MultiIndex.from_arrays([pairs, old, new]).isin(
            [*zip(pairs, new, old, strict=True)]
        )
        rows = rows[~is_swapped]
        for own, other in ((edits.starts, edits.target_starts), (edits.target_starts, edits.starts)):
            first, last = (offsets[texts.owners[other[rows]] + edge] for edge in (0, 1))
            held = pack_all(np.repeat(rows, last - first), texts.lemmas[ranges(first, last)] + 1)
            found[rows] &= ~np.isin(pack_all(rows, texts.lemmas[own[rows]] + 1), held)
        return np.asarray(found)

    def changes_negation(self, changes: StoredEdits) -> Flags:
        """A negation comes or goes, in a clause that is otherwise the same: that … not → lest is no such change."""
        texts, (starts, ends), (target_starts, target_ends) = self._mined.texts, changes.source, changes.target
        lost = self._count("negation", starts, ends) - self._count("negation", target_starts, target_ends)
        totals = self._in_passage("negation", starts), self._in_passage("negation", target_starts)
        words = texts.word_count(starts, ends), texts.word_count(target_starts, target_ends)
        found = (abs(lost) == 1) & (totals[0] - totals[1] == lost) & (np.maximum(*words) == 1) & self._is_quiet(changes)
        is_bare = words[0] + words[1] == 1
        is_not = self._count("not", starts, ends) + self._count("not", target_starts, target_ends) > 0
        # The other negations also carry one on (not … nor), or have other senses at the edge of a clause (Nay, …).
        at = np.where(lost > 0, starts, target_starts)
        is_only = (np.minimum(*totals) == 0) & texts.is_word[at - 1] & texts.is_word.take(at + 1, mode="clip")
        is_slight = self._count("content", starts, ends) + self._count("content", target_starts, target_ends) == 0
        is_rare = self._mined.rules["count"].to_numpy()[changes.rules] <= AUDIT.rare_negation
        swapped = np.where(is_bare, is_not | is_only, is_only & is_slight & is_rare & ~is_not)
        for row in np.flatnonzero(found & ~is_bare & is_only & is_slight):  # can and cannot
            one, other = (texts.forms.keys[texts.keys[side[row]]] for side in (starts, target_starts))
            swapped[row] |= other.startswith(one) or one.startswith(other)
        return np.asarray(found & swapped)

    def _is_quiet(self, changes: StoredEdits) -> Flags:
        """No other change is shortly before, or shortly after in the same clause."""
        starts, ends = changes.ends[:-1], changes.starts[1:]
        between = self._mined.texts.word_count(starts, ends)
        is_near = (np.diff(changes.pairs) == 0) & (between < AUDIT.quiet_words)
        found = np.ones(len(changes.pairs), bool)
        found[1:] &= ~is_near
        found[:-1] &= ~(is_near & (between == ends - starts))
        return found

    def changed_numbers(self, edits: StoredEdits) -> StoredEdits:
        """The whole numbers that some edits turn into others, where neither is found on the other side."""
        touching = edits.take(self._count("number", *edits.source) + self._count("number", *edits.target) > 0)
        found: list[tuple[int, ...]] = []
        for pair, rows in groupby(map(StoredEdits._make, np.column_stack(touching).tolist()), lambda edit: edit.pairs):
            source, target = (int(self._mined.column(side)[pair]) for side in ("source", "target"))
            left, right = self._numbers(source), self._numbers(target)
            lost, gained = _without(left, right), _without(right, left)
            if None in {number.value for number in lost + gained} or len(lost) != len(gained):
                continue  # one side may give a number in parts: a hundred years and twenty years
            own = [*rows]
            found += (
                (int(pair), -1, old.start, old.end, new.start, new.end)
                for old in lost
                for new in gained
                if any(_touch(old, edit.source) and _touch(new, edit.target) for edit in own)
                and self._stand_alike(old, new)
            )
        return StoredEdits(*np.array(found, np.int64).reshape(-1, len(StoredEdits._fields)).T)

    def _stand_alike(self, old: Number, new: Number) -> bool:
        """A changed word beside a number may be part of it: sixscore thousand, a hundred and .lxxv.

        And "one" is often no number at all.
        """
        texts = self._mined.texts
        for number, other in ((old, new), (new, old)):
            text = texts.owners[other.start]
            held = {None, -1, *texts.lemmas[slice(*texts.tokens.offsets[text : text + 2])].tolist()}
            near = slice(max(number.start - AUDIT.number_reach, 0), number.end + AUDIT.number_reach)
            unknown = texts.lemmas[near][~self._is_known[texts.keys[near]] & ~self._is_number[near]].tolist()
            if not held.issuperset([*self._neighbours(number), *unknown]):
                return False
        counted, other_counted = (self._neighbours(number)[1] for number in (old, new))
        return 1 not in (old.value, new.value) or (counted is not None and counted == other_counted)

    def _neighbours(self, number: Number) -> list[int | None]:
        """The lemma of the content word just before a number and just after it."""
        texts = self._mined.texts
        sides = range(number.start - 1, number.start - 3, -1), range(number.end, number.end + 2)
        lemmas = ([int(texts.lemmas[at]) for at in takewhile(texts.is_word.item, near)] for near in sides)
        return [next((lemma for lemma in near if lemma >= 0), None) for near in lemmas]

    def _numbers(self, text: int) -> list[Number]:
        texts = self._mined.texts
        start, end = texts.tokens.offsets[text : text + 2].tolist()
        runs: list[list[int]] = []
        for at in (start + np.flatnonzero(self._is_number[start:end])).tolist():
            if runs and self._continues(runs[-1][-1], at):
                runs[-1].append(at)
            else:
                runs.append([at])
        return [Number(self._value(run), run[0], run[-1] + 1) for run in runs]

    def _continues(self, last: int, at: int) -> bool:
        """Five and twenty is one number, and so is "six hundred thousand, and a thousand"."""
        keys, language = self._mined.texts.keys, self._language
        between = [language.grammar.get(self._standard[key], self._standard[key]) for key in keys[last + 1 : at]]
        is_round = language.pack.numbers.get(self._standard[keys[last]], 0) >= 1000
        return between in ([], ["conjunctions"]) or (is_round and {",", "conjunctions", "articles"} >= set(between))

    def _value(self, tokens: list[int]) -> int | None:
        """None for what is not one number: two or three, thirty and sixty, one sixty, tens of thousands."""
        texts, numbers = self._mined.texts, self._language.pack.numbers
        keys = texts.keys[tokens].tolist()
        words = [self._standard[key] for key in keys]
        if words[0][0].isdigit():
            return in_figures(" ".join(texts.forms.keys[key] for key in keys))
        if any(word != texts.forms.keys[key] and self._is_known[key] for word, key in zip(words, keys, strict=True)):
            return None
        values = [(numbers[word], at) for word, at in zip(words, tokens, strict=True) if word in numbers]
        for (first, at), (second, next_at) in pairwise(values):
            low, high = sorted((first, second))
            if low == high or high < 20 or (high < 100 and (low >= 20 or (first == low and next_at == at + 1))):
                return None
        return in_words(" ".join(words), self._language)

    def _may_negate(self, key: str) -> bool:
        """Roles go by bare letters, but οὗ is not οὐ."""
        return (
            without_diacritics(key) == key
            or self._language.grammar.get(self._language.citation_form(key)) == "negations"
        )

    def _is_numeral(self, word: str) -> bool:
        """A Roman numeral counts, but gets no value, since it may be a word: its pair then has no finding."""
        return all(part in self._language.pack.numbers for part in word.split("-")) or bool(
            word[1:] and in_figures(word)
        )

    def _count(self, role: str, starts: Ints, ends: Ints) -> Ints:
        return np.asarray(self._before[role][ends] - self._before[role][starts])

    def _in_passage(self, role: str, tokens: Ints) -> Ints:
        texts = self._mined.texts
        return self._count(role, *(texts.tokens.offsets[texts.owners[tokens] + edge] for edge in (0, 1)))


def _may_name(form: str) -> bool:
    """XIV is a numeral, but Liv a name."""
    return len(form) >= AUDIT.shortest_name and not (form.isupper() and in_figures(form.lower()))


def _without(numbers: list[Number], others: list[Number]) -> list[Number]:
    """Those whose value is commoner here than among the others."""
    values, other_values = [number.value for number in numbers], [number.value for number in others]
    return [number for number in numbers if values.count(number.value) > other_values.count(number.value)]


def _touch(number: Number, span: Spans) -> bool:
    return bool(span.starts <= number.end and number.start <= span.ends)
