"""From candidate points to neighbouring rows. Each row breaks its ties by its own random draw.

Duplicate rows are searched as one point, so a thousand of them cost a thousand draws and not a
million distances. The points are sorted by value, so the file's order cannot affect rounding.
"""

from collections.abc import Iterator

import numpy as np

from .._core.arrays import Ints, argsort_pairs
from .._core.duplicates import DistinctRows
from .candidates import TIE_RATIO, Candidates

DRAWS_PER_BATCH = 2**17


def draw_nearest(
    candidates: Candidates, distinct: DistinctRows, n_nearest: int, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints]]:
    """Batches of rows, each with its `n_nearest` nearest rows, which may include the row itself.

    Each source point has a queue: the rows of its candidates, nearest first. A *run* is a stretch
    of a queue at one distance. Each row of the source shuffles the runs in its own way, and takes
    the front of the queue. The queues are laid end to end, and only places in them are computed.
    """
    order = argsort_pairs(candidates.source, candidates.distance)
    source, target = candidates.source[order], candidates.target[order]
    distance = candidates.distance[order]
    starts_queue = np.r_[True, source[1:] != source[:-1]]
    is_further = np.r_[True, distance[1:] > distance[:-1] * TIE_RATIO]
    run = np.cumsum(starts_queue | is_further) - 1
    target = target[argsort_pairs(run, target)]  # so that rounding does not order a run

    # The rows of candidate e fill the places from begin[e] up to end[e].
    end = distinct.size[target].cumsum()
    begin = end - distinct.size[target]
    last_of_run = np.flatnonzero(np.diff(run, append=-1))
    run_end = end[last_of_run][run]

    sources = source[starts_queue]
    n_rows = distinct.size[sources]
    rows = distinct.rows[np.repeat(distinct.first[sources], n_rows) + _count_within(n_rows)]
    queue_starts = np.repeat(begin[starts_queue], n_rows)[:, None]
    batch_size = max(1, DRAWS_PER_BATCH // n_nearest)
    for start in range(0, len(rows), batch_size):
        batch = slice(start, start + batch_size)
        front = queue_starts[batch]
        before_shuffle = np.searchsorted(end, front + np.arange(n_nearest), "right")
        place = front + _shuffle_runs(run_end[before_shuffle] - front, rng)
        drawn = np.searchsorted(end, place, "right")
        which_duplicate = place - begin[drawn]
        yield rows[batch], distinct.rows[distinct.first[target[drawn]] + which_duplicate]


def _count_within(sizes: Ints) -> Ints:
    """0, 1, …, size − 1 for each size in turn."""
    starts = sizes.cumsum() - sizes
    return np.arange(sizes.sum()) - np.repeat(starts, sizes)


def _shuffle_runs(run_ends: Ints, rng: np.random.Generator) -> Ints:
    """For each row, which places of its queue come to the front when the runs are shuffled.

    These are the first steps of a Fisher–Yates shuffle: place s swaps with a random place from s
    up to `run_ends[row, s]`. Only the places that are touched are stored, so a run may be long.
    """
    n_rows, n_nearest = run_ends.shape
    places = np.tile(np.arange(n_nearest), (n_rows, 1))
    has_ties = (run_ends > places + 1).any(axis=1)
    if has_ties.any():
        partners = rng.integers(places[has_ties], run_ends[has_ties])
        offset = np.arange(has_ties.sum())[:, None] * run_ends.max()  # keeps the rows apart
        swaps = np.stack([places[has_ties], partners]) + offset
        touched, index = np.unique(swaps.ravel(), return_inverse=True)
        fronts, backs = index.reshape(swaps.shape)
        for a, b in zip(fronts.T, backs.T, strict=True):
            touched[a], touched[b] = touched[b], touched[a]
        places[has_ties] = touched[fronts] - offset
    return places
