"""Build the stemma of a run, with the support of its branches, or find why there is none."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ncm.audits.mined import MinedCorpus
from ncm.audits.stemma.search import find_tree, steps_of
from ncm.audits.stemma.sites import Sites, find_sites
from ncm.audits.stemma.thresholds import STEMMA
from ncm.audits.stemma.tree import Tree
from ncm.core.arrays import Floats, Ints
from ncm.core.hashing import number_keys, row_hashes
from ncm.core.workers import start_workers
from ncm.text.columns import VERSIONS
from ncm.variants.listing import named

MIN_WITNESSES = 3


class Root(NamedTuple):
    version: str
    reason: str


class Table(NamedTuple):
    """The sites, with one column for all that divide the witnesses alike."""

    states: Ints
    weights: Ints
    counts: Ints


class Stemma(NamedTuple):
    sites: Sites
    versions: Ints  # the row of `sites` for each witness of the tree
    patterns: Ints  # for each site, its column in `table` and `tree`
    table: Table
    tree: Tree
    support: Floats  # for each node: the share of the bootstrap's trees that have its branch
    is_rooted: bool
    note: str

    @property
    def names(self) -> list[str]:
        return self.sites.whole.versions[self.versions].tolist()


class NoStemma(NamedTuple):
    note: str


def root_of(manifest: Mapping[str, Any]) -> Root | None:
    """Find the version that the user or the texts give as the oldest, or else the base."""
    settings = manifest["settings"]
    if settings.get("order"):
        return Root(settings["order"][0], "the first in the order given")
    if settings.get("base"):
        return Root(settings["base"], "the base")
    return Root(*manifest["oldest"]) if manifest.get("oldest") else None


def build_stemma(mined: MinedCorpus, moved_pairs: list[Ints], root: Root | None) -> Stemma | NoStemma:
    count = len({*mined.comparisons[VERSIONS].to_numpy().ravel()})
    if not MIN_WITNESSES <= count <= STEMMA.max_witnesses:
        return NoStemma(
            f"No tree: it takes {MIN_WITNESSES} to {STEMMA.max_witnesses:,} versions, and the run has {count:,}."
        )
    if not len((sites := find_sites(mined, moved_pairs)).weights):
        return NoStemma("No tree: where they overlap, the versions differ only in accidentals, which show no descent.")
    is_known = sites.states >= 0
    shared = (is_known & (is_known.sum(axis=0) >= MIN_WITNESSES)).sum(axis=1)
    if np.count_nonzero(shared > STEMMA.backbone * len(sites.weights)) < MIN_WITNESSES:
        return NoStemma("No tree: no three versions were compared over much of one text, as with quotations.")
    names, is_inside = sites.whole.versions, shared > 0
    # Without a root, the tree hangs from the base of the table.
    is_rooted = root is not None and root.version in names[is_inside]
    top = names.tolist().index(root.version) if root and is_rooted else sites.base
    versions = np.append(np.flatnonzero(is_inside & (np.arange(count) != top)), top)
    states = sites.states[versions]
    columns = np.column_stack([states.T, sites.weights]).astype(np.int32) + 2
    patterns, firsts = number_keys(row_hashes(columns.ravel(), np.arange(len(columns) + 1) * columns.shape[1]))
    table = Table(states[:, firsts], sites.weights[firsts], np.bincount(patterns))
    tree, replicates = find_tree(table.states, table.weights * table.counts), _replicates(*table.states.shape)
    notes = _notes(len(patterns), replicates, root if is_rooted else None, names[~is_inside].tolist())
    return Stemma(sites, versions, patterns, table, tree, _support(tree, table, replicates), is_rooted, " ".join(notes))


def _replicates(witnesses: int, patterns: int) -> int:
    affordable = STEMMA.bootstrap_steps // steps_of(witnesses, patterns)
    return int(np.clip(affordable, STEMMA.min_replicates, STEMMA.replicates))


def _support(tree: Tree, table: Table, replicates: int) -> Floats:
    """Find the share of the trees of resampled sites in which a reading changes on the branch of each node."""
    own = _branch_keys(tree)
    with start_workers() as workers:
        found = workers.map("Resampling", _resampled_branches, range(replicates), table)
        return np.asarray(np.mean([np.isin(own, branches) for branches in found], axis=0))


def _resampled_branches(seed: int, table: Table) -> Ints:
    counts = np.random.default_rng(seed).multinomial(table.counts.sum(), table.counts / table.counts.sum())
    tree = find_tree(table.states[:, counts > 0], (table.weights * counts)[counts > 0])
    return _branch_keys(tree)[tree.is_changed.any(axis=1)]


def _branch_keys(tree: Tree) -> Ints:
    """Give each node a number that depends only on the witnesses below it."""
    return tree.summed(np.random.default_rng(0).integers(1 << 50, size=len(tree.children) + 2))


def _notes(sites: int, replicates: int, root: Root | None, absent: list[str]) -> Iterator[str]:
    yield f"Built from {sites:,} sites of substantive variation; support is in per cent of {replicates} resamplings."
    if root:
        yield f"Rooted at {root.version}, {root.reason}, whose readings are thus taken for the older ones."
    else:
        yield "Unrooted: nothing tells which version is the oldest, so the tree shows groups but no direction."
    if absent:
        yield f"Left out, for sharing no site with two others: {named(absent)}."
