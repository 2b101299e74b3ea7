"""Find a tree for a table of states: by neighbour joining, then by exchanges that save changes of reading."""

import numpy as np

from ncm.audits.stemma.tree import ANY_STATE, Sets, Tree, reconstruct
from ncm.core.arrays import Floats, Ints
from ncm.core.kernels import kernel, leaf


def find_tree(states: Ints, weights: Ints) -> Tree:
    """Find the tree of three or more witnesses, whose `states` are negative where they are unknown."""
    states, weights = np.ascontiguousarray(states, np.int8), weights.astype(np.int32)
    children = join_neighbours(distances(states, weights))
    sets = np.zeros((2 * len(states) - 2, len(weights)), np.uint32)
    sets[: len(states)] = np.where(states < 0, ANY_STATE, np.uint32(1) << states.clip(0).astype(np.uint32))
    above, order = np.zeros_like(sets), np.zeros(len(children), np.int64)
    _exchange(children, order, sets, above, weights[:0])
    while _exchange(children, order, sets, above, weights):
        pass
    return reconstruct(children, order, sets)


def steps_of(witnesses: int, sites: int) -> int:
    """Estimate the work of finding a tree. Sites are compared several at a time."""
    return witnesses**2 * (witnesses + sites // 8)


def distances(states: Ints, weights: Ints) -> Floats:
    """Measure the share of the sites that two witnesses have, at which they differ.

    Two that have none in common are taken to be as far apart as the nearest third one is from either.
    """
    differing, shared = np.zeros((2, len(states), len(states)))
    _count_sites(states, weights, differing, shared)
    found = np.divide(differing, shared, out=np.ones_like(shared), where=shared > 0)
    np.fill_diagonal(found, 0)
    measured = found.copy()
    for witness in np.flatnonzero((shared == 0).any(axis=1)).tolist():
        others = np.flatnonzero(shared[witness] == 0)
        found[witness, others] = np.maximum(measured[witness], measured[others]).min(axis=1)
    return found


@kernel
def _count_sites(states: Ints, weights: Ints, differing: Floats, shared: Floats) -> None:
    for one in range(len(states)):
        for other in range(one + 1):
            apart = both = np.int32(0)
            for site in range(len(weights)):
                weight = np.int32(weights[site] * ((states[one, site] | states[other, site]) >= 0))
                both = np.int32(both + weight)
                apart = np.int32(apart + weight * (states[one, site] != states[other, site]))
            differing[one, other] = differing[other, one] = apart
            shared[one, other] = shared[other, one] = both


def join_neighbours(apart: Floats) -> Ints:
    """Join the nearest neighbours in turn (Saitou and Nei 1987), and hang the tree from the last witness."""
    count = len(apart)
    joins, last = np.zeros((count - 2, 2), np.int64), np.arange(count)
    _join(apart.copy(), apart.sum(axis=1), last, joins)
    # The two nodes that are left are neighbours. Turn the path from the last witness to them round.
    parents = np.zeros(2 * count - 2, np.int64)
    parents[joins] = count + np.arange(count - 2)[:, None]
    parents[last[:2]] = last[1::-1]
    below, node = count - 1, int(parents[count - 1])
    top = node
    while node >= count and below in joins[node - count]:
        joins[node - count][joins[node - count] == below] = parents[node]
        below, node = node, int(parents[node])
    names = np.arange(2 * count - 2)
    names[[top, -1]] = names[[-1, top]]
    return names[joins[names[count:] - count]]


@kernel
def _join(apart: Floats, totals: Floats, nodes: Ints, joins: Ints) -> None:
    """The nodes that are left have the first rows."""
    for step in range(len(joins)):
        size, least, one, other = len(nodes) - step, np.inf, 1, 0
        for row in range(1, size):
            for column in range(row):
                score = (size - 2) * apart[row, column] - totals[row] - totals[column]
                if score < least:
                    least, one, other = score, row, column
        joins[step, 0], joins[step, 1] = nodes[other], nodes[one]
        between, total = apart[one, other], 0.0
        for row in range(size):
            if row != one and row != other:
                new = (apart[row, one] + apart[row, other] - between) / 2
                totals[row] += new - apart[row, one] - apart[row, other]
                apart[row, other] = apart[other, row] = new
                total += new
        nodes[other], totals[other] = len(nodes) + step, total
        nodes[one], totals[one] = nodes[size - 1], totals[size - 1]
        for row in range(size - 1):
            apart[row, one] = apart[one, row] = apart[row, size - 1]


@kernel
def _exchange(children: Ints, order: Ints, sets: Sets, above: Sets, weights: Ints) -> int:
    """Walk the tree, exchange subtrees across each branch where that saves changes, and count the exchanges.

    Fitch's `sets` for what is below each node, and those for what is `above` it, are kept exact on the way. `order`
    takes the nodes as they are reached. Without `weights`, the walk only fills the sets.
    """
    count, exchanges, reached = len(children) + 2, 0, 0
    path, turns, depth = np.zeros(count, np.int64), np.zeros(count, np.int64), 0
    path[0] = len(sets) - 1
    _meet(above[path[0]], sets[count - 1], sets[count - 1])
    while depth >= 0:
        node, turn = path[depth], turns[depth]
        pair = children[node - count]
        if turn == 0:
            order[reached] = node
            reached += 1
            for side in range(2):
                if pair[side] >= count:
                    inner, rest = children[pair[side] - count], above[node]
                    one, other, third = sets[inner[0]], sets[inner[1]], sets[pair[1 - side]]
                    now = _changes(one, other, third, rest, weights)
                    first, second = (
                        _changes(third, other, one, rest, weights),
                        _changes(one, third, other, rest, weights),
                    )
                    if min(first, second) < now:
                        moved = int(second < first)
                        inner[moved], pair[1 - side] = pair[1 - side], inner[moved]
                        _meet(sets[pair[side]], sets[inner[0]], sets[inner[1]])
                        exchanges += 1
        turns[depth] += 1
        if turn == 2:
            _meet(sets[node], sets[pair[0]], sets[pair[1]])
            depth -= 1
        elif pair[turn] >= count:
            _meet(above[pair[turn]], above[node], sets[pair[1 - turn]])
            depth += 1
            path[depth], turns[depth] = pair[turn], 0
    return exchanges


@leaf
def _meet(result: Sets, one: Sets, other: Sets) -> None:
    for site in range(len(result)):
        both = one[site] & other[site]
        result[site] = both if both else one[site] | other[site]


@leaf
def _changes(one: Sets, other: Sets, third: Sets, fourth: Sets, weights: Ints) -> int:
    """Weigh the changes that joining the first two sets, the last two, and the results takes."""
    total = 0
    for site in range(len(weights)):
        left, right = one[site] & other[site], third[site] & fourth[site]
        apart = not (left if left else one[site] | other[site]) & (right if right else third[site] | fourth[site])
        total += weights[site] * ((left == 0) + (right == 0) + apart)
    return total
