"""Votes of kNN that depend on which of several equally distant rows were taken."""

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.distances import Distances
from .._core.inputs import Classes


def count_upsets(
    queries: Floats, train: Floats, classes: Classes, k: int, kth: Floats, winners: Ints
) -> int:
    """How many `winners` another choice among the rows at distance `kth` could have beaten."""
    distances = Distances(queries, train[np.argsort(classes.codes, kind="stable")])
    starts, upsets = classes.counts.cumsum() - classes.counts, 0
    for rows, d2 in distances.blocks("Ties"):
        distances.settle(rows, d2, kth[rows])
        sure, level = (
            np.add.reduceat(compare(d2, kth[rows, None]), starts, axis=1, dtype=np.int64)
            for compare in (np.less, np.equal)
        )
        least = np.minimum.reduceat(d2, starts, axis=1)
        winner = np.arange(len(d2))[:, None], winners[rows, None]
        # Each rival in turn gets all the places it can, and the winner only what no one can fill.
        places = k - sure.sum(axis=1, keepdims=True)
        best = sure + np.minimum(level, places)
        worst = sure[winner] + (places - level.sum(axis=1, keepdims=True) + level[winner]).clip(0)
        beats = (best > worst) | ((best == worst) & (best > 0) & (least <= least[winner]))
        beats[winner] = False
        upsets += int(beats.any(axis=1).sum())
    return upsets
