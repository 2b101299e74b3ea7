"""Small changes that alter what a passage says: another name, another number, a negation more or less.

Each test looks at the whole pair as well as the edit, because a free version often says the same in another place.
"""

from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.mined import MinedCorpus, StoredEdits
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints, Spans, pack_all, ranges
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
        # A print that gives its nouns capitals makes names of them: Queene, where another version has queen.
        is_common = texts.words["standard"].isin(texts.words.index[texts.words["role"] != "name"])
        flags = {
            "name": texts.has_role("name") & may_name & ~is_common.to_numpy()[texts.keys],
            "number": self._is_number,
            "content": texts.lemmas >= 0,
            "negation": negations,
            "not": negations & (texts.keys == np.bincount(texts.keys, negations).argmax()),
        }
        self._before = {role: np.append(np.int32(0), found.cumsum(dtype=np.int32)) for role, found in flags.items()}

    def changes_name(self, edits: StoredEdits) -> Flags:
        """Does each edit put one name for another, not as a habit? The two must be swapped, or each on one side."""
        texts, rules = self._mined.texts, self._mined.rules
        is_other_form = rules["type"].isin(types_that(Is.OTHER_FORM | Is.AFFIXED))
        found = np.array((rules["count"] < AUDIT.systematic) & ~is_other_form)[edits.rules]
        for starts, ends in (edits.source, edits.target):
            names = self._count("name", starts, ends)
            found &= (names > 0) & (names <= AUDIT.longest_name) & (texts.word_count(starts, ends) == names)
        found &= edits.ends - edits.starts == edits.target_ends - edits.target_starts
        rows = np.flatnonzero(found)
        pairs, old, new = edits.pairs[rows], texts.lemmas[edits.starts[rows]], texts.lemmas[edits.target_starts[rows]]
        has_reverse = pd.MultiIndex.from_arrays([pairs, old, new]).isin([*zip(pairs, new, old, strict=True)])
        rows = rows[(old == new) | ~has_reverse]
        for own, other in ((edits.starts, edits.target_starts), (edits.target_starts, edits.starts)):
            first, last = texts.spans_of(texts.owners[other[rows]])
            held = pack_all(np.repeat(rows, last - first), texts.lemmas[ranges(first, last)] + 1)
            found[rows] &= ~np.isin(pack_all(rows, texts.lemmas[own[rows]] + 1), held)
        return np.asarray(found)

    def changes_negation(self, changes: StoredEdits) -> Flags:
        """Does each add or drop a negation, in a clause that is otherwise the same? "that … not" → "lest" does not."""
        texts, source, target = self._mined.texts, changes.source, changes.target
        lost = self._count("negation", *source) - self._count("negation", *target)
        passages = (texts.spans_of(texts.owners[side.starts]) for side in (source, target))
        before, after = (self._count("negation", *passage) for passage in passages)
        old_words, new_words = texts.word_count(*source), texts.word_count(*target)
        found = (abs(lost) == 1) & (before - after == lost) & (np.maximum(old_words, new_words) == 1)
        found &= self._is_quiet(changes)
        is_bare = old_words + new_words == 1
        is_not = self._count("not", *source) + self._count("not", *target) > 0
        # The other negations also carry one on (not … nor), or have other senses at the edge of a clause (Nay, …).
        at = np.where(lost > 0, source.starts, target.starts)
        is_only = (np.minimum(before, after) == 0) & texts.is_word[at - 1] & texts.is_word.take(at + 1, mode="clip")
        is_slight = self._count("content", *source) + self._count("content", *target) == 0
        is_rare = self._mined.rules["count"].to_numpy()[changes.rules] <= AUDIT.rare_negation
        swapped = np.where(is_bare, is_not | is_only, is_only & is_slight & is_rare & ~is_not)
        for row in np.flatnonzero(found & ~is_bare & is_only & is_slight):  # can and cannot
            one, other = (texts.forms.keys[texts.keys[side.starts[row]]] for side in (source, target))
            swapped[row] |= other.startswith(one) or one.startswith(other)
        return np.asarray(found & swapped)

    def _is_quiet(self, changes: StoredEdits) -> Flags:
        """Is there no other change shortly before each, or shortly after it in the same clause?"""
        starts, ends = changes.ends[:-1], changes.starts[1:]
        between = self._mined.texts.word_count(starts, ends)
        is_near = (np.diff(changes.pairs) == 0) & (between < AUDIT.quiet_words)
        found = np.ones(len(changes.pairs), bool)
        found[1:] &= ~is_near
        found[:-1] &= ~(is_near & (between == ends - starts))
        return found

    def changed_numbers(self, edits: StoredEdits) -> StoredEdits:
        """Find the whole numbers that some edits turn into others, where neither is on the other side."""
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
        """Do two numbers stand among the same words? A changed word beside one may be part of it: sixscore thousand.

        "One" is often no number at all, so it must count the same thing as the other.
        """
        texts = self._mined.texts
        for number, other in ((old, new), (new, old)):
            text = texts.owners[other.start]
            held = {None, -1, *texts.lemmas[slice(*texts.tokens.offsets[text : text + 2])].tolist()}
            near = slice(max(number.start - AUDIT.number_reach, 0), number.end + AUDIT.number_reach)
            unknown = texts.lemmas[near][~self._is_known[texts.keys[near]] & ~self._is_number[near]].tolist()
            if not held.issuperset([*self._neighbours(number), *unknown]):
                return False
        (_, counted), (_, other_counted) = self._neighbours(old), self._neighbours(new)
        return 1 not in (old.value, new.value) or (counted is not None and counted == other_counted)

    def _neighbours(self, number: Number) -> list[int | None]:
        """Find the lemma of the content word just before a number, and of that just after it."""
        texts, reach = self._mined.texts, AUDIT.counted_reach
        sides = range(number.start - 1, number.start - 1 - reach, -1), range(number.end, number.end + reach)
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
        """Does a number go on from one token to another, as "five and twenty" and "six thousand, and a hundred" do?"""
        keys, language = self._mined.texts.keys, self._language
        between = [language.grammar.get(self._standard[key], self._standard[key]) for key in keys[last + 1 : at]]
        is_round = language.pack.numbers.get(self._standard[keys[last]], 0) >= 1000
        return between in ([], ["conjunctions"]) or (is_round and {",", "conjunctions", "articles"} >= set(between))

    def _value(self, tokens: list[int]) -> int | None:
        """Read a number. Give None for what is not one: two or three, thirty and sixty, tens of thousands."""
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
        """Is it a negation with its diacritics too? Roles go by bare letters, but οὗ is not οὐ."""
        language = self._language
        return without_diacritics(key) == key or language.grammar.get(language.citation_form(key)) == "negations"

    def _is_numeral(self, word: str) -> bool:
        """Is it a number word or a numeral? A Roman one may be a word, so it gets no value and its pair no finding."""
        is_spelt = all(part in self._language.pack.numbers for part in word.split("-"))
        return is_spelt or bool(word[1:] and in_figures(word))

    def _count(self, role: str, starts: Ints, ends: Ints) -> Ints:
        return np.asarray(self._before[role][ends] - self._before[role][starts])


def _may_name(form: str) -> bool:
    """Could this form be a name? XIV is a numeral, but Liv a name."""
    return len(form) >= AUDIT.shortest_name and not (form.isupper() and in_figures(form.lower()))


def _without(numbers: list[Number], others: list[Number]) -> list[Number]:
    """Keep the numbers whose value is commoner here than among the others."""
    values, other_values = [number.value for number in numbers], [number.value for number in others]
    return [number for number in numbers if values.count(number.value) > other_values.count(number.value)]


def _touch(number: Number, span: Spans) -> bool:
    return bool(span.starts <= number.end and number.start <= span.ends)
