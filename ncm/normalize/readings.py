"""The readings that a form may have before its neighbours are heard, and those that join several words: to day."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Ints
from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.entries import entry_of
from ncm.normalize.mappings import KEPT, MAPPING_COLUMNS
from ncm.normalize.speller import OldWord, Speller, spell, train_speller
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import TrainingData

_LETTER_TYPES = (KEPT, *types_that(Is.RESPELLING), "archaic-inflection")


class Reading(NamedTuple):
    text: str
    probability: float
    is_seen: bool


class Reader:
    """The readings of single forms. It remembers its answers, and trains the speller when the first word needs it."""

    def __init__(self, training: TrainingData) -> None:
        self._training, self._language = training, training.writing.language
        self._answers: dict[OldWord, list[Reading]] = {}

    def readings(self, word: OldWord) -> list[Reading]:
        """List a form's readings, the likeliest first. There is always one."""
        if word not in self._answers:
            found = self._trusting(word) if self._training.trusted else self._cautious(word)
            allowed = (reading for reading in found if (word.key, reading.text) not in self._training.barred)
            likely = [reading for reading in allowed if reading.probability >= NORMALIZE.min_probability]
            likely.sort(key=lambda reading: -reading.probability)
            self._answers[word] = likely[: NORMALIZE.max_readings] or [Reading(word.key, 1.0, False)]
        return self._answers[word]

    def is_word(self, word: OldWord) -> bool:
        """Is each of its parts a word of the target or of today's language?"""
        unseen = (part for part in word.key.split() if part not in self._training.target_counts)
        entries = (entry_of(part, self._language) for part in unseen)
        return all(entry.is_current or (word.is_capital and entry.is_dictionary_name) for entry in entries)

    def guessed_entries(self) -> pd.DataFrame:
        """Guess mappings for the spellings that no version shows, where the letters leave little doubt."""
        training, rows = self._training, []
        for form in sorted(training.unspelled):
            best = self.readings(OldWord(form, form in training.writing.capitals))[0]
            if best.text != form and best.probability >= NORMALIZE.sure_spelling:
                rows.append((form, best.text, "letters", training.source_counts.get(form, 0), best.probability, False))
        return pd.DataFrame(rows, columns=MAPPING_COLUMNS).astype(training.mappings.dtypes)

    @cached_property
    def mappings(self) -> dict[str, dict[str, float]]:
        mappings: dict[str, dict[str, float]] = defaultdict(dict)
        for source, target, count in _rows(self._training.mappings):
            mappings[source][target] = count
        return dict(mappings)

    @cached_property
    def _speller(self) -> Speller:
        training, mappings = self._training, self._training.mappings
        if not training.trusted:
            is_usual = mappings["count"] == mappings.groupby("source")["count"].transform("max")
            is_usual &= mappings["target"].isin(training.target_counts.keys())
            mappings = mappings[is_usual & mappings["type"].isin(_LETTER_TYPES) & ~mappings["source"].str.contains(" ")]
        pairs = {(old, new): count for old, new, count in _rows(mappings)}
        return train_speller(pairs, training.target_counts, training.writing)

    def _trusting(self, word: OldWord) -> list[Reading]:
        """Read a form by the counts of trusted pairs, and a rare or unseen one by its letters too."""
        seen = self.mappings.get(word.key, {})
        counts, total = dict(seen), sum(seen.values())
        if total <= NORMALIZE.rare_form and any(map(str.isalpha, word.key)):
            for text, probability in spell(self._speller, word):
                counts[text] = counts.get(text, 0) + NORMALIZE.letter_uses * probability
            total += NORMALIZE.letter_uses
        return [Reading(text, count / total, text in seen) for text, count in counts.items()]

    def _cautious(self, word: OldWord) -> list[Reading]:
        """Read a form by its mined pairs, but for stray ones; or else by its letters, unless it is known to stay."""
        key = word.key
        seen = self.mappings.get(key, {})
        if seen.keys() - {key}:
            least = min(NORMALIZE.stray_count, NORMALIZE.stray_share * max(seen.values()))
            counts = {text: count for text, count in seen.items() if count > least}
            counts[key] = seen.get(key, 0) + NORMALIZE.benefit_of_doubt * self.is_word(word)
            return [Reading(text, count / sum(counts.values()), True) for text, count in counts.items()]
        is_settled = seen.get(key, 0) > NORMALIZE.kept_unseen or key in self._training.target_counts
        if is_settled or key in self._language.own_words or not any(map(str.isalpha, key)):
            return []
        guesses = self._guesses(word)
        return [Reading(key, 1 - sum(reading.probability for reading in guesses), False), *guesses]

    def _guesses(self, word: OldWord) -> list[Reading]:
        """Guess new spellings. Letters cannot tell a possessive from a plural, so none gains an apostrophe."""
        key, speller = word.key, self._speller
        if key in self._training.unspelled:  # the target lacks this spelling, so its words are no likelier than others
            speller = speller._replace(counts={})
        spellings = {text: share for text, share in spell(speller, word) if text.count("'") <= key.count("'")}
        words = {text: share for text, share in spellings.items() if self.is_word(OldWord(text, word.is_capital))}
        # Where the pack's interchangeable letters lead to a word, no other word will do: loueth is not "loved".
        skeleton = self._language.skeleton(key)
        alike = {text: share for text, share in words.items() if self._language.skeleton(text) == skeleton}
        if sum(alike.values()) >= NORMALIZE.min_probability:
            words = {text: share * sum(words.values()) / sum(alike.values()) for text, share in alike.items()}
        elif not self.is_word(word):
            words |= {text: share for text, share in spellings.items() if share >= NORMALIZE.sure_spelling}
        return [Reading(text, share, False) for text, share in words.items() if text != key]


def _rows(mappings: pd.DataFrame) -> Iterator[tuple[str, str, int]]:
    return zip(mappings["source"].tolist(), mappings["target"].tolist(), mappings["count"].tolist(), strict=True)


class Divisions:
    """The entries of a dictionary that join several words."""

    def __init__(self, dictionary: pd.DataFrame) -> None:
        rows = dictionary[dictionary["source"].str.contains(" ")].to_dict("records")
        self._readings = {tuple(row["source"].split()): Reading(row["target"], row["share"], True) for row in rows}
        self._firsts, self._seconds = {words[0] for words in self._readings}, {words[1] for words in self._readings}

    def find(self, names: Sequence[str], keys: Ints, joinable: Flags) -> Iterator[tuple[int, tuple[int, Reading]]]:
        """Find each use: its first token, its length and its reading. A token is `joinable` to the one before it."""
        starts = np.array([name in self._firsts for name in names], bool)[keys]
        seconds = np.array([name in self._seconds for name in names], bool)[keys]
        for at in np.flatnonzero(starts[:-1] & seconds[1:] & joinable[1:]).tolist():
            for length in range(NORMALIZE.longest_division, 1, -1):
                words = tuple(names[key] for key in keys[at : at + length])
                if words in self._readings and joinable[at + 1 : at + length].all():
                    yield at, (len(words), self._readings[words])
                    break
