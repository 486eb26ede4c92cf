"""The vote of the k nearest rows, for every k from one search.

`textbook.k_nearest_vote` is the same rule for one query.
"""

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.distances import Exclude
from .._core.neighbours import Neighbours, search
from .ties import SAME_SCORE


class Voters:
    """The `most` nearest rows of `train` to each query, and any others that tie with the last.

    `codes` are the training rows' classes, from 0. `exclude` leaves rows out, as in `nearest`.
    `.index` and `.r2` are what `nearest` returns.
    """

    def __init__(
        self, queries: Floats, train: Floats, codes: Ints, most: int, exclude: Exclude | None = None
    ) -> None:
        self._batches = search(queries, train, most, exclude, lambda found: _Ballots(found, codes))
        self.index = np.concatenate([ballots.index for ballots in self._batches])
        self.r2 = np.concatenate([ballots.r2 for ballots in self._batches])

    def predict(self, k: int, weights: Floats | None = None) -> Ints:
        """The class that each query's k nearest elect. `weights` is a vote's worth, by class.

        Rows at the k-th distance share the votes that are left. A tied vote goes to the class with
        the nearest member, and then to the first class.
        """
        return np.concatenate([ballots.predict(k, weights) for ballots in self._batches])


class _Ballots:
    """The voters of a batch of queries. A *candidate* is a query with a class that has voters."""

    def __init__(self, found: Neighbours, codes: Ints) -> None:
        self.index, self.r2 = found.rows, found.r2
        n_classes = codes.max() + 1
        of_voter = n_classes * np.arange(len(self.r2))[:, None] + codes[self.index]
        of_tied = n_classes * found.tied_query + codes[found.tied_row]
        every = np.append(of_voter, of_tied)
        keys, first, candidate = np.unique(every, return_index=True, return_inverse=True)
        self._query, self._class = np.divmod(keys, n_classes)
        self._candidate = candidate[: of_voter.size]  # of each voter
        self._tied = np.bincount(candidate[of_voter.size :], minlength=len(keys))  # with the last
        self._least = np.append(self.r2, self.r2[found.tied_query, -1])[first]

    def predict(self, k: int, weights: Floats | None) -> Ints:
        query, kth = self._query, self.r2[:, [k - 1]]
        nearer = np.bincount(self._candidate, (self.r2 < kth).ravel(), len(query))
        at_kth = np.bincount(self._candidate, (self.r2 == kth).ravel(), len(query))
        at_kth += self._tied * (kth[:, 0] == self.r2[:, -1])[query]
        share = (k - np.bincount(query, nearer)) / np.bincount(query, at_kth)
        votes = nearer + at_kth * share[query]
        if weights is not None:
            votes *= weights[self._class]

        starts = np.flatnonzero(np.diff(query, prepend=-1))
        leads = votes >= np.maximum.reduceat(votes, starts)[query] * (1 - SAME_SCORE)
        least = np.where(leads, self._least, np.inf)
        is_nearest = least == np.minimum.reduceat(least, starts)[query]
        return np.minimum.reduceat(np.where(is_nearest, self._class, self._class.max()), starts)
