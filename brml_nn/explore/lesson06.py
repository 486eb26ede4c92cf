"""Lesson 06: the gaps between neighbours, and their background CDF."""

import numpy as np

from ..iid import background_cdf, neighbour_graph, shuffled_and_drifting
from ..iid.scores import gaps_of
from ..plots.gap_panels import GAP, few_ticks
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, figure, label, legend_below
from .controls import int_slider
from .frame import Explorer

BIN_WIDTH = 10  # rows


def neighbour_gaps() -> Explorer:
    """The gaps to each row's k neighbours, in a shuffled and a drifting file of the same points."""
    files = shuffled_and_drifting()
    n = len(files[0])
    # Each row's neighbours come nearest first, so the first k columns are the graph for any k.
    all_gaps = [gaps_of(neighbour_graph(x, n - 1)) for x in files]
    bin_edges = np.arange(0, n + 1, BIN_WIDTH) + 0.5

    words = "Histograms of the gaps from each row to its k nearest neighbours, in files 1 and 2."
    picture = figure(words, columns=2, height=3.1, sharey=True)
    histograms, mean_lines = [], []
    for ax, name in zip(picture.axes, "12", strict=True):
        heights = np.zeros(len(bin_edges) - 1)
        histograms.append(ax.stairs(heights, bin_edges, fill=True, color=RED, alpha=0.75))
        mean_lines.append(ax.axvline(0, color=INK, ls=":", label="mean gap"))
        ax.set(xlim=(0, n), ylim=(0, 0.2))
        label(ax, GAP, "share of the gaps", f"File {name}")
    legend_below(picture)

    def draw(k: int) -> str:
        means = []
        for histogram, mean_line, file_gaps in zip(histograms, mean_lines, all_gaps, strict=True):
            gaps = file_gaps[:, :k]
            counts, _ = np.histogram(gaps, bin_edges)
            histogram.set_data(counts / gaps.size)
            mean_line.set_xdata([gaps.mean()] * 2)
            means.append(gaps.mean())
        return (
            f"With k = {k} each file has {n * k:,} edges. "
            f"Their mean gap is {means[0]:.1f} rows in file 1 and {means[1]:.1f} in file 2."
        )

    controls = {"k": int_slider("neighbours k", 10, 1, n - 1)}
    return Explorer(picture, controls, [*histograms, *mean_lines], draw)


MAX_NUMBERED_ROWS = 10  # up to this N, every gap is one digit, and fits in its square


def pair_grid() -> Explorer:
    """Every pair of N rows with its gap, and the background CDF that counting them gives."""
    words = "The grid of all pairs of N rows, shaded by gap, and the CDF of those gaps."
    picture = figure(words, columns=2, height=3.5, width_ratios=[1, 1.3])
    grid, curves = picture.axes
    squares = grid.imshow([[0]], "Oranges_r", vmin=-0.8, vmax=1.1, extent=(0, 1, 1, 0))
    squares.set_interpolation("nearest")
    # Digits as markers, which draw far quicker than text.
    digits = [grid.plot([], [], ls="", marker=f"${d}$", mew=0, color=INK)[0] for d in range(10)]
    grid.set(xticks=[], yticks=[], facecolor="#F2F2F2", xlim=(0, 1), ylim=(1, 0))
    grid.spines[:].set_visible(False)
    label(grid, "row j, with 0 at the left", "row i, with 0 at the top", "Gap j − i of each pair")

    u = np.linspace(0, 1, 100)
    curves.plot(u, 1 - (1 - u) ** 2, color=GREY, lw=3, alpha=0.5, label="1 − (1 − u)²")
    (steps,) = curves.plot([], [], ".-", color=INK, drawstyle="steps-post")
    steps.set_label("background CDF B")
    curves.set(xlim=(0, 1), ylim=(0, 1.03))
    label(curves, "u = d / N", "share of pairs with gap ≤ d")
    legend_below(picture)

    def draw(n: int) -> str:
        rows = np.arange(n)
        gap = rows - rows[:, None]
        squares.set_data(np.ma.masked_where(gap <= 0, gap / (n - 1)))
        for d, digit in enumerate(digits):
            i, j = np.nonzero((gap == d) & (d > 0) & (n <= MAX_NUMBERED_ROWS))
            digit.set(data=((j + 0.5) / n, (i + 0.5) / n), markersize=10)
        background = background_cdf(n)
        steps.set_data(np.r_[rows / n, 1], np.r_[background, 1])
        long_file_limit = 1 - (1 - rows / n) ** 2
        difference = np.abs(background - long_file_limit).max()
        return (
            f"N = {n} rows make {n * (n - 1) // 2:,} pairs: {n - 1} at gap 1, {n - 2} at gap 2, "
            f"and 1 at the longest gap, {n - 1}. The dots of B are within {difference:.3f} of "
            "the grey curve for long files."
        )

    return Explorer(picture, {"n": int_slider("rows N", 6, 4, 60)}, [squares, *digits, steps], draw)


N = 21
# The three pieces of a row's CDF, by how many rows there are at each gap: name, colour and marker.
PIECES = [("two rows at this gap", BLUE, "o"), ("one row", ORANGE, "^"), ("no rows", GREEN, "s")]


def row_background() -> Explorer:
    """The gaps from row i to every other row, and the three pieces of their CDF."""
    words = f"The gaps from one row to the other {N - 1}, and their CDF in three straight pieces."
    picture = figure(words, columns=2)
    file, curves = picture.axes
    rows = np.arange(N)
    others = [file.plot([], [], marker, color=colour)[0] for _, colour, marker in PIECES[:2]]
    (itself,) = file.plot([], [], "*", color=INK, ms=12, label="row i")
    file.set(xlim=(-1, N), ylim=(-1, N), xticks=rows[::5], yticks=rows[::5])
    label(file, "row j", "gap |i − j|", "From row i to each other row")

    pieces = [
        curves.plot([], [], marker=marker, color=colour, markevery=slice(1, None), label=name)[0]
        for name, colour, marker in PIECES
    ]
    curves.plot(background_cdf(N), "--", color=GREY, label="all pairs, B")
    curves.set(xlim=(0, N - 0.5), ylim=(0, 1.04))
    few_ticks(curves)
    label(curves, GAP, "share of rows with gap ≤ d", "Row i's background CDF")
    legend_below(picture)

    def draw(i: int) -> str:
        e = min(i, N - 1 - i)  # the number of rows on the shorter side
        gap = np.abs(rows - i)
        background = background_cdf(N, i)
        on_both_sides = (gap > 0) & (gap <= e)
        on_one_side = gap > e
        for dots, chosen in zip(others, [on_both_sides, on_one_side], strict=True):
            dots.set_data(rows[chosen], gap[chosen])
        itself.set_data([i], [0])
        corners = [0, e, N - 1 - e, N - 1]
        for piece, first, last in zip(pieces, corners, corners[1:], strict=False):
            piece.set_data(rows[first : last + 1], background[first : last + 1])
        return (
            f"For row {i} of {N}, the shorter side has length e = {e}. "
            f"Gaps that occur twice: {e}. Once: {N - 1 - 2 * e}. Never: {e}."
        )

    moving = [*others, itself, *pieces]
    return Explorer(picture, {"i": int_slider("row i", 5, 0, N - 1, named=[10])}, moving, draw)
