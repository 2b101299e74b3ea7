"""Gather the pairs that are to be collated together, and put those spots in an order that suits every version."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ncm.arrays.kernels import Ints
from ncm.collation.chains import heaviest_chain
from ncm.collation.witnesses import Compared, Witness, id_order

# With more than this share of it out of order, a version has no order in common with the others to depart from.
_MOST_MOVED = 0.3

_Key = tuple[int, ...]


class Entry(NamedTuple):
    """A spot in its turn. One that a version has elsewhere comes twice: without that version, and with it alone."""

    spot: int
    moved: frozenset[str] = frozenset()
    is_landing: bool = False

    def pairs_from(self, pairs: Sequence[Compared]) -> list[Compared]:
        def shown(side: Witness) -> Witness:
            return side if (side.version in self.moved) == self.is_landing else Witness(side.version, "", "")

        return [pair._replace(source=shown(pair.source), target=shown(pair.target)) for pair in pairs]


def find_spots(pairs: pd.DataFrame) -> Ints:
    """Pairs that share a passage share a spot. But where a passage is quoted twice, each pair is a spot of its own.

    `pairs` has the comparison, the versions and the ids. Spots are numbered as they first come.
    """
    sides = _sides(pairs)
    passages = sides.assign(id=sides["id"].str.split("+")).explode("id").drop_duplicates(["pair", "version", "id"])
    nodes = len(pairs) + passages.groupby(["version", "id"], sort=False).ngroup().to_numpy()
    size = int(nodes.max(initial=len(pairs))) + 1
    edges = coo_array((np.ones(len(nodes), bool), (passages["pair"].to_numpy(), nodes)), shape=(size, size))
    spots = connected_components(edges, directed=False)[1][: len(pairs)]
    repeated = passages["pair"][passages.duplicated(["comparison", "version", "id"])].to_numpy()
    is_reuse = np.isin(spots, spots[repeated]) | np.isin(
        spots, spots[pairs["source_version"] == pairs["target_version"]]
    )
    return pd.factorize(np.where(is_reuse, size + np.arange(len(pairs)), spots))[0]


def order_spots(pairs: pd.DataFrame, spots: Ints) -> list[Entry]:
    """Each version's own spots are slipped in after the spot that they follow there."""
    sides = _sides(pairs).assign(spot=lambda table: spots[table["pair"]]).sort_values("pair", kind="stable")
    differ = (pairs["source_id"] != pairs["target_id"]) & (pairs["source_id"] != "") & (pairs["target_id"] != "")
    sides["rank"] = id_ranks(sides["id"]) if differ.any() else sides["pair"]
    keys: dict[int, _Key] = {}
    landings: list[tuple[_Key, Entry]] = []
    moved: dict[int, set[str]] = defaultdict(set)
    for number, (version, own) in enumerate(sides.groupby("version", sort=False), 1):
        order = own.sort_values("rank", kind="stable")["spot"].unique().tolist()
        known = [spot for spot in order if spot in keys]
        kept = _in_order(known, keys)
        is_moved = len(kept) >= (1 - _MOST_MOVED) * len(known)
        anchor: _Key = () if known else (number,)
        for at, spot in enumerate(order):
            if spot in kept:
                anchor = keys[spot]
            elif spot not in keys:
                keys[spot] = (*anchor, -number, at)
            elif is_moved:
                moved[spot].add(str(version))
                landings.append(((*anchor, -number, at), Entry(spot, frozenset([str(version)]), True)))
    entries = [(key, Entry(spot, frozenset(moved.get(spot, ())))) for spot, key in keys.items()]
    return [entry for _, entry in sorted(entries + landings, key=lambda item: item[0])]


def id_ranks(ids: "pd.Series[str]") -> Ints:
    """By the numbers in the ids. Books keep the order in which they come."""
    numbers, distinct = pd.factorize(ids)
    books: dict[str, int] = {}
    keys = [(books.setdefault(_book(name), len(books)), id_order(name)) for name in distinct]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[numbers]


def _book(passage_id: str) -> str:
    """Gen and 1Sam are books, but the L12 of L12.2 is a line."""
    head = passage_id.partition("+")[0].partition(".")[0]
    return head if head[-1:].isalpha() else ""


def _sides(pairs: pd.DataFrame) -> pd.DataFrame:
    table = pairs.reset_index(drop=True).reset_index(names="pair")
    sides = pd.concat(
        table[["pair", "comparison"]].assign(version=table[f"{side}_version"], id=table[f"{side}_id"])
        for side in ("source", "target")
    )
    return sides[sides["id"] != ""].reset_index(drop=True)


def _in_order(spots: list[int], keys: dict[int, _Key]) -> set[int]:
    """As many as possible whose keys rise."""
    by_key = sorted(spots, key=keys.__getitem__)
    if by_key == spots:
        return set(spots)
    ranks = {spot: rank for rank, spot in enumerate(by_key)}
    return {spots[at] for at, _ in heaviest_chain({(at, ranks[spot]): 1.0 for at, spot in enumerate(spots)})}
