"""The readings that a form may have, before its neighbours are heard."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from ncm.normalizing.dictionary import KEPT
from ncm.normalizing.fates import KEPT_UNSEEN
from ncm.normalizing.lessons import Lessons
from ncm.normalizing.speller import (
    OldWord,
    Speller,
    Target,
    beyond_target,
    is_in_lexicon,
    is_known_name,
    spell,
    train_speller,
)

_LETTER_TYPES = (KEPT, "letters", "diacritics", "regional", "archaic-inflection")
_MOST_READINGS, _LEAST_CHANCE = 4, 0.01
# What the letters say is worth this many sightings of a form.
_LETTER_WEIGHT, _RARE = 0.8, 3
# Mined pairs can err: a word of the target counts as kept once more than was seen, and a stray outcome is none.
_BENEFIT_OF_DOUBT, _STRAY_COUNT, _STRAY_SHARE = 1.2, 2, 0.1
# The chance that a mined model needs for a spelling that is no known word.
_SURE = 0.85


class Rendering(NamedTuple):
    text: str
    chance: float
    is_seen: bool


@dataclass(frozen=True)
class Reader:
    """Remembers its answers, and trains the speller when the first word needs it."""

    lessons: Lessons
    _answers: dict[OldWord, list[Rendering]] = field(default_factory=dict)

    def readings(self, word: OldWord) -> list[Rendering]:
        """The likeliest first; never none."""
        if word not in self._answers:
            found = self._trusting(word) if self.lessons.trusted else self._cautious(word)
            allowed = (reading for reading in found if (word.key, reading.text) not in self.lessons.barred)
            likely = sorted((r for r in allowed if r.chance >= _LEAST_CHANCE), key=lambda reading: -reading.chance)
            self._answers[word] = likely[:_MOST_READINGS] or [Rendering(word.key, 1.0, False)]
        return self._answers[word]

    def is_word(self, word: OldWord) -> bool:
        counts, language = self.lessons.target_counts, self.lessons.language
        return all(
            part in counts or is_in_lexicon(part, language) or (word.is_capital and is_known_name(part, language))
            for part in word.key.split()
        )

    def guessed_entries(self) -> pd.DataFrame:
        """For a dictionary: the spellings that no version shows, where the letters leave little doubt."""
        lessons = self.lessons
        best = {
            form: self.readings(OldWord(form, form in lessons.source_names))[0] for form in sorted(lessons.unspelled)
        }
        rows = [
            (form, reading.text, "letters", lessons.source_counts.get(form, 0), reading.chance, False)
            for form, reading in best.items()
            if reading.text != form and reading.chance >= _SURE
        ]
        return pd.DataFrame(rows, columns=["source", "target", "type", "count", "confidence", "is_word"]).astype(
            lessons.fates.dtypes
        )

    @cached_property
    def fates(self) -> dict[str, dict[str, float]]:
        fates: dict[str, dict[str, float]] = defaultdict(dict)
        for source, target, count in _rows(self.lessons.fates):
            fates[source][target] = count
        return dict(fates)

    @cached_property
    def _speller(self) -> Speller:
        lessons, fates = self.lessons, self.lessons.fates
        if not lessons.trusted:
            is_usual = fates["count"] == fates.groupby("source")["count"].transform("max")
            is_usual &= fates["target"].isin(lessons.target_counts.keys())
            fates = fates[is_usual & fates["type"].isin(_LETTER_TYPES) & ~fates["source"].str.contains(" ")]
        target = Target(lessons.target_counts, lessons.target_names, lessons.language)
        return train_speller({(old, new): count for old, new, count in _rows(fates)}, lessons.source_names, target)

    def _trusting(self, word: OldWord) -> list[Rendering]:
        seen = self.fates.get(word.key, {})
        counts, total = dict(seen), sum(seen.values())
        if total <= _RARE and any(map(str.isalpha, word.key)):
            for text, chance in spell(self._speller, word):
                counts[text] = counts.get(text, 0) + _LETTER_WEIGHT * chance
            total += _LETTER_WEIGHT
        return [Rendering(text, count / total, text in seen) for text, count in counts.items()]

    def _cautious(self, word: OldWord) -> list[Rendering]:
        key = word.key
        seen = self.fates.get(key, {})
        if seen.keys() - {key}:
            least = min(_STRAY_COUNT, _STRAY_SHARE * max(seen.values()))
            counts = {text: count for text, count in seen.items() if count > least}
            counts[key] = seen.get(key, 0) + _BENEFIT_OF_DOUBT * self.is_word(word)
            return [Rendering(text, count / sum(counts.values()), True) for text, count in counts.items()]
        is_settled = seen.get(key, 0) > KEPT_UNSEEN or key in self.lessons.target_counts
        if is_settled or key in self.lessons.language.words or not any(map(str.isalpha, key)):
            return []
        guesses = self._guesses(word)
        return [Rendering(key, 1 - sum(reading.chance for reading in guesses), False), *guesses]

    def _guesses(self, word: OldWord) -> list[Rendering]:
        """New spellings. Letters cannot tell a possessive from a plural, so none gains an apostrophe."""
        key, language = word.key, self.lessons.language
        speller = beyond_target(self._speller) if key in self.lessons.unspelled else self._speller
        chances = {text: chance for text, chance in spell(speller, word) if text.count("'") <= key.count("'")}
        words = {text: chance for text, chance in chances.items() if self.is_word(OldWord(text, word.is_capital))}
        # Where the pack's interchangeable letters lead to a word, no other word will do: loueth is not "loved".
        own, *skeletons = map(language.skeleton, [key, *words])
        alike = {text: words[text] for text, skeleton in zip(words, skeletons, strict=True) if skeleton == own}
        if sum(alike.values()) >= _LEAST_CHANCE:
            words = {text: chance * sum(words.values()) / sum(alike.values()) for text, chance in alike.items()}
        elif not self.is_word(word):
            words |= {text: chance for text, chance in chances.items() if chance >= _SURE}
        return [Rendering(text, chance, False) for text, chance in words.items() if text != key]


def _rows(fates: pd.DataFrame) -> Iterator[tuple[str, str, int]]:
    return zip(fates["source"].tolist(), fates["target"].tolist(), fates["count"].tolist(), strict=True)
