"""Which rule book each pair of versions is coded with.

A handful of pairs cannot pay for a book, and books for a million pairs of works would not fit in memory.
So only the largest comparisons have their own, and all others share one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.arrays.kernels import Floats, Ints
from ncm.shards.corpus import Comparison
from ncm.text.passages import SHARED_NAMES

MOST_BOOKS = 500
SHARED = -1


class Books(NamedTuple):
    numbers: Ints  # of each comparison's book
    owners: Ints  # each book's comparison, or SHARED for the last


def assign_books(sizes: Ints) -> Books:
    """`sizes` counts the pairs of each comparison."""
    owners = np.sort(np.argsort(-sizes, kind="stable")[:MOST_BOOKS])
    numbers = np.full(len(sizes), len(owners), np.int32)
    numbers[owners] = np.arange(len(owners))
    return Books(numbers, np.append(owners, SHARED) if len(sizes) > len(owners) else owners)


def book_names(books: Books, comparisons: Sequence[Comparison]) -> list[Comparison]:
    return [Comparison(*SHARED_NAMES) if owner == SHARED else comparisons[owner] for owner in books.owners.tolist()]


def divide_bits(books: Books, bits: Floats, pairs: Ints) -> Floats:
    """What each comparison pays for its book: those that share one pay by their pairs."""
    return np.asarray(bits[books.numbers] * (pairs / np.bincount(books.numbers, pairs)[books.numbers]))
