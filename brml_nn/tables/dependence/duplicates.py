"""Which rows are duplicates of one record, and which are different cases that happen to agree.

A *pile* is a set of equal or nearly equal rows. Duplicates make many small piles, with one label to
a pile. One large pile, such as all zeros, is a common value. A *link* joins two rows, and
M links are an array of shape (2, M).
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..._core.arrays import Bools, Floats, Ints
from ..._core.duplicates import group_duplicates
from ..._core.neighbours import nearest
from ..values import FEW_VALUES
from .probe import pair_codes

SMALL_PILE = 10  # rows
MIN_PURE_SHARE = 0.75  # of the rows in piles, whose pile has one label
POSSIBLE_ROWS = 10  # for each real row; with fewer, equal rows are to be expected
SURPLUS = 4  # times as many equal rows as independent columns would give
# Distances that may count as "nearly equal", as shares of that to the eleventh neighbour.
NEAR = 0.2 / 2.0 ** np.arange(0, 12, 0.5)[::-1]
SAMPLE = 1000  # rows, to see whether a search of all the rows is needed


def find_duplicates(x: Floats, features: Floats, labels: Ints) -> Ints:
    """For each row, the first row that it duplicates, which may be itself.

    x : the encoded rows
    features : the same, but with each category as one column of codes
    """
    links = [*_equal_rows(features, labels), *_nearly_equal_rows(x, labels)]
    # A duplicate may differ in a note of where it came from, so try without such columns too.
    many_valued = np.array([len(np.unique(column)) > FEW_VALUES for column in x.T])
    if 2 <= many_valued.sum() < x.shape[1]:
        x = x[:, many_valued]
        links += [*_equal_rows(x, labels), *_nearly_equal_rows(x, labels)]
    return _first_linked_row(len(x), links)


def _equal_rows(x: Floats, labels: Ints) -> Iterator[Ints]:
    original = _first_equal_row(x)
    small, alone = _in_small_pile(original), np.bincount(original)[original] == 1
    if not _mostly_one_label(original, labels, small):
        return
    log_possible_rows = sum(np.log(len(np.unique(column))) for column in x.T)
    if log_possible_rows < np.log(POSSIBLE_ROWS * len(x)):
        return
    # Each class is judged alone, since often only a rare class was duplicated.
    for label in np.unique(labels[small]):
        members = (small | alone) & (labels == label)
        if _more_equal_than_chance(x[members]):
            yield _links_to(original, small & members)


def _nearly_equal_rows(x: Floats, labels: Ints) -> Iterator[Ints]:
    distinct = np.unique(_first_equal_row(x))
    # A small class that lies far from the others would look like one pile.
    class_sizes = np.bincount(labels[distinct])[labels[distinct]]
    distinct = distinct[class_sizes > SMALL_PILE + 1]
    original = _first_linked_row(len(x), [distinct[_near_pairs(x[distinct])]])
    small = _in_small_pile(original)
    if _mostly_one_label(original, labels, small):
        yield _links_to(original, small)


def _first_equal_row(x: Floats) -> Ints:
    distinct = group_duplicates(x + 0.0)  # adding 0 turns −0.0 into 0.0
    return distinct.row_of_point()[distinct.point_of_row()]


def _links_to(original: Ints, rows: Bools) -> Ints:
    return np.stack([np.flatnonzero(rows), original[rows]])


def _first_linked_row(n: int, links: list[Ints]) -> Ints:
    """For each of n rows, the first that a chain of links joins it to."""
    start, end = np.hstack([np.empty((2, 0), dtype=np.int64), *links])
    graph = coo_array((np.ones(len(start)), (start, end)), shape=(n, n))
    pile = connected_components(graph, directed=False)[1]
    return np.unique(pile, return_index=True)[1][pile]


def _in_small_pile(original: Ints) -> Bools:
    """A large pile holds a tenth of the rows, or five times as many as the usual pile."""
    sizes = np.bincount(original)
    usual = np.median([2, 2, 2, *sizes[sizes > 1]])  # pairs, unless several piles say otherwise
    largest = max(SMALL_PILE, min(5 * usual, len(original) / 10))
    return (sizes[original] > 1) & (sizes[original] <= largest)


def _mostly_one_label(original: Ints, labels: Ints, rows: Bools) -> bool:
    cells = pair_codes(original, labels)
    pure = np.bincount(cells)[cells] == np.bincount(original)[original]
    return bool(rows.any() and pure[rows].mean() >= MIN_PURE_SHARE)


def _more_equal_than_chance(x: Floats) -> bool:
    """Whether the rows `x` are equal more often than their columns' values explain.

    Correlated columns also give equal rows, but then still more that differ in only one column.
    """
    if len(x) < 2:
        return False
    codes = np.array([np.unique(column, return_inverse=True)[1] for column in x.T], np.uint64)
    # A row's hash is a sum with a term for each column, so a column is removed by subtraction.
    terms = codes * np.random.default_rng(0).integers(2**64, size=(len(codes), 1), dtype=np.uint64)
    hashes = terms.sum(axis=0)
    equal = _share_of_equal_pairs(hashes)
    differ_in_one = sum(_share_of_equal_pairs(hashes - term) - equal for term in terms)
    if_independent = np.prod([_share_of_equal_pairs(column) for column in codes])
    return bool(equal > max(differ_in_one, SURPLUS * if_independent))


def _share_of_equal_pairs(values: np.ndarray) -> float:
    counts = np.unique(values, return_counts=True)[1]
    return float(counts @ (counts - 1)) / (len(values) * (len(values) - 1))


def _near_pairs(x: Floats) -> Ints:
    """Links between nearly equal rows, among rows `x` that are all different.

    By chance, a row has at least as many neighbours between r and 2r as within r, in any dimension.
    Rounded or jittered duplicates give far more within r.
    """
    none = np.empty((2, 0), dtype=np.int64)
    if len(x) <= 2 * SMALL_PILE:
        return none
    sample = np.random.default_rng(0).permutation(len(x))[:SAMPLE]
    sampled = _relative_distances(x[sample], x)[1].reshape(-1, 1)
    within = np.sum(sampled < NEAR, axis=0)
    just_beyond = np.sum(sampled < 2 * NEAR, axis=0) - within
    sampling_noise = 10 + 6 * np.sqrt(just_beyond)
    surplus = within - 2 * just_beyond - sampling_noise
    if surplus.max() < 0:
        return none
    neighbours, distances = _relative_distances(x, x)
    rows, ranks = np.nonzero(distances < NEAR[surplus.argmax()])
    return np.stack([rows, neighbours[rows, ranks]])


def _relative_distances(queries: Floats, x: Floats) -> tuple[Ints, Floats]:
    """Each query's ten nearest other rows, and their distances over that of the eleventh."""
    neighbours, squared = nearest(queries, x, SMALL_PILE + 2)  # the first is the query itself
    return neighbours[:, 1:-1], np.sqrt(squared[:, 1:-1] / squared[:, -1:])
