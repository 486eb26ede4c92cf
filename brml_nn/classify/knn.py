"""k nearest neighbours, and the choice of k by leave-one-out."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.arrays import Ints, Labels
from .._core.distances import BLOCK
from .._core.inputs import as_grid, as_labelled, as_queries, whole
from .._core.neighbours import nearest
from .._core.notices import warn
from .._core.reports import Report
from .leave_one_out import (
    as_exclude,
    method_name,
    most_left_out,
    warn_of_duplicates,
    warn_of_emptied_classes,
)
from .tied_votes import count_upsets

DEFAULT_LARGEST_K = 20


def near_neigh(xtrain: Any, xtest: Any, trainlabels: Any, k: int = 1) -> Labels:
    """Label each row of `xtest` by a vote of its k nearest rows of `xtrain`.

    A tied vote goes to the tied class with the nearest member. Of rows at equal distances, the
    earlier counts as nearer, with a warning if that decides a vote.
    """
    train, classes = as_labelled(xtrain, trainlabels)
    queries = as_queries(xtest, "xtest", train)
    n = len(train.values)
    k = whole(k, "k", 1, n - 1, f"There are {n:,} training rows.")
    index, d2 = nearest(queries, train.values, k, spare=1)
    winners = vote(classes.codes[index[:, :k]])
    tied = np.flatnonzero(d2[:, k] == d2[:, k - 1])
    if len(tied):
        kth = d2[tied, k - 1]
        if upsets := count_upsets(queries[tied], train.values, classes, k, kth, winners[tied]):
            warn(
                f"Ties in distance decide {upsets:,} of the {len(queries):,} votes: more rows are "
                f"level than k = {k} has room for, and the earliest were taken. Another order of "
                "the rows could give other labels. soft_near_neigh counts all tied rows alike."
            )
    return classes.labels[winners]


def vote(voters: Ints) -> Ints:
    """The commonest class code in each row. Rows list the nearest voter first, who breaks ties."""
    rows, classes = np.arange(len(voters)), int(voters.max()) + 1
    if len(voters) > 1 and len(voters) * classes > BLOCK:
        return np.concatenate([vote(half) for half in np.array_split(voters, 2)])
    ballots = voters + classes * rows[:, None]  # one tally for each row and class
    support = np.bincount(ballots.ravel())[ballots]
    return voters[rows, support.argmax(axis=1)]


@dataclass(frozen=True, repr=False, eq=False)
class KSelection(Report):
    """`errors[i]` of the `n` rows are misread with k = `grid[i]`. `best` has the fewest."""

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
    xtrain: Any, trainlabels: Any, grid: Any = None, *, exclude: int = 0, groups: Any = None
) -> KSelection:
    """Choose k by leave-one-out: the smallest of the values with the fewest errors.

    `grid` defaults to 1, …, 20. `exclude=m` also leaves out the m rows on each side of a row.
    `groups`, one value for each row, leaves out every row of its group.
    """
    train, classes = as_labelled(xtrain, trainlabels)
    x, n = train.values, len(train.values)
    out = as_exclude(exclude, groups, xtrain, n)
    left = n - most_left_out(out)
    why = f"Leaving out leaves {left:,} of the {n:,} rows to vote."
    grid = range(1, min(DEFAULT_LARGEST_K, left) + 1) if grid is None else grid
    ks = as_grid(grid, lambda k: whole(k, "k", 1, left, why)).astype(np.int64)

    index, d2 = nearest(x, x, int(ks.max()), out)
    warn_of_duplicates(d2[:, 0], train.index)
    warn_of_emptied_classes(classes, out, train.index)
    voters = classes.codes[index]
    errors = np.array([(vote(voters[:, :k]) != classes.codes).sum() for k in ks], dtype=np.int64)
    return KSelection(int(ks[errors == errors.min()].min()), ks, errors, n, method_name(out))
