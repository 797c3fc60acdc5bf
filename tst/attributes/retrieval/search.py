"""Exact nearest neighbours by cosine, a block at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# Rows of unit length, or zero: a NumPy array or a SciPy CSR matrix.
Vectors = Any


def nearest_rows(
    queries: Vectors, rows: Vectors, query_block: int = 256, row_block: int = 16384
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Each query's nearest row and its cosine. Of equally near rows, the first wins.

    Only one block of cosines is in memory at a time, whatever the sizes.
    """
    nearest = np.zeros(queries.shape[0], dtype=np.int64)
    cosines = np.full(queries.shape[0], -np.inf, dtype=np.float32)
    for first_row in range(0, rows.shape[0], row_block):
        columns = rows[first_row : first_row + row_block].T
        if sparse.issparse(columns):
            columns = columns.tocsr()
        for first_query in range(0, queries.shape[0], query_block):
            part = slice(first_query, first_query + query_block)
            block = queries[part] @ columns  # (query, row)
            if sparse.issparse(block):
                block = block.toarray()
            best = block.max(axis=1)
            is_nearer = best > cosines[part]
            nearest[part] = np.where(is_nearer, block.argmax(axis=1) + first_row, nearest[part])
            cosines[part] = np.where(is_nearer, best, cosines[part])
    return nearest, cosines
