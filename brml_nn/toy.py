"""Small made-up data sets that can be drawn in full."""

import numpy as np
from scipy.special import expit, ndtr

from ._core.arrays import Floats, Ints

HUMPS = ((0.4, -2.0, 0.25), (0.6, 1.5, 1.0))  # weight, mean, variance


def two_moons(n: int = 30, seed: int = 27) -> tuple[Floats, Ints]:
    """Two interlocking, noisy arcs in the plane: `n` points labelled 0, then `n` labelled 1."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(2, dtype=np.int64), n)
    angle = rng.uniform(0, np.pi, 2 * n)
    arc = np.column_stack([2 * np.cos(angle) - 1, 2 * np.sin(angle) - 0.5])
    return np.where(labels[:, None] == 0, arc, -arc) + rng.normal(0, 0.55, arc.shape), labels


def two_humps(n: int = 30, seed: int = 1) -> Floats:
    """`n` numbers drawn from `two_humps_density`."""
    rng = np.random.default_rng(seed)
    weight, mean, variance = np.transpose(HUMPS)
    hump = (rng.random(n) > weight[0]).astype(np.int64)
    return rng.normal(mean[hump], np.sqrt(variance[hump]))


def two_humps_density(x: Floats) -> Floats:
    humps = [w * np.exp(-((x - m) ** 2) / (2 * v)) / np.sqrt(2 * np.pi * v) for w, m, v in HUMPS]
    return np.sum(humps, axis=0)


def two_bells(n: int, seed: int = 0) -> tuple[Floats, Ints]:
    """`n` IID numbers and labels: a fair coin, then a unit Gaussian at −1 for 0 or at +1 for 1."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=n)
    return rng.normal(2.0 * labels - 1), labels


def two_bells_posterior(x: Floats) -> Floats:
    """The true p(1 | x) of `two_bells`."""
    return expit(2 * x)


def two_bells_quantiles(n: int = 400) -> Floats:
    """One x for each equal slice of probability, so that a mean over them is an expected value."""
    x = np.linspace(-7, 7, 14_001)
    return np.interp((np.arange(n) + 0.5) / n, (ndtr(x - 1) + ndtr(x + 1)) / 2, x)
