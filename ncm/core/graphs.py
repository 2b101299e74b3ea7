"""The heaviest chain among links, and the components of a graph. Neither needs the compiler."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ncm.core.arrays import Ints


def chain_links(starts: Any, ends: Any, weights: Any, totals: Any, lasts: Any, previous: Any) -> int:
    """Find the heaviest chain of links that keep their order, and return its last link, or -1.

    The links come in the order of one side, and cover `starts` to `ends` of the other. Each one's forerunner is left in
    `previous`. `totals` (zeros) and `lasts` are room for a Fenwick tree of the best chain that ends before each place.
    This is plain Python that numba can compile, so it takes lists as well as arrays.
    """
    best, best_total = -1, 0.0
    for link in range(len(starts)):
        total, previous[link], node = 0.0, -1, starts[link]
        while node > 0:
            if totals[node] > total:
                total, previous[link] = totals[node], lasts[node]
            node &= node - 1
        total, node = total + weights[link], ends[link]
        while node < len(totals):
            if total > totals[node]:
                totals[node], lasts[node] = total, link
            node += node & -node
        if total > best_total:
            best, best_total = link, total
    return best


def heaviest_chain(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """Choose the points, rising in both coordinates, whose weights add up to the most. Coordinates count from zero."""
    points = sorted(weights, key=lambda point: (point[0], -point[1]))
    starts, previous = [second for _, second in points], [-1] * len(points)
    ends, size = [start + 1 for start in starts], max(starts, default=0) + 2
    last, found = chain_links(starts, ends, [*map(weights.get, points)], [0.0] * size, [-1] * size, previous), []
    while last >= 0:
        found.append(points[last])
        last = previous[last]
    return found[::-1]


def components(nodes: Ints, others: Ints, size: int) -> Ints:
    """Number the component of each of `size` nodes, in a graph whose edges join `nodes` with `others`."""
    from scipy.sparse import coo_array, csgraph  # slow to import, and seldom needed

    edges = coo_array((np.ones(len(nodes), bool), (nodes, others)), shape=(size, size))
    return np.asarray(csgraph.connected_components(edges, directed=False)[1])
