"""Leave-one-out for soft nearest neighbours, as a function of σ²."""

from typing import NamedTuple

import numpy as np

from .._core import limits
from .._core.arrays import Bools, Floats, Ints
from .._core.distances import Exclude, cache_batches, row_batches
from .._core.inputs import Classes
from .._core.threads import in_threads
from .binned_sums import BinnedSums
from .class_distances import ClassDistances, DistancesByClass, normalise_logs
from .leave_one_out import has_a_classmate
from .parzen import kernels

BATCH = 200  # rows that one thread takes at a time
HALVINGS = 3  # of a bracket, each time that its row's distances are computed
FEW_VALUES, FEW_ROWS = 2, 100  # up to here, binning saves less than it costs
TERMS, PRECISE_TERMS = 5, 10  # of the binned sums: for about six digits, and for eleven
FEWEST_PARTS, ROWS_PER_PART = 6, 300  # how many classes get a histogram of their own
ROUNDING = 2e-11  # in a sum of up to 100,000 kernels


class Sweep(NamedTuple):
    """At each σ² of a grid, which rows are misclassified, and each row's log loss."""

    grid: Floats
    wrong: Bools  # grid × rows
    margins: Floats  # grid × rows, as in `_estimate`
    losses: Floats  # grid × rows; 0 for a row that is not predictable
    log_loss: Floats  # their mean

    @property
    def errors(self) -> Ints:
        return self.wrong.sum(axis=1, dtype=np.int64)


class LeaveOneOut:
    """Classifies each row of `x` from the others, at any σ².

    exclude : what is left out with a row
    balanced : make an error cost more in a smaller class, so that each class counts alike
    rows : those that take a turn at being left out; by default, all
    """

    def __init__(
        self,
        x: Floats,
        classes: Classes,
        exclude: Exclude = 0,
        priors: Floats | None = None,
        balanced: bool = False,
        rows: Ints | None = None,
    ) -> None:
        self.x, self.exclude, self.priors, self.balanced = x, exclude, priors, balanced
        self.rows = np.arange(len(x)) if rows is None else rows
        n = len(self.rows)
        limits.require_pairs(n, len(x))
        self.truth = classes.codes[self.rows]
        sizes = np.bincount(self.truth)
        self.cost = sizes.mean() / sizes[self.truth] if balanced else np.ones(n)
        # The log loss leaves out the rows whose own class has no chance at any σ².
        self.predictable = has_a_classmate(classes, exclude)[self.rows]
        if priors is not None:
            self.predictable &= priors[self.truth] > 0
        self._by_class = DistancesByClass(x, x, classes, exclude)

    def _block(self, some: slice | Ints) -> ClassDistances:
        """The distances from some of the left-out rows."""
        block = self._by_class[self.rows[some]]
        if self.priors is not None and 0 in self.priors and 0 in block.counts @ self.priors:
            raise ValueError("Leaving out empties every class whose prior is above 0.")
        return block

    def log_posterior(self, sigma2: float) -> Floats:
        """Rows × classes: log p(c | x) for each row when it is left out."""
        batches = row_batches(len(self.rows), len(self.x), BATCH)
        scores = [self._block(batch).log_joint(sigma2, self.priors) for batch in batches]
        return normalise_logs(np.concatenate(scores))

    def cost_of(self, wrong: Bools) -> Floats:
        """The cost of the errors in each row of `wrong`: their number, unless `balanced`."""
        return np.array([self.cost[misclassified].sum() for misclassified in wrong])

    def mean_loss(self, losses: Floats) -> Floats:
        """The mean of each row of `losses`, over the left-out rows that are predictable."""
        return (losses / max(self.predictable.sum(), 1)).sum(axis=1)

    def bisect(self, some: Ints, brackets: Floats, wrong_above: Bools) -> Floats:
        """Narrow each row's bracket (low, high), within which its prediction changes."""

        def narrow(batch: slice) -> Floats:
            block, truth = self._block(some[batch]), self.truth[some[batch]]
            low, high = brackets[batch].T
            for _halving in range(HALVINGS):
                middle = np.sqrt(low) * np.sqrt(high)
                winners, _ = block.classify(middle, self.priors)
                is_above = (winners != truth) == wrong_above[batch]
                low, high = np.where(is_above, [low, middle], [middle, high])
            return np.column_stack([low, high])

        batches = row_batches(len(some), len(self.x), BATCH)
        return np.concatenate(in_threads(narrow, batches, "Leave-one-out"))

    def sweep(self, grid: Floats, precise: bool = False, some: Ints | None = None) -> Sweep:
        """Try every σ² in one pass, on `some` of the left-out rows or on all.

        The errors are always exact; `precise` is for the log loss.
        """
        some = np.arange(len(self.rows)) if some is None else some
        worth_binning = len(grid) > FEW_VALUES and len(self.x) > FEW_ROWS
        binned = BinnedSums(grid, PRECISE_TERMS if precise else TERMS)
        shape = len(some), len(grid)
        wrong, margins, losses = np.empty(shape, bool), np.zeros(shape), np.empty(shape)

        def fill(batch: slice) -> None:
            block, truth = self._block(some[batch]), self.truth[some[batch]]
            is_wrong, margin, loss = wrong[batch], margins[batch], losses[batch]
            if worth_binning:
                for few in cache_batches(len(truth), len(self.x) + len(grid)):
                    margin[few], loss[few] = _estimate(block[few], truth[few], self.priors, binned)
            is_wrong[:] = margin < 0

            # What the bins left undecided is computed in full.
            pairs = np.argwhere(margin == 0)
            for few in cache_batches(len(pairs), len(block.sizes)):
                row, value = pairs[few].T
                winners, scores = block.classify(grid[value], self.priors, row)
                is_wrong[row, value] = winners != truth[row]
                loss[row, value] = -normalise_logs(scores)[np.arange(len(row)), truth[row]]

        in_threads(fill, row_batches(len(some), len(self.x), BATCH), "Leave-one-out")
        losses[~self.predictable[some]] = 0
        return Sweep(grid, wrong.T, margins.T, losses.T, self.mean_loss(losses.T))


def _estimate(
    block: ClassDistances, truth: Ints, priors: Floats | None, binned: BinnedSums
) -> tuple[Floats, Floats]:
    """From binned sums, two tables of rows × grid: the margin and the log loss.

    The margin is the least by which the log probability of a row's own class is surely above that
    of the best other class or, if negative, below it. It is 0 where the bins can't decide.
    """
    own = np.arange(len(truth)), truth
    n_columns, n_classes = block.r2.shape[1], len(block.sizes)
    weights = block.weights(priors)
    least = np.where(weights > 0, block.to_nearest, np.inf)
    to_own = least[own]

    # Part 0 of a row is its own class, and the next parts are the nearest other classes. The last
    # part pools all that remain, so that many classes cost no more than a few.
    n_parts = min(n_classes, max(FEWEST_PARTS, n_columns // ROWS_PER_PART))
    least[own] = -1
    nearest_classes = np.argsort(least, axis=1)[:, :n_parts]
    parts = np.full(least.shape, n_parts - 1, dtype=np.int32)
    np.put_along_axis(parts, nearest_classes, np.arange(n_parts), axis=1)
    to_other, to_pool = np.take_along_axis(least, nearest_classes[:, [1, -1]], axis=1).T

    # The other classes share one shift, so that their sums can be compared and added as they are.
    shifts = np.minimum(to_other[:, None], block.to_nearest)
    shifts[own] = to_own
    sums = binned(
        block.excess(shifts), block.by_column(weights), block.by_column(parts), block.farthest
    )

    # The best class in the pool has at least the pool's mean. It has at most the whole pool, and
    # at most what it would have with every member as near as the pool's nearest.
    best_apart, pool = sums[:, 1:-1].max(axis=1, initial=0), sums[:, -1]
    pool_excess = np.subtract(to_pool, to_other, out=to_pool.copy(), where=to_other < np.inf)
    nearest_kernel = kernels(np.outer(pool_excess, np.ones(len(binned.grid))), binned.grid)
    heaviest = (weights * block.sizes).max()
    at_least = np.maximum(best_apart, pool / (n_classes - n_parts + 1))
    at_most = np.maximum(best_apart, np.minimum(pool, heaviest * nearest_kernel))

    total = n_columns * weights.max() / weights[weights > 0].min()
    doubt = 2 * binned.error(block.farthest, total) + ROUNDING
    with np.errstate(all="ignore"):
        log_own = np.log(sums[:, 0]) + (to_other - to_own)[:, None] / binned.grid / 2
        above, below = np.log(at_most) + doubt, np.log(at_least) - doubt
        margin = np.select([log_own > above, log_own < below], [log_own - above, log_own - below])
        loss = np.logaddexp(0, np.log(sums[:, 1:].sum(axis=1)) - log_own)
    return margin, loss
