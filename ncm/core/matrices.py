"""Sparse matrices of counts, and their rows in a form that kernels take."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.core.arrays import Floats, Ints


class Rows(NamedTuple):
    """A sparse matrix, for kernels."""

    offsets: Ints
    columns: Ints
    values: Floats


def rows_of(matrix: sparse.csr_array) -> Rows:
    return Rows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32))


def count_matrix(rows: Ints, columns: Ints, shape: tuple[int | None, int | None] = (None, None)) -> sparse.csr_array:
    height, width = (
        size or int(numbers.max(initial=0)) + 1 for size, numbers in zip(shape, (rows, columns), strict=True)
    )
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=(height, width))


def cells_of(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    """Zero for a cell outside the matrix."""
    inside = (rows < matrix.shape[0]) & (columns >= 0) & (columns < matrix.shape[1])
    found = np.zeros(len(rows))
    if inside.any():
        matrix.sum_duplicates()
        found[inside] = matrix[rows[inside], columns[inside]]
    return found
