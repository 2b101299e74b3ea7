"""Normalise text: each word takes its likeliest reading, once, and everything else stays as it is."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats, Ints, offsets_of, owners, ranges
from ncm.errors import NcmError, checked_text
from ncm.normalize.casing import in_manner_of
from ncm.normalize.dictionary import dictionary_of, outcomes
from ncm.normalize.divisions import Divisions, divisions_of, find_divided
from ncm.normalize.historical import PeriodModel, historical_odds, learn_periods, probability_historical
from ncm.normalize.neighbours import Neighbours, fit_of, learn_neighbours, word_marks
from ncm.normalize.readings import Reader, Reading
from ncm.normalize.speller import OldWord
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import TrainingData
from ncm.text.keys import key_of, phrase_key
from ncm.text.tokens import tokenize

Cell = TypeVar("Cell")

_BATCH_SIZE = 4000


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
    probabilities: Floats
    by_neighbours: Flags
    readings: Sequence[Reading]


class Normalizer:
    """Load it once, then call it on a string or map it over a pandas column."""

    def __init__(self, training: TrainingData, protect: Iterable[str], run: Path, files: Sequence[Path]) -> None:
        self.run, self.files = run, files  # what it was loaded from, which its output must not replace
        self._training, self._protected = training, frozenset(map(key_of, [*protect, *training.tokenizer.lacunae]))
        self._reader = Reader(training)

    def __call__(self, text: Cell) -> Cell:
        """A string, or a list or Series of them, normalised. A missing value or a number comes back as it is."""
        cells: Any = text
        if isinstance(text, str):
            cells = apply_changes(text, self.changes([text])[0])
        elif isinstance(text, list | tuple | pd.Series):
            found = zip(text, self.changes([*text]), strict=True)
            cells = [apply_changes(cell, changes) if changes else cell for cell, changes in found]
            if isinstance(text, pd.Series):
                cells = pd.Series(cells, text.index, "str" if text.dtype == "category" else text.dtype, text.name)
            elif isinstance(text, tuple):
                cells = tuple(cells)
        else:
            _text_of(text)
        return cast(Cell, cells)

    @cached_property
    def dictionary(self) -> pd.DataFrame:
        """The mappings that hold without context, with their counts and shares."""
        return dictionary_of(self.outcomes)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """All that becomes of each form, the rare outcomes too, and how often it is kept."""
        mappings = (
            self._training.mappings.assign(basis="pairs"),
            self._reader.guessed_entries().assign(basis="letter rules"),
        )
        return outcomes(pd.concat(mappings, ignore_index=True), self._protected)

    def has_seen(self, word: str) -> bool:
        """Is it in the texts that were learned from, on the old side?"""
        return phrase_key(word) in self._training.source_counts

    def changes(self, texts: Iterable[str]) -> list[list[Change]]:
        """The changes to each text. Many texts at once are much faster than one at a time."""
        texts = _texts_of(texts)
        tokens, forms, gaps = tokenize(texts, self._training.tokenizer)
        words, keys = _number_words(forms)
        names, keys, passages = [word.key for word in words], keys[tokens.forms], owners(tokens.offsets)
        historical = self._probability_historical(words, keys, passages)
        choices = self._choose(words, keys, historical)
        spaced = np.array([gap == " " for gap in gaps], bool)[tokens.gaps]
        joined = dict(find_divided(self._divisions, names, keys, spaced & (historical > NORMALIZE.likely)))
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

    def word_changes(self, lines: Iterable[str]) -> list[list[Change]]:
        """Likewise for running text with a word on each line. A word may hold spaces or signs."""
        lines = _texts_of(lines)
        words, keys = _number_words([*(line.strip() for line in lines), ""])
        historical: Floats = np.ones(len(keys))
        if not self._training.trusted:
            historical = self._probability_historical(words, keys, np.arange(len(keys)) // NORMALIZE.words_as_passage)
        choices = self._choose(words, keys, historical)
        return [
            [self._change(len(line) - len(line.lstrip()), line.strip(), choices, at, None)]
            if choices.readings[choices.texts[at]].text != words[keys[at]].key
            else []
            for at, line in enumerate(lines)
        ]

    def _change(self, start: int, old: str, choices: _Choices, at: int, joined: Reading | None) -> Change:
        reading = joined or choices.readings[choices.texts.item(at)]
        if not joined and choices.by_neighbours.item(at):
            reason = "neighbouring words"
        else:
            reason = "dictionary" if reading.is_seen else "letter rules"
        probability = joined.probability if joined else choices.probabilities.item(at)
        return Change(
            start,
            start + len(old),
            old,
            in_manner_of(old, reading.text, self._training.apostrophe),
            reason,
            round(probability, 3),
        )

    def _choose(self, words: Sequence[OldWord], keys: Ints, historical: Floats) -> _Choices:
        """`historical` holds for each token the probability that its passage is old."""
        may_change = np.bincount(keys, historical > NORMALIZE.likely, len(words)) > 0
        options = [
            self._reader.readings(word)
            if may and word.key and word.key not in self._protected
            else [Reading(word.key, 1.0, True)]
            for word, may in zip(words, may_change.tolist(), strict=True)
        ]
        # Each form's last option is to stay as it is.
        readings = [r for word, own in zip(words, options, strict=True) for r in (*own, Reading(word.key, 0.0, True))]
        bounds = offsets_of([len(own) + 1 for own in options])
        priors = np.array([reading.probability for reading in readings])
        firsts, stays = bounds[keys], bounds[keys + 1] - 1
        texts, probabilities = firsts.copy(), priors[firsts]
        if len(doubtful := np.flatnonzero(stays - firsts > 1)):
            marks = word_marks([reading.text.rpartition(" ")[2] for reading in readings])
            rows, sizes = ranges(firsts[doubtful], stays[doubtful]), offsets_of((stays - firsts)[doubtful])
            groups = owners(sizes)
            for _ in range(1 + self._training.trusted):  # again, with the neighbours' better readings
                scores = np.log(priors[rows]) + fit_of(
                    self._neighbours, marks[:, texts], doubtful[groups], marks[0, rows]
                )
                best = np.lexsort((-scores, groups))[sizes[:-1]]
                texts[doubtful] = rows[best]
            certainty = np.bincount(groups, priors[rows]) / np.bincount(groups, np.exp(scores - scores[best][groups]))
            probabilities[doubtful] = certainty
        is_split = np.array([reading.is_seen and reading.probability < NORMALIZE.sure for reading in readings], bool)
        probabilities, by_neighbours = (
            probabilities * historical,
            (texts != firsts) | (is_split[texts] & (stays - firsts > 1)),
        )
        least: Floats | float = 0.0
        if not self._training.trusted:
            least = np.array([NORMALIZE.sure if self._reader.is_word(word) else NORMALIZE.likely for word in words])[
                keys
            ]
        return _Choices(
            np.where((probabilities > least) & (historical > NORMALIZE.likely), texts, stays),
            probabilities,
            by_neighbours,
            readings,
        )

    def _probability_historical(self, words: Sequence[OldWord], keys: Ints, passages: Ints) -> Floats:
        return probability_historical(
            historical_odds(self._periods, [word.key for word in words], self._training.language)[keys], passages
        )

    @cached_property
    def _periods(self) -> PeriodModel:
        return learn_periods(self._training.source_counts, self._training.target_counts)

    @cached_property
    def _divisions(self) -> Divisions:
        return divisions_of(dictionary_of(outcomes(self._training.mappings, self._protected)))

    @cached_property
    def _neighbours(self) -> Neighbours:
        (names, words), mappings = self._training.target_text, self._reader.mappings
        doubtful = {
            word for source, own in mappings.items() if len(own) > 1 or source not in own for word in (source, *own)
        }
        marks, parts = word_marks(names), np.split(words, np.flatnonzero(words == names.index(""))[:-1:_BATCH_SIZE] + 1)
        last_words = [text.rpartition(" ")[2] for text in doubtful]
        return learn_neighbours((marks[:, part] for part in parts), word_marks(last_words)[0])


def _texts_of(cells: Iterable[object]) -> list[str]:
    if isinstance(cells, str | pd.DataFrame):
        raise NcmError("changes are found for a list or a column of texts; give one text as [text]")
    return [checked_text(cell) if isinstance(cell, str) else _text_of(cell) for cell in cells]


def _text_of(cell: object) -> str:
    """Of what is no string: a missing value or a number has none, and anything else is a mistake."""
    if isinstance(cell, bytes) or not pd.api.types.is_scalar(cell):
        raise NcmError(f"a normaliser takes a string, or a list or Series of strings, not {type(cell).__name__}")
    return ""


def _number_words(forms: Sequence[str]) -> tuple[list[OldWord], Ints]:
    numbers: dict[OldWord, int] = {}
    keys = [numbers.setdefault(OldWord(key_of(form), form[:1].isupper()), len(numbers)) for form in forms]
    return [*numbers], np.array(keys, np.int64)


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    parts: list[str] = []
    at = 0
    for change in changes:
        parts += text[at : change.start], change.new
        at = change.end
    return "".join([*parts, text[at:]])
