"""Anchor the matches that need no model. Most words of most pairs do not change."""

from ncm.alignment.hmm import FREE
from ncm.alignment.thresholds import AlignmentThresholds
from ncm.core.arrays import Ints
from ncm.core.kernels import leaf
from ncm.lexicon.analysis import is_content


@leaf
def anchor_matches(
    source: Ints, target: Ints, groups: Ints, anchors: Ints, runs: Ints, tuning: AlignmentThresholds
) -> None:
    """Anchor a word to its like where they stand in a longer run of matches than either has elsewhere.

    A content word that each side has once needs no run. A grammatical word must stand inside its run,
    since at the edge it may as well belong to the changed words beside it.
    """
    for side, words in enumerate((source, target)):
        for at in range(len(words)):
            anchors[side, at], runs[side, at], runs[side + 2, at] = FREE, 0, 0
    for i in range(len(source)):
        for j in range(len(target)):
            if source[i] != target[j] or (i and j and source[i - 1] == target[j - 1]):
                continue
            length = 1
            while i + length < len(source) and j + length < len(target) and source[i + length] == target[j + length]:
                length += 1
            for step in range(length):
                _offer(anchors, runs, 0, i + step, j + step, length)
                _offer(anchors, runs, 1, j + step, i + step, length)
    for i in range(len(source)):
        j = anchors[0, i]
        if j != FREE and not (anchors[1, j] == i and _is_sure(source, target, groups, runs, i, j, tuning)):
            anchors[0, i] = FREE
    for j in range(len(target)):
        if anchors[1, j] != FREE and anchors[0, anchors[1, j]] != j:
            anchors[1, j] = FREE
    _anchor_frame(source, target, groups, anchors, tuning)


@leaf
def _anchor_frame(source: Ints, target: Ints, groups: Ints, anchors: Ints, tuning: AlignmentThresholds) -> None:
    """Anchor what both sides begin and end with. In a litany every run has rivals, and only its place tells."""
    shorter, head, tail = min(len(source), len(target)), 0, 0
    while head < shorter and source[head] == target[head]:
        head += 1
    while head + tail < shorter and source[-1 - tail] == target[-1 - tail]:
        tail += 1
    if head + tail < tuning.anchor_frame:
        return
    for step in range(head + tail):
        i = step if step < head else len(source) - head - tail + step
        j = step if step < head else len(target) - head - tail + step
        may_belong_to_change = head - 1 <= step <= head and not is_content(groups[source[i]])
        if anchors[0, i] == FREE and anchors[1, j] == FREE and not may_belong_to_change:
            anchors[0, i], anchors[1, j] = j, i


@leaf
def _offer(anchors: Ints, runs: Ints, side: int, at: int, partner: int, length: int) -> None:
    """Keep each word's longest run in the first two rows of `runs`, and the runner-up in the last two."""
    runs[side + 2, at] = max(runs[side + 2, at], min(runs[side, at], length))
    if length > runs[side, at]:
        anchors[side, at], runs[side, at] = partner, length


@leaf
def _is_sure(source: Ints, target: Ints, groups: Ints, runs: Ints, i: int, j: int, tuning: AlignmentThresholds) -> bool:
    length, rival = runs[0, i], max(runs[2, i], runs[3, j])
    has_content = is_content(groups[source[i]])
    if has_content and rival == 0:
        return True
    if (
        length < tuning.anchor_run
        or length < rival + tuning.anchor_lead
        or (has_content and length < 2 * rival + tuning.content_lead)
    ):
        return False
    last, other_last = len(source) - 1, len(target) - 1
    held_before = source[i - 1] == target[j - 1] if i and j else i == j
    held_after = source[i + 1] == target[j + 1] if i < last and j < other_last else last - i == other_last - j
    return bool(held_before and held_after)
