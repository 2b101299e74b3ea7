"""The bits of draws from tables that learn as they go: Pitman-Yor processes.

After n draws of k outcomes, a table gives one that it has seen c times the probability (c - d) / (n + θ), and a new one
(θ + dk) / (n + θ). What is new is then named by another table, or spelt out. The total does not depend on the order, so
counts are enough to work it out. All tables of one kind in a codebook share the best θ and d of these.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from ncm.core.arrays import Flags, Floats, Ints, pack_all, unpack_all
from ncm.core.hashing import mix_all, number_keys, tally

STRENGTHS = np.array([0, 1 / 8, 1 / 2, 2, 8, 32, 128, 512])[:, None, None]
DISCOUNTS = (np.arange(1, 16, 2) / 16)[None, :, None]


class Lengths(NamedTuple):
    """The running total of each codebook."""

    bits: Floats

    def add(self, books: Ints, bits: Floats | Ints | float) -> None:
        self.bits[:] += np.bincount(books, np.broadcast_to(bits, books.shape), len(self.bits))

    def draw(self, books: Ints, tables: Ints | int, outcomes: Ints | Flags, counts: Ints | None = None) -> Ints:
        """Add the draws from one kind of table, and return a row for each outcome that was new to its table."""
        if not len(books):
            return np.empty(0, np.int64)
        keys = mix_all(books.astype(np.int64), np.broadcast_to(tables, books.shape).astype(np.int64))
        cells, news = number_keys(mix_all(keys, outcomes.astype(np.int64)))
        repeats, (numbers, firsts) = np.bincount(cells, counts), number_keys(keys[news])
        used, owners = np.unique(books[news], return_inverse=True)
        draws, kinds = np.bincount(numbers, repeats), np.bincount(numbers)
        terms = (
            (owners[firsts], draws, lambda n: _log_rising(STRENGTHS + 1, n)),
            (owners[firsts], kinds, lambda k: -_log_rising(STRENGTHS / DISCOUNTS + 1, k) - k * np.log(DISCOUNTS)),
            (owners, repeats, lambda c: -_log_rising(1 - DISCOUNTS, c)),
        )
        nats = np.zeros((STRENGTHS.size, DISCOUNTS.size, len(used)))
        for holders, sizes, term in terms:
            distinct, times = tally(pack_all(holders, sizes.astype(np.int64)))
            order = np.argsort(distinct)
            own, sizes = unpack_all(distinct[order])
            nats += np.add.reduceat(term(sizes - 1) * times[order], np.searchsorted(own, np.arange(len(used))), axis=2)
        self.add(used, nats.min(axis=(0, 1)) / np.log(2) + np.log2(STRENGTHS.size * DISCOUNTS.size))
        return news

    def draw_in_two(
        self,
        books: Ints,
        contexts: Ints,
        tables: Ints,
        outcomes: Ints,
        is_single: Flags | None = None,
        counts: Ints | None = None,
    ) -> Ints:
        """Draw from the tables of some contexts, and what is new to a table from one for its whole context.

        That second one is left out where the first `is_single` in its context.
        """
        news = self.draw(books, pack_all(contexts, tables), outcomes, counts)
        alone = np.zeros(len(news), bool) if is_single is None else is_single[news]
        others = news[~alone]
        return np.append(news[alone], others[self.draw(books[others], contexts[others], outcomes[others])])

    def draw_numbers(self, books: Ints, tables: Ints | int, numbers: Ints) -> None:
        """Add draws of numbers from 1. A new one is in Elias's gamma code."""
        news = self.draw(books, tables, numbers)
        self.add(books[news], gamma_bits(numbers[news]))


def gamma_bits(numbers: Ints) -> Ints:
    return np.asarray(2 * np.frexp(numbers)[1] - 1, np.int64)


def _log_rising(first: Floats, factors: Ints) -> Floats:
    """Give the logarithm of first · (first + 1) · …, with so many factors."""
    return np.asarray(gammaln(first + factors) - gammaln(first))
