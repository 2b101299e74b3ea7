"""The rules below the word, gathered from the spelling and dialect pairs of the variant list."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from rapidfuzz.distance import DamerauLevenshtein, Levenshtein

from ncm.lexicon.edit_types import Is
from ncm.text.keys import without_diacritics
from ncm.text.letter_edits import LetterChange, letter_changes
from ncm.variants.listing import sure_pairs, tuples_of
from ncm.variants.thresholds import VARIANTS

COLUMNS = ["rule", "source", "target", "context", "class", "words", "count", "examples"]

_EXAMPLES = 4


class _Pair(NamedTuple):
    source: str
    target: str
    places: int
    weight: float  # as proof of its change


def letter_rules(variants: pd.DataFrame, vowels: str) -> pd.DataFrame:
    """List the changes of letters by their context. `words` counts the pairs that show one, `count` their places.

    Where two words differ in several ways, it is partly chance which letter meets which. So a rule must be the only
    change in some words, and those are its first examples.
    """
    by_change: dict[tuple[str, str, str], list[tuple[LetterChange, _Pair]]] = defaultdict(list)
    pairs = sure_pairs(Is.RESPELLING, variants, "class_probability", VARIANTS.sure_spelling)
    for source, target, class_, count, is_name in tuples_of(pairs, "source", "target", "class", "count", "name"):
        first, second = source.replace("-", ""), target.replace("-", "")
        changes = letter_changes(first, second)
        changed = sum(max(len(change.old), len(change.new)) for change in changes)
        is_plain = changed <= max(2, VARIANTS.max_changed * len(source)) and not _has_swap(first, second)
        for change in changes if is_plain and " " not in source + target else ():
            weight = (len(changes) == 1) / (2 if is_name else 1)
            by_change[class_, change.old, change.new].append((change, _Pair(source, target, count, weight)))
    by_rule: dict[tuple[str, str, str, str], dict[_Pair, None]] = defaultdict(dict)
    for (class_, old, new), uses in by_change.items():
        # y → it is the commoner y → i, and a doubling beside it.
        parts = {(old[end], new[end]) for end in (0, -1) if old and new} - {(old, new)}
        if any(len(by_change.get((class_, *part), ())) > VARIANTS.commoner_part * len(uses) for part in parts):
            continue
        left, right = _frame([change for change, _ in uses])
        for change, pair in uses:
            framed = _framed(change, left, right)
            by_rule[framed.old, framed.new, _context(framed, vowels), class_][pair] = None
    rows = []
    for (*rule, class_), own in by_rule.items():
        clearest = sorted(own, key=lambda pair: -pair.weight)
        if (
            sum({pair.target[: VARIANTS.rule_stem]: pair.weight for pair in reversed(clearest)}.values())
            >= VARIANTS.rule_words
        ):
            examples = ", ".join(f"{pair.source}/{pair.target}" for pair in clearest[:_EXAMPLES])
            rows.append((_name(*rule), *rule, class_, len(own), sum(pair.places for pair in own), examples))
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["words", "count", "rule"], ascending=[False, False, True], ignore_index=True)


def _has_swap(first: str, second: str) -> bool:
    """Do two letters change places, as in sayed/sayde? That is not one of them dropped and added."""
    return (
        DamerauLevenshtein.distance(first, second) < Levenshtein.distance(first, second)
        and len(letter_changes(first, second)) > 1
    )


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
