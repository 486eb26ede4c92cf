"""Kernel sums at many σ², to six digits. Done plainly, nearly all their time goes on `exp`."""

from collections.abc import Callable

import numpy as np
from scipy.special import factorial

from .._core.arrays import Floats
from .parzen import kernel_sum

LOST = 28  # 100,000 terms of exp(−28) together are below the seventh digit of a sum of 1 or more
WIDE, TERMS = 4, 24  # for |h| ≤ 4, this many terms give exp(h) to seven digits


def in_float32(excess: Floats, floors: Floats, span: float) -> Callable[[float], Floats]:
    """For sorted rows. `exp` is several times faster in float32, and far members are skipped."""
    small = np.divide(excess, span, out=np.empty(excess.shape, np.float32))

    def at(sigma2: float) -> Floats:
        near = floors.searchsorted(2 * LOST * sigma2, "right")
        return kernel_sum(small[:, :near], sigma2 / span, largest=1)

    return at


def by_series(excess: Floats, span: float) -> Callable[[float], Floats]:
    """For wide kernels, with h = span / 4σ² at most `WIDE`. No `exp` of a distance is needed.

    Put u = 1 − 2 excess / span, which is between −1 and 1. A kernel is then exp(−h) exp(hu), and
    Σ exp(hu) = Σⱼ hʲ/j! Σ uʲ. The sums of the powers of u serve every σ².
    """
    present = np.isfinite(excess)
    u, power = np.where(present, 1 - excess * (2 / span), 0), present.astype(np.float64)
    j, power_sums = np.arange(TERMS), np.empty((TERMS, len(u)))
    for row in power_sums:
        np.einsum("ij->i", power, out=row)
        power *= u
    power_sums /= factorial(j)[:, None]

    def at(sigma2: float) -> Floats:
        h = span / sigma2 / 4
        return np.exp(-h) * (h**j @ power_sums)

    return at
