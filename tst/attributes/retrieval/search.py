"""Exact nearest neighbours by cosine, a block at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# Rows of unit length, or zero: a NumPy array or a SciPy CSR matrix.
Vectors = Any


def nearest_rows(
    queries: Vectors, rows: Vectors, query_block: int = 256, row_block: int = 4096
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Each query's nearest row and its cosine. Of equally near rows, the first wins.

    Only one block of cosines is in memory at a time, whatever the sizes.
    """
    nearest = np.zeros(queries.shape[0], dtype=np.int64)
    cosines = np.full(queries.shape[0], -np.inf, dtype=np.float32)
    for first_query in range(0, queries.shape[0], query_block):
        part = slice(first_query, first_query + query_block)
        # Common words make nearly every cosine nonzero, so the queries are made dense, over
        # only the words that they use.
        used = np.unique(queries[part].indices) if sparse.issparse(queries) else slice(None)
        columns = queries[part][:, used].T
        columns = columns.toarray(order="C") if sparse.issparse(columns) else columns
        for first_row in range(0, rows.shape[0], row_block):
            block = rows[first_row : first_row + row_block][:, used] @ columns  # (row, query)
            best = block.max(axis=0)
            is_nearer = best > cosines[part]
            nearest[part][is_nearer] = block[:, is_nearer].argmax(axis=0) + first_row
            cosines[part][is_nearer] = best[is_nearer]
    return nearest, cosines
