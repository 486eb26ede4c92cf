"""Squared Euclidean distances from matrix products, a block of rows at a time.

‖a − b‖² = ‖a‖² + ‖b‖² − 2a·b is fast, but it cancels when a and b are much closer to each other
than to the origin. So the data are centred first, and the pairs still at risk are done directly.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from . import limits
from .arrays import Bools, Floats, Ints
from .notices import progress

BLOCK = 2**21  # distances held at once: 16 MB
CACHE = 2**17  # numbers worked on at once, where each takes several steps
FEW_COLUMNS = 4  # up to here, subtracting directly is as fast as a product
CANCELLED = 1e-4  # a distance below this share of ‖a‖² has lost four digits or more
EXACT_IN_FLOAT32, EXACT_IN_FLOAT64 = 2**24, 2**50  # the ‖a‖² up to which a·b is exact
NEAR_TIE = 1e-8  # relative differences below this could be the product's rounding

Exclude = int | Ints  # what is left out with a row: so many rows on each side, or its group


class Distances:
    """From each query to each row of `train`, to about 11 digits; exactly, for small integers."""

    def __init__(self, queries: Floats, train: Floats) -> None:
        limits.require_pairs(len(queries), len(train))
        self.queries, self.train = queries, train
        self.direct = self.exact = train.shape[1] <= FEW_COLUMNS
        if not self.direct:
            self._centre()

    def _centre(self) -> None:
        tables = [self.train] if self.queries is self.train else [self.train, self.queries]
        whole = all(_is_whole(x) for x in tables)
        middle = self.train[:: 1 + len(self.train) // 256].mean(axis=0)
        middle = np.rint(middle) if whole else middle
        norms = [cdist(x, middle[None], "sqeuclidean")[:, 0] for x in tables]
        # Every partial sum in a·b is at most ‖a‖‖b‖, so whole numbers with small enough norms
        # multiply without rounding. Pixels qualify even in float32, which is twice as fast.
        largest = max(norm.max() for norm in norms)
        self.exact = whole and largest < EXACT_IN_FLOAT64
        dtype = np.float32 if whole and largest < EXACT_IN_FLOAT32 else np.float64
        # A constant column, such as a corner pixel, adds nothing to a·b.
        varies = np.flatnonzero((self.train != middle).any(axis=0))
        centred = [np.empty((len(x), len(varies)), dtype) for x in tables]
        for x, out in zip(tables, centred, strict=True):
            for rows in cache_batches(*x.shape):
                out[rows] = x[rows].take(varies, axis=1) - middle[varies]
        self._b, self._a = centred[0], centred[-1]
        self._bb, self._aa = norms[0], norms[-1]

    def blocks(self, description: str = "Distances") -> Iterator[tuple[slice, Floats]]:
        """Each batch of query rows with its distances, which the caller may overwrite."""
        for rows in progress(row_batches(len(self.queries), len(self.train)), description):
            yield rows, self.block(rows)

    def block(self, rows: slice | Ints) -> Floats:
        """A new array of the distances from these query rows."""
        if self.direct:
            return cdist(self.queries[rows], self.train, "sqeuclidean")
        aa = self._aa[rows, None]
        if self._a is self._b and len(aa) == len(self._b):
            products = (self._b @ self._b.T)[rows]  # NumPy computes only half of a symmetric one
        else:
            products = self._a[rows] @ self._b.T
        products *= -2
        d2 = products.astype(np.float64, copy=False)
        d2 += self._bb
        d2 += aa
        if not self.exact:
            self._recompute(rows, d2, *where(d2 <= CANCELLED * aa))
        return d2

    def settle(self, rows: slice | Ints, d2: Floats, level: Floats) -> tuple[Ints, Ints]:
        """Make exact the distances that are within rounding of each row's `level`, or below it.

        Then equal distances compare equal, and unequal ones in their true order. Returns the
        row and the column of each in `d2`.
        """
        row, column = where(d2 <= level[:, None] * (1 + NEAR_TIE))
        if not self.exact:
            kept = np.isfinite(d2[row, column])  # a row that is left out must stay so
            self._recompute(rows, d2, row[kept], column[kept])
        return row, column

    def _recompute(self, rows: slice | Ints, d2: Floats, row: Ints, column: Ints) -> None:
        queries = self.queries[rows]
        origin = np.zeros((1, queries.shape[1]))
        for batch in cache_batches(len(row), queries.shape[1]):
            differences = queries[row[batch]] - self.train[column[batch]]
            d2[row[batch], column[batch]] = cdist(origin, differences, "sqeuclidean")[0]


def where(table: Bools) -> tuple[Ints, Ints]:
    """What `np.nonzero` gives for a matrix, but much faster."""
    return np.divmod(np.flatnonzero(table), table.shape[1])


def row_batches(n: int, width: int, most: int | None = None) -> list[slice]:
    """n rows in batches of at most `most`, each with about `BLOCK` distances to `width` others."""
    return _batches(n, min(max(16, BLOCK // width), most or max(n, 1)))


def cache_batches(n: int, width: int) -> list[slice]:
    """n rows of `width` numbers, in batches that stay in the processor's cache between steps."""
    return _batches(n, max(1, CACHE // width))


def _batches(n: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def _is_whole(x: Floats) -> bool:
    return all((np.rint(x[rows]) == x[rows]).all() for rows in cache_batches(*x.shape))


def squared_distances(queries: Floats, train: Floats) -> Floats:
    """The whole matrix, for data small enough to hold it."""
    return Distances(queries, train).block(slice(None))


def most_left_out(exclude: Exclude) -> int:
    """The most rows that are left out at once, counting the row itself."""
    return int(np.bincount(exclude).max()) if isinstance(exclude, np.ndarray) else 1 + 2 * exclude


def leave_out(
    d2: Floats, rows: slice | Ints, exclude: Exclude, column_of: Ints | None = None
) -> None:
    """Put each row infinitely far from itself, and from the rows that are left out with it.

    `exclude` counts those on each side, or is every row's group. `column_of[i]` is the column that
    holds row i, if the columns have been reordered.
    """
    if isinstance(exclude, np.ndarray):
        by_column = np.empty_like(exclude)
        by_column[slice(None) if column_of is None else column_of] = exclude
        np.copyto(d2, np.inf, where=exclude[rows, None] == by_column)
        return
    own = np.r_[rows][:, None]
    near = np.clip(own + np.arange(-exclude, exclude + 1), 0, d2.shape[1] - 1)
    np.put_along_axis(d2, near if column_of is None else column_of[near], np.inf, axis=1)
