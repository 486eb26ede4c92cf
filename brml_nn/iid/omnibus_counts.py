"""The omnibus test's counts of short edges, for many orders at once.

For one order, one k and one d, the count is simply

    (abs(position[neighbours[:, :k]] - position[:, None]) <= d).sum()

This module gets the same numbers faster. Two rows that list each other are measured once, as a
pair, and one look-up in memory serves a whole batch of orders.
"""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from .._core.arrays import Floats, Ints
from .pairs import pair_codes

PAIRS_PER_STRIP = 128  # few enough for their count to fit in one byte
STRIPS_PER_BATCH, ORDERS_PER_BATCH = 128, 16  # few enough to fit in the processor's cache


def count_short_edges(neighbours: Ints, ks: Ints, gaps: Ints, positions: Iterable[Ints]) -> Floats:
    """Entry [r, a, b] counts, in order r, the edges to the `ks[a]` nearest with gap ≤ `gaps[b]`."""
    n, positions = len(neighbours), iter(positions)
    dtype = np.int16 if n < 2**15 else np.int32
    (first_rows, second_rows), edges_per_pair = _pairs_in_strips(neighbours, ks)
    counts = []
    while orders := [position.astype(dtype) for position in islice(positions, ORDERS_PER_BATCH)]:
        position_of_row = np.empty((n + 2, len(orders)), dtype)
        position_of_row[:n] = np.transpose(orders)
        position_of_row[n:] = [[0], [n]]  # the two padding rows, whose gap is never short
        total = np.zeros((len(gaps), len(ks), len(orders)))
        for start in range(0, len(edges_per_pair), STRIPS_PER_BATCH):
            strips = slice(start, start + STRIPS_PER_BATCH)
            pair_gaps = position_of_row.take(first_rows[strips].T, axis=0)
            pair_gaps -= position_of_row.take(second_rows[strips].T, axis=0)
            np.abs(pair_gaps, out=pair_gaps)
            short_pairs = [_count_in_strips(pair_gaps <= d) for d in gaps.tolist()]
            total += edges_per_pair[strips].T @ np.array(short_pairs, dtype=np.float32)
        counts.append(total.T)
    return np.concatenate(counts)


def _count_in_strips(is_short: np.ndarray) -> np.ndarray:
    return is_short.view(np.uint8).sum(axis=0, dtype=np.uint8)


def _pairs_in_strips(neighbours: Ints, ks: Ints) -> tuple[Ints, Floats]:
    """The pairs of rows that edges join, in strips, and how many edges each pair stands for.

    The pairs have shape (2, strips, PAIRS_PER_STRIP); a short strip is padded with the pair
    (n, n + 1). In the second array, entry [s, a] is the number of edges to the `ks[a]` nearest,
    0, 1 or 2, that every pair in strip s stands for.
    """
    n, n_ks = len(neighbours), len(ks)
    # An edge's level is the index of the first k that includes it. A missing edge has level n_ks.
    level_of_column = np.searchsorted(ks, np.arange(neighbours.shape[1]), "right")
    codes = np.sort(pair_codes(neighbours) * n_ks + level_of_column, axis=None)
    level = (codes % n_ks).astype(np.uint8)
    pair = np.floor_divide(codes, n_ks, out=codes)
    # After the sort, an edge is followed by its reverse edge, if it has one.
    starts_pair = np.r_[True, pair[1:] != pair[:-1]]
    reverse_level = np.where(np.roll(starts_pair, -1), np.uint8(n_ks), np.roll(level, -1))
    both_levels = level * (n_ks + 1) + reverse_level
    pair, both_levels = pair[starts_pair], both_levels[starts_pair]

    strips, edges_per_pair = [], []
    for kind in np.unique(both_levels).tolist():
        pairs_of_kind = pair[both_levels == kind]
        n_strips = -(-len(pairs_of_kind) // PAIRS_PER_STRIP)  # rounded up
        padded = np.repeat(np.array([[n], [n + 1]], np.int32), n_strips * PAIRS_PER_STRIP, axis=1)
        padded[:, : len(pairs_of_kind)] = np.divmod(pairs_of_kind, n)
        strips.append(padded.reshape(2, n_strips, PAIRS_PER_STRIP))
        n_edges = sum(np.arange(n_ks) >= each for each in divmod(kind, n_ks + 1))
        edges_per_pair.append(np.tile(n_edges, (n_strips, 1)))
    return np.concatenate(strips, axis=1), np.concatenate(edges_per_pair, dtype=np.float32)
