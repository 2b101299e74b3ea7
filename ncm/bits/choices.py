"""The choices that the programs of a shard make, and their counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ncm.alignment.links import UNLINKED
from ncm.bits.pooling import Codebooks
from ncm.core.arrays import Ints, offsets_of, owners, ranges
from ncm.core.hashing import Tally, add_tallies, mix_all, number_keys, pack_all, tally
from ncm.core.spool import Spool, sum_as_they_come
from ncm.core.strings import substrings
from ncm.core.workers import Workers
from ncm.edits.operations import Op
from ncm.edits.programs import Programs
from ncm.text.corpus import STATUS_CODES, Corpus
from ncm.text.keys import Kind
from ncm.text.passages import Status

# White space is priced by the kinds of token around it, or as lying between two tokens copied together.
COPIED_GAP = len(Kind) ** 2
GAP_BITS = 24
SAME_GAP = (1 << GAP_BITS) - 1


class Choices(NamedTuple):
    """Keys for each choice that is no rule, and the pair that makes it."""

    copies: Ints  # codebook and form
    copy_pairs: Ints
    gaps: Ints  # codebook, context and white space
    gap_pairs: Ints


class Usage(NamedTuple):
    """Counts for any number of shards.

    `rules` has a row for each rule of each codebook: its hash (rule), codebook, count, op, shape,
    variant, source and target, the number of its source's tokens (length) and the first of them (form),
    the forms that it writes (written), and for a move the bits spent on saying where to (landing_bits).
    """

    rules: pa.Table
    sources: Tally  # all tokens, by codebook and form
    targets: Tally
    copies: Tally
    insertions: Tally  # by codebook and the form that they stand before
    gaps: Tally


def list_choices(programs: Programs, codebooks: Ints, kinds: Ints) -> Choices:
    tokens, statuses = programs.shard.tokens, programs.shard.labels.statuses
    texts, origins = owners(tokens.offsets), programs.origins
    targets = np.flatnonzero((texts % 2 == 1) & (statuses[texts // 2] != STATUS_CODES[Status.GAP]))
    pairs, here, before = texts[targets] // 2, origins[targets], origins[targets - 1]
    copied = here != UNLINKED
    opens = targets == tokens.offsets[2 * pairs + 1]
    together = copied & np.where(opens, here == tokens.offsets[2 * pairs], (before != UNLINKED) & (before == here - 1))
    neighbours = kinds[tokens.forms[targets - 1]].astype(np.int64) * len(Kind) + kinds[tokens.forms[targets]]
    spaces = np.where(together & (tokens.gaps[here] == tokens.gaps[targets]), SAME_GAP, tokens.gaps[targets])
    gaps = pack_all(codebooks[pairs], np.where(together, COPIED_GAP, neighbours) << GAP_BITS | spaces)
    return Choices(pack_all(codebooks[pairs[copied]], tokens.forms[here[copied]]), pairs[copied], gaps, pairs)


def rule_keys(programs: Programs, codebooks: Ints) -> Ints:
    return mix_all(programs.features.rules, codebooks[programs.pairs])


def edit_contexts(programs: Programs, codebooks: Ints) -> Ints:
    """Give each edit a key of its codebook and the form that the decoder stands at."""
    return pack_all(codebooks[programs.pairs], programs.shard.tokens.forms[programs.edits.starts])


def landing_bits(programs: Programs) -> Ints:
    """Price where each move lands: a bit for its direction, and the distance between its places in the two texts."""
    edits, offsets, pairs = programs.edits, programs.shard.tokens.offsets, programs.pairs
    distances = (edits.target_starts - offsets[2 * pairs + 1]) - (edits.starts - offsets[2 * pairs])
    return np.where(edits.ops == Op.MOVE, 1 + gamma_bits(abs(distances) + 1), 0)


def gamma_bits(numbers: Ints) -> Ints:
    """Give the lengths of Elias's gamma code, for numbers from 1."""
    return np.asarray(2 * np.frexp(numbers)[1] - 1, np.int64)


def character_spans(programs: Programs) -> tuple[Ints, Ints, Ints, Ints]:
    """Locate the edits in their texts. An empty span stands at the start of the next token."""
    tokens, edits = programs.shard.tokens, programs.edits
    starts, ends, target_starts, target_ends = edits.starts, edits.ends, edits.target_starts, edits.target_ends
    return (
        tokens.starts[starts],
        np.where(ends > starts, tokens.ends[ends - 1], tokens.starts[starts]),
        tokens.starts[target_starts],
        np.where(target_ends > target_starts, tokens.ends[target_ends - 1], tokens.starts[target_starts]),
    )


def count_usage(corpus: Corpus, programs: Spool[Programs], codebooks: Codebooks, workers: Workers) -> Usage:
    """Count the rules and the other choices of all programs, for each codebook."""
    shards, shared = zip(programs, corpus.texts, strict=True), (codebooks.numbers, corpus.forms.table.kinds)
    parts = workers.map("Counting rules", _usage_of, shards, shared, len(programs))
    return sum_as_they_come(parts, _add_usage, lambda part: len(part.rules))


def _usage_of(shard: tuple[Programs, pa.Table], shared: tuple[Ints, Ints]) -> Usage:
    (programs, texts), (by_comparison, kinds) = shard, shared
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
        "landing_bits": np.bincount(numbers, landing_bits(programs)).astype(np.int64),
        "op": edits.ops[firsts].astype(np.int8),
        "shape": features.shapes[firsts],
        "variant": features.variants[firsts],
        "source": sides[: len(firsts)],
        "target": sides[len(firsts) :],
        "length": (edits.ends - edits.starts)[firsts],
        "form": tokens.forms[edits.starts[firsts]],
        "written": pa.LargeListArray.from_arrays(offsets_of(written_ends - written_starts), written),
    }
    choices, insertions = (
        list_choices(programs, codebooks, kinds),
        edit_contexts(programs, codebooks)[edits.ops == Op.INSERT],
    )
    owner = owners(tokens.offsets)
    seen, compared = pack_all(codebooks[owner // 2], tokens.forms), statuses[owner // 2] != STATUS_CODES[Status.GAP]
    in_sources, in_targets = (tally(seen[compared & (owner % 2 == side)]) for side in (0, 1))
    return Usage(pa.table(rules), in_sources, in_targets, tally(choices.copies), tally(insertions), tally(choices.gaps))


def _add_usage(parts: Sequence[Usage]) -> Usage:
    rules = pa.concat_tables(part.rules for part in parts)
    numbers, firsts = number_keys(np.array(rules["rule"]))
    merged = rules.take(firsts)
    for name in ("count", "landing_bits"):
        sums = np.bincount(numbers, np.array(rules[name])).astype(np.int64)
        merged = merged.set_column(merged.column_names.index(name), name, pa.array(sums))
    return Usage(
        merged,
        add_tallies(part.sources for part in parts),
        add_tallies(part.targets for part in parts),
        add_tallies(part.copies for part in parts),
        add_tallies(part.insertions for part in parts),
        add_tallies(part.gaps for part in parts),
    )
