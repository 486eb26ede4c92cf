"""Rows that are exactly equal, found by sorting their bytes."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints

SAMPLE = 1000  # rows that `once_each` looks at, to see whether many repeat


class DistinctRows(NamedTuple):
    """Rows grouped by value. Those equal to `points[p]` are `rows[first[p]:][:size[p]]`."""

    points: Floats
    rows: Ints
    first: Ints
    size: Ints

    def row_of_point(self) -> Ints:
        """For each of the `points`, the first row that equals it."""
        return self.rows[self.first]

    def point_of_row(self) -> Ints:
        """For each row, which of the `points` it equals."""
        point = np.empty_like(self.rows)
        point[self.rows] = np.repeat(np.arange(len(self.size)), self.size)
        return point


def group_duplicates(x: Floats) -> DistinctRows:
    """−0.0 and 0.0 have different bytes. To be sure that they count as equal, pass `x + 0.0`."""
    x = np.ascontiguousarray(x)
    row_bytes = x.view(f"V{x.shape[1] * x.itemsize}").ravel()
    rows = np.argsort(row_bytes, kind="stable")
    ordered = x[rows]
    differs_from_previous = (ordered[1:] != ordered[:-1]).any(axis=1)
    first = np.flatnonzero(np.r_[True, differs_from_previous])
    points = ordered if len(first) == len(x) else ordered[first]  # spares a large copy
    return DistinctRows(points, rows, first, np.diff(first, append=len(x)))


def once_each(x: Floats) -> tuple[Floats, Ints | slice]:
    """`points` and `index` such that `points[index]` is `x`, so that a repeated row is done once.

    If a sample shows few repeats, then sorting would cost more than it saves, and `points` is `x`.
    """
    if len(x) > SAMPLE:
        sample = x[np.random.default_rng(0).choice(len(x), SAMPLE, replace=False)]
        if len(group_duplicates(sample).points) < 0.9 * SAMPLE:
            distinct = group_duplicates(x)
            return distinct.points, distinct.point_of_row()
    return x, slice(None)
