"""Evidence from use: what two versions do with the words of a pair, and what the dictionary says of them."""

from typing import Any

import numpy as np

from ncm.core.arrays import Flags, Floats, pack_all, unpack_all
from ncm.lexicon.analysis import NUMBER
from ncm.lexicon.entries import Entry
from ncm.variants.classes.pairs import WordPairs
from ncm.variants.classes.thresholds import CLASSES


def measure_use(pairs: WordPairs, closeness: Floats) -> dict[str, Any]:
    """Describe each pair where it is commonest. Beside the counts of `WordPairs.uses`, the columns are:

    words: those of the old version, and some more
    respelt, freedom: the share of them that a like word replaces throughout, and that an unlike word replaces
    usual: the pair's uses, over those of the old form's commonest counterpart
    rival: by how much another counterpart of the old form is commoner or more like it, as a logarithm
    """
    uses, main = pairs.uses, pairs.main
    closeness, comparisons = closeness[uses["pair"]], uses["comparison"].to_numpy()
    words = np.bincount(pairs.counts[0].keys >> 32, pairs.counts[0].sums)
    replaced = uses["uses"] ** 2 / uses["old_before"] * (1 - uses["old_after"] / uses["old_before"]).clip(0)
    respelt = np.bincount(comparisons, replaced * (closeness >= CLASSES.respelt_similarity), len(words))
    reworded = np.bincount(comparisons, uses["uses"] * (closeness < CLASSES.alike), len(words))
    likeness = np.log(uses["uses"]) + CLASSES.likeness_odds * (closeness + uses["similarity"]) / 2
    of_old = pack_all(comparisons, uses["old"].to_numpy())
    return {
        **{name: pairs.own(name) for name in ("uses", "old_before", "old_after", "new_before", "new_after")},
        "words": words[comparisons[main]] + CLASSES.least_text,
        "respelt": (respelt / (words + CLASSES.unseen_words))[comparisons[main]],
        "freedom": (reworded / words.clip(1))[comparisons[main]],
        "usual": (uses["uses"] / uses["uses"].groupby(of_old).transform("max")).to_numpy()[main],
        "rival": (likeness.groupby(of_old).transform("max") - likeness).to_numpy()[main],
    }


def measure_words(pairs: WordPairs, names: Flags) -> dict[str, Any]:
    """Look up each pair's words. `names` tells those of the corpus. The columns are:

    old_known, new_known: whether it is a word of today, if perhaps with an older ending
    are_vouched_for, same_lemma: whether a word list has both, and whether they share a lemma
    shared_senses: of the senses of the word that has fewer, the share that both have
    spells_other: whether the old form has the skeleton of another word of today than the new one
    is_cut: whether the old form has a capital and is the new one cut short, as a speaker's name is
    coverage: how much of the new version is such words, and so how much it says that one is not
    is_across, is_foreign: whether the versions are in two languages, and how many of the words are unknown in the other
    is_name, old_grammatical, new_grammatical: whether both are names, and whether each is a grammatical word
    is_updated, same_update: whether just one has an older ending that the pack knows, and whether both have the same
    """
    (old, new), keys = pairs.lexicons, (pairs.own("old"), pairs.own("new"))
    known = [np.array([entry.is_current for entry in lexicon.entries]) for lexicon in pairs.lexicons]
    words, (owners, counted) = [old.words_of_keys[own] for own in keys], unpack_all(pairs.counts[1].keys)
    weights = np.sqrt(pairs.counts[1].sums) * ~names[old.words_of_keys[counted]]
    coverage = np.bincount(owners, weights * known[1][counted]) / np.bincount(owners, weights).clip(1)
    both = [*zip(pairs.old, pairs.new, strict=True)]
    may_be_names = np.array([_may_be_name(a) and _may_be_name(b) for a, b in both], np.bool_)
    are_capitalized = old.is_capitalized[words[0]] & old.is_capitalized[words[1]] & may_be_names
    updates = [[{form for form, _ in entry.updates} for entry in side] for side in (pairs.old, pairs.new)]
    return {
        "old_known": known[0][keys[0]],
        "new_known": known[1][keys[1]],
        "coverage": coverage[pairs.own("comparison")],
        "is_across": np.full(len(pairs.old), old is not new),
        "is_foreign": (known[0] > known[1])[keys[0]].astype(int) + (known[1] > known[0])[keys[1]],
        "is_name": (names[words[0]] & names[words[1]] & may_be_names)
        | (are_capitalized & ~known[1][keys[1]] & bool(new.language.dictionary)),
        "old_grammatical": old.groups[words[0]] < NUMBER,
        "new_grammatical": new.groups[words[1]] < NUMBER,
        "is_updated": [bool(first) != bool(second) for first, second in zip(*updates, strict=True)],
        "same_update": [not first.isdisjoint(second) for first, second in zip(*updates, strict=True)],
        "same_lemma": [not a.family.isdisjoint(b.family) for a, b in both],
        "shared_senses": [len(a.synsets & b.synsets) / (min(len(a.synsets), len(b.synsets)) or 1) for a, b in both],
        "spells_other": ~are_capitalized
        & [a.standard != a.cited and a.bare_skeleton != b.bare_skeleton for a, b in both],
        "is_cut": old.is_capitalized[words[0]]
        & [len(b.key) - len(a.key) >= CLASSES.cut_letters and b.key[:2] == a.key[:2] for a, b in both],
        "are_vouched_for": [a.is_vouched_for and b.is_vouched_for for a, b in both],
    }


def _may_be_name(word: Entry) -> bool:
    return len(word.key) > 1 and word.cited not in word.language.grammar and not word.figures
