"""The first part of the code: the length of each codebook.

The codebook gives a rule's source only by its first form and its length, since the decoder has the source.
Numbers are in Elias's gamma code. Words, and the letters of new words, come from Pitman-Yor processes,
whose total length does not depend on the order.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from ncm.bits.choices import COPIED_GAP, GAP_BITS, SAME_GAP, Usage, gamma_bits
from ncm.core.arrays import Floats, Ints, offsets_of, owners, ranges
from ncm.core.hashing import Tally, add_tallies, look_up_all, pack_all, table_of, tally, unpack_all
from ncm.core.strings import code_points, text_bounds
from ncm.edits.operations import Op

DISCOUNT = 0.5
CODE_POINT_BITS = 21
END_OF_WORD = (1 << CODE_POINT_BITS) - 1


def codebook_bits(usage: Usage, forms: Sequence[str], gaps: Sequence[str], codebooks: int) -> Floats:
    """Measure each codebook. `forms` and `gaps` are the strings of the vocabulary."""
    owner, contexts = unpack_all(usage.gaps.keys)
    spaces = contexts & SAME_GAP
    written = spaces != SAME_GAP
    in_rules = usage.rules["written"]
    rule_owners = np.array(usage.rules["codebook"])[np.array(pc.list_parent_indices(in_rules), np.int64)]
    words = tally(
        np.concatenate(
            [
                pack_all(rule_owners, np.array(pc.list_flatten(in_rules), np.int64)),
                pack_all(owner[written], len(forms) + spaces[written]),
            ]
        )
    )
    return _number_bits(usage, codebooks) + _word_bits(words, [*forms, *gaps], codebooks)


def _number_bits(usage: Usage, codebooks: int) -> Floats:
    owner, form, count, op, length = (
        np.array(usage.rules[name]) for name in ("codebook", "form", "count", "op", "length")
    )
    target_length = np.array(pc.list_value_length(usage.rules["written"]))

    def per_codebook(keys: Ints, bits: Floats | Ints) -> Floats:
        return np.bincount(keys >> 32, bits, codebooks).astype(np.float64)

    def gamma(counts: Floats | Ints) -> Ints:
        return gamma_bits(counts.astype(np.int64) + 1)

    contexts, is_insertion = pack_all(owner, form), op == Op.INSERT
    rule_bits = gamma_bits(count) + np.where(is_insertion, 0, np.log2(3) + gamma_bits(length))
    rule_bits += np.where(is_insertion | (op == Op.SUBSTITUTE), gamma_bits(target_length), 0)
    # Each form of the source has a flag, and if it is ever changed three numbers.
    rules_at = tally(contexts[~is_insertion])
    changed = add_tallies([rules_at, usage.insertions]).keys
    form_bits = sum(gamma(look_up_all(table_of(*at), changed)) for at in (rules_at, usage.insertions, usage.copies))
    # Each context of white space lists its choices; the one between copied tokens has a flag for "the same".
    gap_choices = tally(usage.gaps.keys >> GAP_BITS << GAP_BITS)
    is_copied = (usage.gaps.keys & 0xFFFFFFFF) >> GAP_BITS == COPIED_GAP
    return (
        per_codebook(contexts, rule_bits)
        + gamma(np.bincount(owner, is_insertion, codebooks))
        + per_codebook(changed, np.asarray(form_bits))
        + np.bincount(usage.sources.keys >> 32, None, codebooks)
        + (COPIED_GAP + 1)
        + per_codebook(gap_choices.keys, gamma(gap_choices.sums) - 1)
        + per_codebook(usage.gaps.keys, gamma(usage.gaps.sums - 1) + is_copied)
    )


def _word_bits(words: Tally, strings: Sequence[str], codebooks: int) -> Floats:
    owner, numbers = unpack_all(words.keys)
    codes, bounds = code_points("".join(strings)), text_bounds(strings)
    starts, ends = bounds[numbers], bounds[numbers + 1]
    spelt = pack_all(owner[owners(offsets_of(ends - starts))], codes[ranges(starts, ends)])
    letters = tally(np.concatenate([spelt, pack_all(owner, np.full(len(owner), END_OF_WORD))]))
    new_letters = np.bincount(letters.keys >> 32, None, codebooks)
    return _process_bits(words, codebooks) + _process_bits(letters, codebooks) + CODE_POINT_BITS * new_letters


def _process_bits(symbols: Tally, codebooks: int) -> Floats:
    """Price draws from a Pitman-Yor process: after n, a symbol seen c times has the probability (c - d) / (n + 1)."""
    owner, counts = symbols.keys >> 32, symbols.sums.astype(np.int64)
    draws, kinds = np.bincount(owner, counts, codebooks).astype(np.int64), np.bincount(owner, None, codebooks)

    def log_products(first: float, step: float, lengths: Ints) -> Floats:
        return np.append(0, np.cumsum(np.log2(first + step * np.arange(lengths.max(initial=0)))))[lengths]

    repeats = np.bincount(owner, log_products(1 - DISCOUNT, 1, counts - 1), codebooks)
    return log_products(1, 1, draws) - log_products(1, DISCOUNT, kinds) - repeats
