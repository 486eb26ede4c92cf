"""Leave-one-out for soft nearest neighbours, as a function of σ²."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .._core import limits
from .._core.arrays import Bools, Floats, Ints
from .._core.distances import Distances
from .._core.inputs import Classes
from .class_distances import ClassDistances, class_distances, normalise
from .leave_one_out import Exclude, has_a_classmate

KEPT_DISTANCES = 2**22  # up to 32 MB are kept between passes; more are computed again
PER_DECADE = 10
SAME_FLIP = 1e-9  # in log σ²: flips closer than this are one event, as in symmetric data

SAME_COST = 1e-8  # in errors, which need not be whole once classes are weighted

Interval = tuple[float, float]


@dataclass(frozen=True)
class Sweep:
    """The outcome at each σ² of a grid, and every change of verdict found between them."""

    wrong: Bools  # grid × rows
    log_loss: Floats
    flips: Floats  # the σ² at which some row's verdict changes, in order
    steps: Floats  # what that adds to the cost: plus or minus the row's own

    @property
    def errors(self) -> Ints:
        return self.wrong.sum(axis=1, dtype=np.int64)

    def fewest_errors(self) -> list[Interval]:
        """The ranges of σ² with the fewest errors, for a sweep whose ends stand for 0 and ∞."""
        last = np.diff(np.log(self.flips), append=np.inf) > SAME_FLIP
        level = np.concatenate([[0], np.cumsum(self.steps)[last]])
        edges = np.concatenate([[0], self.flips[last], [np.inf]])
        change = np.flatnonzero(np.diff(level <= level.min() + SAME_COST, prepend=0, append=0))
        return [(float(edges[a]), float(edges[b])) for a, b in change.reshape(-1, 2)]


class LeaveOneOut:
    def __init__(
        self,
        x: Floats,
        classes: Classes,
        exclude: Exclude = 0,
        priors: Floats | None = None,
        balanced: bool = False,
    ) -> None:
        """`balanced` makes an error cost more in a smaller class, so each class counts alike."""
        limits.require_pairs(len(x), len(x))
        self.x, self.classes, self.exclude = x, classes, exclude
        self.nearest_distance = np.full(len(x), np.nan)
        self.priors, self.balanced = priors, balanced
        share = classes.counts.mean() / classes.counts if balanced else np.ones(len(classes.counts))
        self.cost = share[classes.codes]
        self.predictable = has_a_classmate(classes, exclude)
        if priors is not None:
            self.predictable &= priors[classes.codes] > 0
        self._kept = list(self._compute()) if len(x) ** 2 <= KEPT_DISTANCES else None

    def _compute(self) -> Iterable[tuple[slice, ClassDistances]]:
        for rows, block in class_distances(self.x, self.x, self.classes, self.exclude):
            self.nearest_distance[rows] = block.least.min(axis=1)
            if self.priors is not None and not (block.counts @ self.priors).all():
                raise ValueError("Leaving out empties every class whose prior is above 0.")
            yield rows, block.sorted()

    def blocks(self) -> Iterable[tuple[slice, ClassDistances]]:
        return self._kept or self._compute()

    def cost_of(self, wrong: Bools) -> Floats:
        return np.array([self.cost[misread].sum() for misread in wrong])

    def search_grid(self) -> Floats:
        """From well below the distances between neighbours to well above the data's spread."""
        sample = self.x[:: 1 + len(self.x) // 200]
        low, high = [], 0.0
        for _, d2 in Distances(sample, self.x).blocks():
            high = max(high, 100 * d2.mean(axis=1).max())
            low.extend(d2.min(axis=1, where=d2 > 0, initial=np.inf))
        if high == 0:
            raise ValueError(
                "Every row of xtrain is the same, so no sigma2 is better than another."
            )
        start = 1e-4 * np.quantile(low, 0.1, method="lower")
        size = int(min(PER_DECADE * (np.log10(high) - np.log10(start)), 300))
        return np.geomspace(start, high, size)

    def sweep(self, grid: Floats, find_flips: bool = False) -> Sweep:
        """Score every σ² from one computation of the distances. To find flips, `grid` ascends."""
        wrong = np.empty((len(grid), len(self.x)), dtype=bool)
        loss = np.zeros(len(grid))
        flips, steps = [np.empty(0)], [np.empty(0)]
        for rows, block in self.blocks():
            truth, counted = self.classes.codes[rows], self.predictable[rows]
            scores = np.array([block.scores(sigma2, self.priors) for sigma2 in grid])
            wrong[:, rows] = block.winners(scores, grid[:, None, None], self.priors) != truth
            with np.errstate(over="ignore"):
                loss -= normalise(scores)[:, np.arange(len(truth)), truth].sum(
                    axis=1, where=counted
                )
            step = np.subtract(wrong[1:, rows], wrong[:-1, rows], dtype=np.int64)
            if find_flips and step.any():
                at, row = step.nonzero()
                flips.append(
                    _flips(
                        block[row], truth[row], grid[at], grid[at + 1], step[at, row], self.priors
                    )
                )
                steps.append(step[at, row] * self.cost[rows][row])
        order = np.argsort(np.concatenate(flips))
        mean_loss = loss / max(self.predictable.sum(), 1)
        return Sweep(wrong, mean_loss, np.concatenate(flips)[order], np.concatenate(steps)[order])


def _flips(
    block: ClassDistances,
    truth: Ints,
    low: Floats,
    high: Floats,
    steps: Ints,
    priors: Floats | None,
) -> Floats:
    """For each row, the σ² between `low` and `high` at which its verdict changes."""
    from scipy.optimize.elementwise import find_root  # slow to import, and needed only here

    bracket = np.log(low), np.log(high)

    def margin(log_sigma2: Floats, row: Ints) -> Floats:
        part, sigma2 = block[row], np.exp(log_sigma2)[:, None]
        scores = part.scores(sigma2, priors)
        sign = np.where(part.winners(scores, sigma2, priors) == truth[row], 1, -1)
        # At the ends, trust the sweep: near a tie, rounding could leave no change to find.
        sign = np.select(
            [log_sigma2 == end[row] for end in bracket], [steps[row], -steps[row]], sign
        )
        top = np.sort(scores, axis=1)
        return sign * np.clip(top[:, -1] - top[:, -2], 1e-100, 1e100)

    tolerances = {"xatol": 1e-12, "xrtol": 1e-15, "fatol": 0.0}
    return np.exp(
        find_root(margin, bracket, args=(np.arange(len(truth)),), tolerances=tolerances).x
    )
