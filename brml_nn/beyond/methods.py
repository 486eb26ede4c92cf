"""Each method in one form, fitted to some rows and ready to be tried at any σ²."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.inputs import Classes, Points
from ..classify.class_distances import class_distances, normalise
from .mixture import Start, verdicts
from .projection import leading, principal_axes, whitened

SETTINGS = {
    "whitening": "shrinkage",
    "class whitening": "shrinkage",
    "pca": "components",
    "mixture": "centres",
}


@dataclass(frozen=True)
class Outcome:
    """What a method does at one σ², and its cost in numbers stored and products per query."""

    winners: Ints
    log_posterior: Floats  # of the class given for each query
    stored: int
    work: int

    def fill(self, rows: slice, winners: Ints, scores: Floats, codes: Ints) -> None:
        self.winners[rows] = winners
        self.log_posterior[rows] = normalise(scores)[np.arange(len(scores)), codes[rows]]


class Method(Protocol):
    def spread(self) -> float:
        """The total variance of the rows as the method sees them, which sets the scale of σ²."""

    def outcomes(self, grid: Floats, codes: Ints) -> list[Outcome]: ...


class Soft:
    """Soft nearest neighbours, after a projection from `columns` columns if those are given."""

    def __init__(self, x: Floats, classes: Classes, queries: Floats, columns: int = 0) -> None:
        self.x, self.classes, self.queries = x, classes, queries
        self.work = x.size + columns * x.shape[1]
        self.stored = self.work + columns  # the mean; the scales fold into the axes

    def spread(self) -> float:
        return float(self.x.var(axis=0).sum())

    def outcomes(self, grid: Floats, codes: Ints) -> list[Outcome]:
        each = [Outcome(0 * codes, np.zeros(len(codes)), self.stored, self.work) for _ in grid]
        for rows, block in class_distances(self.queries, self.x, self.classes):
            for outcome, sigma2 in zip(each, grid, strict=True):
                scores = block.scores(sigma2)
                outcome.fill(rows, block.winners(scores, sigma2), scores, codes)
        return each


class Few:
    """A mixture, fitted again at each σ²."""

    def __init__(self, start: Start, queries: Floats) -> None:
        self.start, self.queries = start, queries

    def spread(self) -> float:
        return self.start.variance * len(self.start.mean)

    def outcomes(self, grid: Floats, codes: Ints) -> list[Outcome]:
        return [self._outcome(float(sigma2), codes) for sigma2 in grid]

    def _outcome(self, sigma2: float, codes: Ints) -> Outcome:
        mixture = self.start.fit(sigma2)
        count, d = sum(map(len, mixture.weights)), len(mixture.mean)
        outcome = Outcome(0 * codes, np.zeros(len(codes)), count * (d + 1), count * d)
        for verdict in verdicts(mixture, self.queries):
            outcome.fill(*verdict, codes)
        return outcome


def fit_each(
    method: str, values: Sequence[Any], train: Points, classes: Classes, queries: Floats, seed: int
) -> Iterator[Method]:
    """Plain soft nearest neighbours, then the method at each value of its setting."""
    x, d = train.values, train.values.shape[1]
    yield Soft(x, classes, queries)
    if method == "mixture":
        yield from (Few(Start(train, classes, count, seed), queries) for count in values)
        return
    full = principal_axes(train, classes.codes if method == "class whitening" else None)
    # One rotation serves every value: each only keeps or stretches some of its columns.
    axes = full.axes[: max(values)] if method == "pca" else full.axes
    z, z_queries = ((rows - full.mean) @ axes.T for rows in (x, queries))
    for value in values:
        scales = (leading if method == "pca" else whitened)(full, value).scales
        kept = slice(len(scales))
        yield Soft(z[:, kept] * scales, classes, z_queries[:, kept] * scales, d)
