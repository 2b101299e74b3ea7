"""The changes below the word that turn one spelling into another."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein


class LetterChange(NamedTuple):
    old: str
    new: str
    before: str  # the rest of the source word, on either side
    after: str


def letter_edits(source: str, target: str) -> Iterator[tuple[int, str, str]]:
    """Find a shortest row of edits after Levenshtein: each one's place in the source, its old letter and its new one.

    One of the letters is empty where the other is added or dropped.
    """
    for edit in Levenshtein.editops(source, target):
        old = "" if edit.tag == "insert" else source[edit.src_pos]
        yield edit.src_pos, old, "" if edit.tag == "delete" else target[edit.dest_pos]


def letter_runs(source: str, target: str) -> list[LetterChange]:
    """Join neighbouring edits, so that an unchanged letter stands between any two changes."""
    changes: list[LetterChange] = []
    for start, old, new in letter_edits(source, target):
        if changes and len(changes[-1].before + changes[-1].old) == start:
            last = changes.pop()
            old, new, start = last.old + old, last.new + new, len(last.before)
        changes.append(LetterChange(old, new, source[:start], source[start + len(old) :]))
    return changes


def letter_changes(source: str, target: str) -> list[LetterChange]:
    """List the changes as a reader sees them. A doubled letter counts whole: sonne/son has nn → n, and e dropped."""
    return [part for change in letter_runs(source, target) for part in _split_doubling(change)]


def _split_doubling(change: LetterChange) -> list[LetterChange]:
    old, new, before, after = change
    letters = old or new
    if old and new:
        return [change]
    if before.endswith(letters[0]):
        doubling = LetterChange(letters[0] + old[:1], letters[0] + new[:1], before[:-1], old[1:] + after)
        return [doubling, *([LetterChange(old[1:], new[1:], before + old[:1], after)] if letters[1:] else [])]
    if len(letters) == 1 and after.startswith(letters):
        return [LetterChange(old + letters, new + letters, before, after[1:])]
    return [change]
