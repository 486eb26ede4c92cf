"""The cut in the file that the fewest neighbours cross, after Chen and Zhang (2015).

Shuffling blocks, to allow for autocorrelation, follows Chen (2019).
"""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _old_pickles
from .._core.arrays import Floats, Ints
from .._core.inputs import check_int, row_name
from .._core.reports import Report
from .columns import describe_outliers, warn_of_counters
from .graph import check_k
from .inputs import CheckedInputs, check_alpha
from .pairs import Pairs
from .permutations import block_orderings, describe_p_value, orderings, p_value
from .statistics import gap_counts
from .supplied_graph import Graph

if TYPE_CHECKING:
    import pandas as pd

MARGIN = 20  # N // 20 cuts are omitted at each end, where the counts are small and skewed
NEAR_MARGIN = 100  # a peak within N // 100 cuts of those may belong to a change further out
MIN_BLOCKS = 4
ROUNDING = 1e-13  # a variance below this share of the squared number of edges is zero


@dataclass(frozen=True, repr=False, eq=False)
class ChangePoint(Report):
    """What `find_change_point` found. Print it, or draw it with `plots.change_point`.

    row: the position of the first row after the best cut. It is a change only if `rejected`.
    curve: of shape (N,), by how many standard deviations too few edges cross the cut just before
        each row; NaN at the omitted cuts.
    null: of shape (permutations,), the curve's maximum for each random order.
    metric, block: those that were used.
    memory: whether the rows are clearly autocorrelated. None unless `block` was "auto".
    """

    row: int
    p_value: float
    curve: Floats
    null: Floats
    metric: str | None = None  # None in some stored results
    alpha: float = 0.05
    block: int = 1
    memory: bool | None = None
    _index: "pd.Index | None" = None
    _outliers: str = ""  # describes the outliers that were clipped

    def __setstate__(self, state: dict) -> None:
        vars(self).update(_old_pickles.iid_state(state))

    @property
    def rejected(self) -> bool:
        return self.p_value <= self.alpha

    @property
    def at_edge(self) -> bool:
        """Is the best cut at an end of those tried, so that the change may lie further out?"""
        n = len(self.curve)
        from_end = min(self.row, n - self.row)
        return n >= MARGIN and from_end <= 1 + n // MARGIN + n // NEAR_MARGIN

    def _title(self) -> str:
        if not self.rejected:
            return "No evidence of a change in the rows"
        row = row_name(self.row, self._index)
        return f"Early and late rows differ: the best cut is before {row} of {len(self.curve):,}"

    def _facts(self) -> dict[str, str]:
        order = "orders" if self.block == 1 else f"orders of blocks of {self.block:,} rows"
        facts = {
            **describe_p_value(self.p_value, len(self.null), self.alpha),
            "test statistic": (
                f"a z-score of {self.curve[self.row]:.1f} at the best cut; "
                f"random {order} average {self.null.mean():.1f}"
            ),
        }
        if self._outliers:
            facts["outliers clipped"] = self._outliers
        if self.memory:
            facts["autocorrelation"] = (
                "each row tends to resemble the rows just before it, so the rows are not IID; "
                "shuffling blocks allows for this"
            )
        if not self.rejected:
            if self.metric == "cosine":
                facts["cosine ignores size"] = 'to see a change of size, pass metric="standardised"'
            return facts
        if self.at_edge:
            end = "start" if 2 * self.row < len(self.curve) else "end"
            facts["near an end"] = (
                f"cuts nearer the {end} of the file are not tried: the change may lie further out"
            )
        if self.block == 1 and self.memory is None:
            facts["another cause"] = 'autocorrelation can look like a change; pass block="auto"'
        return facts | {"it does not say": "that the change is sudden, or that it is the only one"}


def find_change_point(
    x: ArrayLike | None = None,
    *,
    neighbours: Graph | None = None,
    k: int = 10,
    metric: str = "auto",
    permutations: int = 999,
    seed: int | None = 0,
    block: int | Literal["auto"] = "auto",
    alpha: float = 0.05,
) -> ChangePoint:
    """Find where the rows before differ most from the rows after.

    x: the rows, of shape (N, D), in the order in which they were collected.
    neighbours, k, permutations, seed, alpha: as in `check_iid`.
    metric: as in `neighbour_graph`, but "auto" is "standardised".
    block: random orders keep runs of about this many rows together, so that autocorrelation
        is not mistaken for a change. "auto" measures how far it reaches; 1 shuffles single rows.

    Returns a `ChangePoint`, with `.rejected`, `.p_value` and `.row`, the first after the best cut.
    The first and last N // 20 cuts are not tried. The p-value allows for having tried the others.

    >>> x = np.random.default_rng(0).normal(size=(200, 2))
    >>> x[120:] += 4
    >>> change = find_change_point(x)
    >>> change.rejected, change.row, change.block
    (True, 120, 1)
    """
    inputs = CheckedInputs(x, neighbours, metric, permutations, seed, standardise=True)
    k, alpha = check_k(k, inputs.n), check_alpha(alpha)
    if isinstance(block, str) and block == "auto":
        graph, omnibus_graph = inputs.graph_and_omnibus_graph(k)
        block, autocorrelated = inputs.autocorrelation(omnibus_graph)
    else:
        why = f'The {inputs.n:,} rows must make at least {MIN_BLOCKS} blocks. Or pass "auto".'
        block = check_int(block, "block", 1, max(1, inputs.n // MIN_BLOCKS), why)
        graph, autocorrelated = inputs.graph(k), None
    if inputs.points:
        warn_of_counters(inputs.points)

    curve, null = _scan(graph, inputs.permutations, inputs.seed, block)
    row = int(np.nanargmax(curve))
    return ChangePoint(
        row=row,
        p_value=p_value(curve[row], null),
        curve=curve,
        null=null,
        metric=inputs.metric,
        alpha=alpha,
        block=block,
        memory=autocorrelated,
        _index=inputs.index,
        _outliers=describe_outliers(inputs.points, inputs.metric),
    )


def _scan(
    neighbours: Ints, permutations: int, seed: int | None, block: int
) -> tuple[Floats, Floats]:
    """The file's z-score at each cut, and the largest z-score of each random order."""
    n, pairs = len(neighbours), Pairs(neighbours)
    cuts = slice(1 + n // MARGIN, n - n // MARGIN)
    seed = secrets.randbits(64) if seed is None else seed  # blocks need the same orders twice

    def crossings_of_each_order() -> Iterator[Ints | Floats]:
        if block == 1:
            positions = orderings(n, permutations, seed)
        else:
            positions = block_orderings(n, permutations, seed, block)
        # Cutting the file into blocks breaks some short edges, which then cross cuts at random.
        # Only the random orders suffer that, so the file gets the same number of extra crossings.
        extra = count_broken_edges(neighbours, block) * _chance_of_crossing(n)
        yield pairs.crossings(next(positions)) + extra
        yield from map(pairs.crossings, positions)

    if block == 1:
        mean, std = _exact_mean_and_std(pairs)
    else:
        mean, std = _sample_mean_and_std(crossings_of_each_order())
    z_scores = ((mean[cuts] - count[cuts]) / std[cuts] for count in crossings_of_each_order())
    curve = np.full(n, np.nan)
    curve[cuts] = next(z_scores)
    return curve, np.array([z.max() for z in z_scores])


def count_broken_edges(neighbours: Ints, block: int) -> float:
    """How many edges that are due to autocorrelation have their ends in two blocks, on average.

    Autocorrelation accounts for the edges shorter than a block, beyond the rate at gaps of one to
    two blocks. A boundary between blocks falls inside a gap of d with chance d / block.
    """
    n, d = len(neighbours), np.arange(2 * block)
    edges, pairs = gap_counts(neighbours, np.arange(n))[d], n - d
    surplus = edges - pairs * edges[block:].sum() / pairs[block:].sum()
    return max(0.0, float(surplus[:block] @ d[:block]) / block)


def _chance_of_crossing(n: int) -> Floats:
    """Entry t is the chance that two random rows lie on opposite sides of the cut before t."""
    t = np.arange(n, dtype=np.float64)
    return 2 * t * (n - t) / (n * (n - 1))


def _sample_mean_and_std(counts: Iterator[Ints | Floats]) -> tuple[Floats, Floats]:
    """Of arrays that are too many to keep. A standard deviation of 0 is given as infinity."""
    first, n_orders = next(counts), 1
    sums = np.zeros((2, len(first)))
    for count in counts:
        n_orders += 1
        difference = count - first  # small, so the variance loses little to rounding
        sums += difference, difference**2
    mean_difference, mean_square = sums / n_orders
    variance = mean_square - mean_difference**2
    return first + mean_difference, np.sqrt(np.where(variance > 0, variance, np.inf))


def _exact_mean_and_std(pairs: Pairs) -> tuple[Floats, Floats]:
    """Of the crossings at each cut, over all orders. A standard deviation of 0 becomes infinity.

    The variance is a sum over every two edges, which share both rows, one row or none.
    """
    n, n_edges = pairs.n, float(pairs.n_edges.sum())
    t = np.arange(n, dtype=np.float64)
    one_crosses = _chance_of_crossing(n)
    two_separate_cross = one_crosses * 2 * (t - 1) * (n - t - 1) / max((n - 2) * (n - 3), 1)

    share_both = np.square(pairs.n_edges).sum()
    share_one = np.square(pairs.degrees).sum() - 2 * share_both
    share_none = n_edges**2 - share_both - share_one

    mean = n_edges * one_crosses
    mean_square = one_crosses * (share_both + share_one / 2) + two_separate_cross * share_none
    variance = mean_square - mean**2
    return mean, np.sqrt(np.where(variance > ROUNDING * n_edges**2, variance, np.inf))
