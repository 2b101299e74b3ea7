"""Evidence from the letters: how alike two words are, and whether their differences are regular."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from ncm.core.arrays import Floats, Ints, pack_all
from ncm.core.hashing import number_keys
from ncm.lexicon.entries import Entry
from ncm.text.keys import is_ideographic, letters_of
from ncm.text.letter_edits import letter_edits
from ncm.text.vocabulary import number_strings
from ncm.variants.classes.pairs import WordPairs
from ncm.variants.classes.thresholds import CLASSES


def measure_letters(pairs: WordPairs) -> dict[str, Any]:
    """Compare the two words of each pair. The columns are:

    closeness: 1 less the edits for each letter, as written or in the skeletons; 0 where they `are_ideographs`
    distance, consonants: the edits between the skeletons, and between their consonants
    same_letters, is_unmarked: whether they differ in diacritics alone, and whether one only leaves signs out
    same_start, same_end, is_nested: whether the skeletons begin or end alike, and whether one holds the other
    has_lost_stroke: whether the old form only lacks a last letter that a stroke may have stood for
    has_older_ending: whether the old form is compared with an ending of today in place of an older one
    """
    pack, sides = pairs.lexicons[0].language.pack, (pairs.old, pairs.new)
    letters = [[entry.letters for entry in side] for side in sides]
    skeletons = [[entry.skeleton for entry in side] for side in sides]
    has_older_ending = np.zeros(len(pairs.old), np.bool_)
    for row, (old, new) in enumerate(zip(*sides, strict=True)):
        if old.updated_skeletons and not new.older_endings:
            forms = [old.skeleton, *(form for form in old.updated_skeletons if form[-1] == new.skeleton[-1])]
            skeletons[0][row] = min(forms, key=partial(Levenshtein.distance, new.skeleton))
            has_older_ending[row] = skeletons[0][row] != old.skeleton
    closeness = np.maximum(
        *(cpdist(*texts, scorer=Levenshtein.normalized_similarity) for texts in (letters, skeletons))
    )
    bare = [[*map(letters_of, side)] for side in skeletons] if pack.points else skeletons
    for row in range(len(pairs.old)) if pack.points else ():  # points say nothing against a word that has none
        if skeletons[0][row] == bare[0][row] or skeletons[1][row] == bare[1][row]:
            skeletons[0][row], skeletons[1][row] = pairs.old[row].consonants, pairs.new[row].consonants
    consonants = ([entry.consonants for entry in side] for side in sides)
    written = [[entry.decomposed for entry in side] for side in sides]
    sizes, kept = np.array([[*map(len, side)] for side in written]), cpdist(*written, scorer=LCSseq.similarity)
    # Where a pack has marks that make forms, those count as letters do: Vater/Väter.
    forming = [np.array([sum(map(word.count, pack.inflection_marks)) for word in side]) for side in written]
    is_other_form = (forming[0] != forming[1]) & [a.is_known and b.is_known for a, b in zip(*sides, strict=True)]
    are_ideographs = np.array([*map(is_ideographic, letters[0])], np.bool_)
    return {
        "closeness": closeness * ~are_ideographs,
        "are_ideographs": are_ideographs,
        "distance": cpdist(*skeletons, scorer=Levenshtein.distance, dtype=np.int32) + is_other_form,
        "consonants": cpdist(*consonants, scorer=Levenshtein.distance, dtype=np.int32),
        "same_letters": [*map(str.__eq__, *letters)] & ~is_other_form,
        "is_unmarked": kept == sizes.min(axis=0),
        "same_start": [
            a[0] == b[0] or (a[0] in pack.vowels and b[0] in pack.vowels) for a, b in zip(*bare, strict=True)
        ],
        "same_end": [a[-1] == b[-1] for a, b in zip(*bare, strict=True)],
        "is_nested": [a != b and (a in b or b in a) for a, b in zip(*bare, strict=True)],
        "has_lost_stroke": [*map(_has_lost_stroke, *sides)],
        "has_older_ending": has_older_ending,
    }


def _has_lost_stroke(old: Entry, new: Entry) -> bool:
    last = new.letters[-1]
    may_have = last in old.language.pack.suspended_letters and last != old.letters[-1]
    return may_have and old.language.pack.skeleton(old.cited + last) == new.skeleton


def measure_regularity(pairs: WordPairs, alike: Ints, are_known: Floats) -> dict[str, Floats]:
    """Judge each letter edit of the `alike` pairs by the other lemmas that have it between the same two versions.

    A change of spelling takes nearly all uses of the words that it touches, and their old forms vanish. A change of
    tense or of word takes a few, and leaves the rest. The `regularity` of a pair is that share on average over its
    edits, and `least_regularity` that of the least regular.
    """
    edits, uses = _edits(pairs, alike), pairs.uses
    given_up = (1 - uses["old_after"] / uses["old_before"]).clip(0)
    weights = uses["uses"].clip(upper=CLASSES.telling_uses)
    votes = weights * given_up * uses["uses"] / (uses["old_before"] + CLASSES.unseen_uses) * uses["similarity"]
    votes *= 1 - CLASSES.known_discount * are_known[uses["pair"]]
    rows = uses[["pair", "comparison"]].assign(weight=weights, vote=votes, is_main=uses.index.isin(pairs.main))
    edits, lemmas = edits.merge(rows, on="pair"), number_strings({}, (entry.lemma for entry in pairs.new))
    share = np.full(len(edits), CLASSES.prior_regularity)
    for context in ("position", "neighbours"):  # the narrower context backs off to the wider
        numbers = number_keys(pack_all(edits["comparison"].to_numpy(), edits[context].to_numpy()))[0]
        is_first = np.zeros(len(edits), np.bool_)
        is_first[number_keys(pack_all(numbers, edits["pair"].to_numpy()))[1]] = True
        own = number_keys(pack_all(numbers, lemmas[edits["pair"]]))[0]
        vote, weight = (
            np.bincount(numbers, counted)[numbers] - np.bincount(own, counted)[own]
            for counted in (edits["vote"] * is_first, edits["weight"] * is_first)
        )
        share = (vote + CLASSES.back_off * share) / (weight + CLASSES.back_off)
    by_pair = edits.assign(share=share)[edits["is_main"]].groupby("pair")
    columns = {"regularity": by_pair["share"].mean(), "least_regularity": by_pair["share"].min()}
    return {name: values.reindex(range(len(pairs.old)), fill_value=0).to_numpy() for name, values in columns.items()}


def _edits(pairs: WordPairs, alike: Ints) -> pd.DataFrame:
    """List the edits of some pairs, numbered by what they change in which `position`, and by their `neighbours` too."""
    positions, neighbours, rows = dict[tuple[str, ...], int](), dict[tuple[str, ...], int](), []
    for pair in alike.tolist():
        first, second = pairs.old[pair], pairs.new[pair]
        word, other = first.decomposed, second.decomposed
        if first.letters != second.letters and (len(word) == len(first.letters) or len(other) == len(second.letters)):
            word, other = first.letters, second.letters  # that one side has no diacritics says nothing of this pair
        for at, old, new in letter_edits(word, other):
            before, after = word[at - 1 : at], word[at + len(old) : at + len(old) + 1]
            is_doubling = not (old and new) and (old or new) in (before, after)
            position = "double" if is_doubling else "first" if not before else "last" if not after else "inner"
            wide = positions.setdefault((old, new, position), len(positions))
            rows.append((pair, wide, neighbours.setdefault((old, new, before, after), len(neighbours))))
    return pd.DataFrame(np.array(rows, np.int64).reshape(-1, 3), columns=["pair", "position", "neighbours"])
