"""Show an edit with a few words around it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Ints, Spans
from ncm.core.strings import in_one_line, substrings
from ncm.text.vocabulary import Tokens

_EXAMPLE_WIDTH = 3  # tokens on each side


def examples(tokens: Tokens, texts: pa.ChunkedArray, ids: pa.ChunkedArray, source: Spans, target: Spans) -> pa.Array:
    """Show some edits, each after its id: "Gen.1.2: earth was [without form], and → earth was [formless] and"."""
    both = in_context(tokens, texts, Spans(*map(np.append, source, target)), _EXAMPLE_WIDTH)
    named = in_one_line(ids.combine_chunks().cast(pa.string()))
    return pc.binary_join_element_wise(named, ": ", both[: len(ids)], " → ", both[len(ids) :], "")


def in_context(tokens: Tokens, texts: pa.ChunkedArray, spans: Spans, width: int, blank: str = "") -> pa.Array:
    """Quote some spans of the tokens of `texts`, or a `blank` for each, in brackets between `width` more tokens."""
    starts, ends = spans
    numbers, count = np.searchsorted(tokens.offsets, starts, "right") - 1, len(starts)
    first = np.maximum(starts - width, tokens.offsets[numbers])
    closing = tokens.offsets[numbers + 1] - 1

    def end_before(bounds: Ints) -> Ints:
        return np.where(bounds > starts, tokens.ends[bounds - 1], tokens.starts[starts])

    cuts = [
        tokens.starts[first],
        tokens.starts[starts],
        end_before(ends),
        end_before(np.minimum(ends + width, closing)),
    ]
    parts = substrings(texts, np.tile(numbers, 3), np.concatenate(cuts[:-1]), np.concatenate(cuts[1:]))
    before, inside, after = (parts[n * count : (n + 1) * count].cast(pa.string()) for n in range(3))
    closings = pa.array(["]", "] "]).take(((starts == ends) & (ends < closing)).astype(np.int8))
    return in_one_line(pc.binary_join_element_wise(before, "[", blank or inside, closings, after, ""))
