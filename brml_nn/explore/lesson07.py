"""Lesson 07: the KS statistic, and its permutation test."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from .._core.arrays import Floats, Ints
from ..iid import background_cdf, check_iid, neighbour_graph, scenario
from ..iid.columns import warn_of_counters
from ..iid.inputs import CheckedInputs
from ..iid.permutations import critical_value, orderings, p_value
from ..iid.statistics import TOLERANCE, cdf, gap_counts, ks
from ..plots.gap_panels import GAP, CDFPanel, NullHistogram, few_ticks, points_by_row
from ..plots.style import BLUE, GREY, INK, RED, figure, label, legend_below
from .controls import int_slider, slider
from .frame import Explorer

N = 200  # rows in each made-up file
PERMUTATIONS = 999
GRAPH_K, SHOWN_ROW = 100, 10


def drift_and_ks() -> Explorer:
    """A drifting file, the CDF of its neighbours' gaps, and the KS statistic."""

    @cache
    def points_and_graph(drift: float) -> tuple[Floats, Ints]:
        x = scenario("drift", drift, n=N)
        return x, neighbour_graph(x, GRAPH_K)

    words = f"{N} points coloured by row number, and the empirical and background CDFs of the gaps."
    picture = figure(words, columns=2, height=3.4)
    data, curves = picture.axes
    (edges,) = data.plot([], [], color=INK, lw=0.6, zorder=0.5, label=f"edges of row {SHOWN_ROW}")
    dots = points_by_row(data, points_and_graph(0)[0])
    (ring,) = data.plot([], [], "o", mfc="none", color=INK, ms=7)
    data.set(xlim=(-4, 7), ylim=(-4, 7))
    picture.colorbar(dots, ax=data, label="row")
    cdfs = CDFPanel(curves, N)
    legend_below(picture)

    def draw(k: int, drift: float) -> str:
        x, graph = points_and_graph(round(drift, 6))
        dots.set_offsets(x)
        ring.set_data(*x[[SHOWN_ROW]].T)
        # One line draws all the row's edges, by returning to the row after each neighbour.
        there_and_back = np.column_stack([np.full(k, SHOWN_ROW), graph[SHOWN_ROW, :k]]).ravel()
        edges.set_data(*x[there_and_back].T)
        counts = gap_counts(graph[:, :k], np.arange(N))
        return (
            f"With a drift of {drift:g} and k = {k}, {cdfs.show(counts)}. "
            f"The KS statistic is {ks(counts, background_cdf(N)):.3f}."
        )

    controls = {
        "k": int_slider("neighbours k", 10, 1, GRAPH_K, named=[100]),
        "drift": slider("drift", 3, 0, 4, 0.25),
    }
    return Explorer(picture, controls, [edges, dots, ring, *cdfs.artists], draw)


MAX_CURVES = 20  # more grey curves would hide each other


def null_histogram() -> Explorer:
    """The KS statistics of more and more random orders, around that of a slightly drifting file."""
    result = check_iid(scenario("drift", 1, n=N), statistic="ks", permutations=PERMUTATIONS)
    orders = orderings(N, PERMUTATIONS, 0)  # the file's own order comes first
    empirical = np.array([cdf(gap_counts(result.neighbours, order)) for order in orders])
    differences = empirical - background_cdf(N)

    words = "F − B for the file and for random orders, and a histogram of their KS statistics."
    picture = figure(words, columns=2)
    curves, histogram = picture.axes
    curves.axhline(0, color=INK, ls="--", lw=1)
    others = curves.plot(differences[:MAX_CURVES].T, color=GREY, lw=0.7, alpha=0.6)
    (own,) = curves.plot(differences[0], color=RED, lw=2)
    limit = 1.05 * np.abs(differences).max()
    curves.set(xlim=(0, N - 1), ylim=(-limit, limit))
    label(curves, GAP, "F(d) − B(d)", "The file, and the latest random orders")
    null = NullHistogram(histogram, result.statistic, result.null, "KS")
    histogram.set_title("The null distribution so far", fontsize=11)
    legend_below(picture)

    def draw(permutations: int) -> str:
        for age, line in enumerate(others):
            line.set(ydata=differences[permutations - age], visible=age < permutations)
        so_far = result.null[:permutations]
        null.show(so_far)
        as_large = (so_far >= result.statistic - TOLERANCE).sum()
        return (
            f"The file's KS statistic is {result.statistic:.4f}. Random orders with a statistic as "
            f"large: {as_large} of {permutations}. "
            f"So p = (1 + {as_large}) / (1 + {permutations}) = "
            f"{p_value(result.statistic, so_far):.3f}."
        )

    controls = {"permutations": int_slider("permutations", 499, 9, PERMUTATIONS, 10, named=[19])}
    return Explorer(picture, controls, [*others, own, *null.artists], draw)


LARGEST_K = 30
SIGNIFICANCE_LEVEL = 0.05


def iid_test(x: ArrayLike | None = None, *, metric: str = "auto") -> Explorer:
    """The non-IID test at each k: both CDFs, the KS statistic and the result.

    `x` is your own table, (N, D), with its rows in their original order; by default, a drifting
    file. `metric` is as in `check_iid`. Returns the explorer, whose control is `k`.

    >>> iid_test(np.random.default_rng(0).normal(size=(100, 2))).set(k=3).values
    {'k': 3}
    """
    x = scenario("drift", 1.5, n=N) if x is None else x
    inputs = CheckedInputs(x, None, metric, PERMUTATIONS, 0)
    n = inputs.n
    largest = max(1, min(LARGEST_K, n - 1))
    graph = inputs.graph(largest)
    assert inputs.points
    warn_of_counters(inputs.points)
    by_rank = np.ascontiguousarray(graph.T)
    background = background_cdf(n)
    orders = orderings(n, PERMUTATIONS, inputs.seed)  # the file's own order comes first
    statistics = np.array([_ks_at_each_k(by_rank, order, background) for order in orders])
    observed, null = statistics[0], statistics[1:]

    words = f"The CDFs of the gaps in {n:,} rows, and their KS statistic at each k."
    picture = figure(words, columns=2)
    curves, by_k = picture.axes
    cdfs = CDFPanel(curves, n)
    ks = np.arange(1, largest + 1)
    by_k.fill_between(
        ks, critical_value(null), color=GREY, alpha=0.35, lw=0, label="95% of random orders"
    )
    by_k.plot(ks, observed, color=BLUE)
    (dot,) = by_k.plot([], [], "o", color=BLUE, ms=8, clip_on=False)
    by_k.set_ylim(bottom=0)
    few_ticks(by_k)
    label(by_k, "neighbours k", "KS statistic")
    legend_below(picture)

    def draw(k: int) -> str:
        where = cdfs.show(gap_counts(graph[:, :k], np.arange(n)))
        dot.set_data([k], [observed[k - 1]])
        p = p_value(observed[k - 1], null[:, k - 1])
        result = "not IID" if p <= SIGNIFICANCE_LEVEL else "no evidence against IID"
        return (
            f"With k = {k} and {inputs.metric} distance, {where}. "
            f"KS = {observed[k - 1]:.3f} and p = {p:.3f}: {result} at the 5% significance level."
        )

    controls = {"k": int_slider("neighbours k", min(10, (largest + 1) // 2), 1, largest)}
    return Explorer(picture, controls, [*cdfs.artists, dot], draw)


def _ks_at_each_k(by_rank: Ints, position: Ints, background: Floats) -> Floats:
    """The KS statistic for k = 1, 2, … when row i is put at `position[i]`.

    `by_rank[r, i]` is the neighbour of row i that has rank r, where the nearest has rank 0.
    """
    k, n = by_rank.shape
    gaps = np.abs(position.take(by_rank) - position)
    bins = gaps + n * np.arange(k)[:, None]  # each rank gets n bins of its own
    counts = np.bincount(bins.ravel(), minlength=k * n).reshape(k, n)
    for rank in range(1, k):
        counts[rank] += counts[rank - 1]
    running = counts.cumsum(axis=1)
    empirical = running / running[:, -1:]
    return np.abs(empirical - background).max(axis=1)
