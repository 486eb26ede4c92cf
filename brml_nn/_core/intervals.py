"""95% intervals for a share of right answers."""

import numpy as np
from scipy.special import betaincinv, stdtrit

from .arrays import Bools, Ints


def wilson(right: Bools) -> tuple[float, float]:
    from scipy.stats import binomtest  # slow to import

    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return float(low), float(high)


def by_groups(right: Bools, groups: Ints, classes: Ints | None = None) -> tuple[float, float]:
    """Korn and Graubard's (1998): Clopper and Pearson's, at the size that the rows are worth.

    Given each row's class, it is for the mean of the classes' recalls.
    """
    codes = np.unique(0 * groups if classes is None else classes, return_inverse=True)[1]
    sizes, g = np.bincount(codes), len(np.unique(groups))
    recall, weight = np.bincount(codes, right) / sizes, 1 / (len(sizes) * sizes[codes])
    p, n = recall.mean(), 1 / np.square(weight).sum()
    v = g / (g - 1) * np.square(np.bincount(groups, weight * (right - recall[codes]))).sum()
    size = min(n, p * (1 - p) / v if v > 1e-24 else g)  # less than that is rounding
    size *= (stdtrit(len(right) - 1, 0.975) / stdtrit(g - 1, 0.975)) ** 2
    hits, misses = p * size, (1 - p) * size
    low = betaincinv(hits, misses + 1, 0.025) if p > 0 else 0
    high = betaincinv(hits + 1, misses, 0.975) if p < 1 else 1
    return float(low), float(high)
