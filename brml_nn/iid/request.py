"""What `check_iid` and `find_change_point` share: their checks, and the graph that they work on."""

from typing import Any, NamedTuple

import numpy as np

from .._core import limits
from .._core.arrays import Ints
from .._core.inputs import Points, one_of, whole
from .._core.notices import warn
from .graph import METRICS, as_k, as_metric, build, coordinates
from .randomness import as_seed
from .supplied import as_edges

PERMUTATIONS = 1_000_000
GAPS = 100_000_000_000  # rows × k × permutations
SUPPLIED = "supplied"  # the metric of a caller's own graph is not known

# A column of IID values goes up about as often as down. Ten steps one way have chance 2/11!.
ONE_WAY, FEWEST_STEPS = 0.95, 10


class Request(NamedTuple):
    neighbours: Ints
    metric: str
    permutations: int
    seed: int | None


def as_request(
    points: Points | None, neighbours: Any, k: Any, metric: Any, permutations: Any, seed: Any
) -> Request:
    one_of(metric, "metric", METRICS)
    seed = as_seed(seed)
    why = "999 is enough for p-values down to 0.001."
    permutations = whole(permutations, "permutations", 1, PERMUTATIONS, why)
    edges = None if neighbours is None else as_edges(neighbours, seed)
    sizes = [len(points.values)] if points else []
    sizes += [edges.n] if edges else []
    if not sizes:
        raise ValueError("Pass the data as x, or their graph as neighbours.")
    if (n := sizes[0]) != sizes[-1]:
        raise ValueError(f"x has {n:,} rows but neighbours has {sizes[-1]:,}.")
    k = as_k(k, n)
    limits.require(n * k * permutations, GAPS, "gaps", "Use fewer permutations or a smaller k.")

    if points:
        refuse_identical_rows(points, as_metric(metric, points))
        warn_of_counters(points)
    if edges and not (points and metric != "auto"):
        degrees = edges.degrees()
        if degrees.min() >= k:
            return Request(edges.nearest(k), SUPPLIED, permutations, seed)
        if not points:
            raise ValueError(
                f"Row {degrees.argmin()} of neighbours lists {degrees.min()} other rows, but "
                f"k = {k}. Lower k, or pass x so that the graph can be rebuilt."
            )
    assert points
    metric = as_metric(metric, points)
    return Request(build(points, k, metric, seed), metric, permutations, seed)


def refuse_identical_rows(points: Points, metric: str) -> None:
    n = len(points.values)
    if not np.ptp(points.values, axis=0).any():
        raise ValueError(
            f"All {n:,} rows of x are identical. Every order of them is the same file, so there "
            "is nothing to test."
        )
    if metric == "cosine" and not np.ptp(coordinates(points, metric), axis=0).any():
        raise ValueError(
            f"All {n:,} rows of x point the same way, so to cosine distance they are identical. "
            'Use metric="euclidean".'
        )


def warn_of_counters(points: Points) -> None:
    x = points.values
    up, down = (x[1:] > x[:-1]).sum(axis=0), (x[1:] < x[:-1]).sum(axis=0)
    one_way = np.maximum(up, down) >= np.maximum(ONE_WAY * (up + down), FEWEST_STEPS)
    if names := [points.names[j] if points.names else j for j in np.flatnonzero(one_way).tolist()]:
        listed = ", ".join(map(repr, names[:5])) + (", …" if len(names) > 5 else "")
        warn(
            f"The values in column{'s' * (len(names) > 1)} {listed} of x run one way down the "
            "file, as a row number or a time does. That alone can make the test reject. Drop "
            "such columns to test the others."
        )
