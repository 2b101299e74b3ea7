"""The rules below the word, gathered from the spelling and dialect pairs of the variant list."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from ncm.classes.letter_changes import VOWELS, LetterChange, letter_changes
from ncm.text.keys import without_diacritics

COLUMNS = ["rule", "source", "target", "context", "class", "words", "count", "examples"]

_TYPES = ("letters", "diacritics", "regional")
_LEAST_WORDS = 2
# A change that is mostly found between the same two letters is stated with them: our → or.
_LEAST_FRAMED, _FRAMED_SHARE = 3, 0.6
_EXAMPLES = 4


class _Sighting(NamedTuple):
    change: LetterChange
    pair: str
    places: int


def letter_rules(variants: pd.DataFrame) -> pd.DataFrame:
    """`words` counts the different pairs that show a rule, and `count` their places."""
    pairs = variants[variants["type"].isin(_TYPES)]
    by_change: dict[tuple[str, str, str], list[_Sighting]] = defaultdict(list)
    for source, target, class_, count in zip(
        *(pairs[name] for name in ("source", "target", "class", "count")), strict=True
    ):
        changes = letter_changes(source, target)
        if " " not in source + target and sum(max(len(c.old), len(c.new)) for c in changes) <= max(
            2, 0.7 * len(source)
        ):
            for change in changes:
                by_change[class_, change.old, change.new].append(_Sighting(change, f"{source}/{target}", count))
    by_rule: dict[tuple[str, str, str, str], dict[str, int]] = defaultdict(dict)
    for (class_, _, _), sightings in by_change.items():
        for change, pair, count in _framed(sightings):
            by_rule[change.old, change.new, _context(change), class_][pair] = count
    rows = [
        (
            _name(old, new, context),
            old,
            new,
            context,
            class_,
            len(words),
            sum(words.values()),
            ", ".join([*words][:_EXAMPLES]),
        )
        for (old, new, context, class_), words in by_rule.items()
        if len(words) >= _LEAST_WORDS
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["words", "count", "rule"], ascending=[False, False, True], ignore_index=True)


def _framed(sightings: Sequence[_Sighting]) -> Iterator[_Sighting]:
    frames = Counter((change.before[-1:], change.after[:1]) for change, _, _ in sightings)
    (left, right), count = frames.most_common(1)[0]
    old, new, _, _ = sightings[0].change
    is_framed = not (old and new) and left and right and count >= max(_LEAST_FRAMED, _FRAMED_SHARE * len(sightings))
    for sighting in sightings:
        _, _, before, after = sighting.change
        if is_framed and before.endswith(left) and after.startswith(right):
            yield sighting._replace(change=LetterChange(left + old + right, left + new + right, before[:-1], after[1:]))
        else:
            yield sighting


def _context(change: LetterChange) -> str:
    if not change.after:
        return "final"
    if not change.before:
        return "initial"
    left, right = (without_diacritics(letter)[:1] in VOWELS for letter in (change.before[-1], change.after[0]))
    if left == right:
        return "between vowels" if left else "between consonants"
    return "after a vowel" if left else "before a vowel"


def _name(old: str, new: str, context: str) -> str:
    change = f"{old} → {new}" if old and new else f"{old} dropped" if old else f"{new} added"
    return f"{context} {change}" if context in ("initial", "final") else f"{change} {context}"
