"""The k nearest training rows to each query."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.spatial import KDTree

from . import limits
from .arrays import Floats, Ints, argsort_pairs
from .distances import NEAR_TIE, Distances, Exclude, leave_out, most_left_out, row_batches, where
from .threads import in_threads

T = TypeVar("T")
PILES, FEWEST_PILES = 3, 64  # enough that few of the k nearest rows share a pile
SPARE = 4  # more neighbours asked of a tree, in case they tie with the k-th
TREE_QUERIES, TREE_ROWS = 200, 16  # fewer queries, or rows to a corner, don't repay a tree
TREE_SHARE = 32  # nor does asking it for more than one row in so many
TREE_BATCH = 2048  # queries asked of a tree at once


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
    worth_a_tree = len(queries) > TREE_QUERIES and n > max(TREE_ROWS * 2**d, TREE_SHARE * wanted)

    def by_all_distances(batch: slice) -> T:
        return keep(_from_all_distances(distances, batch, k, exclude))

    if not worth_a_tree:
        return in_threads(by_all_distances, row_batches(len(queries), n), "Neighbours")
    tree = KDTree(train)

    def by_tree(batch: slice) -> list[T]:
        if found := _from_tree(tree, queries, batch, k, wanted, exclude):
            return [keep(found)]
        start, parts = batch.start, row_batches(batch.stop - batch.start, n)
        return [by_all_distances(slice(start + part.start, start + part.stop)) for part in parts]

    batches = row_batches(len(queries), n // TREE_SHARE, TREE_BATCH)
    return list(chain.from_iterable(in_threads(by_tree, batches, "Neighbours")))


def _from_tree(
    tree: KDTree, queries: Floats, batch: slice, k: int, wanted: int, exclude: Exclude | None
) -> Neighbours | None:
    """None if so many rows tie with some query's k-th that the tree would save nothing."""
    todo, found = np.arange(batch.start, batch.stop), []
    while len(todo):
        if TREE_SHARE * wanted > tree.n:
            return None
        candidates = np.sort(tree.query(queries[todo], wanted)[1], axis=1)
        d2 = np.zeros(candidates.shape)
        for j in range(tree.m):  # in this order, the sum is rounded just as `Distances` rounds it
            d2 += (queries[todo, j, None] - tree.data[candidates, j]) ** 2
        farthest = d2.max(axis=1)
        if isinstance(exclude, np.ndarray):
            d2[exclude[todo, None] == exclude[candidates]] = np.inf
        elif exclude is not None:
            d2[np.abs(todo[:, None] - candidates) <= exclude] = np.inf
        kth = _kth(d2, k)

        # If even the farthest candidate ties with the k-th, more ties may lie beyond it.
        is_complete = farthest > kth * (1 + NEAR_TIE)
        query, place = where((d2 <= kth[:, None]) & is_complete[:, None])
        found.append((todo[query] - batch.start, candidates[query, place], d2[query, place]))
        todo, wanted = todo[~is_complete], 4 * wanted
    query, row, r2 = map(np.concatenate, zip(*found, strict=True))
    return _select(query, row, r2, k)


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
    """The nearest of some candidates: at least k for each query, each query's in order of row."""
    order = argsort_pairs(query, r2)  # the earlier of two tied rows stays first
    query, row, r2 = query[order], row[order], r2[order]
    first = np.searchsorted(query, np.arange(query[-1] + 1))
    top = first[:, None] + np.arange(k)
    is_tied = r2 == r2[top[:, -1]][query]
    is_tied[top] = False
    return Neighbours(row[top], r2[top], query[is_tied], row[is_tied])


def _kth(d2: Floats, k: int) -> Floats:
    return d2.min(axis=1) if k == 1 else np.partition(d2, k - 1, axis=1)[:, k - 1]
