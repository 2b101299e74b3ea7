"""The stemma as tables: its steps, the readings of its branches, and the witnesses that draw on two."""

import numpy as np
import pandas as pd

from ncm.audits.stemma.building import NoStemma, Stemma
from ncm.audits.stemma.contamination import find_borrowings
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Ints
from ncm.variants.listing import named

_STEPS = ["step", "left", "right", "left_step", "right_step", "versions", "members", "readings", "support"]
_STEPS += ["left_readings", "right_readings", "rooted", "newick"]
_READINGS = ["step", "members", "id", "before", "reading", "others", "after", "lacking", "also_in", "pair"]
_BORROWINGS = ["version", "stands_with", "draws_on", "readings", "differences", "examples"]
_EXAMPLES = 5


def steps(stemma: Stemma | NoStemma) -> pd.DataFrame:
    """List the steps that join two witnesses or earlier steps. One without `readings` is no branch of the tree."""
    if isinstance(stemma, NoStemma):
        return pd.DataFrame(columns=_STEPS)
    tree, names, lengths = stemma.tree, stemma.names, branch_lengths(stemma)
    count, numbers, below = len(names), _step_numbers(stemma), tree.below()
    joins = [(node, *tree.children[node - count].tolist()) for node in tree.order[::-1].tolist()]
    rows: list[dict[str, object]] = []
    for node, left, right in [*joins, (len(numbers), count - 1, len(numbers) - 1)]:
        is_branch = node < len(numbers) - 1 and lengths[node] > 0
        members = np.flatnonzero(below[left] | below[right])
        rows.append(
            {
                "step": len(rows) + 1,
                **{side: names[at] if at < count else "" for side, at in (("left", left), ("right", right))},
                **{f"{side}_step": numbers[at] for side, at in (("left", left), ("right", right))},
                "versions": len(members),
                "members": named([names[at] for at in members]),
                "readings": lengths[node] if node < len(numbers) else 0,
                "support": stemma.support[node] if is_branch else np.nan,
                **{f"{side}_readings": lengths[at] for side, at in (("left", left), ("right", right))},
                "rooted": stemma.is_rooted,
                "newick": "" if node < len(numbers) else newick(stemma),
            }
        )
    return pd.DataFrame(rows)


def branch_lengths(stemma: Stemma) -> Ints:
    """Count the sites whose reading changes above each node. Without a root, the top's are the last witness's own."""
    lengths: Ints = stemma.tree.is_changed @ stemma.table.counts
    if not stemma.is_rooted:
        lengths[len(stemma.versions) - 1], lengths[-1] = lengths[-1], 0
    return lengths


def newick(stemma: Stemma) -> str:
    """Write the tree with its lengths, and with each branch's support in per cent as its label."""
    tree, lengths, count = stemma.tree, branch_lengths(stemma), len(stemma.versions)
    texts = {at: f"{quoted_name(name)}:{lengths[at]}" for at, name in enumerate(stemma.names)}
    for node in tree.order[::-1].tolist():
        inner = ",".join(map(texts.pop, tree.children[node - count].tolist()))
        label = f"{100 * stemma.support[node]:.0f}" if node < len(lengths) - 1 else ""
        texts[node] = f"({inner}){label}:{lengths[node]}" if lengths[node] else inner
    return f"({','.join(texts.values())});"


def quoted_name(name: str) -> str:
    """Write a name as Newick and NEXUS need it."""
    return name if name.isascii() and name.isalnum() else "'" + " ".join(name.replace("'", "''").splitlines()) + "'"


def branch_readings(stemma: Stemma | NoStemma) -> pd.DataFrame:
    """List the readings that arise on each branch, first those that no other witness has."""
    if isinstance(stemma, NoStemma):
        return pd.DataFrame(columns=_READINGS)
    tree, sites, count = stemma.tree, stemma.sites, len(stemma.versions)
    is_changed, below, names = tree.is_changed, tree.below(), np.array(stemma.names, object)
    is_changed[:count] = False
    is_changed[-1] &= stemma.is_rooted
    states = stemma.table.states
    numbers, parents, rows = _step_numbers(stemma), tree.parents, []
    for node, pattern in np.argwhere(is_changed).tolist():
        new, old = (int(tree.states[at, pattern]).bit_length() - 1 for at in (node, parents[node]))
        has, inside = states[:, pattern] == new, below[node]
        lacking, also = inside & ~has & (states[:, pattern] >= 0), has & ~inside
        lists = (named(names[chosen].tolist()) for chosen in (inside, lacking, also))
        rows.append((numbers[node], pattern, new, old, lacking.sum() + also.sum(), *lists))
    table = pd.DataFrame(rows, columns=["step", "pattern", "new", "old", "doubt", "members", "lacking", "also_in"])
    table = table.merge(pd.DataFrame({"pattern": stemma.patterns}).reset_index(names="site"))
    table = table.sort_values(["step", "doubt", "site"], ignore_index=True)
    at, new_states, old_states = (table[name].to_numpy(np.int64) for name in ("site", "new", "old"))
    before, after = sites.context(at, AUDIT.context_tokens)
    readings = {"reading": sites.quote(at, new_states), "others": sites.quote(at, old_states)}
    return table.assign(id=sites.ids(at), before=before, after=after, **readings, pair=sites.pairs(at))[_READINGS]


def contamination(stemma: Stemma | NoStemma) -> pd.DataFrame:
    """List the witnesses and groups that have many readings of a branch on which they do not stand."""
    if isinstance(stemma, NoStemma):
        return pd.DataFrame(columns=_BORROWINGS)
    sites, names, rows = stemma.sites, stemma.names, []
    for own in find_borrowings(stemma):
        at = np.flatnonzero(own.is_borrowed[stemma.patterns])
        shown = at[np.argsort(-sites.weights[at], kind="stable")[:_EXAMPLES]]
        new, old = (
            sites.quote(shown, np.log2(states[stemma.patterns[shown]]).astype(int))
            for states in (own.own, own.inherited)
        )
        examples = "; ".join(sites.ids(shown) + ": " + new.replace("", "∅") + " for " + old.replace("", "∅"))
        version, offered = named([names[row] for row in own.witnesses]), own.is_offered @ stemma.table.counts
        rows.append((version, names[own.home], names[own.source], len(at), offered, examples))
    return pd.DataFrame(rows, columns=_BORROWINGS)


def _step_numbers(stemma: Stemma) -> Ints:
    """Give each inner node its step, from 1, and each witness 0."""
    numbers = np.zeros(len(stemma.tree.states), np.int64)
    numbers[stemma.tree.order[::-1]] = 1 + np.arange(len(stemma.tree.order))
    return numbers
