"""Columns that say where a row is in the file, and so make nearby rows alike."""

import numpy as np
from scipy.special import gammaln

from .._core.arrays import Floats, Ints
from .._core.inputs import Points
from .._core.notices import warn

# A column of IID values goes up about as often as down. Ten steps one way have chance 2/11!.
ONE_WAY, FEWEST_STEPS = 0.95, 10


def warn_of_counters(points: Points, within: Ints | None = None) -> None:
    x = points.values
    up, down = (x[1:] > x[:-1]).sum(axis=0), (x[1:] < x[:-1]).sum(axis=0)
    one_way = np.maximum(up, down) >= np.maximum(ONE_WAY * (up + down), FEWEST_STEPS)
    for j in np.flatnonzero((up == 0) != (down == 0)):
        one_way[j] |= _too_many_orders(x[:, j])
    if within is not None:  # a column that only repeats the label is allowed for
        first = np.unique(within, return_index=True)[1][within]
        one_way[one_way] = (x[:, one_way] != x[:, one_way][first]).any(axis=0)
    if names := [points.names[j] if points.names else j for j in np.flatnonzero(one_way).tolist()]:
        listed = ", ".join(map(repr, names[:5])) + (", …" if len(names) > 5 else "")
        warn(
            f"The values in column{'s' * (len(names) > 1)} {listed} of x run one way down the "
            "file, as a row number or a time does. That alone can make the test reject. Drop "
            "such columns to test the others."
        )


def _too_many_orders(column: Floats) -> bool:
    """A sorted column of a few values takes few steps, yet may be as unlikely as ten."""
    repeats = np.unique(column, return_counts=True)[1]
    return gammaln(len(column) + 1) - gammaln(repeats + 1).sum() > gammaln(FEWEST_STEPS + 2)
