"""The ranges of σ² with the fewest leave-one-out errors.

As σ² grows, a row's prediction sometimes *flips* from right to wrong, or back. So the number of
errors is a staircase. A sweep places each flip between two values of its grid, and bisection then
narrows down those flips that could be at the edge of a lowest stair.
"""

import numpy as np

from .._core.arrays import Bools, Floats
from .sigma2_search import LeaveOneOut, Sweep

PRECISION = 1e-11  # relative, of a flip's σ²
SAME_FLIP = 1e-9  # relative: flips closer than this are one event, as in symmetric data
SAME_COST = 1e-8  # in errors, which need not be whole once classes are weighted

Interval = tuple[float, float]


def fewest_errors(loo: LeaveOneOut, sweep: Sweep) -> list[Interval]:
    """The ranges of least cost, from the sweep of a grid that rises from nearly 0 to nearly ∞."""
    grid, wrong = sweep.grid, sweep.wrong
    value, rows = np.nonzero(wrong[1:] != wrong[:-1])
    brackets = np.column_stack([grid[value], grid[value + 1]])
    steps = np.where(wrong[value + 1, rows], 1, -1) * loo.cost[rows]
    while True:
        low, high = brackets.T
        todo = _could_matter(low, steps) & (high > low * (1 + PRECISION))
        if not todo.any():
            return _lowest_stairs(np.sqrt(low) * np.sqrt(high), steps)
        brackets[todo] = loo.bisect(rows[todo], brackets[todo], steps[todo] > 0)


def _could_matter(low: Floats, steps: Floats) -> Bools:
    """For each flip, could the least cost be reached in its bracket, which begins at `low`?"""
    bracket = np.unique(low, return_inverse=True)[1]
    cost_after = np.cumsum(np.bincount(bracket, steps))
    # At best, every step down in a bracket comes before every step up.
    at_best = cost_after - np.bincount(bracket, np.maximum(steps, 0))
    return at_best[bracket] <= cost_after.min(initial=0) + SAME_COST


def _lowest_stairs(flips: Floats, steps: Floats) -> list[Interval]:
    """The lowest stretches of a staircase that rises by `steps[i]` at `flips[i]`."""
    order = np.argsort(flips)
    flips, steps = flips[order], steps[order]
    ends_event = np.diff(np.log(flips), append=np.inf) > SAME_FLIP
    heights = np.concatenate([[0], np.cumsum(steps)[ends_event]])
    edges = np.concatenate([[0], flips[ends_event], [np.inf]])
    is_lowest = heights <= heights.min() + SAME_COST
    ends = edges[np.flatnonzero(np.diff(is_lowest, prepend=False, append=False))]
    return [(low, high) for low, high in ends.reshape(-1, 2).tolist()]
