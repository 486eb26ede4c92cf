"""The k nearest training rows to each query."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.spatial import KDTree

from . import limits
from .arrays import Floats, Ints
from .distances import NEAR_TIE, Distances, Exclude, leave_out, most_left_out, row_batches, where
from .threads import in_threads

T = TypeVar("T")
PILES, FEWEST_PILES = 3, 64  # enough that few of the k nearest rows share a pile
SPARE = 4  # more neighbours asked of a tree, in case they tie with the k-th
TREE_QUERIES, TREE_ROWS = 200, 16  # fewer queries, or rows to a corner, don't repay a tree


class Neighbours(NamedTuple):
    """For a batch of queries, the k nearest training rows and their squared distances.

    Row `tied_row[i]` is not among them, but is as near to query `tied_query[i]` as the k-th is.
    """

    rows: Ints
    r2: Floats
    tied_query: Ints
    tied_row: Ints


def nearest(
    queries: Floats, train: Floats, k: int, exclude: Exclude | None = None
) -> tuple[Ints, Floats]:
    """Each query's k nearest rows of `train`, nearest first, and their squared distances.

    Of equally distant rows, the earlier comes first. With `exclude`, the queries are the training
    rows, and each is left out of its own search as `leave_out` says.
    """
    batches = search(queries, train, k, exclude, lambda found: (found.rows, found.r2))
    rows, r2 = zip(*batches, strict=True)
    return np.concatenate(rows), np.concatenate(r2)


def search(
    queries: Floats, train: Floats, k: int, exclude: Exclude | None, keep: Callable[[Neighbours], T]
) -> list[T]:
    """What `keep` makes of each batch's neighbours. The ties of all batches could fill memory."""
    limits.require(len(queries) * k, limits.EDGES, "neighbours in all", "Use a smaller k.")
    distances = Distances(queries, train)
    n, d = train.shape
    wanted = k + SPARE + (0 if exclude is None else most_left_out(exclude))
    # A tree saves work only when the rows far outnumber the 2ᵈ corners of their space.
    worth_a_tree = len(queries) > TREE_QUERIES and n > TREE_ROWS * max(2**d, 2 * wanted)
    tree = KDTree(train) if worth_a_tree else None

    def search_batch(batch: slice) -> T:
        found = None if tree is None else _from_tree(tree, queries, batch, k, wanted, exclude)
        return keep(found or _from_all_distances(distances, batch, k, exclude))

    return in_threads(search_batch, row_batches(len(queries), n), "Neighbours")


def _from_tree(
    tree: KDTree, queries: Floats, batch: slice, k: int, wanted: int, exclude: Exclude | None
) -> Neighbours | None:
    """None if so many rows tie with some query's k-th that the `wanted` may not hold them all."""
    candidates = np.sort(tree.query(queries[batch], wanted)[1], axis=1)
    d2 = np.zeros(candidates.shape)
    for j in range(tree.m):  # in this order, the sum is rounded just as `Distances` rounds it
        d2 += (queries[batch, j, None] - tree.data[candidates, j]) ** 2
    farthest = d2.max(axis=1)
    if isinstance(exclude, np.ndarray):
        d2[exclude[batch, None] == exclude[candidates]] = np.inf
    elif exclude is not None:
        d2[np.abs(np.r_[batch][:, None] - candidates) <= exclude] = np.inf
    kth = _kth(d2, k)
    if (farthest <= kth * (1 + NEAR_TIE)).any():
        return None
    query, place = where(d2 <= kth[:, None])
    return _select(query, candidates[query, place], d2[query, place], k)


def _from_all_distances(
    distances: Distances, batch: slice, k: int, exclude: Exclude | None
) -> Neighbours:
    d2 = distances.block(batch)
    if exclude is not None:
        leave_out(d2, batch, exclude)
    # Deal the columns into piles. At least k distances are no greater than the k-th smallest of
    # the piles' minima, and that is much faster to find than the k-th smallest of all.
    depth = max(1, d2.shape[1] // (PILES * k + FEWEST_PILES))
    n_piles = d2.shape[1] // depth
    minima = d2[:, : depth * n_piles].reshape(-1, depth, n_piles).min(axis=1)
    query, row = distances.settle(batch, d2, _kth(minima, k))
    return _select(query, row, d2[query, row], k)


def _select(query: Ints, row: Ints, r2: Floats, k: int) -> Neighbours:
    """The nearest of some candidates: at least k for each query, in order of query and of row."""
    # Complex numbers sort by their real part first, and here faster than `lexsort` would.
    order = np.argsort(query + 1j * r2, kind="stable")  # the earlier of two tied rows stays first
    row, r2 = row[order], r2[order]
    first = np.searchsorted(query, np.arange(query[-1] + 1))
    top = first[:, None] + np.arange(k)
    is_tied = r2 == r2[top[:, -1]][query]
    is_tied[top] = False
    return Neighbours(row[top], r2[top], query[is_tied], row[is_tied])


def _kth(d2: Floats, k: int) -> Floats:
    return d2.min(axis=1) if k == 1 else np.partition(d2, k - 1, axis=1)[:, k - 1]
