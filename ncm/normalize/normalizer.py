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
from ncm.normalize.historical import PeriodModel
from ncm.normalize.neighbours import WORD, Neighbours, fit_of, learn_neighbours, word_marks
from ncm.normalize.readings import Divisions, Reader, Reading
from ncm.normalize.speller import OldWord
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import TrainingData
from ncm.text.characters import APOSTROPHES
from ncm.text.tokenizer import Tokenizer
from ncm.text.tokens import tokenize

Cell = TypeVar("Cell")

_BATCH_SIZE = 4000


class Change(NamedTuple):
    """A word or phrase that a normaliser replaces.

    `old` stands from `start` to `end` in its text, counted in code points, and becomes `new`. `reason` is "dictionary",
    "letter rules" or "neighbouring words", and `confidence` is the probability that the change is right.
    """

    start: int
    end: int
    old: str
    new: str
    reason: str
    confidence: float


class _Choices(NamedTuple):
    """The reading that each token takes, how probable it is, and whether its neighbours decided."""

    texts: Ints  # in `readings`
    probabilities: Floats
    by_neighbours: Flags
    readings: Sequence[Reading]


class Normalizer:
    """The spelling that a run has taught. Load it once, then call it on a string or map it over a pandas column.

    `load_normalizer` makes it from the `training` data of a run and the words to `protect`. `run` and `files` are the
    paths that it was loaded from, which its output must not replace.
    """

    def __init__(self, training: TrainingData, protect: Iterable[str], run: Path, files: Sequence[Path]) -> None:
        self.run, self.files = run, files
        self._training, self._writing = training, training.writing
        self._protected = frozenset(map(self._writing.tokenizer.key, [*protect, *self._writing.tokenizer.lacunae]))
        self._reader = Reader(training)

    def __call__(self, text: Cell) -> Cell:
        """Normalise `text`: a string, or a list or Series of them. A missing value or a number comes back as it is."""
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
        mined = self._training.mappings.assign(basis="pairs")
        guessed = self._reader.guessed_entries().assign(basis="letter rules")
        return outcomes(pd.concat([mined, guessed], ignore_index=True), self._protected)

    def has_seen(self, word: str) -> bool:
        """Is `word` in the texts that were learned from, on the old side?"""
        return self._writing.tokenizer.key(word) in self._training.source_counts

    def changes(self, texts: Iterable[str]) -> list[list[Change]]:
        """List the changes to each of some `texts`. Many at once are much faster than one at a time."""
        texts = _texts_of(texts)
        tokens, forms, gaps = tokenize(texts, self._writing.tokenizer)
        words, keys = _number_words(forms, self._writing.tokenizer)
        names, keys, passages = [word.key for word in words], keys[tokens.forms], owners(tokens.offsets)
        historical = self._periods.probabilities(names, keys, passages)
        choices = self._choose(words, keys, historical)
        spaced = np.array([gap == " " for gap in gaps], bool)[tokens.gaps]
        joined = dict(self._divisions.find(names, keys, spaced & (historical > NORMALIZE.likely)))
        chosen = np.array([reading.text for reading in choices.readings], object)[choices.texts]
        differs = chosen != np.array(names, object)[keys]
        differs[[*joined]] = True
        found: list[list[Change]] = [[] for _ in texts]
        following = 0
        for at, passage in zip(np.flatnonzero(differs).tolist(), passages[differs].tolist(), strict=True):
            if at >= following:
                length, reading = joined.get(at) or (1, None)
                start, end, following = tokens.starts.item(at), tokens.ends.item(at + length - 1), at + length
                change = self._change(start, texts[passage][start:end], choices, at, reading)
                is_unelided = (
                    change.old[-1] in APOSTROPHES
                    and change.new[-1].isalpha()
                    and texts[passage][end : end + 1].isalpha()
                )
                found[passage].append(change._replace(new=change.new + " " * is_unelided))
        return found

    def word_changes(self, lines: Iterable[str]) -> list[list[Change]]:
        """List the changes to each of some `lines`, which are the words of a running text and may hold spaces."""
        lines = _texts_of(lines)
        words, keys = _number_words([*(line.strip() for line in lines), ""], self._writing.tokenizer)
        historical: Floats = np.ones(len(keys))
        if not self._training.trusted:
            passages = np.arange(len(keys)) // NORMALIZE.words_as_passage
            historical = self._periods.probabilities([word.key for word in words], keys, passages)
        choices = self._choose(words, keys, historical)
        return [
            [self._change(len(line) - len(line.lstrip()), line.strip(), choices, at, None)]
            if choices.readings[choices.texts[at]].text != words[keys[at]].key
            else []
            for at, line in enumerate(lines)
        ]

    def _change(self, start: int, old: str, choices: _Choices, at: int, joined: Reading | None) -> Change:
        reading = joined or choices.readings[choices.texts.item(at)]
        reason = "dictionary" if reading.is_seen else "letter rules"
        if not joined and choices.by_neighbours.item(at):
            reason = "neighbouring words"
        probability = joined.probability if joined else choices.probabilities.item(at)
        new = in_manner_of(old, reading.text, self._writing.apostrophe, self._writing.tokenizer)
        return Change(start, start + len(old), old, new, reason, round(probability, 3))

    def _choose(self, words: Sequence[OldWord], keys: Ints, historical: Floats) -> _Choices:
        """Choose a reading for each token. `historical` holds for each the probability that its passage is old."""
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
                fit = fit_of(self._neighbours, marks[:, texts], doubtful[groups], marks[WORD, rows])
                scores = np.log(priors[rows]) + fit
                best = np.lexsort((-scores, groups))[sizes[:-1]]
                texts[doubtful] = rows[best]
            certainty = np.bincount(groups, priors[rows]) / np.bincount(groups, np.exp(scores - scores[best][groups]))
            probabilities[doubtful] = certainty
        is_split = np.array([reading.is_seen and reading.probability < NORMALIZE.sure for reading in readings], bool)
        by_neighbours = (texts != firsts) | (is_split[texts] & (stays - firsts > 1))
        probabilities *= historical
        least: Floats | float = 0.0
        if not self._training.trusted:
            is_word = np.array([*map(self._reader.is_word, words)], bool)
            least = np.where(is_word, NORMALIZE.sure, NORMALIZE.likely)[keys]
        is_taken = (probabilities > least) & (historical > NORMALIZE.likely)
        return _Choices(np.where(is_taken, texts, stays), probabilities, by_neighbours, readings)

    @cached_property
    def _periods(self) -> PeriodModel:
        return PeriodModel(self._training)

    @cached_property
    def _divisions(self) -> Divisions:
        return Divisions(dictionary_of(outcomes(self._training.mappings, self._protected)))

    @cached_property
    def _neighbours(self) -> Neighbours:
        (names, words), mappings = self._training.target_text, self._reader.mappings
        doubtful = {word for old, own in mappings.items() if own.keys() != {old} for word in (old, *own)}
        marks, parts = word_marks(names), np.split(words, np.flatnonzero(words == names.index(""))[:-1:_BATCH_SIZE] + 1)
        last_words = [text.rpartition(" ")[2] for text in doubtful]
        return learn_neighbours((marks[:, part] for part in parts), word_marks(last_words)[WORD])


def _texts_of(cells: Iterable[object]) -> list[str]:
    if isinstance(cells, str | pd.DataFrame):
        raise NcmError("changes are found for a list or a column of texts; give one text as [text]")
    return [checked_text(cell) if isinstance(cell, str) else _text_of(cell) for cell in cells]


def _text_of(cell: object) -> str:
    """Take a missing value or a number for an empty text, and refuse anything else that is no string."""
    if isinstance(cell, bytes) or not pd.api.types.is_scalar(cell):
        raise NcmError(f"a normaliser takes a string, or a list or Series of strings, not {type(cell).__name__}")
    return ""


def _number_words(forms: Sequence[str], tokenizer: Tokenizer) -> tuple[list[OldWord], Ints]:
    numbers: dict[OldWord, int] = {}
    keys = [
        numbers.setdefault(OldWord(tokenizer.key(form), tokenizer.plain(form)[:1].isupper()), len(numbers))
        for form in forms
    ]
    return [*numbers], np.array(keys, np.int64)


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    parts: list[str] = []
    at = 0
    for change in changes:
        parts += text[at : change.start], change.new
        at = change.end
    return "".join([*parts, text[at:]])
