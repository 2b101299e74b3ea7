"""Substantive changes: all that is neither an accidental nor a policy, with neighbouring edits as one change."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.audits.concepts import subjects
from ncm.audits.meanings import Meanings
from ncm.audits.mined import Batch, MinedCorpus, StoredEdits
from ncm.audits.sections import id_ranges
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Floats, Ints, Spans, ranges
from ncm.core.hashing import number_keys, pack_all
from ncm.core.matrices import cells_of
from ncm.lexicon.edit_types import Is, types_that
from ncm.text.columns import IDS
from ncm.text.passages import Pairing

ONE_SIDED = {"addition": "only in target", "omission": "only in source"}
ONE_SIDED |= {"added passage": "passage only in target", "missing passage": "passage only in source"}
"""What the kinds are called when nothing says which version came first."""


class WordPrices(NamedTuple):
    bits: Floats  # for each edit
    concepts: sparse.csr_array
    is_policy: Flags


def find_changes(mined: MinedCorpus, meanings: Meanings, prices: WordPrices, moved: Sequence[Ints]) -> pd.DataFrame:
    """Heaviest first. `moved` holds the runs of pairs that stand in another place."""
    is_substantive = ~mined.has_type(types_that(Is.ACCIDENTAL)) & ~(
        prices.is_policy & mined.is_paired[mined.edits.pairs]
    )
    parts = [_moved_passages(mined, moved)]
    for batch in mined.batches():
        rows = batch.edits.start + np.flatnonzero(is_substantive[batch.edits])
        parts += _batch_changes(mined, meanings, prices, batch, rows)
    table = pd.concat(parts, ignore_index=True)
    del parts  # sorting makes another copy, of what may be millions of rows
    table.insert(len(table.columns) - 1, "score", table["bits"] * (1 + table["weight"]))
    undirected = ~mined.directed[mined.column("comparison")[table["pair"]]]
    table.loc[undirected, "kind"] = table["kind"][undirected].replace(ONE_SIDED)
    return table.sort_values(["score", "pair"], ascending=[False, True], kind="stable", ignore_index=True)


def _batch_changes(
    mined: MinedCorpus, meanings: Meanings, prices: WordPrices, batch: Batch, rows: Ints
) -> Iterator[pd.DataFrame]:
    edits, bits, is_move = mined.edits.take(rows), prices.bits[rows], mined.is_move[rows]
    weights = np.zeros(len(rows))
    weights[~is_move] = _heaviest_concepts(mined, edits.take(~is_move), prices.concepts)
    is_shared = mined.is_paired[edits.pairs]

    numbers = meanings.changed_numbers(edits.take(is_shared & ~is_move))
    in_number = _inside(edits, numbers) & ~is_move
    yield _rows(mined, numbers, "number", mined.written_bits(numbers), np.zeros(len(numbers.pairs)))
    is_name = is_shared & ~is_move & meanings.changes_name(edits)
    yield _rows(mined, edits.take(is_name), "name", bits[is_name], weights[is_name])

    regions = _revised_regions(mined, batch, edits)
    owners = regions[edits.pairs - batch.pairs.start]
    yield _passages(
        mined, batch.pairs.start + np.flatnonzero(regions >= 0), regions[regions >= 0], bits, weights, owners
    )
    chosen = is_move & (owners < 0)
    yield _rows(mined, edits.take(chosen), "move", mined.written_bits(edits.take(chosen)) / 2, weights[chosen])
    chosen = ~(is_move | is_name | in_number) & (owners < 0)
    yield _stretches(mined, meanings, edits.take(chosen), bits[chosen], weights[chosen])


def _heaviest_concepts(mined: MinedCorpus, edits: StoredEdits, concepts: sparse.csr_array) -> Floats:
    """Among the lemmas that an edit's pair loses or gains in the end; 0 if it touches none."""
    starts, ends = np.append(edits.starts, edits.target_starts), np.append(edits.ends, edits.target_ends)
    lemmas, spans = mined.texts.lemmas[ranges(starts, ends)], np.repeat(np.arange(len(starts)), ends - starts)
    lemmas, spans = lemmas[lemmas >= 0], spans[lemmas >= 0]
    rows, signs = spans % max(len(edits.pairs), 1), np.where(spans < len(edits.pairs), -1, 1)
    numbers, _ = number_keys(pack_all(edits.pairs[rows], lemmas))
    counts = np.bincount(numbers, signs)[numbers] * signs > 0
    weights = np.zeros(len(edits.pairs))
    sections = mined.column("section")[edits.pairs[rows[counts]]]
    np.maximum.at(weights, rows[counts], cells_of(concepts, sections, lemmas[counts]))
    return weights


def _inside(edits: StoredEdits, spans: StoredEdits) -> Flags:
    """Which edits lie inside one of some spans, which are in order too."""
    at = np.searchsorted(pack_all(spans.pairs, spans.starts), pack_all(edits.pairs, edits.starts), "right") - 1
    found = at >= 0
    own, span = edits.take(found), spans.take(at[found])
    found[found] = (own.pairs == span.pairs) & (own.ends <= span.ends) & (own.target_ends <= span.target_ends)
    return found


def _stretches(
    mined: MinedCorpus, meanings: Meanings, edits: StoredEdits, bits: Floats, weights: Floats
) -> pd.DataFrame:
    texts, opens = mined.texts, np.ones(len(edits.pairs), bool)
    between = texts.word_count(edits.ends[:-1], edits.starts[1:])
    other_between = texts.word_count(edits.target_ends[:-1], edits.target_starts[1:])
    opens[1:] = (
        (np.diff(edits.pairs) != 0)
        | (np.maximum(between, other_between) > AUDIT.max_words_between)
        | (other_between < 0)
    )
    firsts = np.flatnonzero(opens)
    lasts = np.append(firsts, len(opens))[1:] - 1
    spans = edits.take(firsts)._replace(ends=edits.ends[lasts], target_ends=edits.target_ends[lasts])
    reads, writes = (np.add.reduceat(texts.word_count(*span), firsts) > 0 for span in (edits.source, edits.target))
    is_negation = meanings.changes_negation(spans)
    kinds = np.select([is_negation, ~reads, ~writes], ["negation", "addition", "omission"], "rewording")
    return _rows(mined, spans, kinds, np.add.reduceat(bits, firsts), np.maximum.reduceat(weights, firsts))


def _rows(mined: MinedCorpus, spans: StoredEdits, kinds: object, bits: Floats, weights: Floats) -> pd.DataFrame:
    texts = mined.texts
    context = texts.context(spans.starts, spans.ends)
    return mined.places_of(
        spans.pairs,
        kind=kinds,
        before=context["before"],
        source=texts.written(*spans.source),
        target=texts.written(*spans.target),
        after=context["after"],
        about="",
        source_words=texts.word_count(*spans.source),
        target_words=texts.word_count(*spans.target),
        bits=bits,
        weight=weights,
    ).astype({"kind": "str"})


def _revised_regions(mined: MinedCorpus, batch: Batch, edits: StoredEdits) -> Ints:
    """For each pair the number of its region, or -1. A region runs from one passage that is not shared to another.

    Running text is revised in long stretches, in which a sentence may survive. Passages that are only cut or only
    added are one finding only if nothing stands between them; and pairs that were given need not be neighbours.
    """
    pairs, own = mined.pairs[batch.pairs], edits.pairs - batch.pairs.start
    before, after, comparisons = (pairs[name].to_numpy() for name in ("source_words", "target_words", "comparison"))
    unchanged = (before - np.bincount(own, mined.texts.word_count(*edits.source), len(pairs))).clip(0)
    kept = np.cumsum(np.where(pairs["status"] == "gap", 2 * AUDIT.max_words_kept, unchanged))
    is_running, sides = np.array(pairs["pairing"] == Pairing.IN_ORDER), np.sign(before) - np.sign(after)
    regions, number, last, lost, gained = np.full(len(pairs), -1), -1, -1, 0, 0
    for seed in np.unique(own[~mined.is_paired[edits.pairs]]).tolist():
        lost, gained = lost + int(before[seed]), gained + int(after[seed])
        if is_running[seed] and lost and gained:
            goes_on = kept[seed - 1] - kept[last] <= min(AUDIT.max_words_kept, AUDIT.share_kept * (lost + gained))
        else:
            goes_on = seed == last + 1 and sides[seed] == sides[last] != 0
        if last < 0 or comparisons[last] != comparisons[seed] or not goes_on:
            number, last, lost, gained = number + 1, seed, int(before[seed]), int(after[seed])
        regions[last : seed + 1], last = number, seed
    return regions


def _passages(
    mined: MinedCorpus, pairs: Ints, groups: Ints, bits: Floats, weights: Floats, owners: Ints
) -> pd.DataFrame:
    """A row for each group of whole pairs. `owners` gives the group of each of the bits and weights, or -1."""
    own, inside = mined.pairs.take(pairs), owners >= 0
    firsts = pairs[np.unique(groups, return_index=True)[1]]
    heaviest = np.zeros(len(firsts))
    np.maximum.at(heaviest, owners[inside], weights[inside])
    texts = {
        side: pd.Series(mined.texts.strings.take(own[side].to_numpy()), dtype="str")
        .groupby(groups)
        .agg(_join)
        .astype("str")
        for side in ("source", "target")
    }
    words = {f"{side}_words": np.bincount(groups, own[f"{side}_words"]).astype(np.int64) for side in texts}
    # Given passages that have little in common may be numbered or linked wrongly, so no revision is claimed for them.
    tests = [texts["source"] == "", texts["target"] == "", mined.pairs["pairing"].take(firsts) != Pairing.IN_ORDER]
    kinds = np.select(tests, ["added passage", "missing passage", "mismatch"], "revision")
    table = mined.places_of(
        firsts,
        kind=pd.array(kinds, "str"),
        before="",
        **texts,
        after="",
        about=subjects(mined, own, groups),
        **words,
        bits=np.bincount(owners[inside], bits[inside], len(firsts)).astype(float),
        weight=heaviest,
    )
    return table.assign(**{name: id_ranges(own, groups, name[:6]).array for name in IDS})


def _join(texts: "pd.Series[str]") -> str:
    return " ".join(filter(None, texts))


def _moved_passages(mined: MinedCorpus, runs: Sequence[Ints]) -> pd.DataFrame:
    """Each weighs as much as its words would if they had been cut."""
    pairs = np.concatenate([np.empty(0, np.int64), *runs])
    groups = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    sources, offsets = mined.column("source")[pairs], mined.texts.tokens.offsets
    bits = mined.texts.information.of(Spans(offsets[sources], offsets[sources + 1] - 1))
    return _passages(mined, pairs, groups, bits, np.zeros(len(pairs)), groups).assign(kind="moved passage")
