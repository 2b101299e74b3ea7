"""Collate the versions of a run, from the tokens, word links and edits that it has stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.collate.apparatus import UNCHOSEN, Collation, collate
from ncm.collate.links import span_links
from ncm.collate.loci import close_loci, find_loci, order_loci
from ncm.collate.witnesses import Compared, Split, Witness
from ncm.core.arrays import Flags, Ints, batches
from ncm.run import Run
from ncm.store.reader import Store, edit_records
from ncm.text.columns import IDS, VERSIONS
from ncm.variants.selection import Selection

_BATCH_SIZE = 20_000
_AS_TARGET = " (as target)"


def compared_pairs(store: Store, rows: Ints, pairs: pa.Table, edits: pd.DataFrame | None) -> list[Compared]:
    """Put together the `pairs` in some rows of the store, which are in order, with their `edits` and their tokens.

    Without edits they have only their texts, which is quicker where nothing is to be collated.
    """
    names, statuses = store.comparisons.take(np.array(pairs["comparison"])), pairs["status"].to_pylist()
    sources, targets = (
        map(Witness, names[f"{side}_version"].tolist(), pairs[f"{side}_id"].to_pylist(), pairs[side].to_pylist())
        for side in ("source", "target")
    )
    if edits is None:
        return [*map(Compared, sources, targets, statuses)]
    tokens, links = store.pair_tokens(rows)
    sides = [slice(start, end - 1) for start, end in pairwise(tokens.offsets.tolist())]
    splits = [Split(tokens.starts[side].tolist(), tokens.ends[side].tolist()) for side in sides]
    partners = (links[side].tolist() for side in sides[::2])
    records = edit_records(edits, len(rows))
    return [*map(Compared, sources, targets, statuses, records, splits[::2], splits[1::2], partners)]


def read_compared(store: Store, rows: Ints, is_chosen: Flags | None = None) -> list[Compared]:
    """Read some pairs. The edits of a rule that is not chosen get the type UNCHOSEN."""
    edits = store.edits_of(pairs := store.take_pairs(rows))
    if is_chosen is not None:
        edits["type"] = edits["type"].where(is_chosen[edits["rule"]], UNCHOSEN)
    return compared_pairs(store, rows, pairs, edits)


def collate_run(run: Run, selection: Selection) -> tuple[list[str], Iterator[tuple[Collation, str]]]:
    """Name the witnesses, and collate each locus in turn, with what to call it that some lack the passage."""
    index = run.store.tables.frame("pairs", ["comparison", "pairing", *IDS])
    index = index.join(run.comparisons()[VERSIONS], on="comparison")
    # A witness has one reading at a place, so a work that quotes itself is two witnesses.
    index["target_version"] += np.where(index["source_version"] == index["target_version"], _AS_TARGET, "")
    versions = [*dict.fromkeys([*run.versions(), *index["target_version"].unique()])]
    is_chosen = None if selection == Selection() else selection.chooses(run.store.rules, run.store.candidates)
    return versions, _collations(run.store, index, versions, is_chosen)


def _collations(
    store: Store, index: pd.DataFrame, versions: Sequence[str], is_chosen: Flags | None
) -> Iterator[tuple[Collation, str]]:
    loci = close_loci(index, find_loci(index))
    entries, is_directed = order_loci(index, loci), store.manifest["directed"]
    ages = {version: number for number, version in enumerate(versions)}
    for batch in batches(len(entries), max(1, _BATCH_SIZE * len(entries) // len(index))):
        rows, by_locus = np.flatnonzero(np.isin(loci, [entry.locus for entry in entries[batch]])), defaultdict(list)
        pairs = read_compared(store, rows, is_chosen)
        for locus, version, pair in zip(loci[rows].tolist(), index["target_version"].take(rows), pairs, strict=True):
            by_locus[locus].append(pair._replace(target=pair.target._replace(version=version)))
        for entry in entries[batch]:
            collation = collate(entry.pairs_from(by_locus[entry.locus]))
            oldest = min([*collation.lacking, *(own.version for own in collation.witnesses)], key=ages.__getitem__)
            absence = "one-sided" if not is_directed else "addition" if oldest in collation.lacking else "omission"
            if collation.witnesses:
                yield collation, "transposition" if entry.moved else absence


def link_parts(run: Run) -> Iterator[pd.DataFrame]:
    """List the tokens of each pair, with its links in Pharaoh's notation: in a phrase, each word with each."""
    for shard in run.store.by_shard():
        rows = []
        for pair in (pair for pair in read_compared(run.store, shard) if pair.status == "paired"):
            source, target = pair.source, pair.target
            sides = pair.source_split.tokens(source.text), pair.target_split.tokens(target.text)
            texts = (" ".join("_".join(token.split()) for token in side) for side in sides)
            links = sorted(both for link in span_links(pair) for both in product(link.source, link.target))
            written = " ".join(f"{at}-{target_at}" for at, target_at in links)
            rows.append((source.version, target.version, source.id, target.id, *texts, written))
        yield pd.DataFrame(rows, columns=[*VERSIONS, *IDS, "source", "target", "links"], dtype="str")
