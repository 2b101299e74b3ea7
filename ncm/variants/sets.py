"""Group the pairs of the variant list into spelling clusters and synonym sets."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from itertools import product

import pandas as pd
from Levenshtein import setmedian
from rapidfuzz.distance import Levenshtein

from ncm.lexicon.edit_types import Is, types_that
from ncm.variants.listing import MAX_NAMED, pairs_that, tuples_of
from ncm.variants.thresholds import VARIANTS

COLUMNS = ["head", "members", "size", "count", "usage"]

_PAIR = ("source", "target", "count")
_Edges = dict[tuple[str, str], int]  # the places of each two words


def spelling_clusters(variants: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Cluster the spellings of each word under a head form. No form is in two clusters.

    The head is a known form if there is one, then one that later versions turn to, then the one closest to the others.
    """
    uses = _uses(words, "word")
    known = set(words["word"][words["known"]].tolist())
    in_use = _regular_users(words)
    pairs = pairs_that(Is.CLUSTERED, variants)
    clusters: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()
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
        counts[first] += count
    sets = []
    for members in {members[0]: members for members in clusters.values()}.values():
        heads = sorted(known.intersection(members) or members)
        heads = [form for form in heads if form in preferred] or heads
        head = setmedian(heads, [sum(uses[form].values()) for form in heads])
        sets.append(([head, *sorted(set(members) - {head})], sum(counts[form] for form in members)))
    return _table(sets, uses)


def synonym_sets(variants: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Group lemmas into cliques, in which each two replace one another.

    So no chain can run through a word of many senses: it stands in several sets.
    """
    content = words[words["role"].isin(["content", "name"])]
    bases = _base_forms(variants, dict(tuples_of(content, "word", "lemma")))
    content = content.assign(lemma=[bases.get(lemma, lemma) for lemma in content["lemma"].tolist()])
    lemmas, uses = dict(tuples_of(content, "word", "lemma")), _uses(content, "lemma")
    edges = _synonym_edges(_without_fragments(variants, lemmas), lemmas)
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
        inside = [(a, b) for a in members for b in members if a < b]
        covered.update(inside)
        members.sort(key=lambda lemma: (-sum(uses[lemma].values()), lemma))
        sets.append((members, sum(neighbours[a][b] for a, b in inside)))
    return _table(sets, uses)


def _regular_users(words: pd.DataFrame) -> dict[str, set[str]]:
    """Find, for each known form, the versions of regular spelling that have it in use."""
    known, common = words[words["known"]], words[words["role"] != "name"]
    shares = common[common["known"]].groupby("version")["count"].sum() / common.groupby("version")["count"].sum()
    regular = shares.index[shares >= VARIANTS.regular_share]
    used = known[known["version"].isin(regular) & (known["count"] >= VARIANTS.min_in_use)]
    return defaultdict(set, {form: set(versions) for form, versions in _uses(used, "word").items()})


def _without_fragments(variants: pd.DataFrame, content: Container[str]) -> pd.DataFrame:
    """Drop the loose pairs whose words are as often parts of a pair of phrases with more content words."""
    rows = [*tuples_of(variants, *_PAIR)]
    in_phrases: Counter[tuple[str, str]] = Counter()
    for source, target, count in rows:
        sources, targets = ([word for word in side.split() if word in content] for side in (source, target))
        if len(sources) * len(targets) > 1:
            in_phrases.update(dict.fromkeys(product(sources, targets), count))
    is_part = pd.Series([in_phrases[source, target] >= count for source, target, count in rows], variants.index, bool)
    return variants[~(is_part & variants["type"].isin(types_that(Is.LOOSE)))]


def _base_forms(variants: pd.DataFrame, lemmas: Mapping[str, str]) -> dict[str, str]:
    """Map a lemma to a shorter one of which the list shows it as a form: the dictionary takes "living" for a lemma."""
    forms = variants[(variants["type"] == "inflection") & (variants["count"] >= VARIANTS.min_unlisted)]
    pairs = [(a, b) for a, b, _ in _of_lemmas(forms, lemmas) if len(a) != len(b)]
    return {max(pair, key=len): min(pair, key=len) for pair in reversed(pairs)}


def _synonym_edges(variants: pd.DataFrame, lemmas: Mapping[str, str]) -> _Edges:
    """Keep the edges that have enough of their lemmas' changes. Known synonyms need less."""
    listed = _edges(_of_lemmas(pairs_that(Is.SYNONYM, variants), lemmas))
    edges = _edges(_of_lemmas(pairs_that(Is.SYNONYM | Is.LOOSE, variants), lemmas))
    changes: Counter[str] = Counter()
    for pair, count in edges.items():
        changes.update(dict.fromkeys(pair, count))

    def is_strong(first: str, second: str, count: int) -> bool:
        share: float = count / (changes[first] * changes[second]) ** 0.5
        if (first, second) in listed:
            return share >= VARIANTS.listed_share
        return share >= VARIANTS.unlisted_share and count >= VARIANTS.min_unlisted

    return {pair: count for pair, count in edges.items() if is_strong(*pair, count)}


def _of_lemmas(pairs: pd.DataFrame, lemmas: Mapping[str, str]) -> list[tuple[str, str, int]]:
    return [(lemmas[a], lemmas[b], count) for a, b, count in tuples_of(pairs, *_PAIR) if a in lemmas and b in lemmas]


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


def _table(sets: Iterable[tuple[list[str], int]], uses: Mapping[str, Mapping[str, int]]) -> pd.DataFrame:
    def usage(member: str) -> str:
        return f"{member}: " + ", ".join(f"{name} {n}" for name, n in Counter(uses[member]).most_common(MAX_NAMED))

    rows = [(words[0], ", ".join(words), len(words), count, "; ".join(map(usage, words))) for words, count in sets]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["count", "members"], ascending=[False, True], ignore_index=True)
