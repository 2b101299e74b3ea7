"""Walk along the sources as a decoder does, and note at each step what it has written so far.

Before each token, and at the end, it is asked whether to insert something, until the answer is no. At each token it
copies, substitutes, deletes or begins a moved block.
"""

from typing import NamedTuple

import numpy as np

from ncm.conditions.lists import NONE
from ncm.conditions.symbols import Symbols
from ncm.core.arrays import Ints, Spans
from ncm.core.kernels import kernel, leaf
from ncm.edits.operations import Edits, Op
from ncm.text.characters import QUOTATION_MARKS

COPY = len(Op)
_CLOSED = len(QUOTATION_MARKS) + 1
_STRAIGHT_MARKS = QUOTATION_MARKS.index("'") + 1  # so many come first


class Steps(NamedTuple):
    pairs: Ints
    starts: Ints
    ends: Ints  # the same as the start for the question of an insertion, and one more for a token
    edits: Ints  # NONE for a copy, and for no insertion
    ops_before: Ints
    last_written: Ints  # a form; the closing token at the start of a passage
    last_marks: Ints  # the passage's last quotation mark, as in Symbols; or _CLOSED after a straight pair

    def take(self, rows: Ints) -> "Steps":
        return Steps(*(field[rows] for field in self))


def without_case(edits: Edits, forms: Ints, symbols: Symbols) -> Edits:
    """Give the operation COPY to the edits that change nothing but the case of one word."""
    ops, starts, ends, target_starts, target_ends = edits
    is_one = (ops == Op.SUBSTITUTE) & (ends - starts == 1) & (target_ends - target_starts == 1)
    is_case = is_one & (symbols.bases[forms[starts]] == symbols.bases[forms[target_starts]])
    return edits._replace(ops=np.where(is_case, COPY, ops).astype(np.int32))


def walk(forms: Ints, sources: Spans, edits: Edits, own_edits: Spans, symbols: Symbols) -> Steps:
    """List the steps of some pairs, given each one's source with its closing token, and its rows of the `edits`."""
    bounds = np.array([*sources, *own_edits], np.int64)
    size = 2 * (sources.ends - sources.starts).sum() + 2 * (own_edits.ends - own_edits.starts).sum()
    rows = np.empty((len(Steps._fields), size), np.int32)
    filled = _walk(forms, bounds, np.array(edits, np.int32), symbols.marks, rows)
    return Steps(*rows[:, :filled])


@kernel
def _walk(forms: Ints, bounds: Ints, edits: Ints, marks: Ints, rows: Ints) -> int:
    filled = 0
    for pair in range(bounds.shape[1]):
        at, end, edit, last_edit = bounds[0, pair], bounds[1, pair], bounds[2, pair], bounds[3, pair]
        op_before, written, mark, asks = COPY, forms[end - 1], 0, True
        while asks or at < end - 1:
            is_edit = edit < last_edit and edits[1, edit] == at and (edits[0, edit] == Op.INSERT) == asks
            rows[0, filled], rows[1, filled], rows[2, filled] = pair, at, at + (not asks)
            rows[3, filled], rows[4, filled] = edit if is_edit else NONE, op_before
            rows[5, filled], rows[6, filled] = written, mark
            filled += 1
            if asks and not is_edit:
                asks = False
                continue
            op_before, first, last, at, asks = COPY, at, at + 1, at + 1, True
            if is_edit:
                op_before, first, last, at = edits[0, edit], edits[3, edit], edits[4, edit], edits[2, edit]
                if op_before == Op.MOVE:  # its block is walked through like any other text
                    last, at = first, edits[1, edit]
                edit += 1
            for token in range(first, last):
                written, mark = forms[token], _mark_after(mark, marks[forms[token]])
    return filled


@leaf
def _mark_after(last: int, mark: int) -> int:
    """Note a quotation mark. A straight one closes its like."""
    return _CLOSED if 0 < mark == last <= _STRAIGHT_MARKS else mark or last
