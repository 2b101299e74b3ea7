"""The concepts of each section, and those that one version has more of."""

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.audits.mined import MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Ints, ranges
from ncm.core.matrices import cells_of, count_matrix
from ncm.lexicon.concepts import weigh_concepts
from ncm.lexicon.thesaurus import Thesaurus


def concept_weights(mined: MinedCorpus, thesaurus: Thesaurus) -> sparse.csr_array:
    counts = _lemma_counts(mined, "source") + _lemma_counts(mined, "target")
    return weigh_concepts(counts, mined.texts.lemma_names, thesaurus)


def key_terms(mined: MinedCorpus, weights: sparse.csr_array) -> pd.DataFrame:
    """List the terms that each section gains and loses by substantive edits: another spelling is neither."""
    texts, edits = mined.texts, mined.edits.take(~mined.is_accidental & ~mined.is_move)
    sides = []
    for starts, ends in (edits.source, edits.target):
        lemmas = texts.lemmas[ranges(starts, ends)]
        sections = np.repeat(mined.column("section")[edits.pairs], ends - starts)
        sides.append(count_matrix(sections[lemmas >= 0], lemmas[lemmas >= 0], weights.shape))
    lost, gained = sides
    net = sparse.coo_array(gained - lost)
    before, after = (cells_of(_lemma_counts(mined, side), net.row, net.col) for side in ("source", "target"))
    excess = np.minimum(abs(net.data), (after - before) * np.sign(net.data))
    # If accidentals make most of the difference, the term is another's spelling: ad for and.
    is_key = (excess >= AUDIT.min_excess) & (excess >= AUDIT.substantive_share * abs(after - before))
    is_key &= np.maximum(before, after) >= AUDIT.min_ratio * np.minimum(before, after)
    table = pd.DataFrame({"number": net.row, "is_gained": net.data > 0, "term": texts.lemma_names.take(net.col)})
    table = table.assign(source_count=before.astype(np.int64), target_count=after.astype(np.int64))
    table["weight"] = cells_of(weights, net.row, net.col)
    table["score"] = abs(net.data) * texts.lemma_bits[net.col] * (1 + table["weight"])
    table = table[is_key].sort_values(["number", "is_gained", "score", "term"], ascending=[True, False, False, True])
    table = table.groupby(["number", "is_gained"]).head(AUDIT.terms)
    named = mined.sections.take(table.pop("number").to_numpy())
    words = np.array([["more in source", "more in target"], ["lost", "gained"]])
    changes = words[mined.directed[named["comparison"]].astype(int), table.pop("is_gained").astype(int)]
    opening = mined.versions_of(named["comparison"].to_numpy(), section=named["section"], change=changes)
    return opening.astype({"change": "str"}).join(table.reset_index(drop=True))


def subjects(mined: MinedCorpus, pairs: pd.DataFrame, groups: Ints) -> "pd.Series[str]":
    """Say what each group of pairs is about: the words that it repeats, by their bits, as it first writes them."""
    texts = mined.texts
    starts, ends = texts.spans_of(np.append(pairs["source"], pairs["target"]))
    tokens, holders = ranges(starts, ends), np.repeat(np.tile(groups, 2), ends - starts)
    seen = pd.DataFrame({"group": holders, "lemma": texts.lemmas[tokens], "token": tokens})
    seen = seen[texts.words["role"].isin(["content", "name"]).to_numpy()[texts.keys[tokens]]]
    table = seen.groupby(["group", "lemma"], as_index=False).agg(count=("token", "size"), token=("token", "first"))
    table = table[table["count"] >= AUDIT.min_repeats]
    table = table.iloc[np.argsort(-(table["count"] * texts.lemma_bits[table["lemma"]]).to_numpy(), kind="stable")]
    table = table.groupby("group").head(AUDIT.subjects)
    listed = texts.written(table["token"].to_numpy()).groupby(table["group"].to_numpy()).agg(", ".join)
    return listed.reindex(range(int(groups.max(initial=-1)) + 1), fill_value="").astype("str")


def _lemma_counts(mined: MinedCorpus, side: str) -> sparse.csr_array:
    pairs = mined.pairs[mined.pairs["status"] != "gap"]
    counts = mined.texts.counts(pairs["section"].to_numpy(), pairs[side].to_numpy(), mined.texts.lemmas).tocoo()
    shape = len(mined.sections), len(mined.texts.lemma_names)
    return sparse.csr_array((counts.data, (counts.row, counts.col)), shape=shape)
