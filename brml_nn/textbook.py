"""The formulas of part I, typed in as they are written, for the lessons to show and run.

They check nothing and take no short cuts. For real work, use the functions of `brml_nn` itself.
"""

import numpy as np
from scipy.special import logsumexp

from ._core import distances
from ._core.arrays import Floats, Ints, Labels
from ._core.inputs import as_points, as_queries


def squared_distances(xtest: np.ndarray, xtrain: np.ndarray) -> Floats:
    """Entry (m, n) is the squared distance from row m of `xtest` to row n of `xtrain`."""
    train = as_points(xtrain, "xtrain")
    return distances.squared_distances(as_queries(xtest, "xtest", train), train.values)


def k_nearest_vote(r2: Floats, labels: Labels, k: int) -> object:
    """The label for one query, whose squared distances to the training rows are r2."""
    voters = labels[np.argsort(r2, kind="stable")[:k]]  # nearest first
    votes = [np.sum(voters == voter) for voter in voters]
    return voters[np.argmax(votes)]  # argmax takes the first of equals: the nearest


def mean_log_likelihood(x: np.ndarray, sigma2: float, leave_out: bool) -> float:
    """The mean of log p(xₘ) over the rows of x, where p is the Parzen density on those rows."""
    n, d = len(x), np.size(x[0])
    log_kernel = -squared_distances(x, x) / (2 * sigma2) - d / 2 * np.log(2 * np.pi * sigma2)
    if leave_out:
        np.fill_diagonal(log_kernel, -np.inf)  # no row is scored by its own kernel
        n -= 1
    return float(np.mean(logsumexp(log_kernel, axis=1) - np.log(n)))


def naive_posterior(r2: Floats, in_class: np.ndarray, sigma2: float) -> Floats:
    """p(c | x) for each row of squared distances. in_class marks the training rows of class c."""
    kernel = np.exp(-r2 / (2 * sigma2))
    with np.errstate(invalid="ignore"):  # let 0/0 show as nan, without a warning
        return kernel[:, in_class].sum(axis=1) / kernel.sum(axis=1)


def log_sum_exp(a: Floats) -> float:
    """log Σ exp(aₙ), for a list of numbers of any size."""
    m = np.max(a)
    return float(m + np.log(np.sum(np.exp(a - m))))


def careless_squared_distances(xtest: np.ndarray, xtrain: np.ndarray) -> np.ndarray:
    """Subtracts and squares in whatever type the arrays have."""
    return np.array([((xtrain - x) ** 2).sum(axis=1) for x in xtest])


def leave_one_out_errors(r2: Floats, labels: Ints, sigma2: float) -> int:
    """r2 holds the squared distance between every two training rows."""
    exponent = -r2 / (2 * sigma2)
    np.fill_diagonal(exponent, -np.inf)  # exp(-inf) = 0: each row drops out of its own sums
    classes = np.unique(labels)
    scores = [logsumexp(exponent[:, labels == c], axis=1) for c in classes]
    return int(np.sum(classes[np.argmax(scores, axis=0)] != labels))
