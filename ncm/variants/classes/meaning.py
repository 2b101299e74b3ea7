"""Tests for two words that are related by their parts or their senses."""

from rapidfuzz.distance import Postfix, Prefix

from ncm.lexicon.edit_types import Classification
from ncm.lexicon.entries import Entry
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.thresholds import CLASSES


def composition(pair: WordPair) -> Classification | None:
    """Find hyphenated compounds that share a part: sea-beast/sea-monster."""
    first, second = pair.source.standard, pair.target.standard
    if "-" in first and "-" in second and (shared := set(first.split("-")) & set(second.split("-"))):
        return Classification("composition", f"compounds with {min(shared)}")
    return None


def closed_composition(pair: WordPair) -> Classification | None:
    """Find solid compounds that share a part: maidservant/bondservant, felslöchern/felsklüften."""
    first, second = pair.source.standard, pair.target.standard
    front, back = Prefix.similarity(first, second), Postfix.similarity(first, second)
    if max(front, back) < CLASSES.shortest_part:
        return None
    for division in (
        *((first[:n], first[n:], second[n:]) for n in range(front, CLASSES.shortest_part - 1, -1)),
        *((first[-n:], first[:-n], second[:-n]) for n in range(back, CLASSES.shortest_part, -1)),
    ):
        parts = [part.strip("-") for part in division]
        if all(len(part) >= CLASSES.shortest_part and pair.language.is_known(part) for part in parts):
            return Classification("composition", f"compounds with {parts[0]}")
    return None


def synonym(pair: WordPair) -> Classification | None:
    """Find words that share a sense: create/make, and slayeth/kills once the ending is undone."""
    source, target = pair.source, pair.target
    if not source.synsets.isdisjoint(target.synsets):
        reason = "same WordNet synset"
    elif _lists(source, target) or _lists(target, source):
        reason = "listed as synonyms"
    else:
        return None
    for word in (source, target):
        if word.updates:
            return Classification("archaic-synonym", f"{reason}, with the older {word.updates[0][1]}")
    return Classification("synonym", reason)


def affix(pair: WordPair) -> Classification | None:
    """Find a word that ends or begins the other: bearing/childbearing, ambush/ambushment."""
    return None if pair.source.group and pair.target.group else affixed(pair.source, pair.target)


def cohyponym(pair: WordPair) -> Classification | None:
    """Find two of a kind: beer/wine, owl/ostrich."""
    are_apart = pair.source.hypernyms.isdisjoint(pair.target.hypernyms)
    return None if are_apart else Classification("cohyponym", "same WordNet hypernym")


def affixed(first: Entry, second: Entry) -> Classification | None:
    """Find a prefix or suffix by the standard spellings; a prefix also by the skeletons, for vbel/dasübel."""
    short, long = (first, second) if len(first.bare) < len(second.bare) else (second, first)
    more = len(long.bare) - len(short.bare)
    if len(short.bare) < CLASSES.shortest_base or more < 2:
        return None
    are_known = first.is_known and second.is_known
    may_be_respelt = more > 2 and len(short.skeleton) > CLASSES.shortest_base and not are_known
    if long.bare.endswith(short.bare) or (may_be_respelt and long.skeleton[2:].endswith(short.skeleton)):
        return Classification("prefix", f"{long.standard} ends in {short.standard}")
    if long.bare.startswith(short.bare) and (more > 2 or are_known):
        return Classification("suffix", f"{long.standard} begins with {short.standard}")
    return None


def _lists(one: Entry, other: Entry) -> bool:
    return other.standard in one.synonyms or not one.synonyms.isdisjoint(other.lemmas)
