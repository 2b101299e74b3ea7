"""Group the pairs of the variant list into spelling clusters and synonym sets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from Levenshtein import setmedian
from rapidfuzz.distance import Levenshtein

from ncm.core.strings import looked_up
from ncm.lexicon.edit_types import Is
from ncm.variants.listing import pairs_that, sure_pairs, tuples_of
from ncm.variants.thresholds import VARIANTS

_PAIR = ("source", "target", "count")
_Edges = dict[tuple[str, str], int]  # the places of each two words


class Sets(NamedTuple):
    members: list[list[str]]  # of each set, its head first
    pairs: pd.DataFrame  # the variants that may count for a set, with its members as `source` and `target`
    frequencies: Mapping[str, Mapping[str, int]]  # of each member in each version


def spelling_clusters(variants: pd.DataFrame, words: pd.DataFrame) -> Sets:
    """Cluster the spellings of each word under a head form. No form is in two clusters.

    The head is a known form if there is one, then one that later versions turn to, then the one closest to the others.
    """
    uses = _uses(words, "word")
    known = set(words["word"][words["known"]].tolist())
    in_use = _regular_users(words)
    pairs = sure_pairs(Is.CLUSTERED, variants, "class_probability", VARIANTS.sure_spelling)
    clusters: dict[str, list[str]] = {}
    gains = pairs.groupby("target")["count"].sum().sub(pairs.groupby("source")["count"].sum(), fill_value=0)
    preferred = set(gains.index[gains > 0])
    for (first, second), count in _edges(tuples_of(pairs, *_PAIR)).items():
        if first not in uses or second not in uses:
            continue
        ours, theirs = clusters.get(first, [first]), clusters.get(second, [second])
        if ours is not theirs:
            # Two words of the language share a cluster only where one as a rule gives way to the other.
            both_known = not known.isdisjoint(ours) and not known.isdisjoint(theirs)
            is_direct = first in known and second in known
            share = count / min(max(uses[first].values()), max(uses[second].values()))
            least = VARIANTS.words_share if both_known else VARIANTS.spelling_share
            if share < least or (both_known and not is_direct):
                continue
            similarity = min(Levenshtein.normalized_similarity(a, b) for a, b in product(ours, theirs))
            is_unlike = similarity < VARIANTS.cluster_similarity and len(ours + theirs) > 2
            if is_unlike or any(in_use[a] & in_use[b] for a, b in product(ours, theirs)):
                continue
            clusters |= dict.fromkeys(ours + theirs, ours + theirs)
    sets = []
    for members in {members[0]: members for members in clusters.values()}.values():
        heads = sorted(known.intersection(members) or members)
        heads = [form for form in heads if form in preferred] or heads
        head = setmedian(heads, [sum(uses[form].values()) for form in heads])
        sets.append([head, *sorted(set(members) - {head})])
    return Sets(sets, pairs, uses)


def synonym_sets(variants: pd.DataFrame, words: pd.DataFrame, lemmas: "pd.Series[str]") -> Sets:
    """Group lemmas into cliques, in which each two replace one another.

    So no chain can run through a word of many senses: it stands in several sets.
    """
    content = words[words["role"] == "content"]
    content = content.assign(
        is_inflected=content["lemma"] != content["standard"],
        lemma=looked_up(content["word"], lemmas),
    )
    of_forms, uses = dict(tuples_of(content, "word", "lemma")), _uses(content, "lemma")
    pairs = _of_lemmas(pairs_that(Is.SYNONYM, variants), of_forms)
    shown = _edges(tuples_of(_of_lemmas(_sure_synonyms(variants, content), of_forms), *_PAIR))
    counts = _edges(tuples_of(pairs, *_PAIR))
    edges = {pair: count for pair, count in counts.items() if pair in shown}
    neighbours: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), count in edges.items():
        neighbours[first][second] = neighbours[second][first] = count
    covered: set[tuple[str, str]] = set()
    sets = []
    for first, second in edges:
        if (first, second) in covered:
            continue
        members = [first, second]
        shared = neighbours[first].keys() & neighbours[second].keys()
        for other in sorted(shared, key=lambda c: (-min(neighbours[first][c], neighbours[second][c]), c)):
            if all(member in neighbours[other] for member in members):
                members.append(other)
        covered.update(product(members, members))
        sets.append(sorted(members, key=lambda lemma: (-sum(uses[lemma].values()), lemma)))
    return Sets(sets, pairs, uses)


def _sure_synonyms(variants: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Take the synonyms whose lemmas can be trusted too, and all that the user has vouched for."""
    sure = sure_pairs(Is.SYNONYM, variants, "type_probability", VARIANTS.sure_synonym)
    # Where one side alone is inflected, its lemma may be another part of speech: teaching/instruction.
    inflected = words["word"][words["is_inflected"]]
    differ = sure["source"].isin(inflected) != sure["target"].isin(inflected)
    # A known word that is oftener another's spelling has the wrong lemma: caste for cast.
    respelt = variants[variants["type"] == "letters"].groupby("source")["count"].max().reindex(sure["source"])
    is_spelling = sure["source"].isin(words["word"][words["known"]]) & (respelt.to_numpy() >= sure["count"])
    return sure[~((differ | is_spelling) & (sure["type_probability"] < 1))]


def _regular_users(words: pd.DataFrame) -> dict[str, set[str]]:
    """Find, for each known form, the versions of regular spelling that have it in use."""
    known, common = words[words["known"]], words[words["role"] != "name"]
    shares = common[common["known"]].groupby("version")["count"].sum() / common.groupby("version")["count"].sum()
    regular = shares.index[shares >= VARIANTS.regular_share]
    used = known[known["version"].isin(regular) & (known["count"] >= VARIANTS.min_in_use)]
    return defaultdict(set, {form: set(versions) for form, versions in _uses(used, "word").items()})


def _of_lemmas(pairs: pd.DataFrame, lemmas: Mapping[str, str]) -> pd.DataFrame:
    sources, targets = ([lemmas.get(form, "") for form in pairs[side].tolist()] for side in ("source", "target"))
    have_lemmas = np.array([*map(all, zip(sources, targets, strict=True))], np.bool_)
    return pairs[["count"]].assign(source=sources, target=targets)[have_lemmas]


def _edges(pairs: Iterable[tuple[str, str, int]]) -> _Edges:
    """Add up both directions of each pair, and put the heaviest first."""
    counts: Counter[tuple[str, str]] = Counter()
    for a, b, count in pairs:
        if a != b:
            counts[min(a, b), max(a, b)] += count
    return dict(counts.most_common())


def _uses(words: pd.DataFrame, column: str) -> dict[str, dict[str, int]]:
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    for form, version, count in tuples_of(words, column, "version", "count"):
        uses[form][version] = uses[form].get(version, 0) + count
    return uses
