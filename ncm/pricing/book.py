"""The first part of the code: the length of each book's rule book.

The book gives a rule's source only by its first form and its length, since the decoder has the source.
Numbers are in Elias's gamma code. Words, and the letters of new words, come from Pitman-Yor processes,
whose total length does not depend on the order.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from ncm.arrays.kernels import Floats, Ints, offsets_of, owners, ranges
from ncm.arrays.tables import Tally, add_tallies, look_up_all, pack_all, table_of, tally, unpack_all
from ncm.pricing.choices import COPIED_GAP, GAP_BITS, SAME_GAP, Usage, gamma_bits
from ncm.programs.edits import Op
from ncm.text.tokens import code_points, text_bounds

DISCOUNT = 0.5
CODE_POINT_BITS = 21
END_OF_WORD = (1 << CODE_POINT_BITS) - 1


def book_bits(usage: Usage, forms: Sequence[str], gaps: Sequence[str], books: int) -> Floats:
    """The bits of each book. `forms` and `gaps` are the strings of the vocabulary."""
    owner, contexts = unpack_all(usage.gaps.keys)
    spaces = contexts & SAME_GAP
    written = spaces != SAME_GAP
    in_rules = usage.rules["written"]
    rule_owners = np.array(usage.rules["book"])[np.array(pc.list_parent_indices(in_rules), np.int64)]
    words = tally(
        np.concatenate(
            [
                pack_all(rule_owners, np.array(pc.list_flatten(in_rules), np.int64)),
                pack_all(owner[written], len(forms) + spaces[written]),
            ]
        )
    )
    return _number_bits(usage, books) + _word_bits(words, [*forms, *gaps], books)


def _number_bits(usage: Usage, books: int) -> Floats:
    owner, form, count, op, length = (np.array(usage.rules[name]) for name in ("book", "form", "count", "op", "length"))
    target_length = np.array(pc.list_value_length(usage.rules["written"]))

    def per_book(keys: Ints, bits: Floats | Ints) -> Floats:
        return np.bincount(keys >> 32, bits, books).astype(np.float64)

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
        per_book(contexts, rule_bits)
        + gamma(np.bincount(owner, is_insertion, books))
        + per_book(changed, np.asarray(form_bits))
        + np.bincount(usage.sources.keys >> 32, None, books)
        + (COPIED_GAP + 1)
        + per_book(gap_choices.keys, gamma(gap_choices.sums) - 1)
        + per_book(usage.gaps.keys, gamma(usage.gaps.sums - 1) + is_copied)
    )


def _word_bits(words: Tally, strings: Sequence[str], books: int) -> Floats:
    owner, numbers = unpack_all(words.keys)
    codes, bounds = code_points("".join(strings)), text_bounds(strings)
    starts, ends = bounds[numbers], bounds[numbers + 1]
    spelt = pack_all(owner[owners(offsets_of(ends - starts))], codes[ranges(starts, ends)])
    letters = tally(np.concatenate([spelt, pack_all(owner, np.full(len(owner), END_OF_WORD))]))
    new_letters = np.bincount(letters.keys >> 32, None, books)
    return _process_bits(words, books) + _process_bits(letters, books) + CODE_POINT_BITS * new_letters


def _process_bits(symbols: Tally, books: int) -> Floats:
    """After n draws of k symbols, one seen c times has the chance (c - d) / (n + 1), and a new one the rest."""
    owner, counts = symbols.keys >> 32, symbols.sums.astype(np.int64)
    draws, kinds = np.bincount(owner, counts, books).astype(np.int64), np.bincount(owner, None, books)

    def log_products(first: float, step: float, lengths: Ints) -> Floats:
        return np.append(0, np.cumsum(np.log2(first + step * np.arange(lengths.max(initial=0)))))[lengths]

    repeats = np.bincount(owner, log_products(1 - DISCOUNT, 1, counts - 1), books)
    return log_products(1, 1, draws) - log_products(1, DISCOUNT, kinds) - repeats
