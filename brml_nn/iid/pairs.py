"""The graph as pairs of rows, on which the counts for each random order are quicker."""

import numpy as np
from scipy.sparse import csr_array

from .._core.arrays import Ints


def pair_codes(neighbours: Ints) -> Ints:
    """The number i·N + j for each edge between rows i < j. An edge and its reverse share it."""
    n = len(neighbours)
    rows = np.arange(n, dtype=np.int64)[:, None]
    return np.minimum(rows, neighbours) * n + np.maximum(rows, neighbours)


class Pairs:
    """The pairs of rows that edges join. Two rows that list each other are one pair of two edges.

    Pair p joins rows `first[p]` and `second[p]` by `n_edges[p]` edges. `degrees[i]` counts the
    edges at row i, in both directions. In each method, row i is put at `position[i]`.
    """

    def __init__(self, neighbours: Ints) -> None:
        self.n, k = neighbours.shape
        codes, self.n_edges = np.unique(pair_codes(neighbours), return_counts=True)
        self.first, self.second = np.divmod(codes, self.n)
        self.degrees = k + np.bincount(neighbours.ravel(), minlength=self.n)
        entries = (self.n_edges.astype(np.int32), np.zeros(len(codes), np.int32), [0, len(codes)])
        self._sparse_row = csr_array(entries, shape=(1, self.n))

    def gap_counts(self, position: Ints) -> Ints:
        """Entry d counts the edges whose ends are d apart."""
        gaps, other_end = self._ends(position)
        gaps -= other_end
        return self._count_edges(np.abs(gaps, out=gaps))

    def crossings(self, position: Ints) -> Ints:
        """Entry t counts the edges with one end before position t and the other at or after it."""
        earlier_ends = self._count_edges(np.minimum(*self._ends(position)))
        all_ends = np.empty_like(self.degrees)
        all_ends[position] = self.degrees
        later_ends = all_ends - earlier_ends
        # Along the file, an edge starts to cross at its earlier end and stops at its later end.
        change = earlier_ends - later_ends
        return change.cumsum() - change

    def _ends(self, position: Ints) -> tuple[np.ndarray, np.ndarray]:
        # For speed: more small integers fit in the cache, and "wrap" skips a check of each index.
        compact = position.astype(np.int32)
        return compact.take(self.first, mode="wrap"), compact.take(self.second, mode="wrap")

    def _count_edges(self, value_of_pair: np.ndarray) -> Ints:
        """`np.bincount(value_of_pair, self.n_edges, self.n)`, in half the time.

        A sparse row adds up the entries that share a column.
        """
        self._sparse_row.indices[:] = value_of_pair
        return self._sparse_row.toarray()[0]
