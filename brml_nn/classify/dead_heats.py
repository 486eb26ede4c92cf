"""Which of two kernel sums is larger, when they agree to every digit of a float.

On discrete data two classes often have nearest members at the same distance. At a small σ² the
members that decide between them are then too far off to show in either sum.
"""

import numpy as np

from .._core.arrays import Floats

SAME_DISTANCE = 1e-10  # relative; the matrix product is good to about this


def lead(first: Floats, second: Floats, sigma2: Floats, flat: np.ndarray, weight: float) -> Floats:
    """The sign of Σ exp(−first/2σ²) − weight Σ exp(−second/2σ²) at each σ², for lists of r².

    `flat` marks the σ² at which every kernel is close to 1.
    """
    r2 = np.concatenate([first, second])
    order = np.argsort(r2)[: np.isfinite(r2).sum()]
    r2, side = r2[order], np.where(order < len(first), 1, -weight)
    # Members at equal distances cancel exactly.
    starts = np.flatnonzero(np.diff(r2, prepend=-np.inf) > SAME_DISTANCE * r2)
    surplus = np.add.reduceat(side, starts)
    uneven = np.abs(surplus) > 1e-12 * np.add.reduceat(np.abs(side), starts)
    r2, surplus = r2[starts][uneven], surplus[uneven]
    if len(r2) == 0:
        return np.zeros(len(sigma2))
    with np.errstate(over="ignore"):
        sign = np.sign(np.exp((r2[0] - r2) / sigma2[:, None] / 2) @ surplus)
    if flat.any():
        sign[flat] = _first_unequal_moment(r2 - r2[0], surplus)
    return sign


def _first_unequal_moment(r2: Floats, surplus: np.ndarray) -> float:
    """In exp(−t) = 1 − t + t²/2 − …, each term matters only if all before it cancel."""
    t = r2 / (r2[-1] or 1)
    for power in range(len(t)):
        terms = surplus * (-t) ** power
        if abs(terms.sum()) > 1e-12 * np.abs(terms).sum():
            return float(np.sign(terms.sum()))
    return 0.0
