"""k nearest neighbours, and the choice of k by leave-one-out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._core.arrays import Ints, Labels
from .._core.distances import most_left_out
from .._core.duplicates import once_each
from .._core.inputs import as_grid, as_labelled, as_queries, check_int
from .._core.reports import Report
from .leave_one_out import as_exclude, method_name, warn_of_emptied_classes
from .voters import Voters

DEFAULT_LARGEST_K = 20


def near_neigh(xtrain: ArrayLike, xtest: ArrayLike, trainlabels: ArrayLike, k: int = 1) -> Labels:
    """Label each row of `xtest` by a vote of its k nearest rows of `xtrain`.

    Rows at the k-th distance share the votes that are left. A tied vote goes to the class with the
    nearest member, and then to the first label. `textbook.k_nearest_vote` says it in a few lines.

    xtrain : (N, D), a point in each row
    xtest : (M, D)
    trainlabels : (N,), of any type
    k : the number of votes

    Returns (M,) labels.

    >>> nn.near_neigh([0, 1, 3], [0.2, 2.1], ["cat", "cat", "dog"]).tolist()
    ['cat', 'dog']
    """
    train, classes = as_labelled(xtrain, trainlabels)
    queries, index = once_each(as_queries(xtest, "xtest", train))
    n = len(train.values)
    k = check_int(k, "k", 1, n - 1, f"There are {n:,} training rows.")
    return classes.labels[Voters(queries, train.values, classes.codes, k).predict(k)][index]


@dataclass(frozen=True, repr=False, eq=False)
class KSelection(Report):
    """`errors[i]` of the `n` rows are misclassified with k = `grid[i]`."""

    best: int
    grid: Ints
    errors: Ints
    n: int
    _method: str = "Leave-one-out"

    def _title(self) -> str:
        return f"{self._method} chooses k = {self.best}"

    def _facts(self) -> dict[str, str]:
        more = " …" if len(self.grid) > DEFAULT_LARGEST_K else ""
        return {
            "fewest errors": f"{self.errors.min()} of {self.n:,}",
            "k tried": ", ".join(map(str, self.grid[:DEFAULT_LARGEST_K])) + more,
            "errors": ", ".join(map(str, self.errors[:DEFAULT_LARGEST_K])) + more,
        }


def select_k(
    xtrain: ArrayLike,
    trainlabels: ArrayLike,
    grid: ArrayLike | None = None,
    *,
    exclude: int = 0,
    groups: ArrayLike | None = None,
) -> KSelection:
    """Choose k by leave-one-out: the smallest of the values with the fewest errors.

    xtrain : (N, D)
    trainlabels : (N,)
    grid : the values of k to try; by default 1, …, 20
    exclude : also leave out this many rows on each side of a row
    groups : (N,), to leave out a row's whole group with it, such as its speaker or its duplicates

    Returns `.best`, and the `.errors` out of `.n` at each value of `.grid`.

    >>> choice = nn.select_k([0, 1, 2, 4, 7, 8, 9], list("aaabbbb"), [1, 3, 5])
    >>> choice.best, choice.errors
    (1, array([1, 1, 4]))
    """
    train, classes = as_labelled(xtrain, trainlabels)
    x, n = train.values, len(train.values)
    left_out = as_exclude(exclude, groups, xtrain, n)
    left = n - most_left_out(left_out)
    why = f"Leaving out leaves {left:,} of the {n:,} rows to vote."
    grid = range(1, min(DEFAULT_LARGEST_K, left) + 1) if grid is None else grid
    ks = as_grid(grid, lambda k: check_int(k, "k", 1, left, why)).astype(np.int64)

    voters = Voters(x, x, classes.codes, int(ks.max()), left_out)
    warn_of_emptied_classes(classes, left_out, train.index)
    errors = np.array([np.sum(voters.predict(k) != classes.codes) for k in ks], dtype=np.int64)
    best = int(ks[errors == errors.min()].min())
    return KSelection(best, ks, errors, n, method_name(left_out))
