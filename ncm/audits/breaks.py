"""Find where the rate of a rule changes, as when another hand takes over, by binary segmentation.

A rule's chances are cut in two where that explains them best, and so again in each part. Chances in one passage count
as one, since they are decided together. In a long text subject matter alone makes significant steps: her → its is
common in a list of towns. So a step must be large, and must remain among chances that have the same word beside them.
"""

from itertools import pairwise

import numpy as np
import pandas as pd

from ncm.audits.habits import Habits, describe_habits
from ncm.audits.mined import MinedCorpus
from ncm.audits.rates import choosing_bits
from ncm.audits.thresholds import AUDIT
from ncm.audits.trials import Outcome, Trials
from ncm.core.arrays import Floats, Ints
from ncm.text.sections import id_ranges


def find_breaks(mined: MinedCorpus, habits: Habits, trials: Trials) -> pd.DataFrame:
    """List the breaks, each with the ids of the first chance after it and the stretches `before` and `after` it."""
    opens = np.flatnonzero((np.diff(trials.habits, prepend=-1) != 0) | (np.diff(trials.pairs, prepend=-1) != 0))
    limits = np.append(opens, len(trials.pairs))
    applied = np.append(0, np.cumsum(trials.outcomes == Outcome.APPLIED))[limits]
    shares = np.append(0, np.cumsum(np.diff(applied) / np.diff(limits)))
    bounds = np.append(np.flatnonzero(np.diff(trials.habits[opens], prepend=-1)), len(opens))
    found = [
        steps
        for start, end in pairwise(bounds.tolist())
        if end - start >= 2 * AUDIT.break_passages
        for cuts in [_large_steps(shares, [start, *_cuts(shares, start, end), end])]
        for steps in zip(cuts, cuts[1:], cuts[2:], strict=False)
        if _holds_in_like_places(mined, habits, trials, *limits[[*steps]].tolist())
    ]
    starts, cuts, ends = np.array(found, np.int64).reshape(-1, 3).T
    pairs, groups = trials.pairs[opens], np.tile(np.arange(len(cuts)), 2)
    stretches, counts = {}, dict[str, object]()
    for name, first, last in (("before", starts, cuts), ("after", cuts, ends)):
        stretches[name] = id_ranges(mined.pairs.take(pairs[np.append(first, last - 1)]), groups)
        uses, chances = applied[last] - applied[first], limits[last] - limits[first]
        counts |= {f"applied_{name}": uses, f"chances_{name}": chances, f"rate_{name}": uses / chances}
    rules = describe_habits(mined, habits, trials.habits[opens[cuts]])
    return mined.places_of(pairs[cuts], **stretches, **rules, **counts, bits=_saving(shares, starts, cuts, ends))


def _holds_in_like_places(mined: MinedCorpus, habits: Habits, trials: Trials, start: int, cut: int, end: int) -> bool:
    """Is the Mantel-Haenszel difference of the rates large, in strata by the word before and by the word after?"""
    is_applied, is_after = trials.outcomes[start:end] == Outcome.APPLIED, np.arange(start, end) >= cut
    sign = np.sign(is_applied[is_after].mean() - is_applied[~is_after].mean())
    for shift in (-1, habits.table["length"].iloc[int(trials.habits[cut])]):
        _, strata = np.unique(mined.texts.keys[trials.starts[start:end] + shift], return_inverse=True)
        before, after = (np.bincount(strata, side) for side in (~is_after, is_after))
        applied_before, applied_after = (np.bincount(strata, side & is_applied) for side in (~is_after, is_after))
        step = ((applied_after * before - applied_before * after) / (before + after)).sum()
        if sign * step <= AUDIT.step_in_like_places * (before * after / (before + after)).sum():
            return False
    return True


def _bits(shares: Floats, starts: Ints | int, ends: Ints | int) -> Floats:
    """Price stretches of passages at one rate each. `shares` is the running sum of the passages' own rates."""
    return choosing_bits((shares[ends] - shares[starts]).clip(0), ends - starts)


def _saving(shares: Floats, starts: Ints | int, cuts: Ints, ends: Ints | int) -> Floats:
    return _bits(shares, starts, ends) - _bits(shares, starts, cuts) - _bits(shares, cuts, ends)


def _best_cut(shares: Floats, start: int, end: int) -> tuple[int, float]:
    cuts = np.arange(start + AUDIT.break_passages, end - AUDIT.break_passages + 1)
    savings = _saving(shares, start, cuts, end)
    return (int(cuts[savings.argmax()]), float(savings.max())) if len(cuts) else (start, 0.0)


def _cuts(shares: Floats, start: int, end: int) -> list[int]:
    """Cut a stretch at its best place, and each part again, for as long as that saves enough bits."""
    cuts, waiting = [], [(start, end)]
    while waiting:
        first, last = waiting.pop()
        cut, saving = _best_cut(shares, first, last)
        if saving >= AUDIT.cut_bits:
            cuts.append(cut)
            waiting += [(first, cut), (cut, last)]
    return sorted(cuts)


def _large_steps(shares: Floats, bounds: list[int]) -> list[int]:
    """Drop the weakest cut, and settle its neighbours again, until all are large and sure."""
    if np.ptp(np.diff(shares[bounds]) / np.diff(bounds)) < AUDIT.break_step:
        return []
    while len(bounds) > 2:
        at = np.array(bounds)
        steps = abs(np.diff(np.diff(shares[at]) / np.diff(at)))
        strengths = np.minimum(steps / AUDIT.break_step, _saving(shares, at[:-2], at[1:-1], at[2:]) / AUDIT.break_bits)
        if strengths.min() >= 1:
            break
        weakest = int(strengths.argmin()) + 1
        del bounds[weakest]
        for beside in range(max(weakest - 1, 1), min(weakest + 1, len(bounds) - 1)):
            bounds[beside], _ = _best_cut(shares, bounds[beside - 1], bounds[beside + 1])
    return bounds
