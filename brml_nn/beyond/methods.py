"""The methods that `sweep` compares, each fitted to some rows and ready to try at any σ²."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.inputs import Classes, Points, as_classes
from ..classify.class_distances import normalise_logs
from ..classify.sigma2_search import LeaveOneOut
from ..classify.soft import soft_near_neigh
from .mixture import KMeansStart, predict_in_batches
from .projection import leading, principal_axes, whitened

SETTINGS = {
    "whitening": "shrinkage",
    "class whitening": "shrinkage",
    "pca": "components",
    "mixture": "centres",
}


class SoftMethod:
    """Soft nearest neighbours, after a projection from `original_columns` if those are given."""

    def __init__(
        self, x: Floats, classes: Classes, queries: Floats, original_columns: int = 0
    ) -> None:
        self.x, self.classes, self.queries = x, classes, queries
        self.original_columns = original_columns
        self.total_variance = float(x.var(axis=0).sum())

    def validate(self, grid: Floats, truth: Ints) -> tuple[Ints, Floats]:
        """At each σ², the errors on the queries, and the sum of their log losses."""
        # The queries are one group, which is left out of all the rows.
        rows = np.concatenate([self.x, self.queries])
        classes = as_classes(np.concatenate([self.classes.codes, truth]), "labels")
        group = np.repeat([0, 1], [len(self.x), len(truth)])
        loo = LeaveOneOut(rows, classes, group, rows=np.flatnonzero(group))
        sweep = loo.sweep(grid, precise=True)
        return sweep.errors, sweep.log_loss * len(truth)

    def predict(self, sigma2: float) -> tuple[Ints, int, int]:
        """The queries' class codes, the numbers stored, and the multiplications for one query."""
        work = self.x.size + self.original_columns * self.x.shape[1]
        stored = work + self.original_columns  # the mean; the scales fold into the axes
        return soft_near_neigh(self.x, self.queries, self.classes.codes, sigma2), stored, work


class MixtureMethod:
    """A few Gaussians for each class, fitted again at each σ². Its methods are `SoftMethod`'s."""

    def __init__(self, start: KMeansStart, queries: Floats) -> None:
        self.start, self.queries = start, queries
        self.total_variance = start.variance * len(start.mean)

    def validate(self, grid: Floats, truth: Ints) -> tuple[Ints, Floats]:
        errors, loss = np.zeros(len(grid), dtype=np.int64), np.zeros(len(grid))
        for i, sigma2 in enumerate(grid):
            for rows, predicted, scores in predict_in_batches(self.start.fit(sigma2), self.queries):
                errors[i] += np.sum(predicted != truth[rows])
                loss[i] -= normalise_logs(scores)[np.arange(len(scores)), truth[rows]].sum()
        return errors, loss

    def predict(self, sigma2: float) -> tuple[Ints, int, int]:
        mixture = self.start.fit(sigma2)
        predicted = [codes for _, codes, _ in predict_in_batches(mixture, self.queries)]
        n_centres, d = sum(map(len, mixture.weights)), len(mixture.mean)
        return np.concatenate(predicted), n_centres * (d + 1), n_centres * d


def fit_each(
    method: str, values: Sequence[Any], train: Points, classes: Classes, queries: Floats, seed: int
) -> Iterator[SoftMethod | MixtureMethod]:
    """Plain soft nearest neighbours, then the method at each value of its setting."""
    x = train.values
    yield SoftMethod(x, classes, queries)
    if method == "mixture":
        for n_centres in values:
            yield MixtureMethod(KMeansStart(train, classes, n_centres, seed), queries)
        return
    codes = classes.codes if method == "class whitening" else None
    full = principal_axes(train, codes, complete=method != "pca")
    # One rotation serves every value: each only keeps or stretches some of its columns.
    axes = full.axes[: max(values)] if method == "pca" else full.axes
    z, z_queries = (x - full.mean) @ axes.T, (queries - full.mean) @ axes.T
    for value in values:
        projection = leading(full, value) if method == "pca" else whitened(full, value)
        scales, kept = projection.scales, slice(len(projection.scales))
        yield SoftMethod(z[:, kept] * scales, classes, z_queries[:, kept] * scales, x.shape[1])
