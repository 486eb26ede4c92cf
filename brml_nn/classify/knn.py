"""k nearest neighbours, and the choice of k by leave-one-out."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.arrays import Ints, Labels
from .._core.inputs import as_grid, as_labelled, as_queries, whole
from .._core.neighbours import nearest
from .._core.reports import Report
from .leave_one_out import as_exclude, warn_of_duplicates, warn_of_emptied_classes

DEFAULT_LARGEST_K = 20


def near_neigh(xtrain: Any, xtest: Any, trainlabels: Any, k: int = 1) -> Labels:
    """Label each row of `xtest` by a vote of its k nearest rows of `xtrain`.

    A tied vote goes to the tied class with the nearest member. Of rows at equal distances, the
    earlier counts as nearer.
    """
    train, classes = as_labelled(xtrain, trainlabels)
    queries = as_queries(xtest, "xtest", train)
    n = len(train.values)
    k = whole(k, "k", 1, n - 1, f"There are {n:,} training rows.")
    index, _ = nearest(queries, train.values, k)
    return classes.labels[vote(classes.codes[index])]


def vote(voters: Ints) -> Ints:
    """The commonest class code in each row. Rows list the nearest voter first, who breaks ties."""
    rows = np.arange(len(voters))
    ballots = voters + (voters.max() + 1) * rows[:, None]  # one tally for each row and class
    support = np.bincount(ballots.ravel())[ballots]
    return voters[rows, support.argmax(axis=1)]


@dataclass(frozen=True, repr=False, eq=False)
class KSelection(Report):
    """`errors[i]` of the `n` rows are misread with k = `grid[i]`. `best` has the fewest."""

    best: int
    grid: Ints
    errors: Ints
    n: int

    def _title(self) -> str:
        return f"Leave-one-out chooses k = {self.best}"

    def _facts(self) -> dict[str, str]:
        more = " …" if len(self.grid) > DEFAULT_LARGEST_K else ""
        return {
            "fewest errors": f"{self.errors.min()} of {self.n:,}",
            "k tried": ", ".join(map(str, self.grid[:DEFAULT_LARGEST_K])) + more,
            "errors": ", ".join(map(str, self.errors[:DEFAULT_LARGEST_K])) + more,
        }


def select_k(xtrain: Any, trainlabels: Any, grid: Any = None, *, exclude: int = 0) -> KSelection:
    """Choose k by leave-one-out: the smallest of the values with the fewest errors.

    `grid` defaults to 1, …, 20. `exclude=m` also leaves out the m rows on each side of a row.
    """
    train, classes = as_labelled(xtrain, trainlabels)
    x, n = train.values, len(train.values)
    exclude = as_exclude(exclude, n)
    left = n - 1 - 2 * exclude
    why = f"Leaving out leaves {left:,} of the {n:,} rows to vote."
    grid = range(1, min(DEFAULT_LARGEST_K, left) + 1) if grid is None else grid
    ks = as_grid(grid, lambda k: whole(k, "k", 1, left, why)).astype(np.int64)

    index, d2 = nearest(x, x, int(ks.max()), exclude)
    warn_of_duplicates(d2[:, 0])
    warn_of_emptied_classes(classes, exclude)
    voters = classes.codes[index]
    errors = np.array([(vote(voters[:, :k]) != classes.codes).sum() for k in ks], dtype=np.int64)
    return KSelection(int(ks[errors == errors.min()].min()), ks, errors, n)
