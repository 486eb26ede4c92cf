"""A quick nearest-neighbour measurement of how much rows depend on each other."""

from collections.abc import Hashable, Sequence

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from ..._core.arrays import Floats, Ints

N_NEIGHBOURS = 3
MIN_QUERIES, MAX_QUERIES, MAX_DISTANCES = 200, 1000, 4_000_000
MIN_ROOM = 5  # queries beyond those that chance would match; fewer cannot show a lift
MIN_DROP, STANDARD_ERRORS = 0.05, 3


class NeighbourProbe:
    """The distances from a sample of query rows to all the `rows`.

    x, labels : every row of the table, encoded, and its class as a code
    sources : the table's column behind each column of `x`
    rows : the rows to use, which leaves out duplicates

    In its methods, groups are given as a code for every row of the table, and `without` names a
    feature to leave out of the distance.
    """

    def __init__(self, x: Floats, labels: Ints, sources: Sequence[Hashable], rows: Ints) -> None:
        # Shuffled, so that the file's order settles no tie. The first few are the queries.
        self.rows = np.random.default_rng(0).permutation(rows)
        self.x, self.labels, self.sources = x[self.rows], labels[self.rows], sources
        affordable = np.clip(MAX_DISTANCES // len(rows), MIN_QUERIES, MAX_QUERIES)
        self.n_queries = min(len(rows), int(affordable))
        self.distances = self._squared_distances(self.x)
        np.fill_diagonal(self.distances, np.inf)
        self._nearest_in_class = self._find_nearest_in_class(self.distances)

    def agreement(self, *groupings: Ints, without: Hashable = None) -> Floats:
        """For each query, the share of its nearest rows that have its label.

        The rows of its own group, in each grouping, are left out. The mean is a rough accuracy.
        """
        distances = self._distances_without(without)
        for groups in groupings:
            distances = np.where(self._same(groups[self.rows]), np.inf, distances)
        neighbours = np.argpartition(distances, N_NEIGHBOURS, axis=1)[:, :N_NEIGHBOURS]
        return np.mean(self.labels[neighbours] == self.labels[: self.n_queries, None], axis=1)

    def lift(self, groups: Ints, without: Hashable = None) -> float:
        """How often a query's nearest row of its class is in its group: 0 by chance, 1 always.

        Only the queries whose group has another row of their class are counted.
        """
        groups, queries = groups[self.rows], slice(self.n_queries)
        nearest = self._nearest_in_class
        if without is not None:
            nearest = self._find_nearest_in_class(self._distances_without(without))
        cells = pair_codes(groups, self.labels)
        others_in_cell = np.bincount(cells)[cells[queries]] - 1
        others_in_class = np.bincount(self.labels)[self.labels[queries]] - 1
        has_others = others_in_cell > 0
        observed = np.sum((groups[nearest] == groups[queries])[has_others])
        expected = np.sum(others_in_cell[has_others] / others_in_class[has_others])
        room = has_others.sum() - expected
        return float((observed - expected) / room) if room >= MIN_ROOM else 0.0

    def _squared_distances(self, x: Floats) -> Floats:
        return euclidean_distances(x[: self.n_queries], x, squared=True)

    def _distances_without(self, name: Hashable) -> Floats:
        its_columns = [source == name for source in self.sources]
        if not any(its_columns):
            return self.distances
        # Rounded, or what is left of the feature by rounding error would settle ties.
        return np.round(self.distances - self._squared_distances(self.x[:, its_columns]), 9)

    def _find_nearest_in_class(self, distances: Floats) -> Ints:
        return np.where(self._same(self.labels), distances, np.inf).argmin(axis=1)

    def _same(self, codes: Ints) -> np.ndarray:
        return codes[: self.n_queries, None] == codes


def is_clear_drop(before: Floats, after: Floats) -> bool:
    """Whether the queries' agreement falls by enough to matter, and by more than chance."""
    drops = before - after
    standard_error = drops.std() / np.sqrt(len(drops))
    return bool(drops.mean() > max(MIN_DROP, STANDARD_ERRORS * standard_error))


def pair_codes(first: Ints, second: Ints) -> Ints:
    """A code from 0 for each row's combination of two codes."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def n_exceptions(groups: Ints, values: Ints) -> int:
    """How many rows have another value than the commonest in their group. Both are codes."""
    pairs = pair_codes(groups, values)
    commonest = np.zeros(groups.max() + 1, dtype=np.int64)
    np.maximum.at(commonest, groups, np.bincount(pairs)[pairs])
    return len(groups) - int(commonest.sum())


def chance_of_differing(labels: Ints) -> float:
    """The probability that two random rows have different labels."""
    return float(1 - np.square(np.bincount(labels) / len(labels)).sum())
