"""Find the stored edits that count for some candidates, count their places, and quote them."""

from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Ints, Spans
from ncm.core.spool import Spool
from ncm.store.reader import Store, token_spans
from ncm.text.columns import IDS, SPANS
from ncm.text.vocabulary import Tokens

_HEAP_SIZE = 2_000_000  # edits


def occurrences(store: Store, candidates: "Ints | pd.Index[int]", *fields: str) -> Iterator[pd.DataFrame]:
    """List the edits of some `candidates`, a shard at a time, without those that their place does not vouch for.

    The columns are candidate, pair (its row), comparison, place, evidence, and further `fields` of the stored edits.
    """
    is_wanted, first = np.isin(store.rule_candidates, candidates), 0
    nested = [f"edits.list.element.{name}" for name in ("rule", "evidence", *fields)]
    for shard in store.shards(["comparison", "place", *nested]):
        edits = pc.list_flatten(shard["edits"])
        rules, evidence = (np.array(pc.struct_field(edits, name)) for name in ("rule", "evidence"))
        rows = np.flatnonzero(is_wanted[rules] & (evidence > 0))
        pairs = np.array(pc.list_parent_indices(shard["edits"]))[rows]
        columns = {"candidate": store.rule_candidates[rules[rows]], "pair": first + pairs, "evidence": evidence[rows]}
        columns |= {name: np.array(shard[name])[pairs] for name in ("comparison", "place")}
        yield pd.DataFrame(columns | {name: np.array(pc.struct_field(edits, name))[rows] for name in fields})
        first += len(shard)


def by_place(store: Store, candidates: "Ints | pd.Index[int]", *fields: str) -> Iterator[pd.DataFrame]:
    """Deal the `occurrences` into heaps that fit in memory and share no place, so that their counts can be added."""
    uses = np.array((store.whole or store).tables.read("rules", ["count"])["count"])
    most = min(uses[np.isin(store.rule_candidates, candidates)].sum(), store.comparisons["source_words"].sum())
    if (count := most // _HEAP_SIZE + 1) == 1:
        yield pd.concat(occurrences(store, candidates, *fields), ignore_index=True)
        return
    with ExitStack() as stack:
        heaps = [stack.enter_context(Spool[pd.DataFrame]()) for _ in range(count)]
        for part in occurrences(store, candidates, *fields):
            for number, heap in enumerate(heaps):
                heap.append(part[part["place"] % count == number])
        yield from (pd.concat(heap, ignore_index=True) for heap in heaps)


def count_places(found: pd.DataFrame, groups: Ints, size: int) -> Ints:
    """Count each group of some occurrences: at each place, as often as the pair there that has it most."""
    table = pa.table({"group": groups, "place": found["place"], "pair": found["pair"]})
    by_pair = table.group_by(table.column_names, use_threads=False).aggregate([([], "count_all")])
    most = by_pair.group_by(["group", "place"], use_threads=False).aggregate([("count_all", "max")])
    return np.bincount(np.array(most["group"]), np.array(most["count_all_max"]), size).astype(np.int64)


def best_of(found: pd.DataFrame) -> pd.DataFrame:
    """Keep the occurrence of each candidate that vouches best for it."""
    return found.sort_values(["evidence", "pair"], ascending=[False, True]).drop_duplicates("candidate")


def with_texts(
    store: Store, edits: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, Tokens, pa.ChunkedArray, Spans, Spans]]:
    """Read the pairs of some occurrences that have the columns SPANS and are in order, a shard at a time.

    Each part gives its edits with their ids, the tokens and texts of its pairs, and both sides as spans of those.
    """
    for rows in store.by_shard(np.unique(edits["pair"])):
        own = edits[slice(*np.searchsorted(edits["pair"], [rows[0], rows[-1] + 1]))]
        pairs, tokens = store.take_pairs(rows, [*IDS, "source", "target"]), store.pair_tokens(rows).tokens
        holders = np.searchsorted(rows, own["pair"])
        sides = token_spans(tokens, holders, *(own[name].to_numpy() for name in SPANS))
        ids = {name: pd.array(pairs[name].take(holders), "str") for name in IDS}
        yield own.assign(**ids), tokens, texts_of(pairs), *sides


def texts_of(pairs: pa.Table) -> pa.ChunkedArray:
    """Give the texts of some pairs in the order of their tokens: each source, and then its target."""
    both = pa.chunked_array([*pairs["source"].chunks, *pairs["target"].chunks])
    return both.take(np.arange(len(both)).reshape(2, -1).T.ravel())
