"""The rules below the word, gathered from the spelling and dialect pairs of the variant list."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import pandas as pd

from ncm.lexicon.edit_types import Is
from ncm.text.keys import without_diacritics
from ncm.text.letter_edits import LetterChange, letter_changes
from ncm.variants.listing import pairs_that, tuples_of
from ncm.variants.thresholds import VARIANTS

COLUMNS = ["rule", "source", "target", "context", "class", "words", "count", "examples"]

_EXAMPLES = 4


def letter_rules(variants: pd.DataFrame, vowels: str) -> pd.DataFrame:
    """List the changes of letters by their context. `words` counts the pairs that show one, `count` their places."""
    by_change: dict[tuple[str, str, str], list[tuple[LetterChange, str, int]]] = defaultdict(list)
    pairs = pairs_that(Is.RESPELLING, variants)
    for source, target, class_, count in tuples_of(pairs, "source", "target", "class", "count"):
        changes = letter_changes(source, target)
        changed = sum(max(len(change.old), len(change.new)) for change in changes)
        if " " not in source + target and changed <= max(2, VARIANTS.max_changed * len(source)):
            for change in changes:
                by_change[class_, change.old, change.new].append((change, f"{source}/{target}", count))
    by_rule: dict[tuple[str, str, str, str], dict[str, int]] = defaultdict(dict)
    for (class_, _, _), uses in by_change.items():
        left, right = _frame([change for change, _, _ in uses])
        for change, pair, count in uses:
            framed = _framed(change, left, right)
            by_rule[framed.old, framed.new, _context(framed, vowels), class_][pair] = count
    rows = [
        (_name(*rule), *rule, class_, len(words), sum(words.values()), ", ".join([*words][:_EXAMPLES]))
        for (*rule, class_), words in by_rule.items()
        if len(words) >= VARIANTS.rule_words
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["words", "count", "rule"], ascending=[False, False, True], ignore_index=True)


def _frame(changes: Sequence[LetterChange]) -> tuple[str, str]:
    """Find the letters that mostly stand left and right of an added or dropped one, as in our → or and ck → k."""
    if not (changes[0].old and changes[0].new):
        least = max(VARIANTS.min_framed, VARIANTS.framed_share * len(changes))
        for left, right in ((1, 1), (1, 0), (0, 1)):
            frames = Counter((change.before[-1:] * left, change.after[:1] * right) for change in changes)
            frame, count = frames.most_common(1)[0]
            if len("".join(frame)) == left + right and count >= least:
                return frame
    return "", ""


def _framed(change: LetterChange, left: str, right: str) -> LetterChange:
    if not (change.before.endswith(left) and change.after.startswith(right)):
        return change
    before, after = change.before.removesuffix(left), change.after.removeprefix(right)
    return LetterChange(left + change.old + right, left + change.new + right, before, after)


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
