"""The largest part of some links that keeps the order of both sides."""

from collections.abc import Mapping


def heaviest_chain(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The points, rising in both coordinates, whose weights add up to the most. Coordinates count from zero."""
    points = sorted(weights, key=lambda point: (point[0], -point[1]))
    size = max((second for _, second in points), default=0) + 2
    best = [(0.0, -1)] * size  # a Fenwick tree: the heaviest chain that ends below each second coordinate
    previous = []
    for number, point in enumerate(points):
        total, before = _best_below(best, point[1])
        previous.append(before)
        chain, at = (total + weights[point], number), point[1] + 1
        while at < size:
            if chain[0] > best[at][0]:
                best[at] = chain
            at += at & -at
    found, (_, last) = [], _best_below(best, size - 1)
    while last >= 0:
        found.append(points[last])
        last = previous[last]
    return found[::-1]


def _best_below(best: list[tuple[float, int]], limit: int) -> tuple[float, int]:
    found = best[0]
    while limit:
        if best[limit][0] > found[0]:
            found = best[limit]
        limit &= limit - 1
    return found
