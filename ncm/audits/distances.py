"""How far versions are from each other, in two-way bits for each word."""

import numpy as np
import pandas as pd

from ncm.audits.mined import MinedCorpus
from ncm.bits.distance import Reads, two_way_bits
from ncm.core.arrays import Floats
from ncm.core.hashing import number_keys
from ncm.lexicon.edit_types import CLASS_TYPES
from ncm.text.columns import VERSIONS


def edit_bits(mined: MinedCorpus) -> Floats:
    """Price each edit in both directions together. In a passage that is not shared, it costs what its words do."""
    edits, forms, paired = mined.edits, mined.texts.tokens.forms, mined.is_paired
    bits, shared = mined.written_bits(edits), np.flatnonzero(mined.is_shared)
    numbers, firsts = number_keys(edits.rules[shared].astype(np.int64))
    shown, comparisons, directions = edits.take(shared[firsts]), mined.column("comparison"), []
    for side, (starts, ends) in (("source", shown.source), ("target", shown.target)):
        seen = mined.texts.counts(comparisons[paired], mined.column(side)[paired], forms)
        directions.append(Reads(comparisons[shown.pairs], np.where(ends > starts, forms[starts], -1), seen))
    prices = two_way_bits(np.bincount(numbers), bits[shared[firsts]], mined.is_move[shared[firsts]], directions)
    bits[shared] = prices[numbers]
    return bits


def distances(mined: MinedCorpus, bits: Floats) -> pd.DataFrame:
    """Measure each two versions that share passages, whichever was the source. `words` is the mean of the two."""
    edits, paired, count = mined.edits, mined.is_paired, len(mined.comparisons)
    comparisons, classes = mined.column("comparison"), pd.Index([*CLASS_TYPES])
    cells = comparisons[edits.pairs] * len(classes) + classes.get_indexer(pd.Index(mined.rules["class"]))[edits.rules]
    sums = np.bincount(cells[mined.is_shared], bits[mined.is_shared], count * len(classes)).reshape(count, -1)
    words = np.bincount(comparisons, (mined.column("source_words") + mined.column("target_words")) * paired, count)
    table = mined.comparisons.assign(passages=np.bincount(comparisons[paired], None, count), words=words)
    table = table.join(pd.DataFrame(sums.astype(float), columns=classes))
    names = table[VERSIONS].to_numpy(object)
    ways = dict.fromkeys(VERSIONS, "first") | dict.fromkeys(["passages", "words", *classes], "sum")
    table = table.groupby([names.min(axis=1), names.max(axis=1)], sort=False).agg(ways)
    table = table[table["words"] > 0].set_axis(["version", "other", *table.columns[2:]], axis=1)
    table[classes] = table[classes].div(table["words"], axis=0)
    table.insert(4, "bits_per_word", table[classes].sum(axis=1))
    return _closest_first(table)


def fidelity(mined: MinedCorpus, bits: Floats) -> pd.DataFrame:
    """Measure how closely each version follows its sources, closest first. Without a direction, both sides count."""
    edits, paired, pairs = mined.edits, mined.is_paired, mined.pairs
    changed = mined.texts.word_count(*edits.source) + mined.texts.word_count(*edits.target)
    by_pair = pd.DataFrame({"passages": 1, "words": pairs["source_words"].astype(np.int64) + pairs["target_words"]})
    by_pair["bits"] = np.bincount(edits.pairs, bits, len(pairs))
    by_pair["changed"] = np.bincount(edits.pairs, changed * ~mined.is_move, len(pairs))
    sums = by_pair[paired].groupby(pairs["comparison"][paired]).sum().assign(sources=1)
    as_source, as_target = (sums.assign(version=mined.comparisons.loc[sums.index, name]) for name in VERSIONS)
    table = pd.concat([as_target, as_source[~mined.directed[sums.index]]]).groupby("version", as_index=False).sum()
    table = table[table["words"] > 0]
    table = table.assign(verbatim=1 - table["changed"] / table["words"], bits_per_word=table["bits"] / table["words"])
    return _closest_first(table[["version", "sources", "passages", "words", "verbatim", "bits_per_word"]])


def _closest_first(table: pd.DataFrame) -> pd.DataFrame:
    """Sort by distance, with the words of both sides turned into their mean."""
    table = table.assign(words=(table["words"] // 2).astype(np.int64))
    return table.sort_values(["bits_per_word", "words"], ascending=[True, False], kind="stable", ignore_index=True)
