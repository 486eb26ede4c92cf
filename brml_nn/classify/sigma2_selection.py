"""The choice of σ² by leave-one-out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core.arrays import Bools, Floats, Ints
from .._core.distances import Distances
from .._core.inputs import as_grid, as_labelled, as_priors, check_choice, check_positive
from .._core.notices import warn
from .._core.reports import Report, readable, readable_range, readable_within
from .fewest_errors import SAME_COST, Interval, fewest_errors
from .interpolation import losses_between, wrong_between
from .leave_one_out import as_exclude, method_name, warn_of_emptied_classes
from .sigma2_search import LeaveOneOut, Sweep

PER_DECADE = 10  # values of σ² in the scan
BEYOND = 1e7  # this far outside the scan, σ² is as good as 0 or ∞
CLOSE_LOSS = 1e-4  # relative: log losses closer than this are computed again, more precisely
INSIDE = 1e-6  # relative: how far to step in from a flip, where two classes tie


@dataclass(frozen=True, repr=False, eq=False)
class Sigma2Selection(Report):
    """`errors` (out of `n` rows) and mean `log_loss` are aligned with `grid`, which holds `best`.

    `intervals` lists the ranges of σ² found with the fewest errors. Under the balanced criterion
    they are those with the highest `balanced_accuracy`, the mean of the classes' recalls.
    """

    best: float
    grid: Floats
    errors: Ints
    log_loss: Floats
    intervals: list[Interval]
    n: int
    balanced_accuracy: Floats | None = None
    _method: str = "Leave-one-out"

    def _title(self) -> str:
        around = [(low, high) for low, high in self.intervals if low < self.best < high]
        best = readable_within(self.best, *around[0]) if around else readable(self.best)
        return f"{self._method} chooses σ² = {best}"

    def _facts(self) -> dict[str, str]:
        at = np.flatnonzero(self.grid == self.best)[0]
        ranges = [readable_range(low, high) for low, high in self.intervals]
        facts = {
            "errors there": f"{self.errors[at]} of {self.n:,}",
            "log loss there": f"{self.log_loss[at]:.4g}",
        }
        if self.balanced_accuracy is None:
            return facts | {"fewest errors for σ²": "; ".join(ranges)}
        recall = f"{self.balanced_accuracy[at]:.1%}"
        return facts | {"mean recall there": recall, "highest for σ²": "; ".join(ranges)}


def select_sigma2(
    xtrain: ArrayLike,
    trainlabels: ArrayLike,
    grid: ArrayLike | None = None,
    *,
    criterion: str = "errors",
    exclude: int = 0,
    groups: ArrayLike | None = None,
    priors: ArrayLike | Mapping[Any, float] | None = None,
) -> Sigma2Selection:
    """Choose the kernels' variance by leave-one-out. `textbook.leave_one_out_errors` is the idea.

    With a grid: the value with the fewest errors, then the least log loss. With none: find the
    ranges of σ² with the fewest errors, take the one that reaches the least log loss, and return
    its geometric middle, or its point of least log loss if it runs to 0 or ∞.

    xtrain : (N, D), a point in each row
    trainlabels : (N,)
    grid : the values of σ² to try; by default, every scale
    criterion : "errors"; "log_loss"; or "balanced", for the highest mean of the classes' recalls
    exclude : also leave out this many rows on each side of a row
    groups : (N,), to leave out a row's whole group with it, such as its speaker or its duplicates
    priors : as in `class_log_posterior`

    Returns `.best`; the `.errors` out of `.n` and the `.log_loss` at each value of `.grid`; and the
    `.intervals` with the fewest errors.

    >>> choice = nn.select_sigma2([0, 1, 2, 4, 7, 8, 9], list("aaabbbb"), [0.1, 1, 3, 100])
    >>> choice.best, choice.errors
    (3.0, array([1, 1, 1, 4]))
    """
    train, classes = as_labelled(xtrain, trainlabels)
    check_choice(criterion, "criterion", ["errors", "log_loss", "balanced"])
    left_out = as_exclude(exclude, groups, xtrain, len(train.values))
    given_priors = as_priors(priors, classes.labels)
    values = None if grid is None else as_grid(grid, check_positive)

    loo = LeaveOneOut(train.values, classes, left_out, given_priors, criterion == "balanced")
    by_errors = criterion != "log_loss"
    result = search_sigma2(loo, by_errors) if values is None else _on_grid(loo, values, by_errors)
    warn_of_emptied_classes(classes, left_out, train.index)
    return result


def _on_grid(loo: LeaveOneOut, grid: Floats, by_errors: bool) -> Sigma2Selection:
    sweep = loo.sweep(grid)
    cost, loss = loo.cost_of(sweep.wrong), sweep.log_loss
    fewest = cost <= cost.min() + SAME_COST
    eligible = fewest if by_errors else np.ones_like(fewest)
    close = eligible & (loss <= loss[eligible].min() * (1 + CLOSE_LOSS))
    if close.sum() > 1:
        loss[close] = loo.sweep(grid[close], precise=True).log_loss
    sort_keys = (grid, loss, ~fewest) if by_errors else (grid, cost, loss)  # the last comes first
    best = float(grid[np.lexsort(sort_keys)[0]])
    if grid.min() < grid.max() and best in (grid.min(), grid.max()):
        warn(
            f"The best sigma2, {best:g}, is at the edge of the grid, so a better one may lie "
            "beyond it. Widen the grid, or leave it out to search every scale."
        )
    runs = groupby(np.argsort(grid), key=lambda i: fewest[i])
    stretches = [grid[list(run)] for is_fewest, run in runs if is_fewest]
    intervals = [(float(stretch[0]), float(stretch[-1])) for stretch in stretches]
    return _result(loo, best, grid, sweep.wrong, loss, intervals)


def search_sigma2(loo: LeaveOneOut, by_errors: bool = True) -> Sigma2Selection:
    """The search with no grid, from arguments that are checked."""
    grid = _scan(loo.x)
    wider = loo.sweep(np.concatenate([[grid[0] / BEYOND], grid, [grid[-1] * BEYOND]]))
    intervals = fewest_errors(loo, wider)
    scan = Sweep._make(table[1:-1] for table in wider)

    best = _choose(loo, scan, intervals if by_errors else [(0, np.inf)])
    loss_at_best = loo.mean_loss(losses_between(loo, scan, np.array([best])))
    grid, order = np.unique(np.append(grid, best), return_index=True)
    wrong = np.vstack([scan.wrong, wrong_between(loo, scan, best)])[order]
    loss = np.append(scan.log_loss, loss_at_best)[order]
    return _result(loo, best, grid, wrong, loss, intervals)


def _scan(x: Floats) -> Floats:
    """Values of σ² from well below the distances between neighbours to well above the spread."""
    sample = x[:: 1 + len(x) // 200]
    to_nearest, spread = [], 0.0
    for _, r2 in Distances(sample, x).blocks():
        spread = max(spread, r2.mean(axis=1).max())
        to_nearest.extend(r2.min(axis=1, where=r2 > 0, initial=np.inf))
    if spread == 0:
        raise ValueError("Every row of xtrain is the same, so no sigma2 is better than another.")
    low, high = 1e-4 * np.quantile(to_nearest, 0.1, method="lower"), 100 * spread
    decades = np.log10(high) - np.log10(low)
    return np.geomspace(low, high, int(min(PER_DECADE * decades, 300)))


def _result(
    loo: LeaveOneOut, best: float, grid: Floats, wrong: Bools, loss: Floats, ranges: list[Interval]
) -> Sigma2Selection:
    errors, n = wrong.sum(axis=1, dtype=np.int64), len(loo.rows)
    recall = 1 - loo.cost_of(wrong) / n if loo.balanced else None
    return Sigma2Selection(best, grid, errors, loss, ranges, n, recall, method_name(loo.exclude))


def _choose(loo: LeaveOneOut, scan: Sweep, intervals: list[Interval]) -> float:
    """The middle of the interval that reaches the least log loss or, if unbounded, that point."""
    is_bounded = np.array([low > 0 and high < np.inf for low, high in intervals])
    middles = np.array([math.sqrt(low) * math.sqrt(high) for low, high in intervals])
    if is_bounded.tolist() == [True]:
        return float(middles[0])

    # The loss is smooth, so on an interval it is least at an end or at the foot of a dip.
    ends = np.array([_searched(interval, scan.grid) for interval in intervals])
    lows, highs = ends[:, [0]], ends[:, [1]]
    slope = np.diff(scan.log_loss.astype(np.float32))  # float32 hides rounding on a plateau
    is_dip = (slope[:-1] < 0) & (slope[1:] >= 0)
    overlaps = ((lows < scan.grid[2:]) & (highs > scan.grid[:-2])).any(axis=0)
    precise = not is_bounded.all()  # or else the loss only ranks the intervals
    feet = [_foot(loo, scan, dip, precise) for dip in np.flatnonzero(is_dip & overlaps).tolist()]
    points = np.append(ends, feet)
    interval, inside = np.nonzero((lows <= points) & (points <= highs))
    points = points[inside]

    choices = np.where(is_bounded[interval], middles[interval], points)
    loss = loo.mean_loss(losses_between(loo, scan, points))
    close = loss <= loss.min() * (1 + CLOSE_LOSS)
    if len(set(choices[close])) > 1:
        loss[close] = loo.sweep(points[close], precise=True).log_loss
    return float(choices[loss.argmin()])


def _searched(interval: Interval, grid: Floats) -> Interval:
    """The interval, cut to the grid's range where it is unbounded, and clear of its flips."""
    low, high = interval[0] * (1 + INSIDE), interval[1] * (1 - INSIDE)
    low = low or min(grid[0], high)
    return low, max(low, high if high < np.inf else grid[-1])


def _foot(loo: LeaveOneOut, scan: Sweep, dip: int, precise: bool) -> float:
    """The σ² of least log loss between the scan's values `dip` and `dip + 2`.

    A polynomial through the smooth curve finds it to about eight digits in one pass over the
    distances, where a step-by-step minimiser would need a dozen.
    """

    def log_loss(log_grid: Floats) -> Floats:
        grid = np.exp(log_grid)
        losses = loo.sweep(grid, precise).losses if precise else losses_between(loo, scan, grid)
        return loo.mean_loss(losses)

    curve = np.polynomial.Chebyshev.interpolate(log_loss, 10, np.log(scan.grid[[dip, dip + 2]]))
    t = np.clip([*curve.deriv().roots().real, *curve.domain], *curve.domain)
    return float(np.exp(t[curve(t).argmin()]))
