"""The search for a tree, against plain references."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

from ncm.audits.stemma.search import distances, find_tree, join_neighbours


def splits(children):
    """The witnesses below each inner node."""
    count = len(children) + 2

    @cache
    def below(node):
        return frozenset([node]) if node < count else frozenset().union(*map(below, children[node - count].tolist()))

    return {below(node) for node in range(count, 2 * count - 2)}


def fewest_changes(children, states, weights):
    """By Sankoff's table of the cost of each state at each node."""
    count, all_states = len(states), np.arange(4)[:, None]

    def costs(node):
        if node < count:
            return np.where((states[node] == all_states) | (states[node] < 0), 0, np.inf)
        return sum(map(across, children[node - count]))

    def across(node):
        own = costs(node)
        return np.minimum(own, own.min(axis=0) + 1)

    return (costs(count - 1) + across(2 * count - 3)).min(axis=0) @ weights


@pytest.mark.parametrize("seed", range(20))
def test_neighbour_joining_finds_the_tree_that_the_distances_come_from(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(3, 12))
    groups, apart, wanted = [{at} for at in range(count - 1)], np.zeros((count, count)), set()
    branches = [*groups]
    while len(groups) > 1:
        joined = set().union(*(groups.pop(rng.integers(len(groups))) for _ in range(2)))
        groups.append(joined), branches.append(joined), wanted.add(frozenset(joined))
    for branch in branches:
        inside = np.isin(np.arange(count), [*branch])
        apart += rng.uniform(0.1, 5) * (inside[:, None] != inside)
    assert splits(join_neighbours(apart)) == wanted


@pytest.mark.parametrize("seed", range(20))
def test_no_exchange_saves_a_change_and_the_readings_need_no_more_than_the_tree(seed):
    rng = np.random.default_rng(seed)
    states, weights = rng.integers(-1, 4, (rng.integers(3, 10), 25)).astype(np.int8), rng.integers(1, 9, 25)
    tree, count = find_tree(states, weights), len(states)
    least = fewest_changes(tree.children, states, weights)
    assert tree.is_changed.sum(axis=0) @ weights == least
    assert (tree.states[:count] == 1 << states.clip(0))[states >= 0].all()
    for row, side in np.argwhere(tree.children >= count):
        for moved in range(2):
            other, inner = tree.children.copy(), tree.children[row, side] - count
            other[row, 1 - side], other[inner, moved] = other[inner, moved], other[row, 1 - side]
            assert fewest_changes(other, states, weights) >= least


def test_distances_count_only_the_sites_that_both_have():
    rng = np.random.default_rng(0)
    states, weights = rng.integers(-1, 3, (6, 40)).astype(np.int8), rng.integers(1, 9, 40).astype(np.int32)
    found = distances(states, weights)
    for one, other in combinations(range(6), 2):
        both = (states[one] >= 0) & (states[other] >= 0)
        assert found[one, other] == pytest.approx(
            np.average((states[one] != states[other])[both], weights=weights[both])
        )


def test_readings_that_a_fragment_lacks_do_not_tie_it_to_a_witness():
    states = np.array([[1, 1, 1, 0], [-1, -1, -1, 0], [0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]])
    assert find_tree(states, np.ones(4, int)).is_changed.sum(axis=1).tolist() == [3, 0, 0, 1, 0, 0, 0, 0]
