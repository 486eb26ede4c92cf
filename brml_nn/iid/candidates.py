"""The neighbour search: each distinct point's nearest few, and all that tie with the last."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .._core import limits
from .._core.arrays import Floats, Ints
from .._core.distances import BLOCK, Distances
from .._core.notices import progress
from .._core.threads import thread_count

TREE_FEATURES = 10  # with more features, a k-d tree visits most of the points anyway
TREE_BATCH = 2**16  # distances asked of the tree at once
TIE_RATIO = 1 + 1e-9  # distances within this ratio could differ by rounding alone


class Candidates(NamedTuple):
    """Possible neighbours: point `target[e]` is at `distance[e]` from point `source[e]`."""

    source: Ints
    target: Ints
    distance: Floats


def find_candidates(points: Floats, n_nearest: int, p: float) -> Iterator[Candidates]:
    """Each point's `n_nearest` nearest, itself included, by the Minkowski distance of order `p`.

    They come in batches. All of one point's candidates are in the same batch.
    """
    search = _search_tree if points.shape[1] <= TREE_FEATURES else _search_all_pairs
    return search(points, min(n_nearest, len(points)), p)


def _search_tree(points: Floats, n_nearest: int, p: float) -> Iterator[Candidates]:
    tree, n = KDTree(points), len(points)

    def query(sources: Ints, n_asked: int) -> Iterator[Candidates]:
        ranks = np.arange(1, n_asked + 1)
        distance, target = tree.query(points[sources], ranks, p=p, workers=thread_count())
        is_candidate = distance <= distance[:, [n_nearest - 1]] * TIE_RATIO
        # Where even the last point returned is tied, further ties may lie beyond it.
        unfinished = is_candidate[:, -1] & (n_asked < n)
        i, j = np.nonzero(is_candidate & ~unfinished[:, None])
        if len(i):
            yield Candidates(sources[i], target[i, j], distance[i, j])
        again, n_more = sources[unfinished], min(4 * n_asked, n)
        batch_size = max(1, TREE_BATCH // n_more)
        for start in reversed(range(0, len(again), batch_size)):
            yield from query(again[start : start + batch_size], n_more)

    # This lists every point, leaf by leaf. Queries are quicker in that order.
    by_leaf = np.array(tree.query_ball_point(points[0], np.inf, p=np.inf, return_sorted=False))
    batch_size = max(1, TREE_BATCH // n_nearest)
    for start in progress(range(0, n, batch_size), "Neighbours"):
        yield from query(by_leaf[start : start + batch_size], min(n_nearest + 1, n))


def _search_all_pairs(points: Floats, n_nearest: int, p: float) -> Iterator[Candidates]:
    squared = p == 2  # squared Euclidean distances come from a quick matrix product
    blocks = Distances(points, points).blocks("Neighbours") if squared else _cdist_blocks(points, p)
    for rows, distances in blocks:
        last = np.partition(distances, n_nearest - 1, axis=1)[:, [n_nearest - 1]]
        is_candidate = distances <= last * TIE_RATIO
        i, j = np.divmod(np.flatnonzero(is_candidate), len(points))  # quicker than np.nonzero
        distance = np.sqrt(distances[i, j]) if squared else distances[i, j]
        yield Candidates(i + rows.start, j, distance)


def _cdist_blocks(points: Floats, p: float) -> Iterator[tuple[slice, Floats]]:
    n, batch_size = len(points), max(1, 8 * BLOCK // points.size)
    limits.require_pairs(n, n)
    for start in progress(range(0, n, batch_size), "Neighbours"):
        rows = slice(start, start + batch_size)
        yield rows, cdist(points[rows], points, "cityblock" if p == 1 else "chebyshev")
