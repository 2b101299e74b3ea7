"""Collate the versions of a run, and export the result or the links between their tokens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.collate.apparatus import Collation, collate
from ncm.collate.links import Split, split_at, token_links
from ncm.collate.loci import LocusEntry, close_loci, find_loci, order_loci
from ncm.collate.witnesses import Compared, Witness
from ncm.core.arrays import Ints
from ncm.core.output import replacing
from ncm.edits.replay import Edit
from ncm.exports.collations import write_collatex, write_tei
from ncm.run import Run
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import tokenize

COLLATION_FORMATS = {"tei": write_tei, "collatex": write_collatex}

_BATCH_SIZE = 20_000
_AS_TARGET = " (as target)"


def write_collation(run: Run, name: str, path: Path) -> None:
    index = _pair_index(run)
    # A witness has one reading at a place, so a work that quotes itself is two witnesses.
    index["target_version"] += np.where(index["source_version"] == index["target_version"], _AS_TARGET, "")
    versions = [*dict.fromkeys([*run.versions(), *index["target_version"].unique()])]
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        COLLATION_FORMATS[name](file, versions, _collations(run, index, versions))


def link_parts(run: Run) -> Iterator[pd.DataFrame]:
    """For each pair its tokens, and the Pharaoh links that its program makes between them."""
    tokenizer = tokenizer_of(run)
    for shard in run.store.shards():
        pairs = [pair for pair in compared_pairs(run, shard, run.store.edits_of(shard)) if pair.status == "paired"]
        splits = _splits([side.text for pair in pairs for side in pair[:2]], tokenizer)
        rows = [
            (
                *(pair.source.version, pair.target.version, pair.source.id, pair.target.id),
                *(" ".join("_".join(token.split()) for token in split.tokens) for split in (source, target)),
                " ".join(f"{at}-{other_at}" for at, other_at in _links(source, target, pair.edits)),
            )
            for pair, source, target in zip(pairs, splits[::2], splits[1::2], strict=True)
        ]
        yield pd.DataFrame(rows, columns=[*VERSIONS, *IDS, "source", "target", "links"], dtype="str")


def tokenizer_of(run: Run) -> Tokenizer:
    settings = run.manifest["settings"]
    return Tokenizer(False, tuple(settings["lacunae"]), settings["fold_diacritics"])


def _pair_index(run: Run) -> pd.DataFrame:
    """The comparison, pairing, versions and ids of each stored pair."""
    index = run.store.table("pairs", ["comparison", "pairing", *IDS])
    return index.join(run.comparisons()[VERSIONS], on="comparison")


def compared_pairs(run: Run, pairs: pa.Table, edits: pd.DataFrame) -> list[Compared]:
    """Some stored pairs with their edits. Unlike `Run.mined_pairs` it does not make programs that can be replayed."""
    fields = ["op", "source", "target", *SPANS, "class", "type", "bits"]
    edits = edits.assign(type=edits["type"].mask(edits["lacuna"], "lacuna"))
    flat = [*map(Edit, *(edits[name].tolist() for name in fields))]
    bounds = np.searchsorted(edits["pair"], np.arange(len(pairs) + 1)).tolist()
    names = run.comparisons().take(np.array(pairs["comparison"], np.int64))
    sources, targets = (
        map(Witness, names[f"{side}_version"].tolist(), pairs[f"{side}_id"].to_pylist(), pairs[side].to_pylist())
        for side in ("source", "target")
    )
    own = (flat[start:end] for start, end in pairwise(bounds))
    return [*map(Compared, sources, targets, pairs["status"].to_pylist(), own)]


def _collations(run: Run, index: pd.DataFrame, versions: Sequence[str]) -> Iterator[tuple[Collation, str]]:
    loci, ages = close_loci(index, find_loci(index)), {version: number for number, version in enumerate(versions)}
    entries, is_directed = order_loci(index, loci), run.manifest.get("directed", True)
    step = max(1, _BATCH_SIZE * len(entries) // len(index))
    for at in range(0, len(entries), step):
        by_locus = _read_loci(run, index, loci, entries[at : at + step])
        for entry in entries[at : at + step]:
            collation = collate(entry.pairs_from(by_locus[entry.locus]))
            oldest = min(
                [*collation.lacking, *(version for version, _, _ in collation.witnesses)], key=ages.__getitem__
            )
            absence = "one-sided" if not is_directed else "addition" if oldest in collation.lacking else "omission"
            if collation.witnesses:
                yield collation, "transposition" if entry.moved else absence


def _read_loci(run: Run, index: pd.DataFrame, loci: Ints, entries: Sequence[LocusEntry]) -> dict[int, list[Compared]]:
    rows = np.flatnonzero(np.isin(loci, [entry.locus for entry in entries]))
    stored, found = run.store.take_pairs(rows), defaultdict(list)
    pairs = compared_pairs(run, stored, run.store.edits_of(stored))
    for locus, version, pair in zip(loci[rows].tolist(), index["target_version"].take(rows), pairs, strict=True):
        found[locus].append(pair._replace(target=pair.target._replace(version=version)))
    return found


def _splits(texts: Sequence[str], tokenizer: Tokenizer) -> list[Split]:
    if not texts:
        return []
    tokens = tokenize(texts, tokenizer).tokens
    spans = [*zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]
    bounds = pairwise(tokens.offsets.tolist())
    return [split_at(text, spans[start : end - 1]) for text, (start, end) in zip(texts, bounds, strict=True)]


def _links(source: Split, target: Split, edits: Sequence[Edit]) -> list[tuple[int, int]]:
    """Each word of a phrase is linked to each word of the phrase that replaces it."""
    links = token_links(source, target, edits)
    return sorted((at, other_at) for link in links for at in link.source for other_at in link.target)
