"""Substantive changes: all that is neither an accidental nor a policy, with neighbouring edits as one change."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.audits.concepts import subjects
from ncm.audits.meanings import Meanings
from ncm.audits.mined import Batch, MinedCorpus, StoredEdits
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Floats, Ints, Spans, pack_all, ranges
from ncm.core.hashing import number_keys
from ncm.core.matrices import cells_of
from ncm.lexicon.language import Language
from ncm.text.passages import Pairing
from ncm.text.sections import id_ranges

# What the kinds are called when nothing says which version came first.
_ONE_SIDED = {"addition": "only in target", "omission": "only in source"}
_ONE_SIDED |= {"added passage": "passage only in target", "missing passage": "passage only in source"}


def find_changes(
    mined: MinedCorpus,
    language: Language,
    bits: Floats,
    concepts: sparse.csr_array,
    is_policy: Flags,
    moved: list[Ints],
) -> pd.DataFrame:
    """List the substantive changes, heaviest first. `bits` and `is_policy` have a value for each edit.

    `moved` are the runs of pairs that stand elsewhere.
    """
    is_substantive = ~mined.is_accidental & ~is_policy
    meanings, parts = Meanings(mined, language), [_moved_passages(mined, moved)]
    for batch in mined.batches():
        rows = batch.edits.start + np.flatnonzero(is_substantive[batch.edits])
        parts += _batch_changes(mined, meanings, concepts, batch, rows, bits[rows])
    table = pd.concat(parts, ignore_index=True)
    del parts  # sorting makes another copy, of what may be millions of rows
    table = table.assign(score=table["bits"] * (1 + table["weight"]), revision=_headings(table))
    undirected = ~mined.directed[mined.column("comparison")[table["pair"]]]
    table.loc[undirected, "kind"] = table["kind"][undirected].replace(_ONE_SIDED)
    return table.sort_values(["score", "pair"], ascending=[False, True], kind="stable", ignore_index=True)


def _batch_changes(
    mined: MinedCorpus, meanings: Meanings, concepts: sparse.csr_array, batch: Batch, rows: Ints, bits: Floats
) -> Iterator[pd.DataFrame]:
    """Sort the edits in `rows` into numbers, names, whole passages, moves and the rest, with a table for each.

    A revision is a heading: its edits have their own rows too.
    """
    edits, is_move = mined.edits.take(rows), mined.is_move[rows]
    weights = np.zeros(len(rows))
    weights[~is_move] = _heaviest_concepts(mined, edits.take(~is_move), concepts)
    in_place = mined.is_shared[rows] & ~is_move

    numbers = meanings.changed_numbers(edits.take(in_place))
    yield _rows(mined, numbers, "number", mined.written_bits(numbers), np.zeros(len(numbers.pairs)))
    is_name = in_place & meanings.changes_name(edits)
    yield _rows(mined, edits.take(is_name), "name", bits[is_name], weights[is_name])

    own = edits.pairs - batch.pairs.start
    unshared = _unshared_runs(mined, batch, own[~mined.is_paired[edits.pairs]])
    for groups, kind in ((_revisions(mined, batch, edits), "revision"), (unshared, None)):
        held = np.flatnonzero(groups >= 0)
        yield _passages(mined, batch.pairs.start + held, groups[held], bits, weights, groups[own], kind)
    yield _rows(mined, edits.take(is_move), "move", mined.written_bits(edits.take(is_move)) / 2, weights[is_move])
    chosen = in_place & ~(is_name | _inside(edits, numbers))
    yield _stretches(mined, meanings, edits.take(chosen), bits[chosen], weights[chosen])


def _headings(table: pd.DataFrame) -> "pd.Series[str]":
    """Name the revision that each change begins in, by its ids in the source, or give nothing."""
    revisions = table[table["kind"] == "revision"].sort_values("pair")
    at = np.searchsorted(revisions["pair"], table["pair"], "right") - 1
    at[table["pair"].to_numpy() > np.append(revisions["last_pair"], -1)[at]] = -1
    return pd.Series(pd.array([*revisions["source_id"], ""], "str").take(at), table.index)


def _heaviest_concepts(mined: MinedCorpus, edits: StoredEdits, concepts: sparse.csr_array) -> Floats:
    """Weigh each edit by the heaviest of its lemmas that its pair loses or gains in the end; 0 if it has none."""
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
    """Does each edit lie inside one of some spans, which are in order too?"""
    at = np.searchsorted(pack_all(spans.pairs, spans.starts), pack_all(edits.pairs, edits.starts), "right") - 1
    found = at >= 0
    own, span = edits.take(found), spans.take(at[found])
    found[found] = (own.pairs == span.pairs) & (own.ends <= span.ends) & (own.target_ends <= span.target_ends)
    return found


def _stretches(
    mined: MinedCorpus, meanings: Meanings, edits: StoredEdits, bits: Floats, weights: Floats
) -> pd.DataFrame:
    """Join edits that have hardly a word between them, and make a row of each stretch."""
    texts, (runs, spans) = mined.texts, edits.joined(mined.texts, AUDIT.max_words_between)
    firsts = np.searchsorted(runs, np.arange(len(spans.pairs)))
    reads, writes = (np.add.reduceat(texts.word_count(*span), firsts) > 0 for span in (edits.source, edits.target))
    is_negation = meanings.changes_negation(spans)
    kinds = np.select([is_negation, ~reads, ~writes], ["negation", "addition", "omission"], "rewording")
    return _rows(mined, spans, kinds, np.add.reduceat(bits, firsts), np.maximum.reduceat(weights, firsts))


def _rows(mined: MinedCorpus, spans: StoredEdits, kinds: object, bits: Floats, weights: Floats) -> pd.DataFrame:
    texts = mined.texts
    quoted = texts.context(*spans.source, source=texts.written(*spans.source), target=texts.written(*spans.target))
    words = {"source_words": texts.word_count(*spans.source), "target_words": texts.word_count(*spans.target)}
    table = mined.places_of(spans.pairs, kind=kinds, **quoted, about="", **words, bits=bits, weight=weights)
    return table.assign(last_pair=spans.pairs).astype({"kind": "str"})


def _unshared_runs(mined: MinedCorpus, batch: Batch, seeds: Ints) -> Ints:
    """Number the runs of the pairs `seeds` that the same version lacks, and give -1 to other pairs.

    A pair whose sides do not match stands alone.
    """
    pairs, seeds = mined.pairs[batch.pairs], np.unique(seeds)
    before, after, comparisons = (
        pairs[name].to_numpy()[seeds] for name in ("source_words", "target_words", "comparison")
    )
    sides, runs = np.sign(before) - np.sign(after), np.full(len(pairs), -1)
    goes_on = (np.diff(seeds) == 1) & (np.diff(comparisons) == 0) & (np.diff(sides) == 0) & (sides[1:] != 0)
    runs[seeds] = np.cumsum(np.append(False, ~goes_on))[: len(seeds)]
    return runs


def _revisions(mined: MinedCorpus, batch: Batch, edits: StoredEdits) -> Ints:
    """Number each pair's revision, or give -1. One runs from a passage that is not shared to another.

    Running text is revised in long stretches, in which a sentence may survive. What only cuts or only adds is none.
    """
    pairs, own = mined.pairs[batch.pairs], edits.pairs - batch.pairs.start
    before, after, comparisons = (pairs[name].to_numpy() for name in ("source_words", "target_words", "comparison"))
    unchanged = (before - np.bincount(own, mined.texts.word_count(*edits.source), len(pairs))).clip(0)
    kept = np.cumsum(np.where(pairs["status"] == "gap", 2 * AUDIT.max_words_kept, unchanged))
    seeds, stretches = np.unique(own[~mined.is_paired[edits.pairs]]), dict[int, tuple[int, int]]()
    first = last = lost = gained = 0
    for seed in seeds[np.array(pairs["pairing"] == Pairing.IN_ORDER)[seeds]].tolist():
        lost, gained = lost + int(before[seed]), gained + int(after[seed])
        reach = min(AUDIT.max_words_kept, AUDIT.share_kept * (lost + gained)) if lost and gained else 0
        if not stretches or comparisons[last] != comparisons[seed] or kept[seed - 1] - kept[last] > reach:
            first, lost, gained = seed, int(before[seed]), int(after[seed])
        last = seed
        stretches[first] = last, lost * gained
    revisions = np.full(len(pairs), -1)
    rewritten = [slice(first, last + 1) for first, (last, both) in stretches.items() if both and first < last]
    for number, rows in enumerate(rewritten):
        revisions[rows] = number
    return revisions


def _passages(
    mined: MinedCorpus, pairs: Ints, groups: Ints, bits: Floats, weights: Floats, owners: Ints, kind: str | None
) -> pd.DataFrame:
    """Make a row of each group of whole pairs. `owners` gives the group of each of the bits and weights, or -1."""
    own, inside = mined.pairs.take(pairs), owners >= 0
    firsts = pairs[np.unique(groups, return_index=True)[1]]
    heaviest = np.zeros(len(firsts))
    np.maximum.at(heaviest, owners[inside], weights[inside])
    totals = np.bincount(owners[inside], bits[inside], len(firsts)).astype(float)
    texts = {side: _joined_texts(mined, own[side].to_numpy(), groups) for side in ("source", "target")}
    words = {f"{side}_words": np.bincount(groups, own[f"{side}_words"]).astype(np.int64) for side in texts}
    # Given passages that have little in common may be numbered or linked wrongly, so no rewording is claimed for them.
    tests = [texts["source"] == "", texts["target"] == "", mined.pairs["pairing"].take(firsts) != Pairing.IN_ORDER]
    kinds = np.select(tests, ["added passage", "missing passage", "mismatch"], "rewording")
    quoted = {"before": "", **texts, "after": "", "about": subjects(mined, own, groups)}
    table = mined.places_of(firsts, kind=kind or kinds, **quoted, **words, bits=totals, weight=heaviest)
    table = table.astype({"kind": "str"}).assign(last_pair=pairs[np.cumsum(np.bincount(groups)) - 1])
    return table.assign(**{f"{side}_id": id_ranges(own, groups, side).array for side in texts})


def _joined_texts(mined: MinedCorpus, texts: Ints, groups: Ints) -> "pd.Series[str]":
    strings = pd.Series(mined.texts.strings.take(texts), dtype="str")
    return strings.groupby(groups).agg(lambda own: " ".join(filter(None, own))).astype("str")


def _moved_passages(mined: MinedCorpus, runs: list[Ints]) -> pd.DataFrame:
    """Make a row of each run of pairs that stands elsewhere. It costs what its words would if they had been cut."""
    pairs = np.concatenate([np.empty(0, np.int64), *runs])
    groups = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    starts, ends = mined.texts.spans_of(mined.column("source")[pairs])
    bits = mined.texts.information.of(Spans(starts, ends - 1))
    return _passages(mined, pairs, groups, bits, np.zeros(len(pairs)), groups, "moved passage")
