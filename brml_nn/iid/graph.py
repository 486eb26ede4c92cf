"""The k-nearest-neighbour graph of a table's rows."""

import numpy as np
from numpy.typing import ArrayLike

from .._core import limits
from .._core.arrays import Bools, Floats, Ints
from .._core.duplicates import group_duplicates
from .._core.inputs import Points, as_points, check_choice, check_int
from .._core.robust import fit_scaling
from .candidates import find_candidates
from .randomness import as_seed, for_ties
from .tie_breaking import draw_nearest

STANDARDISED = "standardised"
# Each metric is a Minkowski distance of this order, on the rows' `search_coordinates`.
MINKOWSKI_P = {STANDARDISED: 2, "cosine": 2, "euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
METRICS = ("auto", *MINKOWSKI_P)
EUCLIDEAN_FEATURES = 3  # with more features "auto" is cosine, as in cleanlab


def neighbour_graph(x: ArrayLike, k: int, *, metric: str = "auto", seed: int | None = 0) -> Ints:
    """The k nearest other rows to each row of `x`.

    x: the rows, of shape (N, D).
    k: from 1 to N − 1.
    metric: "euclidean", "manhattan", "chebyshev", "cosine", or "standardised", which is Euclidean
        on features of equal spread, with outliers clipped. "auto" gives the KS test's graph:
        cosine above three features, else Euclidean. Under cosine an all-zero row is at distance 1
        from every row.
    seed: with the data, it breaks ties in distance at random, row by row. None draws a fresh one.

    Returns row numbers, of shape (N, k), nearest first.

    >>> neighbour_graph([0, 1, 5, 7], k=2).tolist()
    [[1, 2], [0, 2], [3, 1], [2, 1]]
    """
    points = as_points(x, "x")
    k = check_k(k, len(points.values))
    return build_graph(points, k, resolve_metric(metric, points), as_seed(seed))


def check_k(k: int, n: int) -> int:
    if n < 2:
        raise ValueError(f"There is {n} row; a neighbour needs at least 2. Rows must be points.")
    k = check_int(k, "k", 1, n - 1, f"There are {n:,} rows.")
    limits.require(n * k, limits.EDGES, "neighbours in all", "Use a smaller k.")
    return k


def resolve_metric(metric: str, points: Points) -> str:
    if check_choice(metric, "metric", METRICS) != "auto":
        return metric
    return "cosine" if points.values.shape[1] > EUCLIDEAN_FEATURES else "euclidean"


def build_graph(points: Points, k: int, metric: str, seed: int | None) -> Ints:
    """`neighbour_graph`, for arguments that have been checked."""
    distinct = group_duplicates(search_coordinates(points, metric))
    rng = for_ties(seed, points.values)
    has_no_direction = _is_zero_row(points)[distinct.row_of_point()] & (metric == "cosine")
    neighbours = np.empty((len(points.values), k), dtype=np.int64)
    # Search for k + 1, since each row finds itself too.
    for candidates in find_candidates(distinct.points, k + 1, MINKOWSKI_P[metric]):
        # Under cosine, an all-zero row is equally far from every row, even from another such row.
        candidates.distance[has_no_direction[candidates.source]] = 1
        for rows, nearest in draw_nearest(candidates, distinct, k + 1, rng):
            drop = nearest == rows[:, None]
            drop[:, -1] |= ~drop.any(axis=1)  # a row with many duplicates may not have drawn itself
            neighbours[rows] = nearest[~drop].reshape(-1, k)
    return neighbours


def search_coordinates(points: Points, metric: str) -> Floats:
    """A new array of what to search: the rows, their directions, or their standardised values."""
    if metric == STANDARDISED:
        x = fit_scaling(points.values).apply(points.values)
    elif metric == "cosine":
        x = _directions(points)
    else:
        x = points.values.copy()
    x += 0.0  # turns −0.0 into 0.0, since duplicates are found by their bytes
    return x


def _directions(points: Points) -> Floats:
    """Unit rows, between which squared distance is twice the cosine distance.

    All-zero rows point along an extra axis, at right angles to every other row.
    """
    x = points.values + np.array(points.origin, dtype=np.float64)
    is_zero = _is_zero_row(points)
    if is_zero.any():
        x = np.column_stack([x, is_zero])
    largest = np.maximum(x.max(axis=1), -x.min(axis=1))
    x /= largest[:, None]  # first, so that multiples of a row come out identical
    lengths = np.sqrt(np.einsum("ij,ij->i", x, x))
    x /= lengths[:, None]
    return x


def _is_zero_row(points: Points) -> Bools:
    return (points.values == -np.array(points.origin, dtype=np.float64)).all(axis=1)
