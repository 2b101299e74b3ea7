"""One direction of the aligner: the HMM alignment model, whose states are the places of the given words.

Only free words take part. An anchored word fixes the state, so that forward-backward covers the gaps alone.
"""

from typing import NamedTuple

import numpy as np

from ncm.alignment.model import LONGEST_JUMP, Direction
from ncm.alignment.windows import WIDEST
from ncm.core.arrays import Floats, Ints
from ncm.core.kernels import kernel, leaf

FREE = -1
_Gap = tuple[int, int]  # the first of some free words that stand together, and their end


class Side(NamedTuple):
    """One side of a window."""

    words: Ints
    anchors: Ints  # for each word, the place of its partner on the other side, or FREE
    free: Ints  # the places of the free words
    start: int  # of its words in the shard


class Trellis(NamedTuple):
    """Working memory. The state after the last free word's stands for the anchor that a gap starts from."""

    steps: Floats
    reached: Floats
    linked: Floats
    ahead: Floats
    carried: Floats


@kernel
def new_trellis() -> Trellis:
    square = WIDEST + 1, WIDEST + 1
    return Trellis(np.empty(square), np.empty(square), np.empty(square), np.empty(WIDEST + 1), np.empty(WIDEST + 1))


@leaf
def _jump(jumps: Floats, distance: int) -> float:
    return float(jumps[min(max(distance, -LONGEST_JUMP), LONGEST_JUMP) + LONGEST_JUMP])


@leaf
def forward_backward(
    direction: Direction, given: Side, made: Side, emissions: Floats, trellis: Trellis, result: Floats
) -> None:
    """Fill `result` with the posterior that each free word made (row) comes from each free word given (column)."""
    states = len(given.free)
    for here in range(states):
        for there in range(states):
            trellis.steps[here, there] = _jump(direction.jumps, given.free[there] - given.free[here])
        trellis.steps[here, here] = direction.stays[given.words[given.free[here]]]
    first = 0
    while first < len(made.free):
        end = first + 1
        while end < len(made.free) and made.free[end] == made.free[end - 1] + 1:
            end += 1
        before, after = made.free[first] - 1, made.free[end - 1] + 1
        entry = made.anchors[before] if before >= 0 else -1
        goal = made.anchors[after] if after < len(made.words) else len(given.words)
        for state in range(states):
            trellis.steps[states, state] = _jump(direction.jumps, given.free[state] - entry)
            trellis.ahead[state] = _jump(direction.jumps, goal - given.free[state])
        trellis.ahead[states] = _jump(direction.jumps, goal - entry)
        _forward(direction, made, emissions, trellis, (first, end), states)
        _backward(direction, made, emissions, trellis, (first, end), states, result)
        first = end


@leaf
def _forward(direction: Direction, made: Side, emissions: Floats, trellis: Trellis, gap: _Gap, states: int) -> None:
    (steps, reached, linked, _, _), (first, end) = trellis, gap
    for state in range(states):
        reached[first, state] = 0
    reached[first, states] = 1
    for row in range(first, end):
        unlinked = direction.unlinked[made.words[made.free[row]]]
        for state in range(states + 1):
            linked[row, state] = 0
        for here in range(states + 1):
            weight = reached[row, here]
            if weight > 1e-7:
                for there in range(states):
                    linked[row, there] += weight * steps[here, there]
        total = unlinked
        for state in range(states):
            linked[row, state] *= emissions[row, state]
            total += linked[row, state]
        for state in range(states + 1):
            reached[row + 1, state] = (linked[row, state] + unlinked * reached[row, state]) / total


@leaf
def _backward(
    direction: Direction, made: Side, emissions: Floats, trellis: Trellis, gap: _Gap, states: int, result: Floats
) -> None:
    (steps, reached, linked, ahead, carried), (first, end) = trellis, gap
    for row in range(end - 1, first - 1, -1):
        unlinked = direction.unlinked[made.words[made.free[row]]]
        total = 0.0
        for state in range(states + 1):
            total += (linked[row, state] + unlinked * reached[row, state]) * ahead[state]
        for state in range(states):
            result[row, state] = linked[row, state] * ahead[state] / total
            carried[state] = emissions[row, state] * ahead[state]
        if row == first:
            return
        for here in range(states + 1):
            weight = 0.0
            if reached[row, here] > 1e-7:
                weight = unlinked * ahead[here]
                for there in range(states):
                    weight += steps[here, there] * carried[there]
            ahead[here] = weight / total
