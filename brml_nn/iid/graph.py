"""The k-nearest-neighbour graph of a table's rows."""

from typing import Any

import numpy as np

from .._core import limits
from .._core.arrays import Bools, Floats, Ints
from .._core.inputs import Points, as_points, one_of, whole
from .candidates import POWERS, candidates
from .randomness import as_seed, for_ties
from .ties import draw_nearest, group_copies

METRICS = ("auto", *POWERS)
EUCLIDEAN_COLUMNS = 3  # "auto" is cosine above this, as in cleanlab


def neighbour_graph(x: Any, k: int, *, metric: str = "auto", seed: int | None = 0) -> Ints:
    """Row i lists the k rows of `x` nearest to row i, nearest first, and never i itself.

    `metric` is "euclidean", "cosine", "manhattan" or "chebyshev". "auto" is cosine above three
    columns, else Euclidean. Under cosine an all-zero row is at distance 1 from every row.
    Ties in distance are broken at random, row by row, from `seed` and the data.
    """
    points = as_points(x, "x")
    k, metric, seed = as_k(k, len(points.values)), as_metric(metric, points), as_seed(seed)
    return build(points, k, metric, seed)


def as_k(k: Any, n: int) -> int:
    if n < 2:
        raise ValueError(f"There is {n} row; a neighbour needs at least 2. Rows must be points.")
    k = whole(k, "k", 1, n - 1, f"There are {n:,} rows.")
    limits.require(n * k, limits.EDGES, "neighbours in all", "Use a smaller k.")
    return k


def as_metric(metric: Any, points: Points) -> str:
    if one_of(metric, "metric", METRICS) != "auto":
        return metric
    return "cosine" if points.values.shape[1] > EUCLIDEAN_COLUMNS else "euclidean"


def build(points: Points, k: int, metric: str, seed: int | None) -> Ints:
    copies = group_copies(coordinates(points, metric))
    rng = for_ties(seed, points.values)
    blank = _is_blank(points)[copies.rows[copies.first]] & (metric == "cosine")
    neighbours = np.empty((len(points.values), k), dtype=np.int64)
    for found in candidates(copies.points, k + 1, metric):
        found.distance[blank[found.source]] = 1  # a blank row is no nearer to another blank row
        for rows, nearest in draw_nearest(found, copies, k + 1, rng):
            spare = nearest == rows[:, None]
            spare[:, -1] |= ~spare.any(axis=1)  # a row with many copies may not have drawn itself
            neighbours[rows] = nearest[~spare].reshape(-1, k)
    return neighbours


def coordinates(points: Points, metric: str) -> Floats:
    """A new array of what to search: for cosine the rows' directions, and otherwise the rows."""
    x = _directions(points) if metric == "cosine" else points.values.copy()
    x += 0.0  # −0.0 has other bytes than 0.0
    return x


def _directions(points: Points) -> Floats:
    """Unit rows, between which squared distance is twice the cosine distance.

    All-zero rows point along an extra axis, at right angles to every other row.
    """
    x = points.values + np.array(points.origin, dtype=np.float64)
    if (blank := _is_blank(points)).any():
        x = np.column_stack([x, blank])
    x /= np.maximum(x.max(axis=1), -x.min(axis=1))[:, None]  # so that multiples come out identical
    x /= np.sqrt(np.einsum("ij,ij->i", x, x))[:, None]
    return x


def _is_blank(points: Points) -> Bools:
    return (points.values == -np.array(points.origin, dtype=np.float64)).all(axis=1)
