"""Every place of a pair or of a word, with the context on both sides."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Ints, Spans, batches, owners
from ncm.core.strings import joined
from ncm.lexicography.renderings import describe, wanted_words, without_rejected
from ncm.store.occurrences import occurrences, texts_of, with_texts
from ncm.store.reader import Store
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.text.keys import Kind
from ncm.variants.examples import in_context
from ncm.variants.outcomes import NO_EDIT, LinkedPairs, Outcome, find_outcomes

CONTEXTS = ["source_context", "target_context"]

WIDTH = 8  # tokens on each side
_LONGEST = 30  # tokens of a rewording that are quoted
_BATCH_SIZE = 5000  # pairs
_PAIR = ["source", "target", "class", "type"]


def concordance(store: Store, variants: pd.DataFrame) -> pd.DataFrame:
    """List the places of some `variants` in each comparison: pair by pair, and then in the order of the text."""
    found = pd.concat(quoted(store, part) for part in occurrences(store, variants.index, *SPANS))
    ranks = variants.index.get_indexer(pd.Index(found["candidate"]))
    order = np.argsort(ranks, kind="stable")
    pairs = variants[_PAIR].take(ranks[order]).reset_index(drop=True)
    return pairs.join(store.with_versions(found.take(order))[[*VERSIONS, *IDS, *CONTEXTS]])


def references_of(store: Store, candidates: "pd.Index[int]") -> "pd.Series[str]":
    """Join the source's ids at all places of some candidates."""
    found = pd.concat(occurrences(store, candidates)).drop_duplicates(["candidate", "place"])
    ids = store.tables.frame("pairs", ["source_id"])["source_id"]
    return joined(ids.take(found["pair"].to_numpy()), found["candidate"], "; ")


def quoted(store: Store, edits: pd.DataFrame) -> pd.DataFrame:
    """Add the ids and CONTEXTS to some occurrences, which are in order."""
    parts = [edits[:0].assign(**dict.fromkeys([*IDS, *CONTEXTS], ""))]
    for own, tokens, texts, *sides in with_texts(store, edits):
        contexts = (pd.array(in_context(tokens, texts, side, WIDTH), "str") for side in sides)
        parts.append(own.assign(**dict(zip(CONTEXTS, contexts, strict=True))))
    return pd.concat(parts)


def places(store: Store, forms: Collection[str], sides: Flags, least_confidence: float | None = None) -> pd.DataFrame:
    """List each use of some `forms` that `renderings` counts on some `sides`, with what becomes of it."""
    is_wanted = wanted_words(store, forms)
    holding = [*_pairs_with(store, is_wanted, sides)] or [np.zeros(1, np.int64)]
    found = pd.concat(_uses(store, store.linked_pairs(rows), is_wanted, sides) for rows in holding)
    found = found.sort_values("side", kind="stable", ignore_index=True)
    return describe(store, without_rejected(store, found), least_confidence).join(found[[*IDS, *CONTEXTS]])


def _pairs_with(store: Store, is_wanted: Flags, sides: Flags) -> Iterator[Ints]:
    """Find the pairs that have a wanted key on one of some sides, for some shards at a time."""
    forms, comparisons = store.forms.table, np.array(store.tables.read("pairs", ["comparison"])["comparison"])
    found = []
    for first, part in zip(store.bounds.tolist(), store.tables.parts("tokens", ["form"]), strict=False):
        own = np.array(part["form"])
        ends, uses = (np.flatnonzero(flags[own]) for flags in (forms.kinds == Kind.END, is_wanted[forms.keys]))
        texts = 2 * first + np.searchsorted(ends, uses)
        found.append(np.unique(texts[sides[2 * comparisons[texts // 2] + texts % 2]] // 2))
    rows = np.concatenate(found)
    return (rows[batch] for batch in batches(len(rows), _BATCH_SIZE))


def _uses(store: Store, linked: LinkedPairs, is_wanted: Flags, sides: Flags) -> pd.DataFrame:
    forms, tokens, pairs = store.forms.table, linked.tokens, linked.pairs
    (outcomes, edits, partners), texts, keys = (
        find_outcomes(linked, forms),
        owners(tokens.offsets),
        forms.keys[tokens.forms],
    )
    numbers = 2 * np.array(pairs["comparison"])[texts // 2] + texts % 2
    rows = np.flatnonzero(
        is_wanted[keys] & forms.is_word[tokens.forms] & sides[numbers] & (outcomes != Outcome.UNCOMPARED)
    )
    is_target, is_kept = texts[rows] % 2 == 1, outcomes[rows] == Outcome.KEPT
    # In a run of format 1 a copy may lack its link, and the other side is then quoted from its start.
    copies = (np.where(partners[rows] < 0, tokens.offsets[texts[rows] ^ 1], partners[rows] + edge) for edge in (0, 1))
    starts, ends = (
        np.where(is_kept, copy, np.where(is_target, *_of_edits(linked, edge, edits[rows])))
        for edge, copy in enumerate(copies)
    )
    spans = Spans(rows, rows + 1), Spans(starts, np.minimum(ends, starts + _LONGEST))
    columns = {
        name: pd.array(in_context(tokens, texts_of(pairs), own, WIDTH), "str")
        for name, own in zip(CONTEXTS, spans, strict=True)
    }
    ids = texts_of(pairs.select(IDS).rename_columns(["source", "target"]))
    columns |= {name: pd.array(ids.take(texts[rows] ^ side), "str") for side, name in enumerate(IDS)}
    return pd.DataFrame({"side": numbers[rows], "word": keys[rows], "outcome": outcomes[rows], **columns})


def _of_edits(linked: LinkedPairs, edge: int, edits: Ints) -> Iterator[Ints]:
    """Give the start or the end of some edits in the source, and in the target."""
    return (np.append(side[edge], NO_EDIT)[edits] for side in (linked.source, linked.target))
