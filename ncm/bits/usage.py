"""Count the rules and the words of all programs, for each codebook."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ncm.alignment.links import UNLINKED
from ncm.bits.pooling import Codebooks
from ncm.core.arrays import Ints, offsets_of, owners, pack_all, ranges
from ncm.core.hashing import Tally, add_tallies, mix_all, number_keys, tally
from ncm.core.spool import Spool, sum_as_they_come
from ncm.core.strings import substrings
from ncm.core.workers import Workers
from ncm.edits.operations import Op
from ncm.edits.programs import Programs, character_spans
from ncm.text.corpus import STATUS_CODES, Corpus
from ncm.text.passages import Status


class Usage(NamedTuple):
    """Counts for any number of shards.

    `rules` has a row for each rule of each codebook: its hash (rule), codebook, count, op, shape,
    variant, source and target, the number of its source's tokens (length) and the first of them (form),
    and the forms that it writes (written).
    """

    rules: pa.Table
    sources: Tally  # all tokens, by codebook and form
    targets: Tally
    copies: Tally


def rule_keys(programs: Programs, codebooks: Ints) -> Ints:
    return mix_all(programs.features.rules, codebooks[programs.pairs])


def count_usage(corpus: Corpus, programs: Spool[Programs], codebooks: Codebooks, workers: Workers) -> Usage:
    shards = zip(programs, corpus.texts, strict=True)
    parts = workers.map("Counting rules", _usage_of, shards, codebooks.numbers, len(programs))
    return sum_as_they_come(parts, _add_usage, lambda part: len(part.rules))


def _usage_of(shard: tuple[Programs, pa.Table], by_comparison: Ints) -> Usage:
    programs, texts = shard
    codebooks = by_comparison[programs.shard.labels.comparisons]
    edits, features, keys = programs.edits, programs.features, rule_keys(programs, codebooks)
    numbers, firsts = number_keys(keys)
    start, end, target_start, target_end = (span[firsts] for span in character_spans(programs))
    sources, is_move = 2 * programs.pairs[firsts], edits.ops[firsts] == Op.MOVE
    sides = substrings(
        texts["text"],
        np.concatenate([sources, sources + ~is_move]),
        np.concatenate([start, np.where(is_move, start, target_start)]),
        np.concatenate([end, np.where(is_move, end, target_end)]),
    )
    tokens, statuses = programs.shard.tokens, programs.shard.labels.statuses
    written_starts = edits.target_starts[firsts]
    written_ends = np.where(is_move, written_starts, edits.target_ends[firsts])
    written = tokens.forms[ranges(written_starts, written_ends)]
    rules = {
        "rule": keys[firsts],
        "codebook": codebooks[programs.pairs[firsts]],
        "count": np.bincount(numbers),
        "op": edits.ops[firsts].astype(np.int8),
        "shape": features.shapes[firsts],
        "variant": features.variants[firsts],
        "source": sides[: len(firsts)],
        "target": sides[len(firsts) :],
        "length": (edits.ends - edits.starts)[firsts],
        "form": tokens.forms[edits.starts[firsts]],
        "written": pa.LargeListArray.from_arrays(offsets_of(written_ends - written_starts), written),
    }
    owner = owners(tokens.offsets)
    seen, compared = pack_all(codebooks[owner // 2], tokens.forms), statuses[owner // 2] != STATUS_CODES[Status.GAP]
    in_sources, in_targets = (tally(seen[compared & (owner % 2 == side)]) for side in (0, 1))
    copies = tally(seen[compared & (programs.origins != UNLINKED)])
    return Usage(pa.table(rules), in_sources, in_targets, copies)


def _add_usage(parts: Sequence[Usage]) -> Usage:
    rules = pa.concat_tables(part.rules for part in parts)
    numbers, firsts = number_keys(np.array(rules["rule"]))
    counts = pa.array(np.bincount(numbers, np.array(rules["count"])).astype(np.int64))
    return Usage(
        rules.take(firsts).set_column(rules.column_names.index("count"), "count", counts),
        add_tallies(part.sources for part in parts),
        add_tallies(part.targets for part in parts),
        add_tallies(part.copies for part in parts),
    )
