"""Row scores: how far the gaps to one row's neighbours are from that row's own background."""

from collections.abc import Callable

import numpy as np

from .._core.arrays import Floats, Ints

CELLS = 2**16  # worked on at once
Area = Callable[[Ints, Ints], Floats]  # under row i's background, from gap 0 to d


def gaps_of(neighbours: Ints) -> Ints:
    return np.abs(neighbours - np.arange(len(neighbours))[:, None])


def row_scores(neighbours: Ints, within: Ints | None = None) -> Floats:
    """From 1, for a row whose gaps match its background, down towards 0."""
    (n, k), gaps = neighbours.shape, gaps_of(neighbours)
    batches = np.array_split(np.arange(n), min(n, 1 + n * k // CELLS))
    under = None if within is None else _restricted_area(neighbours, within)
    area = np.concatenate([mismatch(gaps[i], i[:, None], n, under) for i in batches])
    return 1 - np.tanh(area / np.maximum(np.arange(n), n - np.arange(n)))


def mismatch(gaps: Ints, i: Ints, n: int, under: Area | None = None) -> Floats:
    """For each row i, the sum over its k + 1 pieces of |foreground area − background area|."""
    k = gaps.shape[1]
    cuts = np.pad(np.sort(gaps, axis=1), [(0, 0), (1, 1)], constant_values=(0, n - 1))
    foreground = np.diff(cuts) * np.arange(k + 1) / k
    if under:
        background = np.diff(under(cuts, i))
    else:
        background = np.diff(_ramp_area(cuts, i) + _ramp_area(cuts, n - 1 - i)) / (n - 1)
    return np.abs(foreground - background).sum(axis=1)


def _restricted_area(neighbours: Ints, within: Ints) -> Area:
    """For a background in which each neighbour may be at any other place of its own label."""
    n, sizes = len(within), np.bincount(within)
    places = np.argsort(within, kind="stable")
    keys, running = within[places] * n + places, np.r_[0, places.cumsum()]

    def under(d: Ints, i: Ints) -> Floats:
        area = np.zeros(d.shape)
        for label in within[neighbours[i]].transpose(2, 0, 1):
            for low, high in [((i - d).clip(0), i), (i + 1, (i + d + 1).clip(0, n))]:
                a, b = (keys.searchsorted(label * n + end) for end in (low, high))
                # A place at gap g ≤ d adds a ramp of area d − g + ½.
                ramps = (b - a) * (d + 0.5) - np.abs(running[b] - running[a] - (b - a) * i)
                area += ramps / (sizes[label] - (label == within[i]))
        return area / neighbours.shape[1]

    return under


def _ramp_area(d: Ints, top: Ints) -> Floats:
    """The area under min(t, top) from t = 0 to d: a triangle, then a rectangle."""
    rise = np.minimum(d, top)
    return rise**2 / 2 + top * (d - rise)
