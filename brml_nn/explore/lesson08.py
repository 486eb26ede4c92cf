"""Lesson 08: the omnibus test, the row scores and the change-point scan."""

from functools import cache

import numpy as np
from matplotlib.patches import Polygon

from ..iid import IIDResult, background_cdf, check_iid, find_change_point, neighbour_graph, scenario
from ..iid.permutations import critical_value
from ..iid.scenarios import SCENARIOS
from ..iid.scores import area_between_cdfs, gaps_of, row_scores
from ..plots.gap_panels import GAP, OmnibusGrid, few_ticks, row_dots
from ..plots.style import GREY, INK, RED, SKY, figure, label, legend_below
from .controls import choice, int_slider
from .frame import Explorer
from .frame.gestures import Pick

N = 500  # rows in each made-up file
PERMUTATIONS = 199
FILES = {
    "iid": ("iid", 0),
    "drift": ("drift", 1),
    "block": ("block", 2),
    "autoregression": ("autoregression", 0.5),
    "near-repeats": ("near-repeats", 0.03),
    "overcorrection": ("autoregression", -0.5),
}


@cache
def _tested(name: str) -> IIDResult:
    return check_iid(scenario(*FILES[name], n=N), permutations=PERMUTATIONS)


def every_scale() -> Explorer:
    """The omnibus test: the z-score at every k and gap, and the largest among random orders."""
    results = {name: _tested(name) for name in FILES}
    words = "The z-score at each k and gap, beside the largest |z| of each random order."
    picture = figure(words, columns=2, width_ratios=[1.35, 1])
    cells, histogram = picture.axes
    first = results["iid"].omnibus
    assert first
    grid = OmnibusGrid(cells, first)
    cells.set_title("The file", fontsize=11)
    edges = np.arange(0, 1 + max(result.statistic for result in results.values()), 0.25)
    bars = histogram.stairs(0 * edges[1:], edges, fill=True, color=GREY, label="random orders")
    line = histogram.axvline(0, color=RED, lw=2, label="the file's order")
    tallest = max(np.histogram(result.null, edges)[0].max() for result in results.values())
    histogram.set_ylim(0, 1.05 * tallest)
    label(histogram, "test statistic", "number of random orders", "Each order's largest |z|")
    legend_below(picture)

    def draw(name: str) -> str:
        result = results[name]
        assert result.omnibus
        grid.show(result.omnibus)
        bars.set_data(np.histogram(result.null, edges)[0])
        line.set_xdata([result.statistic] * 2)
        outcome = "not IID" if result.rejected else "no evidence against IID"
        return (
            f"Scenario “{name}”. The largest |z| is {result.statistic:.1f}, {result.omnibus}. "
            f"Only 5% of random orders exceed {critical_value(result.null):.1f}, and "
            f"p = {result.p_value:.3f}: {outcome}."
        )

    controls = {"name": choice("scenario", "autoregression", list(FILES))}
    return Explorer(picture, controls, [*grid.artists, bars, line], draw)


K = 5  # neighbours of each row


def row_score() -> Explorer:
    """One row's score, as the area between its empirical and background CDFs. Click a row."""
    graph = neighbour_graph(scenario("block", 5, n=N), K)
    gaps, scores = np.sort(gaps_of(graph), axis=1), row_scores(graph)

    words = f"The row scores of {N} rows, and one row's two CDFs with the area between them shaded."
    picture = figure(words, columns=2)
    every, one = picture.axes
    row_dots(every, N).set_ydata(scores)
    (ring,) = every.plot([], [], "o", mfc="none", color=INK, ms=10, mew=1.5, label="row i")
    every.set_ylim(0.45, 1)
    label(every, "row", "row score", "Every row")

    shade = Polygon([[0, 0]], color=SKY, alpha=0.5, lw=0, label="area between")
    one.add_patch(shade)
    (empirical,) = one.plot([], [], color=RED, lw=2, label="its empirical CDF")
    (background,) = one.plot([], [], "--", color=INK, label="its background CDF")
    one.set(xlim=(-3, N - 1), ylim=(0, 1.03))
    label(one, GAP, "share of gaps ≤ d", "Row i")
    legend_below(picture)

    def draw(i: int) -> str:
        ring.set_data([i], [scores[i]])
        cuts = np.r_[0, gaps[i], N - 1]
        empirical.set_data(np.repeat(cuts, 2)[1:-1], np.repeat(np.arange(K + 1) / K, 2))
        background.set_data(np.arange(N), background_cdf(N, i))
        shade.set_xy(np.r_[empirical.get_xydata(), np.flipud(background.get_xydata())])
        area = area_between_cdfs(gaps[[i]], np.array([[i]]), N)[0]
        return (
            f"Row {i} has its {K} neighbours at gaps {', '.join(map(str, gaps[i]))}. The area is "
            f"{area:.1f}, so its row score is "
            f"1 − tanh({area:.1f} / {max(i, N - i)}) = {scores[i]:.3f}."
        )

    controls = {"i": int_slider("row i", 310, 0, N - 1, named=[300, 319, 377])}
    click = Pick(every, "i", np.column_stack([np.arange(N), scores]))
    return Explorer(picture, controls, [ring, shade, empirical, background], draw, [click])


LARGEST_K = 20
STRENGTHS = {"mean step": 1, "block": 4, "tied": 1}  # enough to see; the rest have their defaults


def scores_and_scan() -> Explorer:
    """Each kind of departure from IID, as the row scores and the change-point scan see it."""
    files = {name: scenario(name, STRENGTHS.get(name), n=N) for name in SCENARIOS}
    graphs = {name: neighbour_graph(x, LARGEST_K) for name, x in files.items()}

    words = f"A made-up file of {N} rows: its first feature, its row scores and its scan."
    picture = figure(words, columns=3, height=3.0)
    data, rows, cuts = picture.axes
    values, scores = row_dots(data, N), row_dots(rows, N)
    values.set_color(GREY)
    data.set_ylim(-6.5, 6.5)
    label(data, "row", "first feature", "The file")
    rows.set_ylim(0.4, 1)
    label(rows, "row", "row score", "Row scores")
    (curve,) = cuts.plot([], [], color=RED)
    (peak,) = cuts.plot([], [], "o", mfc="none", color=INK, ms=9)
    cuts.axhline(0, color=INK, ls="--", lw=1)
    cuts.set(xlim=(0, N), ylim=(-5, 40))
    few_ticks(cuts)
    label(cuts, "first row after the cut", "z-score: too few crossings", "The scan")

    def draw(name: str, k: int) -> str:
        test = check_iid(neighbours=graphs[name], statistic="ks", k=k, permutations=PERMUTATIONS)
        change = find_change_point(neighbours=graphs[name], k=k, permutations=PERMUTATIONS, block=1)
        values.set_ydata(files[name][:, 0])
        scores.set_ydata(test.scores)
        curve.set_data(range(N), change.curve)
        peak.set_data([change.row], [change.curve[change.row]])
        return (
            f"Scenario “{name}”, k = {k}. The KS test gives p = {test.p_value:.3f}, and the lowest "
            f"row score is at row {test.scores.argmin()}. "
            f"The scan peaks at row {change.row}, with "
            f"p = {change.p_value:.3f}{'' if change.rejected else ': no evidence of a change'}."
        )

    controls = {
        "name": choice("scenario", "mean step", list(SCENARIOS)),
        "k": int_slider("neighbours k", 10, 1, LARGEST_K, named=[1]),
    }
    return Explorer(picture, controls, [values, scores, curve, peak], draw)
