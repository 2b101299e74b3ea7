"""Show an edit with a few words around it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Ints
from ncm.core.strings import in_one_line, substrings
from ncm.edits.programs import Programs

_CONTEXT = 3


def examples(programs: Programs, texts: pa.Table, rows: Ints) -> pa.Array:
    """Show some edits of a shard, as in "Gen.1.2: earth was [without form], and → earth was [formless] and"."""
    tokens, edits, sources = programs.shard.tokens, programs.edits, 2 * programs.pairs[rows]
    numbers = np.concatenate([sources, sources + 1])
    starts = np.concatenate([edits.starts[rows], edits.target_starts[rows]])
    ends = np.concatenate([edits.ends[rows], edits.target_ends[rows]])
    first = np.maximum(starts - _CONTEXT, tokens.offsets[numbers])
    last = np.minimum(ends + _CONTEXT, tokens.offsets[numbers + 1] - 1) - 1
    cuts = [tokens.starts[first], tokens.starts[starts], tokens.ends[ends - 1], tokens.ends[last]]
    parts = substrings(texts["text"], np.tile(numbers, 3), np.concatenate(cuts[:-1]), np.concatenate(cuts[1:]))
    pieces = [parts[n * len(rows) : (n + 1) * len(rows)].cast(pa.string()) for n in range(6)]
    source, target = ([before, "[", inside, "]", after] for before, inside, after in (pieces[::2], pieces[1::2]))
    shown = pc.binary_join_element_wise(texts["id"].take(sources).combine_chunks(), ": ", *source, " → ", *target, "")
    return in_one_line(shown)
