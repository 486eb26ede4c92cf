"""The graph as pairs of rows, laid out to count the gaps of many orderings quickly."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from .._core.arrays import Ints

BATCH_BYTES = 16  # NumPy looks up this many adjacent bytes as quickly as one number


def joined_pairs(neighbours: Ints) -> tuple[Ints, Ints]:
    """Pairs in which each row lists the other, and the rest. Each has shape (2, pairs)."""
    n = len(neighbours)
    rows = np.arange(n, dtype=np.int64)[:, None]
    codes = np.minimum(rows, neighbours) * n + np.maximum(rows, neighbours)
    codes, edges = np.unique(codes, return_counts=True)
    ends = np.stack(np.divmod(codes, n))
    return ends.compress(edges == 2, axis=1), ends.compress(edges == 1, axis=1)


def batch_size(n: int) -> int:
    return BATCH_BYTES // narrow(n).itemsize


def gap_counter(neighbours: Ints) -> Callable[[Ints], Iterator[Ints]]:
    """A quicker `gap_counts`, for each row of a batch of positions. For one thread at a time.

    Most edges are mutual, and those are measured once. One look-up serves the whole batch.
    """
    n, (mutual, one_way) = len(neighbours), joined_pairs(neighbours)
    first, second = np.hstack([mutual, one_way])
    edges = np.repeat(np.array([2, 1], np.int32), [mutual.shape[1], one_way.shape[1]])
    # A sparse row adds up the entries that share a column, sooner than np.bincount would.
    columns, extent = np.zeros(len(edges), np.int32), np.array([0, len(edges)], np.int32)
    tally = csr_array((edges, columns, extent), shape=(1, n))

    def counts(positions: Ints) -> Iterator[Ints]:
        table = positions.T.astype(narrow(n), order="C")
        gaps = table.take(first, axis=0)
        gaps -= table.take(second, axis=0)
        for column in np.abs(gaps, out=gaps).T:
            tally.indices[:] = column
            yield tally.toarray()[0]

    return counts


def narrow(n: int) -> np.dtype:
    """The smallest type that holds the gaps of n rows."""
    return np.dtype(np.int16 if n <= 2**15 else np.int32)
