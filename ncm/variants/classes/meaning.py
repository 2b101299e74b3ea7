"""Evidence of what two words are to each other: their lemmas, parts and senses, and how they replace each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix, Prefix
from scipy import sparse

from ncm.core.arrays import Floats, Ints, pack_all
from ncm.core.hashing import number_keys
from ncm.lexicon.edit_types import Classification
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import Language
from ncm.variants.classes.thresholds import CLASSES

UNRELATED = Classification("other", "stands in the same slot")


def measure_senses(old: Sequence[Entry], new: Sequence[Entry]) -> dict[str, Any]:
    """Look up words, in their standard spelling, in the dictionary and the thesaurus. The columns are:

    lemma, are_lemmatised: one that they share, and whether both have any
    same_sense, have_senses: whether they share one, and whether both have any
    things: how many of them are a kind of thing
    standard_consonants: the edits between those
    is_archaic: whether just one has an older ending
    relation, relation_reason: the type that they have by their parts or their kind, or because they are listed
    has_firm_relation: whether that is so whatever else they are to each other
    """
    pairs, relations = [*zip(old, new, strict=True)], [*map(_relation, old, new)]
    return {
        "lemma": [
            "" if a.family.isdisjoint(b.family) else next(filter(a.family.__contains__, b.family)) for a, b in pairs
        ],
        "are_lemmatised": [bool(a.lemmas and b.lemmas) for a, b in pairs],
        "same_sense": [not a.synsets.isdisjoint(b.synsets) for a, b in pairs],
        "have_senses": [bool(a.synsets and b.synsets) for a, b in pairs],
        "things": [bool(a.kinds) + bool(b.kinds) for a, b in pairs],
        "standard_consonants": [Levenshtein.distance(a.consonants, b.consonants) for a, b in pairs],
        "is_archaic": [bool(a.updates or a.older_endings) != bool(b.updates or b.older_endings) for a, b in pairs],
        "relation": [relation.type for relation in relations],
        "relation_reason": [relation.reason for relation in relations],
        "has_firm_relation": [
            relation.type == "synonym" or (relation.type == "composition" and "-" in a.standard and "-" in b.standard)
            for (a, b), relation in zip(pairs, relations, strict=True)
        ],
    }


def measure_exchange(old: Ints, new: Ints, places: Floats, seen: Floats | Ints, uses: Floats | Ints) -> dict[str, Any]:
    """Pool the pairs of two lemmas, in both directions. `old` and `new` number them, and `uses` counts each.

    lemma_places, reverse_places: those of both directions, and of the rarer one
    lemma_share: of the rarer lemma's uses, those in which it meets the other
    commoner: the share of the other one in the text
    shared_partners: how far they replace the same third lemmas, as a cosine
    """
    numbers, firsts = number_keys(pack_all(np.minimum(old, new), np.maximum(old, new)))
    forth, both, met = (np.bincount(numbers, weights) for weights in (places * (old < new), places, seen))
    one, other = old[firsts], new[firsts]
    links = sparse.csr_array(
        (np.sqrt(np.tile(both, 2)), (np.append(one, other), np.append(other, one))), (len(uses),) * 2
    )
    links = sparse.diags_array(1 / np.sqrt((links**2).sum(axis=1) + 1)) @ links
    links = links.multiply(links >= CLASSES.weakest_partner).tocsr()
    columns = {
        "lemma_places": both,
        "reverse_places": np.minimum(forth, both - forth),
        "lemma_share": np.minimum(met / (np.minimum(uses[one], uses[other]) + 1), 1),
        "commoner": np.maximum(uses[one], uses[other]) / (uses.sum() + CLASSES.least_text),
        "shared_partners": links[one].multiply(links[other]).sum(axis=1),
    }
    return {name: values[numbers] for name, values in columns.items()}


def _relation(first: Entry, second: Entry) -> Classification:
    if (first.synonyms or second.synonyms) and (_lists(first, second) or _lists(second, first)):
        return Classification("synonym", "listed as synonyms")
    if found := _composition(first.standard, second.standard, first.language) or _affixed(first, second):
        return found
    are_siblings = not first.kinds.isdisjoint(second.kinds) and first.synsets.isdisjoint(second.synsets)
    return Classification("cohyponym", "two of a kind in WordNet") if are_siblings else UNRELATED


def _composition(first: str, second: str, language: Language) -> Classification | None:
    """Find compounds that share a part: sea-beast/sea-monster, maidservant/bondservant, felslöchern/felsklüften."""
    if "-" in first and "-" in second and (shared := set(first.split("-")) & set(second.split("-"))):
        return Classification("composition", f"compounds with {min(shared)}")
    front, back = Prefix.similarity(first, second), Postfix.similarity(first, second)
    if max(front, back) < CLASSES.shortest_part:
        return None
    for division in (
        *((first[:n], first[n:], second[n:]) for n in range(front, CLASSES.shortest_part - 1, -1)),
        *((first[-n:], first[:-n], second[:-n]) for n in range(back, CLASSES.shortest_part, -1)),
    ):
        parts = [part.strip("-") for part in division]
        are_words = (language.is_known(part) and ("", part) not in language.endings for part in parts)
        if min(map(len, parts)) >= CLASSES.shortest_part and all(are_words):
            return Classification("composition", f"compounds with {parts[0]}")
    return None


def _affixed(first: Entry, second: Entry) -> Classification | None:
    """Find a word that ends or begins the other: bearing/childbearing, ambush/ambushment."""
    short, long = (first, second) if len(first.bare) < len(second.bare) else (second, first)
    if not CLASSES.shortest_base <= len(short.bare) < len(long.bare) - 1 or (first.group and second.group):
        return None
    if long.bare.endswith(short.bare):
        return Classification("prefix", f"{long.standard} ends in {short.standard}")
    if long.bare.startswith(short.bare):
        return Classification("suffix", f"{long.standard} begins with {short.standard}")
    return None


def _lists(one: Entry, other: Entry) -> bool:
    return other.standard in one.synonyms or not one.synonyms.isdisjoint(other.lemmas)
