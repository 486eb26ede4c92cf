"""Row scores: how far the gaps to one row's neighbours are from that row's own background."""

import numpy as np

from .._core.arrays import Floats, Ints

CELLS = 2**16  # worked on at once


def gaps_of(neighbours: Ints) -> Ints:
    return np.abs(neighbours - np.arange(len(neighbours))[:, None])


def row_scores(neighbours: Ints) -> Floats:
    """From 1, for a row whose gaps match its background, down towards 0."""
    (n, k), gaps = neighbours.shape, gaps_of(neighbours)
    batches = np.array_split(np.arange(n), min(n, 1 + n * k // CELLS))
    area = np.concatenate([mismatch(gaps[i], i[:, None], n) for i in batches])
    return 1 - np.tanh(area / np.maximum(np.arange(n), n - np.arange(n)))


def mismatch(gaps: Ints, i: Ints, n: int) -> Floats:
    """For each row i, the sum over its k + 1 pieces of |foreground area − background area|."""
    k = gaps.shape[1]
    cuts = np.pad(np.sort(gaps, axis=1), [(0, 0), (1, 1)], constant_values=(0, n - 1))
    foreground = np.diff(cuts) * np.arange(k + 1) / k
    background = np.diff(_ramp_area(cuts, i) + _ramp_area(cuts, n - 1 - i)) / (n - 1)
    return np.abs(foreground - background).sum(axis=1)


def _ramp_area(d: Ints, top: Ints) -> Floats:
    """The area under min(t, top) from t = 0 to d: a triangle, then a rectangle."""
    rise = np.minimum(d, top)
    return rise**2 / 2 + top * (d - rise)
