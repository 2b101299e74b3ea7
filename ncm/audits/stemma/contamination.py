"""Find the witnesses that draw on two branches.

Such a witness bends the tree, so that its neighbours look mixed too. Each suspect is therefore left out, and fitted to
the tree of the others: one branch explains most of its readings, and far too many of the rest are those of one place
elsewhere. Of several that seem so, the one whose absence leaves the fewest conflicts is taken.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import pdtrc

from ncm.audits.stemma.building import Stemma
from ncm.audits.stemma.search import find_tree, steps_of
from ncm.audits.stemma.thresholds import STEMMA
from ncm.audits.stemma.tree import Sets, Tree
from ncm.core.arrays import Flags, Floats, Ints

_MIN_OTHERS = 4  # among fewer there is never a conflict, so any of them might be the mixed one


class Borrowing(NamedTuple):
    witnesses: Ints  # one, or a family whose ancestor has borrowed
    home: int  # the witnesses nearest to its two sources
    source: int
    own: Sets  # its states, and those of its first source
    inherited: Sets
    is_borrowed: Flags  # for each pattern
    is_offered: Flags  # where the second source differs from the first
    conflicts: float  # among the other witnesses


def find_borrowings(stemma: Stemma) -> Iterator[Borrowing]:
    """Yield the clearest case first, and leave its witnesses out of the further search."""
    states, weights, tree = stemma.table.states, stemma.table.weights * stemma.table.counts, stemma.tree
    rows = np.arange(len(states))
    affordable = STEMMA.bootstrap_steps // STEMMA.replicates // steps_of(*states.shape)
    suspects = int(np.clip(affordable, STEMMA.min_suspects, STEMMA.max_suspects))
    for _ in range(STEMMA.max_borrowings):
        below, in_conflict, found = tree.below(), _conflicts(tree) > 0, list[Borrowing]()
        is_small = below.sum(axis=1) <= min(STEMMA.largest_family, len(rows) - _MIN_OTHERS)
        ranked = _suspects(tree, weights * in_conflict, stemma.is_rooted)
        for node in ranked[is_small[ranked]][:suspects].tolist():
            found += _as_mixture(rows[below[node]], rows[~below[node]], states, weights, in_conflict)
        if not found:
            return
        yield (best := min(found, key=lambda own: (own.conflicts, len(own.witnesses))))
        rows = np.setdiff1d(rows, best.witnesses)
        tree = find_tree(states[rows], weights)


def _conflicts(tree: Tree) -> Ints:
    """Count, for each site, the changes beyond the one that each of its readings needs."""
    count = len(tree.children) + 2
    held = np.bitwise_or.reduce(tree.states[:count] * (tree.known[:count] > 0))
    return np.asarray(tree.is_changed.sum(axis=0) - (np.bitwise_count(held).astype(np.int64) - 1).clip(0))


def _suspects(tree: Tree, weights: Ints, is_rooted: bool) -> Ints:
    """Rank the nodes by the weight of the changes on their own branch, or on that of their sibling."""
    scores, last = tree.is_changed @ weights, len(tree.children) + 1
    scores[tree.children] = np.maximum(scores[tree.children], scores[tree.children[:, ::-1]] - 1)
    scores[last], scores[-1] = 0 if is_rooted else scores[-1], 0
    ranked = np.argsort(-scores, kind="stable")
    return np.asarray(ranked[scores[ranked] >= STEMMA.min_borrowed * STEMMA.full_weight - 1])


def _as_mixture(witnesses: Ints, others: Ints, states: Ints, weights: Ints, in_conflict: Flags) -> list[Borrowing]:
    """Fit the readings in which some witnesses agree to the tree of the others. One place there may be enough."""
    highest = states[witnesses].max(axis=0)
    is_agreed = (highest >= 0) & ((states[witnesses] == highest) | (states[witnesses] < 0)).all(axis=0)
    own = is_agreed.astype(np.uint32) << highest.clip(0).astype(np.uint32)
    tree, sizes = find_tree(states[others], weights), weights * is_agreed / STEMMA.full_weight
    is_known, agrees = tree.known > 0, tree.states == own
    on_branch = agrees | agrees[tree.parents]
    home = int((on_branch @ sizes).argmax())
    is_left = ~on_branch[home] & is_agreed & in_conflict
    totals = (agrees & is_known & is_left) @ sizes
    source = int(totals.argmax())
    differs = (tree.states != tree.states[home]) & (tree.states != tree.states[tree.parents[home]])
    differs &= is_known & is_agreed
    # Accident is measured by how often it meets the readings of other places.
    elsewhere = differs.any(axis=0) & ~differs[source]
    rate = ((is_left & elsewhere & (agrees & is_known).any(axis=0)) @ sizes + 1) / (elsewhere @ sizes + 2)
    expected = rate * (differs[source] @ sizes)
    chance = pdtrc(max(totals[source] - 1, 0), expected) * len(agrees) ** 2
    least = max(STEMMA.min_borrowed, STEMMA.borrowed_excess * expected)
    if totals[source] < least or chance >= STEMMA.borrowing_chance:
        return []
    first, second = (int(others[_distances(tree, node, weights).argmin()]) for node in (home, source))
    is_borrowed, conflicts = agrees[source] & differs[source] & is_left, float(_conflicts(tree) @ weights)
    return [Borrowing(witnesses, first, second, own, tree.states[home], is_borrowed, differs[source], conflicts)]


def _distances(tree: Tree, node: int, weights: Ints) -> Floats:
    """Measure how far each witness is from a node."""
    count = len(tree.children) + 2
    is_known = tree.known[:count] > 0
    differs = (tree.states[:count] != tree.states[node]) & is_known
    return np.asarray((differs @ weights + 1) / (is_known @ weights + 1))
