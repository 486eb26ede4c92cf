"""The permutation test: one graph, with its rows put in many orders."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core.arrays import Floats, Ints
from .._core.notices import progress
from .randomness import for_orderings
from .statistics import TOLERANCE


def orderings(
    n: int, permutations: int, seed: int | None, within: Ints | None = None
) -> Iterator[Ints]:
    """The position of each row: first as in the file, then in each random order.

    Given label codes `within`, a row goes only to the positions that hold its own label.
    """
    rng, file_order = for_orderings(seed), np.arange(n, dtype=np.int64)
    yield file_order
    if within is not None:
        labels = within.astype(np.int16)  # NumPy sorts these in linear time
        rows_by_label = labels.argsort(kind="stable")
    for _ in progress(range(permutations), "Permutations"):
        position = rng.permutation(file_order)
        if within is not None:
            # A stable sort gathers each label's positions, and leaves them shuffled.
            position[rows_by_label] = position[labels[position].argsort(kind="stable")]
        yield position


def block_orderings(n: int, permutations: int, seed: int | None, block: int) -> Iterator[Ints]:
    """The position of each row: first as in the file, then in each random order of blocks.

    The file is rotated by a random amount and cut into blocks of about `block` rows, which are
    then shuffled.
    """
    rng, file_order = for_orderings(seed), np.arange(n, dtype=np.int64)
    n_blocks = round(n / block)
    block_of_row = file_order * n_blocks // n
    sizes = np.bincount(block_of_row)
    place_in_block = file_order - (sizes.cumsum() - sizes)[block_of_row]
    yield file_order
    for _ in progress(range(permutations), "Permutations"):
        rotation, order = rng.integers(n), rng.permutation(n_blocks)
        starts_in_new_order = sizes[order].cumsum() - sizes[order]
        start_of_block = starts_in_new_order[order.argsort()]
        yield np.roll(start_of_block[block_of_row] + place_in_block, rotation)


def p_value(observed: float, null: Floats) -> float:
    """The share of all the orders, the file's own included, that are at least as extreme."""
    as_extreme = int((null >= observed - TOLERANCE).sum())
    return (1 + as_extreme) / (1 + len(null))


def critical_value(null: Floats) -> Any:
    """The critical value: what a statistic must exceed for p ≤ 0.05, for each column of `null`."""
    rank_from_top = max(1, (1 + len(null)) // 20)
    return np.sort(null, axis=0)[-rank_from_top]


def describe_p_value(p: float, permutations: int, alpha: float) -> dict[str, str]:
    """A report's line on the p-value, and a caution if no file at all could be rejected."""
    smallest = 1 / (1 + permutations)
    note = f", the smallest possible with {permutations:,} permutations" if p == smallest else ""
    side = "at or below" if p <= alpha else "above"
    facts = {"p-value": f"{p:.3g}{note}; {side} the significance level {alpha:g}"}
    if alpha < smallest:
        facts["beware"] = "with so few permutations, no data could reach this significance level"
    return facts
