"""Group the pairs of the variant list into spelling clusters and synonym sets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product

import pandas as pd
from Levenshtein import setmedian
from rapidfuzz.distance import Levenshtein

from ncm.lexicon.edit_types import Is
from ncm.variants.listing import MAX_NAMED, pairs_that, sure_pairs, tuples_of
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
    pairs = sure_pairs(Is.CLUSTERED, variants, "class_probability", VARIANTS.sure_spelling)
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
    content = words[words["role"] == "content"]
    # The lemma of unknown forms may be a mere stem, and its commonest form stands for it.
    commonest = content.sort_values("count", ascending=False, kind="stable").groupby("lemma")["word"].transform("first")
    is_word = content["lemma"].isin(words["word"]) | content.groupby("lemma")["known"].transform("any")
    content = content.assign(
        is_inflected=content["lemma"] != content["standard"], lemma=content["lemma"].where(is_word, commonest)
    )
    lemmas, uses = dict(tuples_of(content, "word", "lemma")), _uses(content, "lemma")
    shown = _edges(_of_lemmas(_sure_synonyms(variants, content), lemmas))
    counts = _edges(_of_lemmas(pairs_that(Is.SYNONYM, variants), lemmas))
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
        inside = [(a, b) for a in members for b in members if a < b]
        covered.update(inside)
        members.sort(key=lambda lemma: (-sum(uses[lemma].values()), lemma))
        sets.append((members, sum(neighbours[a][b] for a, b in inside)))
    return _table(sets, uses)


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
