"""The rules below the word, gathered from the spelling and dialect pairs of the variant list."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from ncm.lexicon.edit_types import Is, types_that
from ncm.text.keys import without_diacritics
from ncm.text.letter_edits import LetterChange, letter_changes
from ncm.variants.thresholds import VARIANTS

COLUMNS = ["rule", "source", "target", "context", "class", "words", "count", "examples"]

_EXAMPLES = 4


class _Occurrence(NamedTuple):
    change: LetterChange
    pair: str
    places: int


def letter_rules(variants: pd.DataFrame, vowels: str) -> pd.DataFrame:
    """`words` counts the different pairs that show a rule, and `count` their places."""
    pairs = variants[variants["type"].isin(types_that(Is.RESPELLING))]
    by_change: dict[tuple[str, str, str], list[_Occurrence]] = defaultdict(list)
    columns = (pairs[name].tolist() for name in ("source", "target", "class", "count"))
    for source, target, class_, count in zip(*columns, strict=True):
        changes = letter_changes(source, target)
        changed = sum(max(len(change.old), len(change.new)) for change in changes)
        if " " not in source + target and changed <= max(2, VARIANTS.max_changed * len(source)):
            for change in changes:
                by_change[class_, change.old, change.new].append(_Occurrence(change, f"{source}/{target}", count))
    by_rule: dict[tuple[str, str, str, str], dict[str, int]] = defaultdict(dict)
    for (class_, _, _), occurrences in by_change.items():
        for change, pair, count in _framed(occurrences):
            by_rule[change.old, change.new, _context(change, vowels), class_][pair] = count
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
        if len(words) >= VARIANTS.rule_words
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["words", "count", "rule"], ascending=[False, False, True], ignore_index=True)


def _framed(occurrences: Sequence[_Occurrence]) -> Iterator[_Occurrence]:
    left, right = _frame([occurrence.change for occurrence in occurrences])
    for occurrence in occurrences:
        old, new, before, after = occurrence.change
        if before.endswith(left) and after.startswith(right):
            framed = LetterChange(
                left + old + right, left + new + right, before.removesuffix(left), after.removeprefix(right)
            )
            yield occurrence._replace(change=framed)
        else:
            yield occurrence


def _frame(changes: Sequence[LetterChange]) -> tuple[str, str]:
    """The letters beside which one is mostly added or dropped: our → or, ck → k."""
    if not (changes[0].old and changes[0].new):
        for left, right in ((1, 1), (1, 0), (0, 1)):
            frames = Counter((change.before[-1:] * left, change.after[:1] * right) for change in changes)
            frame, count = frames.most_common(1)[0]
            if len("".join(frame)) == left + right and count >= max(
                VARIANTS.min_framed, VARIANTS.framed_share * len(changes)
            ):
                return frame
    return "", ""


def _context(change: LetterChange, vowels: str) -> str:
    if not change.after:
        return "final"
    if not change.before:
        return "initial"
    left, right = (without_diacritics(letter)[:1] in [*vowels] for letter in (change.before[-1], change.after[0]))
    if left == right:
        return "between vowels" if left else "between consonants"
    return "after a vowel" if left else "before a vowel"


def _name(old: str, new: str, context: str) -> str:
    change = f"{old} → {new}" if old and new else f"{old} dropped" if old else f"{new} added"
    return f"{context} {change}" if context in ("initial", "final") else f"{change} {context}"
