"""Distances grouped by class, computed once and then scored at any σ²."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.distances import Distances, Exclude, cache_batches, leave_out, row_batches
from .._core.inputs import Classes
from .._core.notices import progress
from .parzen import kernels
from .ties import SAME_SCORE, break_tie

ALL = slice(None)


@dataclass(frozen=True)
class ClassDistances:
    """Squared distances from some queries to the training rows, which are sorted by class."""

    r2: Floats  # queries × training rows; infinite for a row that is left out
    farthest: float  # no finite distance is greater
    sizes: Ints  # how many columns each class has

    def __getitem__(self, queries: slice | Ints) -> "ClassDistances":
        return replace(self, r2=self.r2[queries])

    @cached_property
    def starts(self) -> Ints:
        """The first column of each class."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def to_nearest(self) -> Floats:
        """Queries × classes: the squared distance to the nearest member."""
        return np.minimum.reduceat(self.r2, self.starts, axis=1)

    @cached_property
    def counts(self) -> Ints:
        """Queries × classes: how many members are not left out."""
        return np.add.reduceat(np.isfinite(self.r2), self.starts, axis=1, dtype=np.int64)

    def weights(self, priors: Floats | None, queries: slice | Ints = ALL) -> Floats:
        """Queries × classes: what each member's kernel is multiplied by, which is p(c) / N_c."""
        if priors is None:  # then p(c) = N_c / N, and the weights are all alike
            return np.ones_like(self.to_nearest[queries])
        return priors / np.maximum(self.counts[queries], 1)

    def by_column(self, by_class: np.ndarray) -> np.ndarray:
        """From a table with a column for each class, one with a column for each training row."""
        return np.repeat(by_class, self.sizes, axis=1)

    def excess(self, shifts: Floats, queries: slice | Ints = ALL) -> Floats:
        """The squared distances less a shift, which is given for each query and class."""
        excess = self.by_column(np.where(np.isfinite(shifts), shifts, 0))
        return np.subtract(self.r2[queries], excess, out=excess)

    def log_joint(
        self, sigma2: float | Floats, priors: Floats | None = None, queries: Ints | None = None
    ) -> Floats:
        """Queries × classes: log p(x | c) p(c), less a constant for each query.

        `queries` picks some of the queries, and may repeat them. `sigma2` may differ for each.
        """
        n = len(self.r2 if queries is None else queries)
        variances = np.broadcast_to(sigma2, n)[:, None]
        scores = np.empty((n, len(self.sizes)))
        for batch in cache_batches(n, self.r2.shape[1]):
            picked = batch if queries is None else queries[batch]
            # Log-sum-exp: each class's largest kernel is taken out of its sum.
            least = self.to_nearest[picked]
            terms = kernels(self.excess(least, picked), variances[batch])
            sums = np.add.reduceat(terms, self.starts, axis=1)
            if priors is not None:
                sums *= self.weights(priors, picked)
                least = np.where(priors > 0, least, np.inf)
            behind = least - least.min(axis=1, keepdims=True)
            with np.errstate(over="ignore", divide="ignore"):
                scores[batch] = np.log(sums) - behind / variances[batch] / 2
        return scores

    def classify(
        self, sigma2: float | Floats, priors: Floats | None = None, queries: Ints | None = None
    ) -> tuple[Ints, Floats]:
        """The most probable class of each query, and what `log_joint` gives for these arguments."""
        scores = self.log_joint(sigma2, priors, queries)
        queries = np.arange(len(scores)) if queries is None else queries
        variances = np.broadcast_to(sigma2, len(scores))
        winners = scores.argmax(axis=1)
        tied = scores >= np.take_along_axis(scores, winners[:, None], axis=1) - SAME_SCORE
        unsettled = np.flatnonzero(np.count_nonzero(tied, axis=1) > 1)
        for query in np.unique(queries[unsettled]):
            at = unsettled[queries[unsettled] == query]
            r2 = np.split(self.r2[query], self.starts[1:])
            winners[at] = break_tie(r2, self.weights(priors, query), tied[at], variances[at])
        return winners, scores


def normalise_logs(scores: Floats) -> Floats:
    """Log posteriors from log joint probabilities. A posterior close to 1 keeps its precision."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    others = np.exp(shifted)
    np.put_along_axis(others, scores.argmax(axis=-1, keepdims=True), 0, axis=-1)
    return shifted - np.log1p(others.sum(axis=-1, keepdims=True))


class DistancesByClass:
    """Index this by query rows to get their `ClassDistances`.

    With `exclude`, the queries are the training rows, and each is left out as `leave_out` says.
    """

    def __init__(
        self, queries: Floats, train: Floats, classes: Classes, exclude: Exclude | None = None
    ) -> None:
        self._sizes, self._exclude = classes.counts, exclude
        order = np.argsort(classes.codes, kind="stable")
        self._column_of = np.argsort(order)
        is_sorted = (np.diff(classes.codes) >= 0).all()
        by_class = train if is_sorted else train[order]
        self._distances = Distances(queries if exclude is None else by_class, by_class)

    def __getitem__(self, rows: slice | Ints) -> ClassDistances:
        queries = rows if self._exclude is None else self._column_of[rows]
        r2 = self._distances.block(queries)
        farthest = r2.max()
        if self._exclude is not None:
            leave_out(r2, rows, self._exclude, self._column_of)
        if not self._distances.exact:
            self._distances.settle(queries, r2, r2.min(axis=1))
        return ClassDistances(r2, farthest, self._sizes)


def class_distances(
    queries: Floats, train: Floats, classes: Classes
) -> Iterator[tuple[slice, ClassDistances]]:
    """Batches of query rows, each with its distances."""
    by_class = DistancesByClass(queries, train, classes)
    for rows in progress(row_batches(len(queries), len(train)), "Distances"):
        yield rows, by_class[rows]
