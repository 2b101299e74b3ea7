"""Choose links among scored candidates: one to one, and above a threshold that a target-decoy estimate sets.

A unit whose counterpart is absent still has a best candidate, often a parallel or a formula. How good such links look
is seen in decoys: the links that would be chosen if the chosen ones did not exist. A false link needs two free units,
so the fewer units are left over, the fewer decoys count, and the lower the threshold goes.
"""

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.kernels import kernel
from ncm.match.thresholds import MATCH
from ncm.match.units import PassageLinks, Units


def one_to_one(units: Units, links: PassageLinks) -> Flags:
    """Choose one link for each unit, the best first. Of equals, those whose units are nearest in place win."""
    places = links.sources / len(units.sources) - (links.targets - units.targets.start) / len(units.targets)
    order = np.lexsort((abs(places), -links.scores))
    return _take_in_turn(links.sources, links.targets, order, units.targets.stop)


def unrivalled(units: Units, links: PassageLinks) -> Flags:
    """Tell the links that are the best of both their units."""
    best = _best_scores(units, links)
    return links.scores >= np.maximum(best[links.sources], best[links.targets])


def target_decoy(units: Units, candidates: PassageLinks, shares: Floats) -> tuple[Flags, Flags]:
    """Tell the one-to-one links that are likelier true than false, and the best, among which false ones are rare.

    `shares` are those of the bits saved, whatever the score is.
    """
    twins = units.twins()
    chosen = one_to_one(units, candidates)
    rivals = _rivals(twins, candidates, chosen)
    leads = _leads(units, candidates.take(chosen), rivals)
    is_decoy = one_to_one(units, rivals)
    decoys = np.sort(_leads(units, rivals.take(is_decoy), _rivals(twins, rivals, is_decoy)))
    order = np.argsort(-leads, kind="stable")
    rows, decoys_above = np.flatnonzero(chosen)[order], len(decoys) - np.searchsorted(decoys, leads[order])
    likely = sure = rows[:0]
    for _ in range(MATCH.decoy_steps):
        free = 1 - len(likely) / np.array([len(units.sources), len(units.targets)])
        passes = shares[rows] >= np.interp(np.sqrt(free.min()), (0, 1), MATCH.decoy_shares)
        # Where most units are free, the best false links have been chosen, and are missing among the decoys.
        links, false = np.cumsum(passes), decoys_above * free.prod() / (1 - MATCH.hidden_decoys * free.prod())
        count = int(np.argmax(np.concatenate([[0], links - 2 * false])))
        if passes[:count].sum() <= len(likely):
            break
        surest = np.flatnonzero(false[:count] <= MATCH.false_share * links[:count] + 1).max(initial=-1) + 1
        likely, sure = (rows[:end][passes[:end]] for end in (count, surest))
    return np.isin(np.arange(len(chosen)), likely), np.isin(np.arange(len(chosen)), sure)


def _rivals(twins: Ints, candidates: PassageLinks, chosen: Flags) -> PassageLinks:
    """Take the candidates that were not chosen. A unit with the very words of the chosen one is no rival."""
    sources, targets = candidates.sources, candidates.targets
    partners = np.full(len(twins), -1)
    partners[sources[chosen]], partners[targets[chosen]] = twins[targets[chosen]], twins[sources[chosen]]
    return candidates.take((partners[sources] != twins[targets]) & (partners[targets] != twins[sources]))


def _leads(units: Units, links: PassageLinks, rivals: PassageLinks) -> Floats:
    best = _best_scores(units, rivals)
    return links.scores - MATCH.rivalry * (best[links.sources] + best[links.targets]) / 2


def _best_scores(units: Units, links: PassageLinks) -> Floats:
    best = np.zeros(units.targets.stop)
    np.maximum.at(best, links.sources, links.scores)
    np.maximum.at(best, links.targets, links.scores)
    return best


@kernel
def _take_in_turn(sources: Ints, targets: Ints, order: Ints, size: int) -> Flags:
    taken, is_used = np.zeros(len(order), np.bool_), np.zeros(size, np.bool_)
    for link in order:
        if not (is_used[sources[link]] or is_used[targets[link]]):
            taken[link] = is_used[sources[link]] = is_used[targets[link]] = True
    return taken
