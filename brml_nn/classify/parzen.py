"""The Parzen density: an equal mixture of Gaussians, one on each centre."""

import numpy as np
from numpy.typing import ArrayLike

from .._core.arrays import Floats
from .._core.distances import Distances
from .._core.inputs import as_points, as_queries, check_positive

NEGLIGIBLE = -500.0  # exp of less adds nothing to a sum of 1 or more, and is much slower
TINY = np.finfo(np.float64).tiny


def parzen_log_density(x: ArrayLike, *, centres: ArrayLike, sigma2: float) -> Floats:
    """log p(x) for each row of `x`, where p(x) = (1/N) Σₙ N(x | centres[n], sigma2 I).

    x : (M, D), a point in each row
    centres : (N, D)
    sigma2 : the Gaussians' variance

    Returns (M,) logs of the density.

    >>> np.exp(nn.parzen_log_density([0, 1], centres=[0], sigma2=1)).round(3)
    array([0.399, 0.242])
    """
    train = as_points(centres, "centres")
    queries, sigma2 = as_queries(x, "x", train), check_positive(sigma2)
    log_normaliser = queries.shape[1] / 2 * (np.log(2 * np.pi) + np.log(sigma2))
    log_p = np.empty(len(queries))
    for rows, r2 in Distances(queries, train.values).blocks():
        least = r2.min(axis=1)  # log-sum-exp: the largest kernel is taken out of the sum
        mean_kernel = kernels(r2 - least[:, None], sigma2).mean(axis=1)
        with np.errstate(over="ignore"):
            log_p[rows] = np.log(mean_kernel) - least / sigma2 / 2 - log_normaliser
    return log_p


def kernels(r2: Floats, sigma2: float | Floats) -> Floats:
    """exp(−r² / 2σ²), written over `r2`."""
    with np.errstate(over="ignore"):
        r2 *= -0.5 / np.maximum(sigma2, TINY)
    r2.clip(NEGLIGIBLE, 0, out=r2)
    return np.exp(r2, out=r2)
