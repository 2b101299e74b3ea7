"""The readings that a form may have, before its neighbours are heard."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ncm.normalizing.dictionary import KEPT
from ncm.normalizing.lessons import Lessons
from ncm.normalizing.speller import Speller, spell, train_speller

_LETTER_TYPES = (KEPT, "letters", "diacritics", "regional", "hyphen", "archaic-inflection")
_MOST_READINGS, _LEAST_CHANCE = 4, 0.01
# What the letters say is worth this many sightings of a form.
_LETTER_WEIGHT, _RARE = 0.8, 3
# Mined pairs can err, so a word of the target counts as kept once more than was seen.
_BENEFIT_OF_DOUBT = 1.2
# The chance that a mined model needs for a spelling that is no known word.
_SURE = 0.85


class Reading(NamedTuple):
    text: str
    chance: float
    is_seen: bool


@dataclass(frozen=True)
class Reader:
    """Remembers its answers, and trains the speller when the first word needs it."""

    lessons: Lessons
    is_known: Callable[[str], bool]
    _answers: dict[str, list[Reading]] = field(default_factory=dict)

    def readings(self, key: str) -> list[Reading]:
        """The likeliest first; never none."""
        if key not in self._answers:
            found = self._trusting(key) if self.lessons.trusted else self._cautious(key)
            allowed = (reading for reading in found if (key, reading.text) not in self.lessons.barred)
            likely = sorted((r for r in allowed if r.chance >= _LEAST_CHANCE), key=lambda reading: -reading.chance)
            self._answers[key] = likely[:_MOST_READINGS] or [Reading(key, 1.0, False)]
        return self._answers[key]

    def is_word(self, text: str) -> bool:
        return all(part in self.lessons.target_counts or self.is_known(part) for part in text.split())

    @cached_property
    def fates(self) -> dict[str, dict[str, float]]:
        fates: dict[str, dict[str, float]] = defaultdict(dict)
        for source, target, count in zip(
            *(self.lessons.fates[name].tolist() for name in ("source", "target", "count")), strict=True
        ):
            fates[source][target] = count
        return dict(fates)

    @cached_property
    def _speller(self) -> Speller:
        fates = self.lessons.fates
        if not self.lessons.trusted:
            fates = fates[fates["type"].isin(_LETTER_TYPES) & ~fates["source"].str.contains(" ")]
        pairs = dict(
            zip(
                zip(fates["source"].tolist(), fates["target"].tolist(), strict=True),
                fates["count"].tolist(),
                strict=True,
            )
        )
        return train_speller(pairs, self.lessons.target_counts, self.is_known)

    def _trusting(self, key: str) -> list[Reading]:
        seen = self.fates.get(key, {})
        counts, total = dict(seen), sum(seen.values())
        if total <= _RARE and any(map(str.isalpha, key)):
            for text, chance in spell(self._speller, key):
                counts[text] = counts.get(text, 0) + _LETTER_WEIGHT * chance
            total += _LETTER_WEIGHT
        return [Reading(text, count / total, text in seen) for text, count in counts.items()]

    def _cautious(self, key: str) -> list[Reading]:
        if seen := self.fates.get(key):
            counts = seen | {key: seen.get(key, 0) + _BENEFIT_OF_DOUBT * self.is_word(key)}
            return [Reading(text, count / sum(counts.values()), True) for text, count in counts.items()]
        if (
            key in self.lessons.target_counts
            or self.lessons.language.vouches_for(key)
            or not any(map(str.isalpha, key))
        ):
            return []
        spellings = [(text, chance) for text, chance in spell(self._speller, key) if text != key]
        sure = [Reading(text, chance, False) for text, chance in spellings if self.is_word(text) or chance >= _SURE]
        return [Reading(key, 1 - sum(reading.chance for reading in sure), False), *sure]
