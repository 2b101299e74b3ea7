"""Choose among scored candidates: one link for each unit, or those that are the best of both their units."""

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.kernels import kernel
from ncm.match.units import PassageLinks, Units


def one_to_one(units: Units, links: PassageLinks) -> Flags:
    """The best first. Of equal links, those whose units stand at about the same place in their texts."""
    places = links.sources / len(units.sources) - (links.targets - units.targets.start) / len(units.targets)
    order = np.lexsort((abs(places), -links.scores))
    return _take_in_turn(links.sources, links.targets, order, units.targets.stop)


def unrivalled(units: Units, links: PassageLinks) -> Flags:
    """The links that are the best of both their units."""
    best = best_scores(units, links)
    return links.scores >= np.maximum(best[links.sources], best[links.targets])


def best_scores(units: Units, links: PassageLinks) -> Floats:
    """For each unit; 0 without a link."""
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
