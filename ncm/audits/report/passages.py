"""Choose the passages that the page has room for, and put them into lists that pack well."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ncm.audits.mined import MinedCorpus
from ncm.collate.apparatus import Stretch, collate
from ncm.collate.loci import id_ranks
from ncm.collate.witnesses import Compared
from ncm.core.arrays import Flags, Floats, Ints, distinct, pack_all, unpack_all
from ncm.lexicon.edit_types import CLASS_OF_TYPE

OPERATIONS = ("substitute", "insert", "delete", "move")
TYPES = (*CLASS_OF_TYPE, "lacuna")

# What each takes in the file, as measured on Bibles. A word that is collated is there twice.
_PAIR_BYTES, _EDIT_BYTES, _WORD_BYTES, _COLLATED_WORD_BYTES = 18, 7.5, 1.8, 3.2


def locus_bytes(mined: MinedCorpus, loci: Ints) -> Floats:
    """Estimate what each locus takes in the page."""
    compared = np.array(mined.pairs["status"] != "gap")
    counts = np.bincount(loci, compared)
    repeats = 2 * counts / _versions_at(mined, loci)  # how often each text stands in the pairs
    words = np.bincount(loci, (mined.column("source_words") + mined.column("target_words")) * compared)
    sizes = _PAIR_BYTES * counts + _EDIT_BYTES * np.bincount(loci[mined.edits.pairs], None, len(counts))
    return np.asarray(sizes + words / repeats.clip(1) * np.where(counts > 1, _COLLATED_WORD_BYTES, _WORD_BYTES))


def _versions_at(mined: MinedCorpus, loci: Ints) -> Ints:
    versions = pd.factorize(mined.comparisons.to_numpy().ravel())[0].reshape(-1, 2)[mined.column("comparison")]
    return np.bincount(unpack_all(distinct(pack_all(loci.repeat(2), versions.ravel())))[0])


def choose_pairs(mined: MinedCorpus, loci: Ints, sizes: Floats, wanted: Sequence[Ints], room: float) -> Ints:
    """Choose the pairs of as many whole loci as fit into `room` bytes: first those of the wanted pairs, in turn."""
    order = pd.unique(np.concatenate([*(loci[pairs] for pairs in wanted), loci]))
    order = order[sizes[order] <= room]
    return np.flatnonzero(np.isin(loci, order[np.cumsum(sizes[order]) <= room]) & (mined.pairs["status"] != "gap"))


def landings(mined: MinedCorpus, moved: list[Ints]) -> list[list[int]]:
    """List each moved pair, after the pair whose target comes before its own. At the very start, that is -1."""
    is_moved = np.zeros(len(mined.pairs), bool)
    is_moved[np.concatenate([np.empty(0, np.int64), *moved])] = True
    pairs = mined.pairs.assign(is_moved=is_moved)[["comparison", "target_id", "is_moved"]]
    pairs = pairs[(pairs["target_id"] != "") & pairs["comparison"].isin(pairs["comparison"][is_moved])]
    pairs = pairs.iloc[np.argsort(id_ranks(pairs["target_id"]), kind="stable")]
    anchors = pairs.index.to_series().mask(pairs["is_moved"]).groupby(pairs["comparison"]).ffill().fillna(-1)
    found: list[list[int]] = np.column_stack([anchors.astype(int), pairs.index])[pairs["is_moved"]].tolist()
    return found


def first_uses(mined: MinedCorpus, variants: pd.Index) -> Ints:
    """Find the first pair that has each of some candidates, in their order."""
    rows = variants.get_indexer(pd.Index(mined.rules["candidate"]))[mined.edits.rules]
    pairs = np.full(len(variants) + 1, len(mined.pairs) - 1)
    np.minimum.at(pairs, rows, mined.edits.pairs)
    return pairs[:-1]


def edit_numbers(edits: pd.DataFrame, count: int, variants: pd.Index, is_accidental: Flags) -> list[list[int]]:
    """Write each edit of each of `count` pairs as eight numbers. A start counts from the start of the edit before.

    `is_accidental` has a flag for each edit but those of lacunae, which is added to its operation.
    """
    bounds = np.searchsorted(edits["pair"], np.arange(count + 1))
    follows = np.diff(edits["pair"], prepend=-1) == 0
    types = edits["type"].mask(edits["lacuna"], "lacuna")
    columns = [pd.Index(OPERATIONS).get_indexer(pd.Index(edits["op"])), pd.Index(TYPES).get_indexer(pd.Index(types))]
    columns[0][~edits["lacuna"]] += len(OPERATIONS) * is_accidental
    for side in ("source", "target"):
        starts = edits[f"{side}_start"].to_numpy()
        columns += [starts - np.roll(starts, 1) * follows, edits[f"{side}_end"].to_numpy() - starts]
    columns.append(np.rint(10 * edits["bits"].to_numpy()).astype(np.int64))
    columns.append(variants.get_indexer(pd.Index(edits["candidate"])))
    flat = np.column_stack(columns).ravel().tolist()
    return [flat[start:end] for start, end in pairwise((len(columns) * bounds).tolist())]


def locus_data(members: Sequence[tuple[Compared, Sequence[object]]], versions: Mapping[str, int]) -> list[object]:
    """List a locus's sides, its pairs with the details of each, and for more than two versions their collation."""
    pairs = [pair for pair, _ in members]
    sides = {side: None for pair in pairs for side in pair.sides}
    numbers = {side: number for number, side in enumerate(sides)}
    rows = [(numbers[pair.source], numbers[pair.target], pair.status, *details) for pair, details in members]
    data: list[object] = [[(versions[side.version], side.id, side.text) for side in sides], rows]
    if len(pairs) > 1 and len((collation := collate(pairs)).witnesses) > 2:
        data += [[versions[own.version] for own in collation.witnesses], [*map(_stretch_data, collation.stretches)]]
    return data


def _stretch_data(stretch: Stretch) -> object:
    readings = stretch.visible_readings()
    return (TYPES.index(stretch.type), readings) if len(readings) > 1 else stretch.texts[0]
