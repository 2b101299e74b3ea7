"""Normalise text: each word takes its likeliest reading, once, and everything else stays as it is."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ncm.arrays.kernels import Flags, Floats, Ints, offsets_of, owners, ranges
from ncm.normalizing.casing import in_manner_of
from ncm.normalizing.dictionary import dictionary_of, outcomes
from ncm.normalizing.lessons import Lessons
from ncm.normalizing.neighbours import Neighbours, fit_of, learn_neighbours, word_marks
from ncm.normalizing.readings import Reader, Reading
from ncm.text.keys import key_of
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import number_strings, tokenize

Cell = TypeVar("Cell")

_TEXTS_AT_ONCE = 4000
_LONGEST_DIVISION = 3
# A passage whose words are so much likelier in the target than in the source, as a logarithm, is modern already.
_MODERN, _MOST_PER_WORD = -2.0, 3.0
# A mined model changes a word of the target only at these odds.
_SURE = 0.8


class Change(NamedTuple):
    start: int
    end: int
    old: str
    new: str
    reason: str
    confidence: float


class _Choices(NamedTuple):
    """For each token."""

    texts: Ints  # in `readings`
    chances: Floats
    by_neighbours: Flags
    readings: Sequence[Reading]


class Normalizer:
    """Load it once, then call it on a string or map it over a pandas column."""

    def __init__(self, lessons: Lessons, protect: Iterable[str] = ()) -> None:
        self._lessons, self._protected = lessons, frozenset(map(key_of, protect))
        language = lessons.language
        self._reader = Reader(lessons, lambda key: language.is_known(key) or bool(language.updated(key)))

    def __call__(self, text: Cell) -> Cell:
        """The text, normalised. What is not a string, such as a missing value, comes back as it is."""
        return apply_changes(text, self.changes([text])[0]) if isinstance(text, str) else text  # type: ignore[return-value]

    @cached_property
    def dictionary(self) -> pd.DataFrame:
        """The mappings that hold without context, with their counts and shares."""
        return dictionary_of(outcomes(self._lessons.fates, self._protected))

    def has_seen(self, word: str) -> bool:
        """Is it in the texts that were learned from, on the old side?"""
        return " ".join(key_of(word).split()) in self._lessons.source_counts

    def changes(self, texts: Sequence[str]) -> list[list[Change]]:
        """The changes to each text. Many texts at once are much faster than one at a time."""
        tokens, forms, gaps = tokenize(texts, Tokenizer())
        numbers: dict[str, int] = {}
        keys = number_strings(numbers, map(key_of, forms))[tokens.forms]
        names, passages = [*numbers], owners(tokens.offsets)
        is_modern = self._modern_passages(names, keys, passages)[passages]
        choices = self._choose(names, keys, is_modern)
        spaced = np.array([gap == " " for gap in gaps], bool)[tokens.gaps]
        joined = dict(self._divided_words(names, keys, spaced, is_modern))
        differs = (
            np.array([reading.text for reading in choices.readings], object)[choices.texts]
            != np.array(names, object)[keys]
        )
        differs[[*joined]] = True
        found: list[list[Change]] = [[] for _ in texts]
        following = 0
        for at, passage in zip(np.flatnonzero(differs).tolist(), passages[differs].tolist(), strict=True):
            if at >= following:
                length, reading = joined.get(at) or (1, None)
                start, end, following = tokens.starts.item(at), tokens.ends.item(at + length - 1), at + length
                found[passage].append(self._change(start, texts[passage][start:end], choices, at, reading))
        return found

    def word_changes(self, lines: Sequence[str]) -> list[list[Change]]:
        """Likewise for running text with a word on each line. A word may hold spaces or signs."""
        numbers: dict[str, int] = {}
        keys = number_strings(numbers, [*(key_of(line.strip()) for line in lines), ""])
        names = [*numbers]
        choices = self._choose(names, keys, np.zeros(len(keys), bool))
        return [
            [self._change(len(line) - len(line.lstrip()), line.strip(), choices, at, None)]
            if choices.readings[choices.texts[at]].text != names[keys[at]]
            else []
            for at, line in enumerate(lines)
        ]

    def _change(self, start: int, old: str, choices: _Choices, at: int, joined: Reading | None) -> Change:
        reading = joined or choices.readings[choices.texts.item(at)]
        if not joined and choices.by_neighbours.item(at):
            reason = "neighbouring words"
        else:
            reason = "dictionary" if reading.is_seen else "letter rules"
        chance = joined.chance if joined else choices.chances.item(at)
        return Change(
            start, start + len(old), old, in_manner_of(old, reading.text, self._apostrophe), reason, round(chance, 3)
        )

    def _choose(self, names: Sequence[str], keys: Ints, is_modern: Flags) -> _Choices:
        options = [
            [Reading(name, 1.0, True)] if name in self._protected or not name else self._reader.readings(name)
            for name in names
        ]
        # Each form's last option is to stay as it is.
        readings = [r for name, own in zip(names, options, strict=True) for r in (*own, Reading(name, 0.0, True))]
        bounds = offsets_of([len(own) + 1 for own in options])
        priors = np.array([reading.chance for reading in readings])
        firsts, stays = bounds[keys], bounds[keys + 1] - 1
        texts, chances = firsts.copy(), priors[firsts]
        if len(doubtful := np.flatnonzero(stays - firsts > 1)):
            marks = word_marks([reading.text.rpartition(" ")[2] for reading in readings])
            rows, sizes = ranges(firsts[doubtful], stays[doubtful]), offsets_of((stays - firsts)[doubtful])
            groups = owners(sizes)
            for _ in range(1 + self._lessons.trusted):  # again, with the neighbours' better readings
                scores = np.log(priors[rows]) + fit_of(
                    self._neighbours, marks[:, texts], doubtful[groups], marks[0, rows]
                )
                best = np.lexsort((-scores, groups))[sizes[:-1]]
                texts[doubtful] = rows[best]
            certainty = np.bincount(groups, priors[rows]) / np.bincount(groups, np.exp(scores - scores[best][groups]))
            chances[doubtful] = certainty
        if not self._lessons.trusted:
            is_word = np.array([self._reader.is_word(name) for name in names], bool)[keys]
            gives_word = np.array([self._reader.is_word(reading.text) for reading in readings], bool)[texts]
            unsure = np.where(is_word, is_modern | (chances < _SURE), (is_modern & ~gives_word) | (chances <= 0.5))
            texts = np.where(unsure, stays, texts)
        return _Choices(texts, chances, texts != firsts, readings)

    def _modern_passages(self, names: Sequence[str], keys: Ints, passages: Ints) -> Flags:
        """Those that have the words of the target rather than of the source, and no form that is surely old."""
        before, after = self._lessons.source_counts, self._lessons.target_counts
        ratios = [
            math.log((before.get(name, 0) * self._size_ratio + 0.5) / (after.get(name, 0) + 0.5)) for name in names
        ]
        is_old = np.array([name in self._reader.fates and not self._reader.is_word(name) for name in names], bool)
        ages = np.bincount(passages, np.clip(ratios, -_MOST_PER_WORD, _MOST_PER_WORD)[keys])
        return np.asarray((ages < _MODERN) & (np.bincount(passages, is_old[keys]) == 0))

    def _divided_words(
        self, names: Sequence[str], keys: Ints, spaced: Flags, is_modern: Flags
    ) -> Iterator[tuple[int, tuple[int, Reading]]]:
        """Where the dictionary has several words as one entry: the first token, their number, and the reading."""
        starts, seconds = (np.array([name in words for name in names], bool)[keys] for words in self._division_words)
        for at in np.flatnonzero(starts[:-1] & seconds[1:] & spaced[1:]).tolist():
            for length in range(_LONGEST_DIVISION, 1, -1):
                words = [names[key] for key in keys[at : at + length]]
                reading = self._divisions.get(" ".join(words))
                if (
                    reading
                    and spaced[at + 1 : at + length].all()
                    and self._protected.isdisjoint(words)
                    and not is_modern[at]
                ):
                    yield at, (len(words), reading)
                    break

    @cached_property
    def _divisions(self) -> dict[str, Reading]:
        entries = self.dictionary[self.dictionary["source"].str.contains(" ")]
        return {row["source"]: Reading(row["target"], row["share"], True) for row in entries.to_dict("records")}

    @cached_property
    def _division_words(self) -> tuple[set[str], set[str]]:
        return {source.split()[0] for source in self._divisions}, {source.split()[1] for source in self._divisions}

    @cached_property
    def _size_ratio(self) -> float:
        return sum(self._lessons.target_counts.values()) / max(sum(self._lessons.source_counts.values()), 1)

    @cached_property
    def _apostrophe(self) -> str:
        sample = "".join(self._lessons.target_texts[:_TEXTS_AT_ONCE])
        return max("'\N{RIGHT SINGLE QUOTATION MARK}", key=sample.count)

    @cached_property
    def _neighbours(self) -> Neighbours:
        def marks_of(texts: Sequence[str]) -> Ints:
            tokens, forms, _ = tokenize(texts, Tokenizer(at_spaces=self._lessons.trusted))
            return word_marks([key_of(form) for form in forms])[:, tokens.forms]

        texts, fates = self._lessons.target_texts, self._reader.fates
        doubtful = {
            word for source, own in fates.items() if len(own) > 1 or source not in own for word in (source, *own)
        }
        parts = pairwise([*range(0, len(texts), _TEXTS_AT_ONCE), len(texts)])
        words = [text.rpartition(" ")[2] for text in doubtful]
        return learn_neighbours((marks_of(texts[start:end]) for start, end in parts), word_marks(words)[0])


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    parts: list[str] = []
    at = 0
    for change in changes:
        parts += text[at : change.start], change.new
        at = change.end
    return "".join([*parts, text[at:]])
