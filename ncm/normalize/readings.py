"""The readings that a form may have, before its neighbours are heard."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.entries import entry_of
from ncm.normalize.dictionary import KEPT
from ncm.normalize.speller import OldWord, Speller, Target, beyond_target, spell, train_speller
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import TrainingData

_LETTER_TYPES = (KEPT, *types_that(Is.RESPELLING), "archaic-inflection")


class Reading(NamedTuple):
    text: str
    probability: float
    is_seen: bool


@dataclass(frozen=True)
class Reader:
    """Remembers its answers, and trains the speller when the first word needs it."""

    training: TrainingData
    _answers: dict[OldWord, list[Reading]] = field(default_factory=dict)

    def readings(self, word: OldWord) -> list[Reading]:
        """The likeliest first; never none."""
        if word not in self._answers:
            found = self._trusting(word) if self.training.trusted else self._cautious(word)
            allowed = (reading for reading in found if (word.key, reading.text) not in self.training.barred)
            likely = sorted(
                (r for r in allowed if r.probability >= NORMALIZE.min_probability),
                key=lambda reading: -reading.probability,
            )
            self._answers[word] = likely[: NORMALIZE.max_readings] or [Reading(word.key, 1.0, False)]
        return self._answers[word]

    def is_word(self, word: OldWord) -> bool:
        counts, language = self.training.target_counts, self.training.language
        entries = (entry_of(part, language) for part in word.key.split() if part not in counts)
        return all(entry.is_current or (word.is_capital and entry.is_dictionary_name) for entry in entries)

    def guessed_entries(self) -> pd.DataFrame:
        """For a dictionary: the spellings that no version shows, where the letters leave little doubt."""
        training = self.training
        best = {form: self.readings(OldWord(form, form in training.capitals))[0] for form in sorted(training.unspelled)}
        rows = [
            (form, reading.text, "letters", training.source_counts.get(form, 0), reading.probability, False)
            for form, reading in best.items()
            if reading.text != form and reading.probability >= NORMALIZE.sure_spelling
        ]
        return pd.DataFrame(rows, columns=["source", "target", "type", "count", "confidence", "is_word"]).astype(
            training.mappings.dtypes
        )

    @cached_property
    def mappings(self) -> dict[str, dict[str, float]]:
        mappings: dict[str, dict[str, float]] = defaultdict(dict)
        for source, target, count in _rows(self.training.mappings):
            mappings[source][target] = count
        return dict(mappings)

    @cached_property
    def _speller(self) -> Speller:
        training, mappings = self.training, self.training.mappings
        if not training.trusted:
            is_usual = mappings["count"] == mappings.groupby("source")["count"].transform("max")
            is_usual &= mappings["target"].isin(training.target_counts.keys())
            mappings = mappings[is_usual & mappings["type"].isin(_LETTER_TYPES) & ~mappings["source"].str.contains(" ")]
        target = Target(training.target_counts, training.names, training.language)
        return train_speller({(old, new): count for old, new, count in _rows(mappings)}, training.capitals, target)

    def _trusting(self, word: OldWord) -> list[Reading]:
        seen = self.mappings.get(word.key, {})
        counts, total = dict(seen), sum(seen.values())
        if total <= NORMALIZE.rare_form and any(map(str.isalpha, word.key)):
            for text, probability in spell(self._speller, word):
                counts[text] = counts.get(text, 0) + NORMALIZE.letter_uses * probability
            total += NORMALIZE.letter_uses
        return [Reading(text, count / total, text in seen) for text, count in counts.items()]

    def _cautious(self, word: OldWord) -> list[Reading]:
        key = word.key
        seen = self.mappings.get(key, {})
        if seen.keys() - {key}:
            least = min(NORMALIZE.stray_count, NORMALIZE.stray_share * max(seen.values()))
            counts = {text: count for text, count in seen.items() if count > least}
            counts[key] = seen.get(key, 0) + NORMALIZE.benefit_of_doubt * self.is_word(word)
            return [Reading(text, count / sum(counts.values()), True) for text, count in counts.items()]
        is_settled = seen.get(key, 0) > NORMALIZE.kept_unseen or key in self.training.target_counts
        if is_settled or key in self.training.language.own_words or not any(map(str.isalpha, key)):
            return []
        guesses = self._guesses(word)
        return [Reading(key, 1 - sum(reading.probability for reading in guesses), False), *guesses]

    def _guesses(self, word: OldWord) -> list[Reading]:
        """New spellings. Letters cannot tell a possessive from a plural, so none gains an apostrophe."""
        key, language = word.key, self.training.language
        speller = beyond_target(self._speller) if key in self.training.unspelled else self._speller
        probabilities = {
            text: probability for text, probability in spell(speller, word) if text.count("'") <= key.count("'")
        }
        words = {
            text: probability
            for text, probability in probabilities.items()
            if self.is_word(OldWord(text, word.is_capital))
        }
        # Where the pack's interchangeable letters lead to a word, no other word will do: loueth is not "loved".
        own, *skeletons = map(language.skeleton, [key, *words])
        alike = {text: words[text] for text, skeleton in zip(words, skeletons, strict=True) if skeleton == own}
        if sum(alike.values()) >= NORMALIZE.min_probability:
            words = {
                text: probability * sum(words.values()) / sum(alike.values()) for text, probability in alike.items()
            }
        elif not self.is_word(word):
            words |= {
                text: probability
                for text, probability in probabilities.items()
                if probability >= NORMALIZE.sure_spelling
            }
        return [Reading(text, probability, False) for text, probability in words.items() if text != key]


def _rows(mappings: pd.DataFrame) -> Iterator[tuple[str, str, int]]:
    return zip(mappings["source"].tolist(), mappings["target"].tolist(), mappings["count"].tolist(), strict=True)
