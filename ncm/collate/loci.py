"""Gather the pairs that are to be collated together, and put those loci in an order that suits every version."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.collate.witnesses import Compared, Witness, id_keys
from ncm.core.arrays import Ints
from ncm.core.graphs import components, heaviest_chain
from ncm.text.passages import Pairing

_Key = tuple[int, ...]


class LocusEntry(NamedTuple):
    """A locus in its turn. One that a version has elsewhere comes twice: without that version, and with it alone."""

    locus: int
    moved: frozenset[str] = frozenset()
    is_landing: bool = False

    def pairs_from(self, pairs: Sequence[Compared]) -> list[Compared]:
        """Empty those sides of the locus's pairs that do not stand in this turn."""

        def shown(side: Witness) -> Witness:
            return side if (side.version in self.moved) == self.is_landing else Witness(side.version, "", "")

        return [pair._replace(source=shown(pair.source), target=shown(pair.target)) for pair in pairs]


def find_loci(pairs: pd.DataFrame) -> Ints:
    """Give each pair its locus: one for pairs that share a passage, but one each where a passage is quoted twice.

    `pairs` has the comparison, the pairing, the versions and the ids. Loci are numbered as they first come.
    """
    passages = _passages(pairs)
    nodes = len(pairs) + np.array(passages.groupby(["version", "id"], sort=False).ngroup(), np.int64)
    loci = components(passages["pair"].to_numpy(), nodes, len(pairs) + len(nodes))[: len(pairs)]
    repeated = passages["pair"][passages.duplicated(["comparison", "version", "id"])].to_numpy()
    quoting_itself = np.flatnonzero(pairs["source_version"] == pairs["target_version"])
    is_reuse = np.isin(loci, loci[np.append(repeated, quoting_itself)])
    return pd.factorize(np.where(is_reuse, -1 - np.arange(len(pairs)), loci))[0]


def close_loci(pairs: pd.DataFrame, loci: Ints) -> Ints:
    """Merge loci until each is one stretch of every version. Three versions may be paired in ways that interlock."""
    if not _paired_by_content(pairs):
        return loci
    passages = _passages(pairs).drop_duplicates(["version", "id"])
    passages = passages.assign(rank=id_ranks(passages["id"])).sort_values(["version", "rank"])
    versions, at = pd.factorize(passages["version"])[0], pd.Series(np.arange(len(passages)))
    while True:
        row = loci[passages["pair"]]
        inside = np.flatnonzero((at.groupby([versions, row]).transform("max").cummax() > at)[:-1] & (np.diff(row) != 0))
        if not len(inside):
            return loci
        loci = components(row[inside], row[inside + 1], len(loci))[loci]


def order_loci(pairs: pd.DataFrame, loci: Ints) -> list[LocusEntry]:
    """Put the loci in order. Each version's own are slipped in after the locus that they follow there.

    Pairs that were given are in the order of their texts, or else have none; the others are put in it by their ids.
    """
    sides = _sides(pairs).assign(locus=lambda table: loci[table["pair"]]).sort_values("pair", kind="stable")
    by_content = _paired_by_content(pairs)
    sides["rank"] = id_ranks(sides["id"]) if by_content else sides["pair"]
    keys: dict[int, _Key] = {}
    landings: list[tuple[_Key, LocusEntry]] = []
    moved: dict[int, set[str]] = defaultdict(set)
    for number, (version, own) in enumerate(sides.groupby("version", sort=False), 1):
        order = own.sort_values("rank", kind="stable")["locus"].unique().tolist()
        known = [locus for locus in order if locus in keys]
        kept = _in_order(known, keys)
        anchor: _Key = () if known else (number,)
        for at, locus in enumerate(order):
            if locus in kept:
                anchor = keys[locus]
            elif locus not in keys:
                keys[locus] = (*anchor, -number, at)
            elif by_content:
                moved[locus].add(str(version))
                landings.append(((*anchor, -number, at), LocusEntry(locus, frozenset([str(version)]), True)))
    entries = [(key, LocusEntry(locus, frozenset(moved.get(locus, ())))) for locus, key in keys.items()]
    return [entry for _, entry in sorted(entries + landings, key=lambda item: item[0])]


def id_ranks(ids: "pd.Series[str]") -> Ints:
    numbers, distinct = pd.factorize(ids)
    keys = id_keys(distinct)
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[numbers]


def _paired_by_content(pairs: pd.DataFrame) -> bool:
    return bool((pairs["pairing"] != Pairing.GIVEN).any())


def _passages(pairs: pd.DataFrame) -> pd.DataFrame:
    sides = _sides(pairs)
    return sides.assign(id=sides["id"].str.split("+")).explode("id").drop_duplicates(["pair", "version", "id"])


def _sides(pairs: pd.DataFrame) -> pd.DataFrame:
    table = pairs.reset_index(drop=True).reset_index(names="pair")
    sides = pd.concat(
        table[["pair", "comparison"]].assign(version=table[f"{side}_version"], id=table[f"{side}_id"])
        for side in ("source", "target")
    )
    return sides[sides["id"] != ""].reset_index(drop=True)


def _in_order(loci: list[int], keys: dict[int, _Key]) -> set[int]:
    """Keep as many loci as possible whose keys rise."""
    by_key = sorted(loci, key=keys.__getitem__)
    if by_key == loci:
        return set(loci)
    ranks = {locus: rank for rank, locus in enumerate(by_key)}
    return {loci[at] for at, _ in heaviest_chain({(at, ranks[locus]): 1.0 for at, locus in enumerate(loci)})}
