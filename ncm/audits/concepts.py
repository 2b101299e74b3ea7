"""Weigh the concepts of each section, after Weinhofer, and list those that one version has more of."""

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.audits.mined import MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Ints, ranges
from ncm.core.matrices import cells_of, count_matrix
from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.thesaurus import Thesaurus


def concept_weights(mined: MinedCorpus, thesaurus: Thesaurus) -> sparse.csr_array:
    """By section and lemma, from 0 to 1: a lemma's count, raised by those of its relatives in the section."""
    counts = _lemma_counts(mined, "source") + _lemma_counts(mined, "target")
    senses = [thesaurus.senses(lemma, 1) for lemma in mined.texts.lemma_names]
    near = [[other for sense in own for other in (sense, *thesaurus.neighbours(sense))] for own in senses]
    shape = len(senses), max(len(thesaurus.synset_rows), 1)
    has, touches = (
        count_matrix(
            np.repeat(np.arange(len(rows)), [*map(len, rows)]), np.array([n for row in rows for n in row], int), shape
        )
        for rows in (senses, near)
    )
    related = has @ touches.T
    related = sparse.triu(related + related.T, 1).sign()
    weights = sparse.csr_array(counts + AUDIT.related_share * (counts @ (related + related.T)).multiply(counts.sign()))
    return sparse.csr_array(sparse.diags_array(1 / weights.max(axis=1).toarray().ravel().clip(1)) @ weights)


def key_terms(mined: MinedCorpus, weights: sparse.csr_array) -> pd.DataFrame:
    """Only substantive edits count, so that another spelling of a word is neither a gain nor a loss."""
    texts, sections = mined.texts, mined.column("section")
    edits = mined.edits.take(~mined.has_type(types_that(Is.ACCIDENTAL)) & ~mined.is_move)
    sides = []
    for starts, ends in (edits.source, edits.target):
        lemmas, owners = texts.lemmas[ranges(starts, ends)], np.repeat(sections[edits.pairs], ends - starts)
        sides.append(count_matrix(owners[lemmas >= 0], lemmas[lemmas >= 0], weights.shape))
    net = sparse.coo_array(sides[1] - sides[0])
    before, after = (cells_of(_lemma_counts(mined, side), net.row, net.col) for side in ("source", "target"))
    table = pd.DataFrame(
        {
            "number": net.row,
            "term": texts.lemma_names.take(net.col),
            "is_gained": net.data > 0,
            "source_count": before.astype(np.int64),
            "target_count": after.astype(np.int64),
            "weight": cells_of(weights, net.row, net.col),
            "bits": abs(net.data) * texts.lemma_bits[net.col],
        }
    )
    excess = np.minimum(abs(net.data), (after - before) * np.sign(net.data))
    # If accidentals make most of the difference, the term is another's spelling: ad for and.
    excess[excess < AUDIT.substantive_share * abs(after - before)] = 0
    table = table[
        (excess >= AUDIT.min_excess) & (np.maximum(before, after) >= AUDIT.min_ratio * np.minimum(before, after))
    ]
    table = table.assign(score=table["bits"] * (1 + table["weight"]))
    table = table.sort_values(["number", "is_gained", "score", "term"], ascending=[True, False, False, True])
    table = table.groupby(["number", "is_gained"]).head(AUDIT.terms)
    named = mined.sections.take(table["number"].to_numpy())
    words = np.array([["more in source", "more in target"], ["lost", "gained"]])
    changes = words[mined.directed[named["comparison"]].astype(int), table["is_gained"].astype(int)]
    return mined.versions_of(
        named["comparison"].to_numpy(),
        section=named["section"],
        change=pd.array(changes, "str"),
        **{name: table[name] for name in ("term", "source_count", "target_count", "weight", "score")},
    )


def subjects(mined: MinedCorpus, pairs: pd.DataFrame, groups: Ints) -> "pd.Series[str]":
    """What each group of pairs is about: the words that it repeats, by their bits, and as it first writes them."""
    texts, offsets = mined.texts, mined.texts.tokens.offsets
    sides = np.append(pairs["source"], pairs["target"])
    tokens = ranges(offsets[sides], offsets[sides + 1])
    owners = np.repeat(np.tile(groups, 2), offsets[sides + 1] - offsets[sides])
    seen = pd.DataFrame({"group": owners, "lemma": texts.lemmas[tokens], "token": tokens})
    seen = seen[texts.words["role"].isin(["content", "name"]).to_numpy()[texts.keys[tokens]]]
    table = seen.groupby(["group", "lemma"], as_index=False).agg(count=("token", "size"), token=("token", "first"))
    table = table[table["count"] >= AUDIT.min_repeats]
    table = table.iloc[np.argsort(-(table["count"] * texts.lemma_bits[table["lemma"]]).to_numpy(), kind="stable")]
    table = table.groupby("group").head(AUDIT.subjects)
    words = texts.written(table["token"].to_numpy(), table["token"].to_numpy() + 1)
    listed = words.groupby(table["group"].to_numpy()).agg(", ".join)
    return listed.reindex(range(int(groups.max(initial=-1)) + 1), fill_value="").astype("str")


def _lemma_counts(mined: MinedCorpus, side: str) -> sparse.csr_array:
    pairs = mined.pairs[mined.pairs["status"] != "gap"]
    counts = mined.texts.counts(pairs["section"].to_numpy(), pairs[side].to_numpy(), mined.texts.lemmas).tocoo()
    shape = len(mined.sections), len(mined.texts.lemma_names)
    return sparse.csr_array((counts.data, (counts.row, counts.col)), shape=shape)
