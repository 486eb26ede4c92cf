"""The cut in the file that the fewest neighbours cross, after Chen and Zhang (2015)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.inputs import as_points
from .._core.reports import Report
from .pairs import joined_pairs
from .permutations import orderings, p_in_words, p_value
from .request import as_request

MARGIN = 20  # one cut in this many is omitted at each end, where counts are small and skewed
ROUNDING = 1e-13  # a variance below this share of the squared number of edges is zero


@dataclass(frozen=True, repr=False, eq=False)
class ChangePoint(Report):
    """`row` is the first row after the change.

    `curve[t]` is the deficit of edges across the cut just before row t, in standard deviations;
    NaN at the omitted cuts. `null` holds the curve's maximum for each random ordering.
    """

    row: int
    p_value: float
    curve: Floats
    null: Floats

    def _title(self) -> str:
        return f"The best cut is just before row {self.row} of {len(self.curve):,}"

    def _facts(self) -> dict[str, str]:
        return {
            "deficit of edges": (
                f"{self.curve[self.row]:.1f} standard deviations; "
                f"the best cut of a random order averages {self.null.mean():.1f}"
            ),
            "p-value": p_in_words(self.p_value, len(self.null)),
            "it does not say": "that the change is sudden, or that it is the only one",
        }


def find_change_point(
    x: Any = None,
    *,
    neighbours: Any = None,
    k: int = 10,
    metric: str = "auto",
    permutations: int = 999,
    seed: int | None = 0,
) -> ChangePoint:
    """Find where the rows before differ most from the rows after. Arguments are as in `check_iid`.

    The first and last N // 20 cuts are not tried. The p-value allows for having tried the others.
    """
    points = None if x is None else as_points(x, "x")
    graph, _, permutations, seed = as_request(points, neighbours, k, metric, permutations, seed)
    return scan(graph, permutations, seed)


def scan(neighbours: Ints, permutations: int, seed: int | None) -> ChangePoint:
    n = len(neighbours)
    cuts = slice(1 + n // MARGIN, n - n // MARGIN)
    mean, deviation = (moment[cuts] for moment in crossing_moments(neighbours))
    by_column = np.asfortranarray(neighbours)
    deficits = (
        (mean - crossings(by_column, position)[cuts]) / deviation
        for position in orderings(n, permutations, seed)
    )
    curve = np.full(n, np.nan)
    curve[cuts] = next(deficits)
    null = np.array([deficit.max() for deficit in deficits])
    row = int(np.nanargmax(curve))
    return ChangePoint(row, p_value(curve[row], null), curve, null)


def crossings(neighbours: Ints, position: Ints) -> Ints:
    """Entry t counts the edges with one end before position t and the other at or after it."""
    (n, k), far_end = neighbours.shape, position.take(neighbours.T)
    # An edge adds 1 at its earlier end and takes 1 away at its later end.
    either = k + np.bincount(far_end.ravel(), minlength=n)
    earlier = np.bincount(np.minimum(far_end, position, out=far_end).ravel(), minlength=n)
    return np.r_[0, np.cumsum(2 * earlier - either)[:-1]]


def crossing_moments(neighbours: Ints) -> tuple[Floats, Floats]:
    """The mean and deviation of `crossings` over all orderings; the deviation is inf where 0.

    The variance sums over pairs of edges, which share both rows, one row or none.
    """
    (n, k), edges = neighbours.shape, float(neighbours.size)
    t = np.arange(n, dtype=np.float64)
    one_crosses = 2 * t * (n - t) / (n * (n - 1))
    two_cross = one_crosses * 2 * (t - 1) * (n - t - 1) / max((n - 2) * (n - 3), 1)

    mutual, one_way = joined_pairs(neighbours)
    share_both = 4 * mutual.shape[1] + one_way.shape[1]
    degrees = k + np.bincount(neighbours.ravel(), minlength=n)
    share_one = np.square(degrees).sum() - 2 * share_both
    share_none = edges**2 - share_both - share_one

    mean = edges * one_crosses
    variance = one_crosses * (share_both + share_one / 2) + two_cross * share_none - mean**2
    return mean, np.sqrt(np.where(variance > ROUNDING * edges**2, variance, np.inf))
