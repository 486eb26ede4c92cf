"""Columns measured in their own standard deviations."""

import numpy as np

from .arrays import Floats


def standardised(x: Floats, like: Floats) -> Floats:
    """Less the mean of `like`'s column, over its deviation. A constant column is only shifted."""
    size = np.abs(like).max(axis=0)
    varies = np.ptp(like, axis=0) > 1e-15 * size  # by more than rounding
    # In units of the column's size, so that tiny values can be squared.
    spread = np.where(varies, size * (like / np.where(varies, size, 1)).std(axis=0), 1)
    return (x - like.mean(axis=0)) / spread
