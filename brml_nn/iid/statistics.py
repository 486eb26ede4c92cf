"""The neighbours' gaps, and three measures of how far their CDF is from the background."""

import numpy as np
from numpy.typing import ArrayLike

from .._core.arrays import Floats, Ints
from .._core.inputs import as_points

TOLERANCE = 1e-12  # statistics closer than this differ only by rounding
GAP_GRID_SIZE = 12


def gap_counts(neighbours: Ints, position: Ints) -> Ints:
    """Entry d counts the edges whose ends are d apart, when row i is put at `position[i]`."""
    gaps = np.abs(position[neighbours] - position[:, None])
    return np.bincount(gaps.ravel(), minlength=len(position))


def cdf(counts: np.ndarray) -> Floats:
    running = counts.cumsum()
    return running / running[-1]


def ks(counts: Ints, background: Floats) -> float:
    return float(np.abs(cdf(counts) - background).max())


def ks_statistic(histogram_a: ArrayLike, histogram_b: ArrayLike) -> float:
    """The largest difference between the CDFs of two histograms over the same bins.

    histogram_a, histogram_b: counts or probabilities, each of shape (bins,). For a CDF such as
        `background_cdf(n)`, pass `np.diff(cdf, prepend=0)`.

    Returns a number from 0 to 1.

    >>> ks_statistic([3, 1, 0], [1, 1, 2])
    0.5
    """
    a, b = _as_histogram(histogram_a, "histogram_a"), _as_histogram(histogram_b, "histogram_b")
    if len(a) != len(b):
        raise ValueError(
            f"histogram_a has {len(a)} bins but histogram_b has {len(b)}. They must share their "
            "bins; np.bincount takes a minlength for that."
        )
    return ks(a, cdf(b))


def _as_histogram(histogram: ArrayLike, name: str) -> np.ndarray:
    points = as_points(histogram, name)
    if points.values.shape[1] != 1:
        raise ValueError(f"{name} must be a flat list, but it has shape {points.values.shape}.")
    heights = points.values[:, 0] + float(points.origin[0])
    if heights.min() < 0:
        raise ValueError(f"{name} has the negative entry {heights.min():g}; counts are at least 0.")
    if heights.max() == 0:
        raise ValueError(f"{name} is 0 in every bin, so it has no CDF.")
    return heights


def cleanlab(counts: Ints, background: Floats) -> float:
    """cleanlab's statistic: the largest |j/M − B(gⱼ)| over the sorted gaps g₀, …, g_{M−1}.

    Within a run of equal gaps it is largest at the first or the last j, so nothing is sorted.
    """
    gaps = np.flatnonzero(counts)
    running = counts[gaps].cumsum()
    first_and_last_j = np.stack([running - counts[gaps], running - 1])
    return float(np.abs(first_and_last_j / running[-1] - background[gaps]).max())


def gap_grid(n: int) -> Ints:
    """The gaps that the multiscale and omnibus tests try: from 1 to n / 2, on a log scale."""
    return np.unique(np.geomspace(1, n // 2, GAP_GRID_SIZE).astype(np.int64))


def multiscale(excesses: Floats) -> Floats:
    """Each order's largest excess of the empirical CDF over the background, in standard deviations.

    `excesses` has a row for each order, and a column for each gap.
    """
    std = excesses.std(axis=0)
    varies = std > TOLERANCE
    if not varies.any():
        return np.zeros(len(excesses))
    return (excesses[:, varies] / std[varies]).max(axis=1)
