"""A tree of witnesses, with the reading of each node at each site.

A tree of n witnesses hangs from the last one. Nodes below n are witnesses, and row k of `children` has the two
children of node n + k. The last node is the top: the last witness's neighbour. A node stands for the branch above it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncm.core.arrays import Flags, Ints

Sets = NDArray[np.uint32]  # of states, a bit for each
ANY_STATE = ~np.uint32(0)


class Tree(NamedTuple):
    children: Ints
    order: Ints  # the inner nodes, each before its children
    states: Sets  # of each node at each site, in one reconstruction with the fewest changes (Fitch 1971)
    known: Ints  # for each node and site: the witnesses below it that are known there

    @property
    def parents(self) -> Ints:
        """Each node's parent. The witness that the tree hangs from is its own."""
        count = len(self.children) + 2
        parents = np.full(2 * count - 2, count - 1)
        parents[self.children] = count + np.arange(count - 2)[:, None]
        return parents

    @property
    def is_changed(self) -> Flags:
        """For each node and site: does the reading change on the branch above the node?"""
        has_both_sides = (self.known > 0) & (self.known < self.known[-1] + self.known[len(self.children) + 1])
        return np.asarray((self.states != self.states[self.parents]) & has_both_sides)

    def below(self) -> Flags:
        """For each node and witness: is the witness below the node, or the node itself?"""
        return self.summed(np.eye(len(self.children) + 2, dtype=np.int16)) > 0

    def summed(self, values: Ints) -> Ints:
        """Add up, for each node, the values of the witnesses below it."""
        count, sums = len(values), np.concatenate([values, np.zeros_like(values[2:])])
        for node in self.order[::-1].tolist():
            sums[node] = sums[self.children[node - count]].sum(axis=0)
        return sums


def reconstruct(children: Ints, order: Ints, sets: Sets) -> Tree:
    """Give each node its parent's state where Fitch's `sets` allow that, and else the lowest that they do."""
    count, states = len(children) + 2, sets & -sets
    tree = Tree(children, order, states, np.empty(0, np.int16))
    tree = tree._replace(known=tree.summed((sets[:count] != ANY_STATE).astype(np.int16)))

    def inherit(node: int, parent: Sets) -> None:
        np.copyto(states[node], parent, where=parent & sets[node] != 0)

    both = sets[count - 1] & sets[-1]
    inherit(count - 1, both & -both)
    inherit(-1, states[count - 1])
    for node, pair in zip(order.tolist(), children[order - count].tolist(), strict=True):
        for child in pair:
            inherit(child, states[node])
    _contract(tree)
    return tree


def _contract(tree: Tree) -> None:
    """Take the changes off each branch whose ends can be one node without more changes.

    Such a branch is no evidence of a family: its readings may as well have arisen next to it, as where a fragment
    lacks them.
    """
    count, states, known, parents = len(tree.children) + 2, tree.states, tree.known, tree.parents.tolist()
    tops, lower = [*range(len(states))], dict(enumerate(tree.children.tolist(), count))
    everywhere = known[-1] + known[count - 1]
    for node in tree.order[1:].tolist():
        upper = tops[parents[node]]
        sites = np.flatnonzero(states[node] != states[upper])
        beside = [other for other in lower[upper] if other != node]
        if len(sites):
            around = np.ix_([*lower[node], *beside, tops[parents[upper]]], sites)
            counts = known[around] > 0
            counts[-1] = known[upper, sites] < everywhere[sites]
            against_own, against_upper = ((states[around] != states[at, sites]) & counts for at in (node, upper))
            now = 1 + against_own[:2].sum(axis=0) + against_upper[2:].sum(axis=0)
            with_own, with_upper = against_own.sum(axis=0), against_upper.sum(axis=0)
            if (np.minimum(with_own, with_upper) > now).any():
                continue
            states[upper, sites] = np.where(with_own < with_upper, states[node, sites], states[upper, sites])
        tops[node], lower[upper] = upper, beside + lower[node]
    states[:] = states[tops]
