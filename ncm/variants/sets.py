"""Group the pairs of the variant list into spelling clusters and synonym sets."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import pandas as pd
from Levenshtein import setmedian
from rapidfuzz.distance import Levenshtein

from ncm.lexicon.edit_types import Is, types_that
from ncm.variants.listing import MAX_NAMED
from ncm.variants.thresholds import VARIANTS

COLUMNS = ["head", "members", "size", "count", "usage"]

_PAIR = ("source", "target", "count")


class _Edge(NamedTuple):
    first: str
    second: str
    places: int


def spelling_clusters(variants: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Spellings of one word, each in one cluster, under a head form.

    That is a known form if there is one, then one that later versions turn to, then the one closest to the others.
    """
    uses = _uses(words, "word")
    known = set(words["word"][words["known"]].tolist())
    in_use = _regular_users(words)
    pairs = variants[variants["type"].isin(types_that(Is.CLUSTERED))]
    clusters: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()
    gains = pairs.groupby("target")["count"].sum().sub(pairs.groupby("source")["count"].sum(), fill_value=0)
    preferred = set(gains.index[gains > 0])
    for first, second, count in _edges(zip(*(pairs[name].tolist() for name in _PAIR), strict=True)):
        if first not in uses or second not in uses:
            continue
        ours, theirs = clusters.get(first, [first]), clusters.get(second, [second])
        if ours is not theirs:
            # Two words of the language share a cluster only where one as a rule gives way to the other.
            both_known = not known.isdisjoint(ours) and not known.isdisjoint(theirs)
            is_direct = first in known and second in known
            share = count / min(max(uses[first].values()), max(uses[second].values()))
            is_alike = all(
                Levenshtein.normalized_similarity(a, b) >= VARIANTS.cluster_similarity for a in ours for b in theirs
            )
            least = VARIANTS.words_share if both_known else VARIANTS.spelling_share
            if share < least or (both_known and not is_direct) or not (is_alike or len(ours + theirs) == 2):
                continue
            if any(in_use[a] & in_use[b] for a in ours for b in theirs):
                continue
            clusters |= dict.fromkeys(ours + theirs, ours + theirs)
        counts[first] += count
    rows = []
    for members in {members[0]: members for members in clusters.values()}.values():
        heads = sorted(known.intersection(members) or members)
        heads = [form for form in heads if form in preferred] or heads
        head = setmedian(heads, [sum(uses[form].values()) for form in heads])
        rows.append(_row([head, *sorted(set(members) - {head})], sum(counts[form] for form in members), uses))
    return _table(rows)


def synonym_sets(variants: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Lemmas of which each two replace one another, so that no chain can run through a word of many senses.

    Such a word stands in several sets.
    """
    content = words[words["role"].isin(["content", "name"])]
    bases = _base_forms(variants, content)
    content = content.assign(lemma=[bases.get(lemma, lemma) for lemma in content["lemma"].tolist()])
    lemmas, uses = _lemmas(content), _uses(content, "lemma")
    edges = [*_synonym_edges(_without_fragments(variants, lemmas), lemmas)]
    neighbours: dict[str, dict[str, int]] = defaultdict(dict)
    for first, second, count in edges:
        neighbours[first][second] = neighbours[second][first] = count
    covered: set[tuple[str, str]] = set()
    rows = []
    for first, second, _ in edges:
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
        rows.append(_row(members, sum(neighbours[a][b] for a, b in inside), uses))
    return _table(rows)


def _regular_users(words: pd.DataFrame) -> dict[str, set[str]]:
    """For each known form, the versions of regular spelling that have it in use."""
    known, common = words[words["known"]], words[words["role"] != "name"]
    shares = common[common["known"]].groupby("version")["count"].sum() / common.groupby("version")["count"].sum()
    used = known[
        known["version"].isin(shares.index[shares >= VARIANTS.regular_share]) & (known["count"] >= VARIANTS.min_in_use)
    ]
    return defaultdict(set, {form: set(versions) for form, versions in _uses(used, "word").items()})


def _without_fragments(variants: pd.DataFrame, content: Container[str]) -> pd.DataFrame:
    """Where a word more often stands for a phrase of several content words, one of those is only a part of it."""
    rows = [*zip(*(variants[name].tolist() for name in _PAIR), strict=True)]
    in_phrases: Counter[tuple[str, str]] = Counter()
    for source, target, count in rows:
        sources, targets = ([word for word in side.split() if word in content] for side in (source, target))
        if len(sources) * len(targets) > 1:
            in_phrases.update(dict.fromkeys(product(sources, targets), count))
    is_part = pd.Series([in_phrases[source, target] >= count for source, target, count in rows], variants.index, bool)
    return variants[~(is_part & variants["type"].isin(types_that(Is.LOOSE)))]


def _lemmas(words: pd.DataFrame) -> dict[str, str]:
    return dict(zip(words["word"].tolist(), words["lemma"].tolist(), strict=True))


def _base_forms(variants: pd.DataFrame, words: pd.DataFrame) -> dict[str, str]:
    """The dictionary takes "living" for a lemma. Where the list shows it as a form of "live", that counts."""
    lemmas = _lemmas(words)
    forms = variants[(variants["type"] == "inflection") & (variants["count"] >= VARIANTS.min_unlisted)]
    pairs = (
        (lemmas[a], lemmas[b])
        for a, b in zip(forms["source"], forms["target"], strict=True)
        if a in lemmas and b in lemmas
    )
    return {max(pair, key=len): min(pair, key=len) for pair in reversed([*pairs]) if len(pair[0]) != len(pair[1])}


def _synonym_edges(variants: pd.DataFrame, lemmas: Mapping[str, str]) -> Iterator[_Edge]:
    def edges_of(kind: Is) -> list[_Edge]:
        pairs = variants[variants["type"].isin(types_that(kind))]
        rows = zip(*(pairs[name].tolist() for name in _PAIR), strict=True)
        return _edges((lemmas[a], lemmas[b], count) for a, b, count in rows if a in lemmas and b in lemmas)

    listed = {(first, second) for first, second, _ in edges_of(Is.SYNONYM)}
    edges = edges_of(Is.SYNONYM | Is.LOOSE)
    changes: Counter[str] = Counter()
    for first, second, count in edges:
        changes.update({first: count, second: count})
    for edge in edges:
        share = edge.places / (changes[edge.first] * changes[edge.second]) ** 0.5
        if (
            share >= VARIANTS.listed_share
            if (edge.first, edge.second) in listed
            else share >= VARIANTS.unlisted_share and edge.places >= VARIANTS.min_unlisted
        ):
            yield edge


def _edges(pairs: Iterable[tuple[str, str, int]]) -> list[_Edge]:
    """Both directions together, the heaviest first."""
    counts: Counter[tuple[str, str]] = Counter()
    for a, b, count in pairs:
        if a != b:
            counts[min(a, b), max(a, b)] += count
    return [_Edge(*pair, count) for pair, count in counts.most_common()]


def _uses(words: pd.DataFrame, column: str) -> dict[str, dict[str, int]]:
    uses: dict[str, dict[str, int]] = defaultdict(dict)
    for form, version, count in zip(*(words[name].tolist() for name in (column, "version", "count")), strict=True):
        uses[form][version] = uses[form].get(version, 0) + count
    return uses


def _row(members: Sequence[str], count: int, uses: Mapping[str, Mapping[str, int]]) -> tuple[str, str, int, int, str]:
    def users(member: str) -> str:
        return ", ".join(f"{version} {n}" for version, n in Counter(uses[member]).most_common(MAX_NAMED))

    usage = "; ".join(f"{member}: {users(member)}" for member in members)
    return members[0], ", ".join(members), len(members), count, usage


def _table(rows: Sequence[tuple[str, str, int, int, str]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["count", "members"], ascending=[False, True], ignore_index=True)
